"""Exact busy cycles of short batches, where a cycle lost at the start or end of a job shows."""

import random

import pytest

import aesha3
from batches import Batch

BATCHES = {
    "empty message": lambda batch: batch.sponge(0),
    "one block": lambda batch: batch.ecb(16),
    "a new key of each size": lambda batch: batch.ctr(160, 24).ctr(160, 32).ecb(160, 24).ecb(16),
}
CYCLES = {"pynq-z2": (49, 56, 241), "zcu104": (45, 53, 173), "zcu104-multi": (51, 40, 150)}


@pytest.mark.parametrize("profile", CYCLES)
def test_short_batches(profile):
    with aesha3.open(profile, backend="sim") as device:

        def cycles(add_jobs):
            jobs, results = add_jobs(Batch(random.Random(0))).finished()
            start = device.cycles
            assert device.transport.exchange(jobs, len(results)) == results
            return device.cycles - start

        assert tuple(map(cycles, BATCHES.values())) == CYCLES[profile]
