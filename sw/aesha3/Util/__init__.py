"""Helpers, as in ``Crypto.Util``."""

__all__ = ["Counter", "Padding"]
