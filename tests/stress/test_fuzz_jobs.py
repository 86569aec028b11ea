"""The RTL's job parser on random and mutated streams, byte for byte against the format's model."""

import contextlib
from collections import Counter

import pytest

from aesha3 import JobError, layout, profiles
from aesha3.driver.core import Core
from aesha3.driver.dma import DmaLink
from aesha3.driver.window import WindowLink
from aesha3.layout import Fault
from aesha3.sim import SimBackend
from batches import BAD_HEADERS, USUAL_BITS, Batch
from job_model import Model, UnfinishedError

RIGS = [
    ("pynq-z2", True),
    ("zcu104", True),
    ("zcu104-multi", True),
    ("zcu104-fast", True),
    ("pynq-z2", False),
    ("base", True),
]
STALLS = [(0, 0), (0, 0), (0.5, 0.5), (0.1, 0.9), (0.9, 0)]


class Rig:
    """Sends raw bytes below the transport, so that a failed batch's output can be seen."""

    def __init__(self, profile, rng, dma):
        self.rng = rng
        self.backend = SimBackend(profiles.load(profile), dma=dma, seed=rng.getrandbits(31))
        self.core = Core(self.backend)
        self.link = (
            DmaLink(self.backend, self.backend.dma, self.core)
            if dma
            else WindowLink(self.backend, self.core)
        )
        self.source, self.sink = self.backend.allocate(2**16), self.backend.allocate(2**17)
        self.link.reset()

    def batch(self):
        return Batch(self.rng, self.core.capabilities)

    def check(self, stream):
        """Run the stream's first batch, and return its fault, or None if it has no end."""
        self.backend.stall(*self.rng.choice(STALLS), longest=self.rng.choice([1, 40]))
        self.source.view[: len(stream)] = stream
        try:
            model = Model(stream, self.core.capabilities)
        except UnfinishedError:
            self.abandon(len(stream))
            return None
        results = self.sink, 0, len(model.output)
        # After a fault, whatever follows is taken and dropped.
        size = len(stream) if model.fault and self.backend.dma else model.used
        cut = 16 * self.rng.randrange(size // 16) & -64
        with pytest.raises(JobError) if model.fault else contextlib.nullcontext():
            for start, stop in ((0, cut), (cut, size)):
                if stop > start:
                    region = self.source, start, stop - start
                    self.link.send(*region) if start else self.link.start(*region, results)
            self.link.finish()
        assert layout.STATUS_FAULT.get(self.core.registers[layout.STATUS]) == model.fault
        if self.backend.dma or not model.fault:  # the window stops at the first sight of a fault
            if self.backend.dma:
                self.sink.invalidate(0, len(model.output))
            assert self.sink.view[: len(model.output)].hex() == model.output.hex()
        if model.fault:
            self.link.reset()
        return model.fault

    def abandon(self, size):
        """Reset the IP at some moment of a batch that would not end."""
        if self.backend.dma:
            self.link.start(self.source, 0, size, (self.sink, 0, len(self.sink.view)))
            self.backend.run(self.rng.randrange(600))
        self.link.reset()


@pytest.fixture(params=RIGS, ids=str)
def rig(request, rng):
    rig = Rig(request.param[0], rng, dma=request.param[1])
    yield rig
    assert rig.backend.violations == []
    rig.backend.close()


def mutate(rng, batch):
    """Return the batch's bytes with a few faults, most of them in headers."""
    stream = bytearray(batch.finished()[0])
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        header, anywhere = rng.choice(batch.starts()), 16 * rng.randrange(len(stream) // 16)
        kind = rng.random()
        if kind < 0.7 and header < len(stream):
            bit = rng.choice([rng.randrange(23), rng.randrange(42), rng.randrange(128)])
            bit = layout.HEADER_OUTER.shift if kind < 0.03 else bit
            stream[header + bit // 8] ^= 1 << bit % 8
        elif kind < 0.8 and len(stream) > 16:
            del stream[anywhere : anywhere + 16]
        elif kind < 0.9:
            stream[anywhere:anywhere] = stream[header : header + 16]
        else:
            stream[anywhere : anywhere + 16] = rng.randbytes(16)
    return bytes(stream) + rng.randbytes(16 * rng.choice([0, 40]))


def test_good_batches(rig, rng, effort):
    for _ in range(150 * effort):
        assert rig.check(rig.batch().any_jobs(rng.choice([1, 4, 20])).finished()[0]) == Fault.NONE


def test_every_bad_header_after_a_good_batch(rig, rng):
    for fault, headers in BAD_HEADERS.items():
        for header in headers:
            assert rig.check(rig.batch().ctr(20).sponge(9).finished()[0]) == Fault.NONE
            found = rig.check(header + rng.randbytes(64))
            # A design that lacks an opcode, a field or the rate finds that fault first.
            lacks_some = USUAL_BITS - set(rig.core.capabilities.algorithms)
            assert found == fault or (lacks_some and Fault.NONE < found <= min(fault, Fault.VALUE))


def test_mutated_batches(rig, rng, effort):
    outcomes = Counter(
        rig.check(mutate(rng, rig.batch().any_jobs(rng.randint(1, 4)))) for _ in range(600 * effort)
    )
    assert outcomes.keys() >= {None, Fault.NONE, Fault.OPCODE, Fault.RESERVED, Fault.VALUE}


def test_noise(rig, rng, effort):
    for _ in range(50 * effort):
        assert rig.check(rng.randbytes(16 * rng.randint(1, 99))) != Fault.NONE
    assert rig.check(rig.batch().any_jobs(3).finished()[0]) == Fault.NONE
