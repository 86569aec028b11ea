"""Logic that changes only when things happen, so that no result can show a fault in it."""

import random

import pytest

import aesha3
from aesha3.layout import Finish, Start, Tap
from batches import Batch


def packets(batch, number, length):
    for _ in range(number):
        batch.sponge(12, finish=Finish.KEEP).ctr(length, tap=Tap.RESULT).sponge(8, start=Start.SLOT)


def gcm_packets(batch, number):
    for index in range(number):
        batch.gcm(16, 0 if index else 16)


def slots_by_turns(batch, number):
    for index in range(number):
        batch.sponge(0, slot=index % 8)


def restarts(batch, number):
    for _ in range(number):
        batch.sponge(0, start=Start.CONTEXT, output=1)


def saves(batch, number):
    for _ in range(number):
        batch.sponge(0, start=Start.CONTEXT, finish=Finish.SAVE, output=136)


def run(device, batch):
    jobs, results = batch.finished()
    start = device.cycles
    assert device.transport.exchange(jobs, len(results)) == results
    return device.cycles - start


@pytest.mark.parametrize(
    ("profile", "add", "shape", "cycles"),
    [
        ("pynq-z2", packets, (8, 100), 637),
        # These fill the tap's queue, which makes shared lanes work in bursts.
        ("pynq-z2", packets, (3, 3000), 3292),
        ("pynq-z2", packets, (1, 6000), 2142),
        ("pynq-z2", gcm_packets, (6,), 99),
        ("zcu104-multi", packets, (8, 100), 323),
        ("zcu104-multi", packets, (1, 6000), 1149),
        ("zcu104-multi", slots_by_turns, (32,), 256),
        ("base", restarts, (3,), 210),
        ("keccak-dsp-compact", saves, (3,), 615),
    ],
)
def test_exact_cycles(profile, add, shape, cycles):
    with aesha3.open(profile, backend="sim") as device:
        add(batch := Batch(random.Random(0), device.capabilities), *shape)
        assert run(device, batch) == cycles


def test_an_idle_device_counts_nothing():
    with aesha3.open("pynq-z2", backend="sim") as device:
        run(device, Batch(random.Random(0)).ecb(160))
        before = device.counters()
        device.backend.run(100)
        assert device.counters() == before
