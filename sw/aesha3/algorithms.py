"""The sponge functions of FIPS 202, by hashlib's names, and those of SP 800-185."""

from __future__ import annotations

from aesha3 import jobs


class Algorithm:
    __slots__ = ("absorbing", "closing", "digest_size", "name", "rate")

    def __init__(self, name: str, rate: int, domain: int, digest_size: int = 0) -> None:
        self.name = name
        self.rate = rate
        self.digest_size = digest_size
        """Zero where the caller chooses."""
        self.absorbing = jobs.sponge(rate)
        """The header bits of a job that does not pad."""
        self.closing = self.absorbing | jobs.domain(domain)
        """Those of a job that does."""


SHA3_224 = Algorithm("sha3_224", 144, 0x06, 28)
SHA3_256 = Algorithm("sha3_256", 136, 0x06, 32)
SHA3_384 = Algorithm("sha3_384", 104, 0x06, 48)
SHA3_512 = Algorithm("sha3_512", 72, 0x06, 64)
SHAKE128 = Algorithm("shake_128", 168, 0x1F)
SHAKE256 = Algorithm("shake_256", 136, 0x1F)
# These two mean nothing without their prefix blocks, so no name finds them.
CSHAKE128 = Algorithm("cshake_128", 168, 0x04)
CSHAKE256 = Algorithm("cshake_256", 136, 0x04)

BY_NAME = {each.name: each for each in (SHA3_224, SHA3_256, SHA3_384, SHA3_512, SHAKE128, SHAKE256)}


def by_name(name: str) -> Algorithm:
    """Find an algorithm as hashlib does, which also knows ``SHA3-256`` and ``shake128``."""
    if not isinstance(name, str):
        raise TypeError("the name of a hash must be a string")
    usual = name.lower().replace("-", "_").replace("shake_", "shake").replace("shake", "shake_")
    if usual not in BY_NAME:
        # Anything as long as a key may be one, passed in the name's place.
        shown = repr(name) if len(name) < 16 else f"of {len(name)} characters"
        raise ValueError(f"unsupported hash type {shown}; there are {', '.join(BY_NAME)}")
    return BY_NAME[usual]
