"""The job format of ``docs/reference.md``. A header is an integer until `header` packs it.

`stream` runs one message through a mode, and `table` runs many.
"""

from __future__ import annotations

from typing import Any, Final, overload

import numpy as np
from numpy.typing import NDArray

from aesha3 import layout
from aesha3.buffers import Readable, string
from aesha3.layout import Finish, KeySize, Opcode, Rate, Start, Tap

Key = tuple[int, bytes]

UNIT: Final = 16
"""Headers are this long, and fields are padded to a multiple of it."""

CONTEXT_SIZE: Final = 208
"""A saved Keccak state, with its padding."""

NONCE_SIZE: Final = 12
"""Of GCM, GCM-SIV and `CtrHmac`. A count of 32 bits fills the block."""

MOST_CHAINS: Final = 32
"""Of the CBC messages or the XTS sectors in one job."""

MAX_LENGTH: Final = layout.HEADER_LENGTH.largest
MAX_OUTPUT: Final = layout.HEADER_OUTPUT_LENGTH.largest
LENGTH_SHIFT: Final = layout.HEADER_LENGTH.shift
SLOT_SHIFT: Final = layout.HEADER_SLOT.shift
OUTPUT_SHIFT: Final = layout.HEADER_OUTPUT_LENGTH.shift
AAD_SHIFT: Final = layout.HEADER_AAD_LENGTH.shift
CHAINS_SHIFT: Final = layout.HEADER_CHAINS.shift

LAST: Final = layout.HEADER_LAST.put(1)
ECB_ENCRYPT: Final = layout.HEADER_OPCODE.put(Opcode.ECB_ENCRYPT)
ECB_DECRYPT: Final = layout.HEADER_OPCODE.put(Opcode.ECB_DECRYPT)
CBC_ENCRYPT: Final = layout.HEADER_OPCODE.put(Opcode.CBC_ENCRYPT)
CBC_DECRYPT: Final = layout.HEADER_OPCODE.put(Opcode.CBC_DECRYPT)
GCM_ENCRYPT: Final = layout.HEADER_OPCODE.put(Opcode.GCM_ENCRYPT)
GCM_DECRYPT: Final = layout.HEADER_OPCODE.put(Opcode.GCM_DECRYPT)
XTS_ENCRYPT: Final = layout.HEADER_OPCODE.put(Opcode.XTS_ENCRYPT)
XTS_DECRYPT: Final = layout.HEADER_OPCODE.put(Opcode.XTS_DECRYPT)
CFB_DECRYPT: Final = layout.HEADER_OPCODE.put(Opcode.CFB_DECRYPT)
OFB: Final = layout.HEADER_OPCODE.put(Opcode.OFB)
CBC_MAC: Final = layout.HEADER_OPCODE.put(Opcode.CBC_MAC)
POLYVAL: Final = layout.HEADER_OPCODE.put(Opcode.POLYVAL)
FROM_CONTEXT: Final = layout.HEADER_START.put(Start.CONTEXT)
FROM_LAST_CONTEXT: Final = layout.HEADER_START.put(Start.LAST_CONTEXT)
FROM_SLOT: Final = layout.HEADER_START.put(Start.SLOT)
SAVE: Final = layout.HEADER_FINISH.put(Finish.SAVE)
KEEP: Final = layout.HEADER_FINISH.put(Finish.KEEP)
STORE: Final = layout.HEADER_FINISH.put(Finish.STORE)
OUTER: Final = layout.HEADER_OUTER.put(1)
TWELVE_ROUNDS: Final = layout.HEADER_TWELVE_ROUNDS.put(1)
TAP_RESULT: Final = layout.HEADER_TAP.put(Tap.RESULT)
TAP_PAYLOAD: Final = layout.HEADER_TAP.put(Tap.PAYLOAD)

KEY_BITS: Final = {
    length: layout.HEADER_KEY_SIZE.put(KeySize[f"AES{8 * length}"]) for length in (16, 24, 32)
}
"""The header's bits for each length of key."""


def header(bits: int, length: int = 0) -> bytes:
    """Pack a header. `length` is at most `MAX_LENGTH`."""
    return (bits | length << LENGTH_SHIFT).to_bytes(UNIT, "little")


def job(bits: int, payload: bytes, field: bytes = b"") -> bytes:
    """Return a whole job, with its padding. The `field` before its payload needs none."""
    return header(bits, len(payload)) + field + payload + bytes(-len(payload) % UNIT)


def key_field(key: Readable) -> Key:
    """Return the header's bits and the field that bring this key."""
    if type(key) is not bytes:
        key = string(key, "key")
    try:
        return KEY_BITS[len(key)], key if len(key) != 24 else key + bytes(8)
    except KeyError:
        raise ValueError(f"Incorrect AES key length ({len(key)} bytes)") from None


def ecb_job(key: Key, blocks: bytes = b"", opcode: int = ECB_ENCRYPT) -> bytes:
    """Return a whole ECB job. With no blocks it only loads the key, for the rest of its batch."""
    return header(opcode | key[0], len(blocks)) + key[1] + blocks


@overload
def padded(size: int) -> int: ...


@overload
def padded(size: NDArray[np.int64]) -> NDArray[np.int64]: ...


def padded(size: Any) -> Any:
    return size + 15 & -16


def ctr(first_byte: int, last_byte: int, little_endian: bool) -> int:
    """Return the bits of a CTR job whose counter is those bytes of the block."""
    return (
        layout.HEADER_OPCODE.put(Opcode.CTR)
        | layout.HEADER_COUNTER_FIRST.put(first_byte)
        | layout.HEADER_COUNTER_LAST.put(last_byte)
        | layout.HEADER_LITTLE_ENDIAN.put(little_endian)
    )


def cfb_encrypt(segment: int) -> int:
    """Return the bits of a CFB_ENCRYPT job whose segments have that many bytes."""
    opcode = layout.HEADER_OPCODE.put(Opcode.CFB_ENCRYPT)
    return opcode | layout.HEADER_COUNTER_LAST.put(segment - 1)


def rate(size: int) -> int:
    return layout.HEADER_RATE.put(Rate[f"BYTES_{size}"])


def sponge(size: int) -> int:
    """Return the bits of a sponge job with that many bytes a block, from the zero state."""
    return layout.HEADER_OPCODE.put(Opcode.SPONGE) | rate(size)


def domain(byte: int) -> int:
    return layout.HEADER_DOMAIN.put(byte)
