"""The hashes, by hashlib's names where it has them, and which bit of ALGORITHMS gives which."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from aesha3 import jobs


class Algorithm:
    __slots__ = ("absorbing", "closing", "digest_size", "name", "rate", "rounds")

    def __init__(
        self, name: str, rate: int, domain: int, digest_size: int = 0, rounds: int = 24
    ) -> None:
        self.name = name
        self.rate = rate
        self.rounds = rounds
        self.digest_size = digest_size
        """Zero where the caller chooses."""
        self.absorbing = jobs.sponge(rate) | (jobs.TWELVE_ROUNDS if rounds == 12 else 0)
        """The header bits of a job that does not pad."""
        self.closing = self.absorbing | jobs.domain(domain)
        """Those of a job that does."""

    @functools.cache  # noqa: B019 - an algorithm lives for ever, and has 127 domains at most
    def with_domain(self, domain: int) -> Algorithm:
        return Algorithm(self.name, self.rate, domain, self.digest_size, self.rounds)


SHA3_224 = Algorithm("sha3_224", 144, 0x06, 28)
SHA3_256 = Algorithm("sha3_256", 136, 0x06, 32)
SHA3_384 = Algorithm("sha3_384", 104, 0x06, 48)
SHA3_512 = Algorithm("sha3_512", 72, 0x06, 64)
SHAKE128 = Algorithm("shake_128", 168, 0x1F)
SHAKE256 = Algorithm("shake_256", 136, 0x1F)
# Keccak as it was before FIPS 202 added domain bits. Ethereum hashes with it.
KECCAK_224 = Algorithm("keccak_224", 144, 0x01, 28)
KECCAK_256 = Algorithm("keccak_256", 136, 0x01, 32)
KECCAK_384 = Algorithm("keccak_384", 104, 0x01, 48)
KECCAK_512 = Algorithm("keccak_512", 72, 0x01, 64)
# These two mean nothing without their prefix blocks, so no name finds them.
CSHAKE128 = Algorithm("cshake_128", 168, 0x04)
CSHAKE256 = Algorithm("cshake_256", 136, 0x04)
TURBOSHAKE128 = Algorithm("turboshake_128", 168, 0x1F, rounds=12)
TURBOSHAKE256 = Algorithm("turboshake_256", 136, 0x1F, rounds=12)
# This is the sponge of a message of one chunk. `modes.kangaroo` builds the tree.
KANGAROO_TWELVE = Algorithm("kangarootwelve", 168, 0x07, rounds=12)
KECCAK_R144C256 = Algorithm("keccak_r144c256", 18, 0x01, rounds=20)
# No sponge, but its core takes the same jobs.
GROESTL256 = Algorithm("groestl_256", 64, 0x80, 32, rounds=10)

FIPS_202 = {
    each.name: each for each in (SHA3_224, SHA3_256, SHA3_384, SHA3_512, SHAKE128, SHAKE256)
}
KECCAK = {each.name: each for each in (KECCAK_224, KECCAK_256, KECCAK_384, KECCAK_512)}
RFC_9861 = {each.name: each for each in (TURBOSHAKE128, TURBOSHAKE256, KANGAROO_TWELVE)}
BY_NAME = FIPS_202 | KECCAK | RFC_9861 | {each.name: each for each in (KECCAK_R144C256, GROESTL256)}
_ALIASES = dict.fromkeys(("k12", "kt128", "kangaroo_twelve"), KANGAROO_TWELVE.name)
_ALIASES |= {name.replace("_", ""): name for name in KECCAK}

_OF_BIT = {
    "sha3": (*FIPS_202.values(), *KECCAK.values(), CSHAKE128, CSHAKE256),
    "twelve_rounds": tuple(RFC_9861.values()),
    "keccak_400": (KECCAK_R144C256,),
    "groestl_256": (GROESTL256,),
}


def of_bits(names: Iterable[str]) -> frozenset[Algorithm]:
    """Return the hashes of a design with those bits set in ALGORITHMS."""
    return frozenset(each for name in names for each in _OF_BIT.get(name, ()))


def by_name(name: str, among: dict[str, Algorithm] = BY_NAME) -> Algorithm:
    """Find an algorithm as hashlib does, which also knows ``SHA3-256`` and ``shake128``."""
    if not isinstance(name, str):
        raise TypeError("the name of a hash must be a string")
    usual = name.lower().replace("-", "_").replace("shake_", "shake").replace("shake", "shake_")
    usual = _ALIASES.get(usual, usual)
    if usual not in among:
        # Anything as long as a key may be one, passed in the name's place.
        shown = repr(name) if len(name) < 16 else f"of {len(name)} characters"
        raise ValueError(f"unsupported hash type {shown}; there are {', '.join(among)}")
    return among[usual]
