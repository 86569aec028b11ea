"""A profile's sustained rates, without a device. A test holds every profile's to the simulator."""

from __future__ import annotations

from aesha3 import algorithms
from aesha3.profiles import Profile

_AES_ROUNDS = {"AES-128": 10, "AES-256": 14}
_HASHES = ("SHA3-256", "SHA3-512")
# For a block of one message, by HASH_CORE: basic, pipelined, unrolled, x2, x3, x4, folded,
# compact DSP and DSP.
_KECCAK_CYCLES = (24, 48, 48, 24, 24, 24, 96, 175, 96)


def bits_per_cycle(profile: Profile) -> dict[str, float]:
    """Return each algorithm's rate on one long message. A ring is faster on several at once."""
    cycles = _KECCAK_CYCLES[profile.parameters.get("HASH_CORE", 0)]
    rates = {name: 8 * algorithms.by_name(name).rate / cycles for name in _HASHES}
    if lanes := profile.parameters.get("AES_LANES"):
        rates = {name: 128 * lanes / rounds for name, rounds in _AES_ROUNDS.items()} | rates
    return {name: min(rate, profile.parameters["STREAM_BITS"]) for name, rate in rates.items()}
