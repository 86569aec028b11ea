"""Cycle counts of whole calls, compared with each other."""

import pytest

import aesha3
from aesha3 import profiles
from aesha3.Hash import SHA3_256


@pytest.mark.parametrize("profile", profiles.names())
def test_an_empty_message_takes_as_long_as_one_byte(profile):
    with aesha3.open(profile, backend="sim") as device:

        def cycles(message):
            start = device.cycles
            SHA3_256.new(message, device=device).digest()
            return device.cycles - start

        assert cycles(b"") == cycles(b"a")
