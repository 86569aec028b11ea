import contextlib

import pytest

import aesha3
from aesha3 import profiles
from aesha3.sim import SimBackend


@pytest.fixture
def simulated():
    """Opens devices on simulators of their own, and checks at the end that no rule was broken."""
    backends = []

    def open_device(profile=profiles.DEFAULT, **options):
        backends.append(SimBackend(profiles.load(profile), **options))
        return stack.enter_context(aesha3.Device(backends[-1]))

    with contextlib.ExitStack() as stack:
        yield open_device
    assert [violation for backend in backends for violation in backend.violations] == []


@pytest.fixture
def dev(simulated):
    return simulated()
