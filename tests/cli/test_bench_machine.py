"""The board model's order of events, driven by hand through a PYNQ-Z2's DMA registers."""

import hashlib
from contextlib import closing
from pathlib import Path

import pytest

pytest.importorskip("rattler", reason="a projection needs the sim extra")

from aesha3 import algorithms, layout, profiles
from aesha3.bench.board import model, stand_in
from aesha3.bench.board.machine import CORE_ADDRESS, DMA_ADDRESS, Counts, Machine
from aesha3.driver import dma

SIZE = 60_000
DMA_SECONDS = (SIZE + 16) / 600e6  # the IP hashes faster than this


@pytest.fixture
def hashing(tmp_path):
    """A machine that has just started to hash, and the file that is its DMA memory."""
    constants = model.BOARDS["pynq-z2"].constants
    with closing(Machine(profiles.load("pynq-z2"), constants, tmp_path)) as machine:
        machine.hurried = False
        address, path = machine.allocate(2**16)
        header = algorithms.SHA3_256.closing | layout.HEADER_LAST.put(1)
        header |= layout.HEADER_LENGTH.put(SIZE) | layout.HEADER_OUTPUT_LENGTH.put(32)
        with Path(path).open("r+b") as file:
            file.write(header.to_bytes(16, "little"))
        while layout.STATUS_WIPING.get(machine.read(CORE_ADDRESS, layout.STATUS)):
            pass
        for word, value in [
            (dma.SEND_CONTROL, dma.RUN),
            (dma.RECEIVE_CONTROL, dma.RUN),
            (dma.RECEIVE_ADDRESS, address),
            (dma.RECEIVE_LENGTH, 32),
            (dma.SEND_ADDRESS, address),
            (dma.SEND_LENGTH, SIZE + 16),
        ]:
            machine.write(DMA_ADDRESS, word, value)
        machine.counts = Counts()
        yield machine, Path(path)


def poll(machine):
    while not machine.read(DMA_ADDRESS, dma.RECEIVE_STATUS) & dma.IDLE:
        machine.compute(200, 0, 0, 0)
    return machine.counts


def test_polling_is_busy_for_as_long_as_the_dma_takes(hashing):
    machine, memory = hashing
    counts = poll(machine)
    assert (counts.seconds, counts.asleep) == (pytest.approx(DMA_SECONDS, rel=0.05), 0)
    assert memory.read_bytes()[:32] == hashlib.sha3_256(bytes(SIZE)).digest()


@pytest.mark.parametrize(("copied", "seconds"), [(2**13, DMA_SECONDS), (2**20, 3.5e-3)])
def test_a_copy_during_a_transfer_overlaps_it(hashing, copied, seconds):
    machine, _ = hashing
    machine.compute(0, copied, 0, 0)
    assert poll(machine).seconds == pytest.approx(seconds, rel=0.05)


def test_a_sleep_is_idle_but_for_waking(hashing):
    machine, _ = hashing
    machine.sleep(1e-3)
    counts = poll(machine)
    assert (counts.asleep, counts.accesses) == (1e-3, 1)
    assert counts.seconds - counts.asleep == pytest.approx((60 + 1 + 0.25) * 1e-6)


@pytest.mark.parametrize(("release", "synced"), [("3.0.1", 64), ("3.1", 8192), ("4.0", 8192)])
def test_pynq_syncs_a_whole_allocation_from_3_1_on(hashing, release, synced):
    machine, _ = hashing
    device = stand_in.Device(lambda name, *args: getattr(machine, name)(*args), release)
    buffer = device.allocate((8192,), "u1", cacheable=True)
    device.flush(buffer.bo, 128, 0, 64)
    assert (machine.counts.synced, hasattr(buffer.bo, "sync")) == (synced, release != "3.0.1")
