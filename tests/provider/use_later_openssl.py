"""Prints the results of seeded calls to the cryptography package, which has its own OpenSSL."""

import hashlib
import os
import random
import sys

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import cmac, hashes, hmac
from cryptography.hazmat.primitives.asymmetric import ed448
from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes

draw = random.Random(1).randbytes


def in_pieces(context, text):
    return b"".join(context.update(text[at : at + 37]) for at in range(0, len(text), 37))


def results():
    key, iv, text = draw(32), draw(16), draw(480)
    for mode in (modes.ECB(), modes.CBC(iv), modes.CTR(iv)):
        cipher = Cipher(algorithms.AES(key), mode)
        for context in (cipher.encryptor(), cipher.decryptor()):
            yield in_pieces(context, text) + context.finalize()
    yield Cipher(algorithms.AES(key), modes.XTS(iv)).encryptor().update(text[:99])

    gcm = aead.AESGCM(key)
    for nonce in (iv, iv[:12]):
        sealed = gcm.encrypt(nonce, text, key)
        yield sealed + gcm.decrypt(nonce, sealed, key)
        try:
            gcm.decrypt(nonce, sealed, iv)
        except InvalidTag:
            yield b"refused"

    for context in (
        hashes.Hash(hashes.SHA3_256()),
        hashes.Hash(hashes.SHAKE128(300)),
        hmac.HMAC(key, hashes.SHA3_512()),
        cmac.CMAC(algorithms.AES(key[:16])),
    ):
        context.update(text)
        yield context.copy().finalize() + context.finalize()
    reader = hashes.XOFHash(hashes.SHAKE256(sys.maxsize))
    reader.update(text)
    yield b"".join(reader.squeeze(size) for size in (1, 200, 135))
    yield ed448.Ed448PrivateKey.from_private_bytes(draw(57)).sign(text)
    yield hashlib.new("sha3-224", text).digest()  # the system's OpenSSL, in the same process


if __name__ == "__main__":
    print(*(each.hex() for each in results()), sep="\n", flush=True)
    os._exit(0)  # the ledger must not need an orderly end
