"""What a call does besides giving right bytes: the memory it holds and copies, and its refusals."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import aesha3
import reference
from aesha3 import DeviceError, board, hashlib, layout, profiles
from aesha3.Cipher import AES
from aesha3.driver.core import Core, Counters
from aesha3.sim import SimBackend

KEY = bytes(range(16))


def test_counters_join_their_high_and_low_words(dev):
    core = Core(dev.backend)
    names = ("BUSY_HIGH", "BUSY_LOW", "STARVED_HIGH", "STARVED_LOW", "BLOCKED_HIGH", "BLOCKED_LOW")
    core.registers = {getattr(layout, name): n for n, name in enumerate([*names, "JOBS"], 1)}
    assert core.counters() == Counters(0x1_0000_0002, 0x3_0000_0004, 0x5_0000_0006, 7, 0)


def test_the_driver_s_own_memory_is_four_buffers_and_under_2_mib(dev):
    assert len(dev.backend.dma_contents()) == 4
    assert dev.backend.live_bytes < 2 << 20


def test_a_with_block_frees_a_buffer_that_is_still_referenced(dev):
    before = dev.backend.live_bytes
    with dev.allocate(4096) as buffer:
        assert dev.backend.live_bytes == before + buffer.nbytes
    assert dev.backend.live_bytes == before


def test_the_last_device_to_close_closes_the_back_end():
    backend = SimBackend(profiles.load(profiles.DEFAULT))
    first, second = aesha3.Device(backend), aesha3.Device(backend)
    first.close()
    backend.run(1)
    second.close()
    with pytest.raises(DeviceError, match="simulator is closed"):
        backend.run(1)


def test_a_closed_device_neither_allocates_nor_measures(dev):
    dev.close()
    for call in (lambda: dev.allocate(16), dev.transport.measure_clock, dev.counters):
        with pytest.raises(DeviceError, match="device is closed"):
            call()


@pytest.mark.parametrize("position", [0, 32])
def test_results_go_straight_to_a_buffer_in_several_transfers(simulated, monkeypatch, position):
    dev, data = simulated(length_bits=16), reference.noise(100_032)
    cipher = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev)
    cipher.encrypt(bytes(position))
    sizes, start = [], dev.transport.link.start

    def noted(*arguments):
        memory, _, size = arguments[3]
        sizes.append(len(memory.view) == 2**18 and size)
        start(*arguments)

    monkeypatch.setattr(dev.transport.link, "start", noted)
    with dev.allocate(2**18) as buffer:
        cipher.encrypt(data, output=buffer[: len(data)])
        expected = reference.ctr(KEY, bytes(position) + data)[position:]
        assert buffer.tobytes() == expected.ljust(len(buffer), b"\0")
    assert sizes == [dev.transport.capacity, len(data) - (dev.transport.capacity & -64)]


def test_an_array_of_objects_is_not_data(dev):
    with pytest.raises(TypeError, match="array of objects"):
        hashlib.sha3_256(np.array([b"a", None]), device=dev)


def test_a_freed_pynq_buffer_is_not_data(dev):
    class Freed(bytearray):
        freed = True

    with pytest.raises(ValueError, match="has been freed"):
        hashlib.sha3_256(Freed(16), device=dev)


def test_data_cannot_be_given_under_both_names(dev):
    with pytest.raises(TypeError, match="mutually exclusive"):
        hashlib.sha3_256(b"a", string=b"b", device=dev)


@pytest.mark.parametrize(
    ("prefix", "width", "value", "cause"),
    [(16, 0, 0, "at least one byte"), (15, 1, 256, "does not fit"), (15, 1, -1, "does not fit")],
)
def test_a_hand_made_counter_is_checked(dev, prefix, width, value, cause):
    counter = {"prefix": bytes(prefix), "suffix": b"", "little_endian": False}
    counter |= {"counter_len": width, "initial_value": value}
    with pytest.raises(ValueError, match=cause):
        AES.new(KEY, AES.MODE_CTR, counter=counter, device=dev)


@pytest.mark.parametrize("value", [-1, 2])
def test_a_value_never_spills_into_the_next_field(value):
    with pytest.raises(OverflowError, match="does not fit in 1 bits"):
        layout.HEADER_LAST.put(value)


def test_the_simulator_refuses_a_bitfile():
    with pytest.raises(ValueError, match="cannot load a bitfile"):
        aesha3.open(backend="sim", bitfile="design.bit")


@pytest.mark.parametrize("bits", [7, 27])
def test_the_simulator_refuses_a_dma_that_amd_does_not_make(simulated, bits):
    with pytest.raises(ValueError, match="8 to 26 bits"):
        simulated(length_bits=bits)


def test_the_simulator_refuses_an_empty_allocation(dev):
    with pytest.raises(ValueError, match="cannot allocate 0 bytes"):
        dev.backend.allocate(0)


@pytest.mark.parametrize(("named", "opened"), [(None, "zcu104"), ("pynq-z2", "pynq-z2")])
def test_a_named_profile_overrides_the_environment_on_a_board(monkeypatch, named, opened):
    attach = SimpleNamespace(open_device=lambda profile, bitfile, **_: (profile.name, bitfile))
    monkeypatch.setattr(board, "attach", attach, raising=False)
    monkeypatch.setenv("AESHA3_PROFILE", "zcu104")
    monkeypatch.setenv("AESHA3_BITFILE", "other.bit")
    assert aesha3.open(named, backend="pynq") == (opened, None if named else Path("other.bit"))
