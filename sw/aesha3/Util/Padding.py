"""Fills a message up to whole blocks, as ``Crypto.Util.Padding``."""

import hmac

__all__ = ["pad", "unpad"]


def pad(data_to_pad: bytes, block_size: int, style: str = "pkcs7") -> bytes:
    """Append 1 to `block_size` bytes in the style ``pkcs7``, ``x923`` or ``iso7816``."""
    return data_to_pad + _padding(block_size - len(data_to_pad) % block_size, style)


def unpad(padded_data: bytes, block_size: int, style: str = "pkcs7") -> bytes:
    """Undo `pad`. Authenticate the ciphertext first: the ValueError is a padding oracle."""
    if not len(padded_data) or len(padded_data) % block_size:
        raise ValueError(f"{len(padded_data)} bytes are not one or more blocks of {block_size}")
    last = bytes(padded_data[-block_size:])
    size = block_size - last.rfind(b"\x80") if style == "iso7816" else last[-1]
    if not hmac.compare_digest(last[-size:], _padding(max(size, 1), style)) or not size:
        raise ValueError("Padding is incorrect.")
    return padded_data[:-size]


def _padding(size: int, style: str) -> bytes:
    if style == "pkcs7":
        return bytes([size] * size)
    if style == "x923":
        return bytes([size]).rjust(size, b"\0")
    if style == "iso7816":
        return b"\x80".ljust(size, b"\0")
    raise ValueError("Unknown padding style; there are pkcs7, x923 and iso7816")
