"""A profile's sustained rates, without a device. A test holds every profile's to the simulator."""

from __future__ import annotations

from aesha3 import algorithms
from aesha3.profiles import Profile

_AES_ROUNDS = {"AES-128": 10, "AES-256": 14}
_SHA3 = ("SHA3-256", "SHA3-512")
_OTHER_HASHES = {
    algorithms.CORE_BASE: ("Keccak-r144c256",),
    algorithms.CORE_GROESTL: ("Groestl-256",),
}
# For a block of one message, by HASH_CORE: basic, pipelined, unrolled, x2, x3, x4, folded,
# compact DSP, DSP, base and Grøstl.
_BLOCK_CYCLES = (24, 48, 48, 24, 24, 24, 96, 175, 96, 20, 30)
_GROESTL_STAGES = 3


def bits_per_cycle(profile: Profile) -> dict[str, float]:
    """Return each algorithm's rate on one long message. A ring is faster on several at once."""
    cycles = _BLOCK_CYCLES[profile.hash_core]
    hashes = _OTHER_HASHES.get(profile.hash_core, _SHA3)
    rates = {name: 8 * algorithms.by_name(name).rate / cycles for name in hashes}
    if lanes := profile.parameters.get("AES_LANES"):
        round_cycles = _GROESTL_STAGES if profile.hash_core == algorithms.CORE_GROESTL else 1
        bits = 128 * lanes / round_cycles
        rates = {name: bits / rounds for name, rounds in _AES_ROUNDS.items()} | rates
    return {name: min(rate, profile.parameters["STREAM_BITS"]) for name, rate in rates.items()}
