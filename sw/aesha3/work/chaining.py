"""CBC's jobs: one message a buffer at a time, and many messages that take turns in the lanes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.buffers import Bytes, result_file
from aesha3.driver.batch import Batch, Filler, Region
from aesha3.driver.transport import Transport
from aesha3.work import blocks
from aesha3.work.items import lengths_of, slabs
from aesha3.work.rows import WHOLE_UNIT, Rows

ENCRYPT_ONE = jobs.CBC_ENCRYPT | 1 << jobs.CHAINS_SHIFT
"""The header's bits for one message by itself."""

_MOST_CHAINS = 32
# Above this mean count of blocks, a strided copy of each message beats an index for each block.
_LONG = 64
_PIECE = 256 * 1024

_Blocks = NDArray[np.void]
_Numbers = NDArray[np.intp]


class ChainedPass(blocks.Pass):
    """One call's whole blocks. `bits` has the key's size, and `ENCRYPT_ONE` or `CBC_DECRYPT`."""

    def __init__(
        self, bits: int, key: bytes, iv: bytes, data: bytes | memoryview, output: memoryview | None
    ) -> None:
        ivs = {0: iv}
        super().__init__(
            lambda start, length: jobs.header(bits | jobs.LAST, length) + key + ivs[start],
            0,
            data,
            output,
        )
        self._encrypts = bits & ENCRYPT_ONE == ENCRYPT_ONE
        self.ivs = ivs
        """The block that chains into the data at 0, at `completed`, and after `run` at its end."""

    def _send(self, transport: Transport) -> None:
        if not self._encrypts:
            super()._send(transport)
            return
        # A batch's IV is the end of the result before it, so none can be prepared early.
        for batch in self._batches(transport):
            transport.run([batch])

    def _batch(self, start: int, stop: int, into: Region | None) -> Batch:
        batch = super()._batch(start, stop, into)
        if not self._encrypts:
            # Taken now, since in place the result will land on it.
            self.ivs[stop] = bytes(self._data[stop - jobs.UNIT : stop])
            return batch

        def deliver(results: memoryview) -> None:
            self.ivs[stop] = bytes(results[-jobs.UNIT :])
            batch.deliver(results)

        return batch._replace(deliver=deliver)


def encrypt_many(
    transport: Transport, opening: bytes, ivs: Rows, messages: Sequence[Bytes] | Rows
) -> list[bytes] | Rows:
    """Encrypt messages of whole blocks under the key that the job `opening` loads."""
    if isinstance(messages, np.ndarray):
        rows = np.array(messages, order="C")
        lengths = np.full(len(rows), rows.shape[1], np.intp)
        _encrypt_in_place(transport, opening, ivs, rows.reshape(-1), lengths)
        return rows
    results: list[bytes] = []
    for span in slabs(messages, least=_MOST_CHAINS):
        lengths = lengths_of(messages[span]).astype(np.intp)
        if lengths.max() > _PIECE:
            results += _encrypt_in_pieces(transport, opening, ivs[span], messages[span])
            continue
        text = np.frombuffer(bytearray().join(messages[span]), np.uint8)
        _encrypt_in_place(transport, opening, ivs[span], text, lengths)
        if len(text) and (lengths == lengths[0]).all():
            results += text.view((np.void, int(lengths[0]))).tolist()
            continue
        ends, view = lengths.cumsum(), text.data
        bounds = zip((ends - lengths).tolist(), ends.tolist(), strict=True)
        results += [view[start:stop].tobytes() for start, stop in bounds]
    return results


def _encrypt_in_pieces(
    transport: Transport, opening: bytes, ivs: Rows, messages: Sequence[Bytes]
) -> list[bytes]:
    """Take long messages a piece at a time, as a copy of them all would double the memory."""
    ivs, files = ivs.copy(), [result_file(len(message)) for message in messages]
    going, start = list(range(len(messages))), 0
    while going := [index for index in going if len(messages[index]) > start]:
        pieces = [memoryview(messages[index])[start : start + _PIECE] for index in going]
        results = encrypt_many(transport, opening, ivs[going], pieces)
        for index, result in zip(going, results, strict=True):
            files[index].write(result)
            ivs[index] = np.frombuffer(result, np.uint8)[-jobs.UNIT :]
        start += _PIECE
    return [file.getvalue() for file in files]


