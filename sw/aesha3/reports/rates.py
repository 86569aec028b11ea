"""A profile's sustained rates, without a device. A test holds every profile's to the simulator."""

from __future__ import annotations

from aesha3 import algorithms, cores
from aesha3.profiles import Profile

_AES_ROUNDS = {"AES-128": 10, "AES-256": 14}
_HASHES = {
    "sha3": ("SHA3-256", "SHA3-512"),
    "keccak_400": ("Keccak-r144c256",),
    "groestl_256": ("Groestl-256",),
}
# Those that do not take 24 cycles in each stage of a round, for a block of one message.
_BLOCK_CYCLES = {cores.FOLDED: 96, cores.DSP_COMPACT: 175, cores.BASE: 20, cores.GROESTL: 30}
_GROESTL_STAGES = 3


def bits_per_cycle(profile: Profile) -> dict[str, float]:
    """Return each algorithm's rate on one long message. A ring is faster on several at once."""
    core = profile.core
    cycles = _BLOCK_CYCLES.get(profile.hash_core, 24 * core.ring_stages // core.chained_rounds)
    hashes = _HASHES[core.hash]
    rates = {name: 8 * algorithms.by_name(name).rate / cycles for name in hashes}
    if lanes := profile.parameters.get("AES_LANES"):
        round_cycles = _GROESTL_STAGES if profile.hash_core == cores.GROESTL else 1
        bits = 128 * lanes / round_cycles
        rates = {name: bits / rounds for name, rounds in _AES_ROUNDS.items()} | rates
    return {name: min(rate, profile.parameters["STREAM_BITS"]) for name, rate in rates.items()}
