"""OCB3 of RFC 7253: ECB between two XORs with each block's offset. Single blocks are integers.

Block i's offset is the last one's XOR L[ntz(i)]. So it is also the first offset XOR the L of each
bit in i's Gray code, and two aligned spans of offsets differ by one constant.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches, stream
from aesha3.jobs.mode import aes_cycles
from aesha3.modes.cmac import double, padded
from aesha3.modes.composed import Text

Words = NDArray[np.uint64]

_SPAN_BITS = 13
_SPAN = 1 << _SPAN_BITS
_ROW = 1024
_XOR = np.bitwise_xor.reduce
_WORD = np.dtype(np.uint64)
_BYTE = np.dtype(np.uint8)
_HALVES = struct.Struct("=QQ")
_NO_WORDS = np.empty(0, _WORD)


class Progress(NamedTuple):
    aad_sum: int = 0
    aad_blocks: int = 0
    """How many blocks are in that sum."""

    aad: bytes = b""
    """Associated data that is not."""

    checksum: int = 0
    """The sum of the plaintext and L_$, which hides it."""

    open_block: bytes = b""
    """The input after the last whole block of text, whose output is still to come."""

    tag: bytes = b""


class Ocb:
    __slots__ = ("_first_offset", "_key", "_star", "_steps", "_tag_size", "start")

    def __init__(self, transport: Transport, key: jobs.Key, nonce: bytes, tag_size: int) -> None:
        block = 8 * tag_size % 128 << 121 | int.from_bytes(b"\1" + nonce, "big")
        results = batches.encrypted(transport, key, bytes(UNIT) + _block(block & -64))
        self._key, self._tag_size, self._star = key, tag_size, _number(results[:UNIT])
        top = _number(results[UNIT:])
        stretch = top << 64 | (top >> 64 ^ top >> 56) & 2**64 - 1
        self._first_offset = stretch >> 64 - block % 64 & 2**128 - 1
        dollar = double(self._star)
        self.start = Progress(checksum=dollar)
        self._steps = [double(dollar)]
        """L[0], L[1] and as many more as have been needed."""

    def absorb(self, transport: Transport, state: Progress, aad: Bytes) -> Progress:
        total, count, waiting = state[:3]
        if len(waiting) + len(aad) <= stream.SHORT:
            return Progress(total, count, waiting + aad, state.checksum)
        parts, rest = _whole_blocks(waiting, aad)
        total = self._long(transport, jobs.ECB_ENCRYPT, 0, count, parts, None, total)
        return Progress(total, count + sum(map(len, parts)) // UNIT, rest, state.checksum)

    def encrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        return self._step(jobs.ECB_ENCRYPT, state, text, closing)

    def decrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        return self._step(jobs.ECB_DECRYPT, state, text, closing)

    def _step(self, opcode: int, state: Progress, text: Text, closing: bool) -> Progress:
        transport, done, data = text.transport, text.position // UNIT, text.data
        size = len(state.open_block) + len(data)
        text.result = output = text.reserve(size if closing else size & -UNIT)
        if size > stream.SHORT:
            parts, rest = _whole_blocks(state.open_block, data)
            origin, checksum = self._first_offset, state.checksum
            checksum = self._long(transport, opcode, origin, done, parts, output, checksum)
            state = Progress(*state[:3], checksum, rest)
            if not closing:
                return state
            done, data, output = done + size // UNIT, b"", output[size & -UNIT :]
        return self._short(transport, opcode, state, done, data, output, closing)

    def _short(
        self,
        transport: Transport,
        opcode: int,
        state: Progress,
        done: int,
        data: Bytes,
        output: memoryview,
        closing: bool,
    ) -> Progress:
        """Take one batch, and another if the tag must wait for plaintext."""
        aad_sum, aad_blocks, aad, checksum, opened, _ = state
        joined, encrypts = opened + data, opcode == jobs.ECB_ENCRYPT
        whole = len(joined) & -UNIT
        blocks, rest, batch = joined[:whole], joined[whole:], []
        if whole:
            offsets = self._offsets(self._first_offset, done, whole // UNIT)
            batch.append(jobs.ecb_job(self._key, _xor(blocks, offsets), opcode))
            if encrypts:
                checksum = _sum(checksum, blocks)
        ending, tag_waits = b"", bool(joined) and not encrypts
        if closing:
            last = self._offset(self._first_offset, done + whole // UNIT)
            if rest:
                ending = _block(last := last ^ self._star)
                checksum ^= _number(padded(rest))
            ending += self._masked_aad(aad_blocks, aad)
            checksum ^= last
            if not tag_waits:
                ending += _block(checksum)
            if ending:
                batch.append(jobs.ecb_job(self._key, ending))
        results = batches.run_whole(transport, batch, whole + len(ending)) if batch else b""
        if whole:
            _xor_into(output[:whole], results[:whole], offsets)
            if not encrypts:
                checksum = _sum(checksum, output[:whole])
        if not closing:
            return Progress(*state[:3], checksum, rest)
        summed = results[whole:]
        if rest:
            pad, summed = summed[: len(rest)], summed[UNIT:]
            _xor_into(output[whole:], rest, np.frombuffer(pad, _BYTE))
            checksum ^= _number(pad.ljust(UNIT, b"\0"))  # which turns ciphertext into plaintext
        if tag_waits:
            summed += batches.encrypted(transport, self._key, _block(checksum))
        return Progress(tag=_block(_sum(aad_sum, summed))[: self._tag_size])

    def _masked_aad(self, done: int, aad: bytes) -> bytes:
        """Return the cipher's input for the end of the associated data."""
        count = len(aad) // UNIT
        masked = _xor(aad[: UNIT * count], self._offsets(0, done, count)) if count else b""
        if rest := aad[UNIT * count :]:
            masked += _block(_number(padded(rest)) ^ self._offset(self._star, done + count))
        return masked

    def _long(
        self,
        transport: Transport,
        opcode: int,
        origin: int,
        done: int,
        parts: Sequence[Bytes],
        output: memoryview | None,
        total: int,
    ) -> int:
        """Pass whole blocks through into `output`, and return `total` with the plaintext added.

        With no output they are associated data, and the cipher's results are added.
        """
        bits = opcode | jobs.LAST | self._key[0]
        sums_input = output is not None and opcode == jobs.ECB_ENCRYPT
        sums, row = both = np.zeros((2, _ROW), _WORD)

        def add(blocks: Bytes) -> None:
            """numpy is quickest on wide rows, so those are folded only at the end."""
            words = np.frombuffer(blocks, _WORD)
            if odd := len(words) % _ROW:
                sums[:odd] ^= words[:odd]
            if len(words) > odd:
                np.bitwise_xor(sums, _XOR(words[odd:].reshape(-1, _ROW), axis=0, out=row), sums)

        def fill(blocks: Bytes, offsets: Words, view: memoryview) -> None:
            _xor_into(view, blocks, offsets)
            if sums_input:
                add(blocks)

        def deliver(offsets: Words, view: memoryview) -> None:
            nonlocal output
            if output is not None:
                results, view, output = view, output[: len(view)], output[len(view) :]
                _xor_into(view, results, offsets)
            if not sums_input:
                add(view)

        def each_batch() -> Iterator[batches.Batch]:
            for blocks, offsets in self._spans(transport.capacity, origin, done, parts):
                lead = jobs.header(bits, len(blocks)) + self._key[1]
                masked = batches.Filler(len(blocks), functools.partial(fill, blocks, offsets))
                yield batches.Batch(
                    (lead, masked), len(blocks), functools.partial(deliver, offsets)
                )

        try:
            batches.run(transport, each_batch(), aes_cycles(transport.core.capabilities, bits))
            output = None  # or the file that it shows would have to be copied
            return _sum(total, sums.data.cast("B"))
        finally:
            both.fill(0)

    def _spans(
        self, capacity: int, origin: int, done: int, parts: Sequence[Bytes]
    ) -> Iterator[tuple[Bytes, Words]]:
        """Cut the blocks into aligned spans that fit a buffer, and yield each with its offsets."""
        span, offsets = min(_SPAN, 1 << (capacity // UNIT).bit_length() - 1), _NO_WORDS
        for part in parts:
            rest = memoryview(part)
            while count := min(len(rest) // UNIT, span - (done + 1) % span):
                if len(offsets) == 2 * span:
                    steps, zeros = self._steps_to(done + 1), (done & ~(done + 1)).bit_length()
                    change = _block(steps[zeros] ^ steps[span.bit_length() - 2])
                    row = np.frombuffer(change * min(span, _ROW), _WORD)
                    offsets = (offsets.reshape(-1, len(row)) ^ row).ravel()[: 2 * count]
                else:
                    offsets = self._offsets(origin, done, count)
                yield rest[: UNIT * count], offsets
                rest, done = rest[UNIT * count :], done + count

    def _offset(self, origin: int, index: int) -> int:
        code, steps = index ^ index >> 1, self._steps_to(index)
        while code:
            bit = code.bit_length() - 1
            origin, code = origin ^ steps[bit], code ^ 1 << bit
        return origin

    def _offsets(self, origin: int, done: int, count: int) -> Words:
        """Return those of at most `_SPAN` blocks, which follow `done` others."""
        steps = self._steps_to(done + count)
        if boundary := done + count & -_SPAN:  # the only block whose step the ruler cannot tell
            steps = [*steps[:_SPAN_BITS], steps[(boundary & -boundary).bit_length() - 1]]
        table = np.frombuffer(
            b"".join(map(_block, [*steps, self._offset(origin, done + 1)])), _WORD
        )
        choices = _ruler()[done % _SPAN :][:count].copy()
        choices[0] = -1
        rows = table.reshape(-1, 2).take(choices, 0)
        return np.bitwise_xor.accumulate(rows, 0, None, rows).ravel()

    def _steps_to(self, index: int) -> list[int]:
        steps = self._steps
        while index >> len(steps):
            steps.append(double(steps[-1]))
        return steps


@functools.cache
def _ruler() -> NDArray[np.intp]:
    """Return how many zero bits end each number from 1 to 2 spans, up to `_SPAN_BITS`."""
    zeros = np.zeros(2 * _SPAN, np.intp)
    for bits in range(1, _SPAN_BITS + 1):
        zeros[2**bits - 1 :: 2**bits] = bits
    return zeros


def _whole_blocks(before: bytes, data: Bytes) -> tuple[tuple[bytes, memoryview], bytes]:
    """Return the whole blocks of the two in two parts, with no copy of `data`, and the rest."""
    view, gap = memoryview(data), -len(before) % UNIT
    end = len(view) - (len(view) - gap) % UNIT
    return (before + view[:gap], view[gap:end]), bytes(view[end:])


def _xor(blocks: bytes, offsets: Words) -> bytes:
    return (np.frombuffer(blocks, _WORD) ^ offsets).tobytes()


def _xor_into(output: memoryview, data: Bytes, mask: NDArray[Any]) -> None:
    np.bitwise_xor(np.frombuffer(data, mask.dtype), mask, np.frombuffer(output, mask.dtype))


def _sum(total: int, data: Bytes) -> int:
    """XOR all the blocks into `total`. No sum of the blocks alone is left behind."""
    if len(data) == UNIT and type(data) is bytes:
        return total ^ _number(data)
    words = np.frombuffer(data, _WORD)
    left, right = _HALVES.unpack(_block(total))
    left, right = _XOR(words[::2], initial=left), _XOR(words[1::2], initial=right)
    return _number(_HALVES.pack(left, right))


def _number(block: Bytes) -> int:
    return int.from_bytes(block, "big")


def _block(number: int) -> bytes:
    return number.to_bytes(UNIT, "big")
