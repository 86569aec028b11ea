"""Logic that changes only when things happen, so that no result can show a fault in it."""

import random

import pytest

import aesha3
from aesha3.layout import Finish, Start, Tap
from batches import Batch


def packets(batch, number, length):
    for _ in range(number):
        batch.sponge(12, finish=Finish.KEEP).ctr(length, tap=Tap.RESULT).sponge(8, start=Start.SLOT)
    return batch


def run(device, batch):
    jobs, results = batch.finished()
    start = device.cycles
    assert device.transport.exchange(jobs, len(results)) == results
    return device.cycles - start


@pytest.mark.parametrize(
    ("profile", "cycles"), [("pynq-z2", (640, 2149)), ("zcu104-multi", (431, 1172))]
)
def test_cycles_of_tapped_packets(profile, cycles):
    """The long packet fills the tap's queue, which makes shared lanes work in bursts."""
    with aesha3.open(profile, backend="sim") as device:
        batches = (packets(Batch(random.Random(0)), *shape) for shape in [(8, 100), (1, 6000)])
        assert tuple(run(device, batch) for batch in batches) == cycles


def test_an_idle_device_counts_nothing():
    with aesha3.open("pynq-z2", backend="sim") as device:
        run(device, Batch(random.Random(0)).ecb(160))
        before = device.counters()
        device.backend.run(100)
        assert device.counters() == before
