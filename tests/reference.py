"""The references: hashlib, and pycryptodome 3.x or 4.x as ``Crypto`` or Ubuntu's ``Cryptodome``."""

import hashlib
import hmac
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

__all__ = [
    "AES",
    "HASHES",
    "Counter",
    "cbc",
    "ctr",
    "ctr_hmac",
    "digest",
    "gcm",
    "hash_module",
    "keccak",
    "noise",
]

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


def cbc(way, key, iv, data):
    return getattr(AES.new(key, AES.MODE_CBC, iv), way)(data)


def ctr(key, data, nonce=b""):
    return AES.new(key, AES.MODE_CTR, nonce=nonce).encrypt(data)


def ctr_then_message(key, nonce, data, aad):
    """Return `CtrHmac`'s ciphertext, and the message that it authenticates."""
    ciphertext = AES.new(key, AES.MODE_CTR, nonce=nonce, initial_value=1).encrypt(data)
    return ciphertext, aad + nonce + ciphertext + (8 * len(aad)).to_bytes(8, "big")


def ctr_hmac(enc_key, mac_key, *packet, name="sha3_256"):
    ciphertext, message = ctr_then_message(enc_key, *packet)
    return ciphertext + hmac.digest(mac_key, message, name)


def gcm(key, nonce, data, aad=b"", mac_len=16):
    """Return the ciphertext and the tag."""
    return AES.new(key, AES.MODE_GCM, nonce, mac_len=mac_len).update(aad).encrypt_and_digest(data)


def digest(name, message, length=None):
    """Hash with hashlib. SHAKE needs a length, and the others ignore it."""
    hashed = hashlib.new(name, message)
    return hashed.digest() if hashed.digest_size else hashed.digest(length)


def keccak(bits, message):
    return import_module(f"{Hash.__name__}.keccak").new(data=message, digest_bits=bits).digest()


def noise(size, seed=0):
    """Return bytes with no pattern that could hide a swap, the same on each run."""
    return random.Random(seed).randbytes(size)
