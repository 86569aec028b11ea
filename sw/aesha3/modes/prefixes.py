"""The encodings of SP 800-185, which open a customised sponge."""

from __future__ import annotations


def prefix_blocks(rate: int, *strings: bytes) -> bytes:
    """Return SP 800-185's ``bytepad`` of the ``encode_string`` of each string."""
    parts = [left_encode(rate)]
    for each in strings:
        parts += left_encode(8 * len(each)), each
    joined = b"".join(parts)
    return joined + bytes(-len(joined) % rate)


def right_encode(number: int) -> bytes:
    encoded = left_encode(number)
    return encoded[1:] + encoded[:1]


def left_encode(number: int) -> bytes:
    size = (number.bit_length() + 7) // 8 or 1
    return bytes([size]) + number.to_bytes(size, "big")
