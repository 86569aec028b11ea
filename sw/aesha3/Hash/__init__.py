"""Hashes, as in ``Crypto.Hash``."""

__all__ = ["SHA3_224", "SHA3_256", "SHA3_384", "SHA3_512", "SHAKE128", "SHAKE256"]
