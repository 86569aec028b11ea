"""A GCM message as jobs. Between calls the host holds its `Progress`, so messages interleave.

The hash can be saved only after a whole block. A block that a call leaves open therefore goes
through a plain CTR job, and the next call sends it again.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from aesha3 import jobs, layout
from aesha3.buffers import Bytes, safe_from
from aesha3.driver.batch import Batch, Region
from aesha3.driver.transport import SMALL
from aesha3.jobs import UNIT

if TYPE_CHECKING:
    from aesha3.device import Device

NONCE_SIZE: Final = 12
"""A nonce of any other size is hashed, which takes a transfer of its own."""

LONGEST_TEXT: Final = 2**36 - 32
LONGEST_AAD: Final = 2**61 - 1
"""Bytes, from SP 800-38D, section 5.2.1.1."""

SMALL_TEXT = SMALL - 10 * UNIT
"""The most text and associated data for which the jobs fit `Transport.exchange`."""

_GATHER = 64 * 1024  # whole blocks, so that all that waits goes with the piece that overflows it
_MOST_AAD = layout.HEADER_AAD_LENGTH.largest & -UNIT
_LAST_CTR = jobs.ctr(NONCE_SIZE, UNIT - 1, little_endian=False) | jobs.LAST


class Progress(NamedTuple):
    context: bytes = b""
    """The hash so far. It would give away the hash key, so it is as secret as the key."""

    aad: bytes = b""
    """Associated data that is not in the hash yet."""

    aad_length: int = 0
    length: int = 0
    open_block: bytes = b""
    """The input after the last whole block of text."""

    tag: bytes = b""


START: Final = Progress()


class Message:
    """A key and a nonce. It does not change: each method returns the next `Progress`."""

    __slots__ = ("_j0", "_key", "_key_bits", "device")

    def __init__(self, device: Device, key_bits: int, key: bytes, nonce: bytes) -> None:
        self.device = device
        self._key_bits = key_bits
        self._key = key
        if len(nonce) == NONCE_SIZE:
            self._j0 = nonce + b"\0\0\0\1"
        else:
            blocks = nonce + bytes(-len(nonce) % UNIT) + _lengths(0, len(nonce))
            context, waiting, *_ = self.absorb(START, blocks)
            self._j0 = self._hash(context, waiting) if waiting else context

    def absorb(self, progress: Progress, aad: Bytes) -> Progress:
        """Add associated data. Short pieces wait, to share a transfer."""
        context, waiting = progress.context, progress.aad
        total = progress.aad_length + len(aad)
        if len(waiting) + len(aad) <= _GATHER:
            return Progress(context, waiting + aad, total)
        rest = memoryview(aad)
        while whole := min(len(waiting) + len(rest) & -UNIT, _MOST_AAD):
            taken = whole - len(waiting)
            context = self._hash(context, waiting, rest[:taken])
            waiting, rest = b"", rest[taken:]
        return Progress(context, bytes(rest), total)

    def exchange(
        self, opcode: int, progress: Progress, data: Bytes, closing: bool
    ) -> tuple[bytes, Progress]:
        """Pass data through in one small transfer. See `SMALL_TEXT`."""
        used, text = len(progress.open_block), progress.open_block + data
        pieces, cut = self.pieces(opcode, progress, text, closing)
        results = self.device.transport.exchange(b"".join(pieces), jobs.padded(len(text)) + UNIT)
        result = (results[:cut] + results[cut + UNIT :])[used : len(text)]
        return result, _after(progress, text, results[cut : cut + UNIT], closing)

    def pieces(
        self, opcode: int, progress: Progress, text: Bytes, closing: bool
    ) -> tuple[list[Bytes], int]:
        """Return the jobs for text that starts at the open block, and where their hash comes.

        The results are the text's, with the 16 bytes of the context or tag put in at that place.
        """
        context, aad, size = progress.context, progress.aad, len(text)
        start = progress.length & -UNIT
        hashed = size if closing else size & -UNIT
        bits = opcode | (0 if closing else jobs.SAVE) | (jobs.LAST if hashed == size else 0)
        lead = self._lead(bits, self._counter(start), context, len(aad), hashed)
        pieces: list[Bytes] = [lead, aad, bytes(-len(aad) % UNIT), text[:hashed]]
        if closing:
            pieces += bytes(-size % UNIT), _lengths(progress.aad_length, start + size), self._j0
        elif hashed < size:
            header = jobs.header(_LAST_CTR, size - hashed)
            pieces += header, self._counter(start + hashed), text[hashed:]
        return pieces, jobs.padded(hashed)

    def counting(self, position: int, length: int) -> bytes:
        """Return the start of a plain CTR job on the text from a block's `position`."""
        return jobs.header(_LAST_CTR | self._key_bits, length) + self._key + self._counter(position)

    def _counter(self, position: int) -> bytes:
        count = int.from_bytes(self._j0[NONCE_SIZE:], "big") + 1 + position // UNIT
        return self._j0[:NONCE_SIZE] + (count & 0xFFFF_FFFF).to_bytes(4, "big")

    def _lead(self, bits: int, counter: bytes, context: bytes, aad_size: int, size: int) -> bytes:
        bits |= self._key_bits | aad_size << jobs.AAD_SHIFT | (jobs.FROM_CONTEXT if context else 0)
        return jobs.header(bits, size) + self._key + counter + context

    def _hash(self, context: bytes, *parts: Bytes) -> bytes:
        """Return the context after parts that make whole blocks."""
        size = sum(map(len, parts))
        lead = self._lead(jobs.GCM_ENCRYPT | jobs.SAVE | jobs.LAST, bytes(UNIT), context, size, 0)
        if size <= SMALL_TEXT:
            return self.device.transport.exchange(b"".join((lead, *parts)), UNIT)
        saved = bytearray()
        self.device.transport.run([Batch((lead, *parts), UNIT, saved.extend)])
        return bytes(saved)


