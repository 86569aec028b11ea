"""Galois/counter mode. Between calls the host holds a message's `Progress`.

The hash can be saved only after a whole block. A block that a call leaves open therefore goes
through a plain CTR job, and the next call sends it again.
"""

from __future__ import annotations

from typing import Any, Final, NamedTuple

import numpy as np

from aesha3 import jobs, layout
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs import NONCE_SIZE, UNIT, batches, padded, stream
from aesha3.jobs.arguments import Checked
from aesha3.jobs.columns import Column, Fixed, Rows, Sizes, column_of, counter_blocks, headers
from aesha3.jobs.mode import LONGEST_LEAD, Jobs, Mode, Recovery, aes_cycles
from aesha3.jobs.results import Deliver
from aesha3.jobs.table import Table

LONGEST_TEXT: Final = 2**36 - 32
LONGEST_AAD: Final = 2**61 - 1
"""Bytes, from SP 800-38D, section 5.2.1.1."""

_GATHER = 64 * 1024  # whole blocks, so that all that waits goes with the piece that overflows it
_MOST_AAD = layout.HEADER_AAD_LENGTH.largest & -UNIT
_LAST_CTR = jobs.ctr(NONCE_SIZE, UNIT - 1, little_endian=False) | jobs.LAST


class Progress(NamedTuple):
    context: bytes = b""
    """The hash so far. It would give away the hash key, so it is as secret as the key."""

    aad: bytes = b""
    """Associated data that is not in the hash yet."""

    aad_length: int = 0
    open_block: bytes = b""
    """The input after the last whole block of text."""

    tag: bytes = b""


START: Final = Progress()


class Gcm(Mode):
    """One way through a message, from its first counter block J0."""

    __slots__ = ("_j0",)

    recovery, extra, waits = Recovery.NEVER, 2 * UNIT, True

    def __init__(self, key: jobs.Key, j0: bytes, decrypts: bool) -> None:
        self._key_bits = key[0] | (jobs.GCM_DECRYPT if decrypts else jobs.GCM_ENCRYPT)
        self._key, self._j0 = key[1], j0

    def jobs(self, position: int, state: Progress, data: Bytes, closing: bool) -> Jobs:
        context, aad, aad_length, opened, _ = state
        start, used, size = position & -UNIT, len(opened), len(opened) + len(data)
        hashed = size if closing else size & -UNIT
        bits = self._key_bits | (0 if closing else jobs.SAVE) | (jobs.LAST if hashed == size else 0)
        lead = _lead(bits, self._key, self._counter(start), context, len(aad), hashed)
        lead += aad + bytes(-len(aad) % UNIT)
        if closing:
            trailer = bytes(-size % UNIT) + _lengths(aad_length, start + size) + self._j0
            return lead + opened, len(data), trailer, padded(size) + UNIT, (aad_length, None, 0, 0)
        if hashed == size:
            return lead + opened, len(data), b"", size + UNIT, (aad_length, b"", size, 0)
        body = max(hashed - used, 0)
        rest = bytes(data[body:]) if hashed else opened + data
        trailer = jobs.header(_LAST_CTR, len(rest)) + self._counter(start + hashed) + rest
        lead += opened if hashed else b""
        return lead, body, trailer, hashed + 2 * UNIT, (aad_length, rest, hashed, len(data) - body)

    def complete(self, state: Any, results: Bytes) -> tuple[Progress, bytes]:
        aad_length, opened, hashed, fresh = state
        if opened is None:
            return Progress(b"", b"", aad_length, b"", bytes(results[-UNIT:])), b""
        end = hashed + UNIT + len(opened)
        context = bytes(results[hashed : hashed + UNIT])
        return Progress(context, b"", aad_length, opened), bytes(results[end - fresh : end])

    def _counter(self, position: int) -> bytes:
        count = int.from_bytes(self._j0[NONCE_SIZE:], "big") + 1 + position // UNIT
        return self._j0[:NONCE_SIZE] + (count & 0xFFFF_FFFF).to_bytes(4, "big")


