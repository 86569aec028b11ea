"""Ciphers, as in ``Crypto.Cipher``."""

from typing import TYPE_CHECKING

from aesha3.Cipher import AES
from aesha3.missing_modules import refusal

__all__ = ["AES"]

if not TYPE_CHECKING:  # a type checker would take every name to exist
    __getattr__ = refusal(
        __name__,
        __all__,
        "AEGIS ARC2 ARC4 Ascon Blowfish CAST ChaCha20 ChaCha20_Poly1305 DES DES3 PKCS1_OAEP "
        "PKCS1_v1_5 Salsa20 oaep",
    )
