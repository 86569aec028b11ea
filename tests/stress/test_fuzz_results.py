"""The driver's reading of results, on odd batch shapes and on registers that lie."""

import pytest
import soak

import aesha3
from aesha3 import layout, profiles
from aesha3.sim import SimBackend


class Liar:
    """Registers whose reads now and then have a bit flipped."""

    def __init__(self, registers, rng):
        self.registers, self.rng, self.chance = registers, rng, 0

    def __getitem__(self, word):
        # No check could see a flip in the window's data.
        lies = word != layout.WINDOW_OUT and self.rng.random() < self.chance
        return self.registers[word] ^ lies << self.rng.randrange(self.rng.choice([8, 32]))

    def __setitem__(self, word, value):
        self.registers[word] = value


def test_any_shape_of_call_through_small_buffers(rng, effort):
    with aesha3.Device(SimBackend(profiles.load("pynq-z2"), length_bits=14)) as device:
        calls = [call for call in soak.calls(device) for _ in range(6 * effort)]
        for call in calls:
            call(device, rng, longest=rng.choice([300, 20_000]))
        assert device.counters().jobs > len(calls)


@pytest.mark.parametrize("dma", [True, False])
def test_a_lying_register_gives_an_error_or_the_right_bytes(rng, effort, dma):
    backend = SimBackend(profiles.load("pynq-z2"), dma=dma)
    liars = [Liar(backend.core, rng), Liar(backend.dma, rng)]
    backend.core, backend.dma = liars[0], liars[1] if dma else None
    errors = 0
    with aesha3.Device(backend) as device:
        for _ in range(100 * effort):
            call = rng.choice(soak.calls(device))
            for liar in liars:
                liar.chance = 0.03
            try:
                call(device, rng, longest=40)
            except aesha3.DeviceError:
                errors += 1
            for liar in liars:
                liar.chance = 0
            soak.one_hash(device, rng, longest=40)
    assert 0 < errors < 100 * effort