def first_block(transport: Transport, key: jobs.Key, nonce: bytes) -> bytes:
    """Return J0. A nonce of an unusual size is hashed, which takes a transfer of its own."""
    if len(nonce) == NONCE_SIZE:
        return nonce + b"\0\0\0\1"
    blocks = nonce + bytes(-len(nonce) % UNIT) + _lengths(0, len(nonce))
    return _absorb_now(transport, key, START, blocks).context


def absorb(transport: Transport, key: jobs.Key, progress: Progress, aad: Bytes) -> Progress:
    """Add associated data. Short pieces wait, to share a transfer."""
    if len(progress.aad) + len(aad) > _GATHER:
        return _absorb_now(transport, key, progress, aad)
    return Progress(progress.context, progress.aad + aad, progress.aad_length + len(aad))


def before_text(transport: Transport, key: jobs.Key, progress: Progress, size: int) -> Progress:
    """Hash the associated data that waits, if it would not fit in front of that much text."""
    if size > stream.SHORT and len(progress.aad) > LONGEST_LEAD - 8 * UNIT:
        return _absorb_now(transport, key, progress, b"")
    return progress


def many(
    transport: Transport,
    keys: jobs.Key | Rows,
    decrypts: bool,
    packets: tuple[Rows, Checked, Checked],
    deliver: Deliver,
) -> list[int]:
    """Run the packets' nonces, texts and associated data. Return those that fit no buffer.

    Each result is the text, padded, and then the tag. `deliver` may write on them.
    """
    nonces, count = packets[0], len(packets[0])
    text, aad = column_of(packets[1]), column_of(packets[2])
    bit_lengths = np.empty((count, 2), ">u8")
    bit_lengths[:, 0], bit_lengths[:, 1] = 8 * aad.size, 8 * text.size
    # The header of a packet that is left out may be nonsense.
    aad_size: Sizes = aad.size & layout.HEADER_AAD_LENGTH.largest
    opcode = jobs.GCM_DECRYPT if decrypts else jobs.GCM_ENCRYPT
    trailer = Fixed(bit_lengths.view(np.uint8)), counter_blocks(nonces, 1)
    columns: list[Column] = [counter_blocks(nonces, 2), aad, text, *trailer]
    if isinstance(keys, np.ndarray):
        key_bits, opening, skipped = jobs.KEY_BITS[keys.shape[1]], b"", 0
        opcode |= key_bits
        columns.insert(0, Fixed(keys))
    else:
        # An empty job brings the key and makes H.
        key_bits, skipped = keys[0], UNIT
        opening = _lead(jobs.GCM_ENCRYPT | jobs.SAVE | key_bits, keys[1], bytes(UNIT), b"", 0, 0)
    header = headers(opcode, text.size & jobs.MAX_LENGTH, high=aad_size << jobs.AAD_SHIFT - 64)
    table, sizes = Table(count, [header, *columns]), padded(text.size) + UNIT
    pace = aes_cycles(transport.core.capabilities, key_bits)
    return table.run(transport, opening, sizes, deliver, pace, skipped=skipped, over_jobs=True)


def _absorb_now(transport: Transport, key: jobs.Key, progress: Progress, aad: Bytes) -> Progress:
    """Hash all the whole blocks of the associated data."""
    context, waiting, rest = progress.context, progress.aad, memoryview(aad)
    bits, pace = jobs.GCM_ENCRYPT | jobs.SAVE | jobs.LAST | key[0], 1 / UNIT
    while whole := min(len(waiting) + len(rest) & -UNIT, _MOST_AAD):
        taken = max(whole - len(waiting), 0)
        lead = _lead(bits, key[1], bytes(UNIT), context, whole, 0)
        context = batches.run_one(transport, (lead, waiting[:whole], rest[:taken]), UNIT, pace)
        waiting, rest = waiting[whole:], rest[taken:]
    return Progress(context, waiting + rest, progress.aad_length + len(aad))


def _lead(bits: int, key: bytes, counter: bytes, context: bytes, aad_size: int, size: int) -> bytes:
    bits |= aad_size << jobs.AAD_SHIFT | (jobs.FROM_CONTEXT if context else 0)
    return jobs.header(bits, size) + key + counter + context


def _lengths(aad_length: int, length: int) -> bytes:
    return (aad_length << 67 | length << 3).to_bytes(UNIT, "big")
