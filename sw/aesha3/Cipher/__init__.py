"""Ciphers, as in ``Crypto.Cipher``."""

__all__ = ["AES"]
