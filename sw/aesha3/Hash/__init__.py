"""Hashes and message authentication codes, as in ``Crypto.Hash``."""

from typing import TYPE_CHECKING

from aesha3.device import Device
from aesha3.Hash import (
    CMAC,
    HMAC,
    KMAC128,
    KMAC256,
    SHA3_224,
    SHA3_256,
    SHA3_384,
    SHA3_512,
    SHAKE128,
    SHAKE256,
    Groestl256,
    KangarooTwelve,
    TupleHash128,
    TupleHash256,
    TurboSHAKE128,
    TurboSHAKE256,
    cSHAKE128,
    cSHAKE256,
    keccak,
)
from aesha3.Hash._fixed import FixedHash
from aesha3.missing_modules import refusal

__all__ = [
    "CMAC",
    "HMAC",
    "KMAC128",
    "KMAC256",
    "SHA3_224",
    "SHA3_256",
    "SHA3_384",
    "SHA3_512",
    "SHAKE128",
    "SHAKE256",
    "Groestl256",
    "KangarooTwelve",
    "TupleHash128",
    "TupleHash256",
    "TurboSHAKE128",
    "TurboSHAKE256",
    "cSHAKE128",
    "cSHAKE256",
    "keccak",
]


def new(name: str, *, device: Device | None = None) -> FixedHash:
    """Start the SHA-3 hash with this name, such as ``SHA3-256``, or this object identifier."""
    for kind in (SHA3_224.new, SHA3_256.new, SHA3_384.new, SHA3_512.new):
        bits = 8 * kind.digest_size
        if name.upper() in (f"SHA3-{bits}", f"SHA-3-{bits}", kind.oid):
            return kind(device=device)
    raise ValueError("Unknown hash; there are SHA3-224, SHA3-256, SHA3-384, SHA3-512")


if not TYPE_CHECKING:  # a type checker would take every name to exist
    __getattr__ = refusal(
        __name__,
        __all__,
        "AsconCXOF128 AsconHash256 AsconXOF128 BLAKE2b BLAKE2s MD2 MD4 MD5 "
        "Poly1305 RIPEMD RIPEMD160 SHA SHA1 SHA224 SHA256 SHA384 SHA512",
    )
