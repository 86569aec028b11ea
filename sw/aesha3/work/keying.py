"""The blocks that open a keyed or customised sponge: FIPS 198-1's and SP 800-185's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, string
from aesha3.work.sponge import Sponge

if TYPE_CHECKING:
    from aesha3.device import Device

_INNER_PAD = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD = bytes(byte ^ 0x5C for byte in range(256))


def hmac_blocks(device: Device, algorithm: Algorithm, key: Readable) -> tuple[bytes, bytes]:
    """Return HMAC's inner and outer key blocks. The device hashes a key longer than a block."""
    if not algorithm.digest_size:
        raise ValueError(f"HMAC needs a hash of fixed size, which {algorithm.name} is not")
    key = string(key, "key")
    if len(key) > algorithm.rate:
        sponge = Sponge(device, algorithm)
        sponge.absorb(key)
        key = sponge.digest(algorithm.digest_size)
    block = key.ljust(algorithm.rate, b"\0")
    return block.translate(_INNER_PAD), block.translate(_OUTER_PAD)


def prefix_blocks(rate: int, *strings: bytes) -> bytes:
    """Return SP 800-185's ``bytepad`` of the ``encode_string`` of each string."""
    parts = [_left_encode(rate)]
    for each in strings:
        parts += _left_encode(8 * len(each)), each
    joined = b"".join(parts)
    return joined + bytes(-len(joined) % rate)


def right_encode(number: int) -> bytes:
    encoded = _left_encode(number)
    return encoded[1:] + encoded[:1]


def _left_encode(number: int) -> bytes:
    size = (number.bit_length() + 7) // 8 or 1
    return bytes([size]) + number.to_bytes(size, "big")
