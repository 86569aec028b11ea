"""A profile's sustained rates, without a device. A test holds every profile's to the simulator."""

from __future__ import annotations

from aesha3 import algorithms
from aesha3.profiles import Profile

_AES_ROUNDS = {"AES-128": 10, "AES-256": 14}
_HASHES = ("SHA3-256", "SHA3-512")
_KECCAK_CYCLES = 24


def bits_per_cycle(profile: Profile) -> dict[str, float]:
    """Return each algorithm's rate on a long message, once the pipeline is full."""
    rates = {name: 8 * algorithms.by_name(name).rate / _KECCAK_CYCLES for name in _HASHES}
    if lanes := profile.parameters.get("AES_LANES"):
        rates = {name: 128 * lanes / rounds for name, rounds in _AES_ROUNDS.items()} | rates
    return {name: min(rate, profile.parameters["STREAM_BITS"]) for name, rate in rates.items()}