class Pass:
    """One call's data of any length, a buffer at a time. Each waits for the last one's context.

    With no `output`, it only hashes.
    """

    def __init__(
        self,
        message: Message,
        opcode: int,
        progress: Progress,
        data: Bytes,
        output: memoryview | None,
    ) -> None:
        self._message = message
        self._transport = message.device.transport
        self._opcode = opcode
        self._progress = progress
        self._data = memoryview(data) if output is None else safe_from(output, data)
        self._output = output
        self.completed = 0
        """How much of `output` is right, even if `run` fails."""
        self.exposed = 0
        """How much of it may have been written."""

    def run(self, closing: bool) -> Progress:
        end, position = len(self._data), self._progress.length
        output = self._output
        found = output and self._transport.user_memory.locate(output)
        if output and found and (position + found[0]) % UNIT == 0:
            head, (memory, offset, size) = found
            self._copy_up_to(head)
            most = self._transport.max_transfer
            for done in range(0, size, most):
                self._direct(output, Region(memory, offset + done, min(most, size - done)))
        room = self._transport.capacity - 2 * UNIT
        if end - self.completed > room:
            # With no open block, the data need not be joined to it.
            self._copy_up_to(self.completed + -self._progress.length % UNIT)
        while end - self.completed > room:
            self._copy_up_to(self.completed + room)
        if closing or self.completed < end:
            self._copied(self._data[self.completed :], closing)
        return self._progress

    def _copy_up_to(self, stop: int) -> None:
        if self.completed < stop:
            self._copied(self._data[self.completed : stop], closing=False)

    def _copied(self, data: Bytes, closing: bool) -> None:
        before, start, stop = self._progress, self.completed, self.completed + len(data)
        used = len(before.open_block)
        text = before.open_block + data if used else data
        pieces, cut = self._message.pieces(self._opcode, before, text, closing)

        def deliver(results: memoryview) -> None:
            # Before the output is written, as that may be the text.
            self._progress = _after(before, text, bytes(results[cut : cut + UNIT]), closing)
            if self._output is not None:
                self.exposed = max(self.exposed, stop)
                front = results[used : min(cut, len(text))]
                self._output[start : start + len(front)] = front
                back = results[max(cut, used) + UNIT : len(text) + UNIT]
                self._output[start + len(front) : stop] = back
            self.completed = stop

        self._transport.run([Batch(pieces, jobs.padded(len(text)) + UNIT, deliver)])

    def _direct(self, output: memoryview, into: Region) -> None:
        """Fill the user's DMA memory. The context borrows its last block, which then follows."""
        before, stop = self._progress, self.completed + into.size
        text, last = self._data[self.completed : stop - UNIT], bytes(self._data[stop - UNIT : stop])
        pieces, cut = self._message.pieces(self._opcode, before, text, closing=False)

        def deliver(results: memoryview) -> None:
            self._progress = _after(before, text, bytes(results[cut:]), closing=False)

        def batches() -> Iterator[Batch]:
            self.exposed = stop  # only now, since the transport may refuse the call
            yield Batch(pieces, into.size, deliver, into)

        def hide_context() -> None:
            if self.exposed == stop:
                output[stop - UNIT : stop] = bytes(UNIT)
                into.memory.flush(into.offset + cut, UNIT)

        try:
            self._transport.run(batches())
            hide_context()
        except BaseException:  # unlike a `finally`, this covers an interrupt of the line above
            hide_context()
            raise
        self.completed = stop - UNIT
        self._copied(last, closing=False)


def checked_tag_size(size: int, name: str) -> int:
    if not 4 <= operator.index(size) <= UNIT:
        raise ValueError(f"Parameter '{name}' must be in the range 4..16")
    return int(size)


def erase(device: Device, output: memoryview) -> None:
    """Zero a buffer, behind the CPU's cache too if the DMA may have written it."""
    np.asarray(output).fill(0)
    if found := device.transport.user_memory.locate(output):
        memory, offset, size = found[1]
        memory.flush(offset, size)


def _after(before: Progress, text: Bytes, block: bytes, closing: bool) -> Progress:
    """Return the progress after jobs whose context or tag is `block`."""
    length = (before.length & -UNIT) + len(text)
    if closing:
        return Progress(b"", b"", before.aad_length, length, b"", block)
    return Progress(block, b"", before.aad_length, length, bytes(text[len(text) & -UNIT :]))


def _lengths(aad_length: int, length: int) -> bytes:
    return (aad_length << 67 | length << 3).to_bytes(UNIT, "big")