def _encrypt_in_place(
    transport: Transport, opening: bytes, ivs: Rows, joined: Rows, lengths: _Numbers
) -> None:
    """Go in waves, each with as much of every unfinished message as one job can hold."""
    if not len(joined):
        return
    text, left = joined.view(WHOLE_UNIT), lengths // jobs.UNIT
    order = (-left).argsort(kind="stable")[: np.count_nonzero(left)]
    starts, left = (left.cumsum() - left)[order], left[order]
    chained = np.ascontiguousarray(ivs).view(WHOLE_UNIT)[order, 0]
    room = transport.capacity // jobs.UNIT
    while len(left):
        widest = min(_MOST_CHAINS, len(left), room // 4)
        counts = np.minimum(left, (room - 1) // widest - 1)
        transport.run(
            _batch(opening, shapes, text, chained[span], starts[span], counts[span])
            for span, shapes in _plan(counts.tolist(), widest, room)
        )
        unfinished = left > counts
        starts, left = (starts + counts)[unfinished], (left - counts)[unfinished]
        chained = text[starts - 1]


def _plan(
    counts: list[int], widest: int, room: int
) -> Iterator[tuple[slice, list[tuple[int, int]]]]:
    """Yield each batch's messages, and its jobs' chains and rounds. `counts` never rises."""
    shapes: list[tuple[int, int]] = []
    first = stop = used = 0
    while stop < len(counts):
        chains, rounds = min(widest, len(counts) - stop), counts[stop]
        # A shorter message is filled up to its job's longest, which may at most double the work.
        while 2 * counts[stop + chains - 1] < rounds:
            chains -= 1
        size = 1 + chains * (1 + rounds)
        if used + size > room:
            yield slice(first, stop), shapes
            first, used, shapes = stop, 0, []
        shapes.append((chains, rounds))
        stop, used = stop + chains, used + size
    yield slice(first, stop), shapes


def _batch(
    opening: bytes,
    shapes: list[tuple[int, int]],
    text: _Blocks,
    ivs: _Blocks,
    starts: _Numbers,
    counts: _Numbers,
) -> Batch:
    """Return the jobs that replace `counts` blocks of `text` from each of `starts`."""
    chains, rounds = np.array(shapes, np.intp).T
    payloads = chains * rounds
    sizes = 1 + chains + payloads
    header_at = sizes.cumsum() - sizes
    headers = [
        jobs.header(
            jobs.CBC_ENCRYPT | wide << jobs.CHAINS_SHIFT | jobs.LAST * (number == len(shapes)),
            wide * long * jobs.UNIT,
        )
        for number, (wide, long) in enumerate(shapes, 1)
    ]
    turns, strides = _ranks(chains), chains.repeat(chains)
    iv_at = (header_at + 1).repeat(chains) + turns
    result_at = (payloads.cumsum() - payloads).repeat(chains) + turns
    in_text = _places(starts, np.ones_like(strides), counts)

    def write(view: memoryview) -> None:
        # The filling is whatever this call left in the buffer, and its result is dropped.
        units = np.frombuffer(view, WHOLE_UNIT)
        units[header_at], units[iv_at] = np.frombuffer(b"".join(headers), WHOLE_UNIT), ivs
        for source, target in zip(in_text, _places(iv_at + strides, strides, counts), strict=True):
            units[target] = text[source]

    def deliver(view: memoryview) -> None:
        units = np.frombuffer(view, WHOLE_UNIT)
        for target, source in zip(in_text, _places(result_at, strides, counts), strict=True):
            text[target] = units[source]

    filler = Filler(jobs.UNIT * int(sizes.sum()), write)
    return Batch((opening, filler), jobs.UNIT * int(payloads.sum()), deliver)


def _places(starts: _Numbers, strides: _Numbers, counts: _Numbers) -> list[Any]:
    """Index the blocks of all the messages: with a slice for each, or with one array."""
    if counts.sum() > _LONG * len(counts):
        stops = starts + strides * counts
        return list(map(slice, starts.tolist(), stops.tolist(), strides.tolist()))
    return [starts.repeat(counts) + strides.repeat(counts) * _ranks(counts)]


def _ranks(counts: _Numbers) -> _Numbers:
    """Count from zero up to each of `counts` in turn."""
    ends = counts.cumsum()
    ranks: _Numbers = np.arange(ends[-1]) - (ends - counts).repeat(counts)
    return ranks
