"""OCB3 of RFC 7253: ECB between two XORs with each block's offset. Single blocks are integers.

Block i's offset is the last one's XOR L[ntz(i)]. So it is also the first offset XOR the L of each
bit in i's Gray code, and two aligned spans of offsets differ by one constant.
"""

from __future__ import annotations

import functools
import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.buffers import Bytes, result_file
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches, stream
from aesha3.jobs.mode import aes_cycles
from aesha3.modes import chain
from aesha3.modes.cmac import double, padded
from aesha3.modes.composed import Text

Words = NDArray[np.uint64]

_SPAN_BITS = 13
_SPAN = 1 << _SPAN_BITS
_ROW = 256
_WORD = np.dtype(np.uint64)
_NO_WORDS = np.empty(0, _WORD)


class Progress(NamedTuple):
    aad_sum: int = 0
    aad_blocks: int = 0
    """How many blocks are in that sum."""

    aad: bytes = b""
    """Associated data that is not."""

    checksum: int = 0
    open_block: bytes = b""
    """The input after the last whole block of text, whose output is still to come."""

    tag: bytes = b""


class Ocb:
    __slots__ = ("_dollar", "_first_offset", "_key", "_star", "_steps", "_tag_size")

    start = Progress()

    def __init__(self, transport: Transport, key: jobs.Key, nonce: bytes, tag_size: int) -> None:
        block = 8 * tag_size % 128 << 121 | int.from_bytes(b"\1" + nonce, "big")
        results = chain.encrypted(transport, key, bytes(UNIT) + _block(block & -64))
        self._key, self._tag_size, self._star = key, tag_size, _number(results[:UNIT])
        top = _number(results[UNIT:])
        stretch = top << 64 | (top >> 64 ^ top >> 56) & 2**64 - 1
        self._first_offset = stretch >> 64 - block % 64 & 2**128 - 1
        self._dollar = double(self._star)
        self._steps = [double(self._dollar)]
        """L[0], L[1] and as many more as have been needed."""

    def absorb(self, transport: Transport, state: Progress, aad: Bytes) -> Progress:
        total, count, waiting = state[:3]
        if len(waiting) + len(aad) <= stream.SHORT:
            return Progress(total, count, waiting + aad)
        parts, rest = _whole_blocks(waiting, aad)
        total ^= self._run_long(transport, jobs.ECB_ENCRYPT, 0, count, parts, None)
        return Progress(total, count + sum(map(len, parts)) // UNIT, rest)

    def encrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        return self._step(jobs.ECB_ENCRYPT, state, text, closing)

    def decrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        return self._step(jobs.ECB_DECRYPT, state, text, closing)

    def _step(self, opcode: int, state: Progress, text: Text, closing: bool) -> Progress:
        transport, data, done = text.transport, text.data, text.position // UNIT
        aad_sum, aad_blocks, aad, checksum, opened, _ = state
        encrypts, size = opcode == jobs.ECB_ENCRYPT, len(opened) + len(data)
        file, batch, offsets = None, [], _NO_WORDS
        if size > stream.SHORT:
            file = result_file(size if closing else size & -UNIT)
            parts, rest = _whole_blocks(opened, data)
            checksum ^= self._run_long(transport, opcode, self._first_offset, done, parts, file)
        else:
            joined = opened + data
            rest = joined[size & -UNIT :]
            if size >= UNIT:
                words = np.frombuffer(joined, _WORD, size // UNIT * 2)
                offsets = self._offsets(self._first_offset, done, size // UNIT)
                batch.append(chain.ecb_job(self._key, (words ^ offsets).tobytes(), opcode))
                checksum ^= _sum(words) if encrypts else 0

        # The blocks that end the message share a short text's batch, but for a decryption's tag.
        ending, last = b"", 0
        knows_plaintext = encrypts or not (batch or rest)
        if closing:
            last = self._offset(self._first_offset, done + size // UNIT) ^ (
                self._star if rest else 0
            )
            ending = (_block(last) if rest else b"") + self._masked_aad(aad_blocks, aad)
            if knows_plaintext:
                checksum ^= _number(padded(rest)) if rest else 0
                ending += _block(checksum ^ last ^ self._dollar)
            if ending:
                batch.append(chain.ecb_job(self._key, ending))
        at = offsets.nbytes
        results = chain.run(transport, batch, at + len(ending)) if batch else b""

        output, tag = b"", b""
        if at:
            words = np.frombuffer(results, _WORD, len(offsets)) ^ offsets
            output = words.tobytes()
            checksum ^= 0 if encrypts else _sum(words)
        if closing:
            if rest:
                pad, at = results[at : at + len(rest)], at + UNIT
                tail = (_number(rest) ^ _number(pad)).to_bytes(len(rest), "big")
                output += tail
                checksum ^= 0 if encrypts else _number(padded(tail))
            summed = results[at:]
            if not knows_plaintext:
                summed += chain.encrypted(
                    transport, self._key, _block(checksum ^ last ^ self._dollar)
                )
            tag, rest = _block(aad_sum ^ _sum(np.frombuffer(summed, _WORD)))[: self._tag_size], b""
        if file:
            file.write(output)
        text.result = file.getvalue() if file else output
        return Progress(aad_sum, aad_blocks, aad, checksum, rest, tag)

    def _masked_aad(self, done: int, aad: bytes) -> bytes:
        """Return the cipher's input for the end of the associated data."""
        count, masked = len(aad) // UNIT, b""
        if count:
            masked = (
                np.frombuffer(aad, _WORD, 2 * count) ^ self._offsets(0, done, count)
            ).tobytes()
        if rest := aad[UNIT * count :]:
            masked += _block(_number(padded(rest)) ^ self._offset(self._star, done + count))
        return masked

    def _run_long(
        self,
        transport: Transport,
        opcode: int,
        origin: int,
        done: int,
        parts: Sequence[Bytes],
        file: io.BytesIO | None,
    ) -> int:
        """Pass whole blocks through into `file`, and return the sum of the plaintext.

        With no file they are associated data, and the sum is that of the cipher's output.
        """
        bits, sums = opcode | jobs.LAST | self._key[0], [0]
        sums_input = file is not None and opcode == jobs.ECB_ENCRYPT

        def fill(words: Words, offsets: Words, view: memoryview) -> None:
            np.bitwise_xor(words, offsets, np.frombuffer(view, _WORD))
            if sums_input:
                sums[0] ^= _sum(words)

        def deliver(offsets: Words, view: memoryview) -> None:
            words = np.frombuffer(view, _WORD)
            if file:
                # Not in place, which would leave dirty cache lines where the DMA writes next.
                words = words ^ offsets
                file.write(words.data)
            if not sums_input:
                sums[0] ^= _sum(words)

        work = (
            batches.Batch(
                (
                    jobs.header(bits, words.nbytes) + self._key[1],
                    batches.Filler(words.nbytes, functools.partial(fill, words, offsets)),
                ),
                words.nbytes,
                functools.partial(deliver, offsets),
            )
            for words, offsets in self._spans(transport.capacity, origin, done, parts)
        )
        batches.run(transport, work, aes_cycles(transport.core.capabilities, bits))
        return sums[0]

    def _spans(
        self, capacity: int, origin: int, done: int, parts: Sequence[Bytes]
    ) -> Iterator[tuple[Words, Words]]:
        """Cut the blocks into aligned spans that fit a buffer, and yield each with its offsets."""
        span, offsets = min(_SPAN, 1 << (capacity // UNIT).bit_length() - 1), _NO_WORDS
        for part in parts:
            words = np.frombuffer(part, _WORD)
            while count := min(len(words) // 2, span - (done + 1) % span):
                if len(offsets) == 2 * span:
                    change = self._offset(self._offset(0, done + 1), done + 1 - span)
                    offsets = offsets[: 2 * count] ^ np.frombuffer(_block(change) * count, _WORD)
                else:
                    offsets = self._offsets(origin, done, count)
                yield words[: 2 * count], offsets
                words, done = words[2 * count :], done + count

    def _offset(self, origin: int, index: int) -> int:
        code = index ^ index >> 1
        for bit, step in enumerate(self._steps_to(index)):
            if code >> bit & 1:
                origin ^= step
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


def _sum(words: Words) -> int:
    """XOR all the blocks. numpy is slow on many rows of two, so long runs go as wide rows first."""
    if wide := len(words) & -_ROW:
        folded = np.bitwise_xor.reduce(words[:wide].reshape(-1, _ROW))
        folded[: len(words) - wide] ^= words[wide:]
        words = folded
    return _number(np.bitwise_xor.reduce(words.reshape(-1, 2)).tobytes())


def _number(block: bytes) -> int:
    return int.from_bytes(block, "big")


def _block(number: int) -> bytes:
    return number.to_bytes(UNIT, "big")
