"""The references: hashlib, and pycryptodome 3.x or 4.x as ``Crypto`` or Ubuntu's ``Cryptodome``."""

import hashlib
import random
from importlib import import_module

try:
    from Crypto import Hash
    from Crypto.Cipher import AES
    from Crypto.Util import Counter
except ImportError:
    from Cryptodome import Hash
    from Cryptodome.Cipher import AES
    from Cryptodome.Util import Counter

__all__ = ["AES", "HASHES", "Counter", "ctr", "digest", "hash_module", "noise"]

HASHES = {
    "sha3_224": "SHA3_224",
    "sha3_256": "SHA3_256",
    "sha3_384": "SHA3_384",
    "sha3_512": "SHA3_512",
    "shake_128": "SHAKE128",
    "shake_256": "SHAKE256",
}
"""pycryptodome's name for each of hashlib's."""


def hash_module(name, package=Hash.__name__):
    """Return the module for one of hashlib's names, by default pycryptodome's."""
    return import_module(f"{package}.{HASHES[name]}")


def ctr(key, data, nonce=b""):
    return AES.new(key, AES.MODE_CTR, nonce=nonce).encrypt(data)


def digest(name, message, length=None):
    """Hash with hashlib. SHAKE needs a length, and the others ignore it."""
    hashed = hashlib.new(name, message)
    return hashed.digest() if hashed.digest_size else hashed.digest(length)


def noise(size, seed=0):
    """Return bytes with no pattern that could hide a swap, the same on each run."""
    return random.Random(seed).randbytes(size)
