"""What the board's tests do to it."""

import hashlib

import reference
from aesha3 import profiles
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256
from reference import noise

KEY = bytes(range(16))


def ours(profile="pynq-z2"):
    return str(profiles.FOLDER / profile / "aesha3.bit")


def check(device=None, size=100):
    data = noise(size)
    assert SHA3_256.new(data, device=device).digest() == hashlib.sha3_256(data).digest()
    cipher = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=device)
    assert cipher.encrypt(data) == reference.ctr(KEY, data)
