"""Cipher block chaining. Its state is the block that chains into the next."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes, check_result_size, result_file
from aesha3.driver.core import Capabilities
from aesha3.driver.transport import Transport
from aesha3.jobs import MOST_CHAINS, UNIT, keys, messages, stream
from aesha3.jobs.arguments import (
    ALLOW_REUSE,
    Checked,
    Items,
    flat,
    lengths_of,
    one_each,
    rows_of,
    slabs,
    total_size,
)
from aesha3.jobs.columns import (
    LONG,
    WHOLE_UNIT,
    Evenly,
    Fixed,
    Numbers,
    Places,
    Rows,
    Strings,
    bounds_of,
    headers,
    opaque,
    ranges,
    sizes_of,
)
from aesha3.jobs.mode import Jobs, Mode, aes_cycles, chained_cycles
from aesha3.jobs.results import Finished, Results, cut
from aesha3.jobs.table import Table

_ONE_CHAIN = jobs.CBC_ENCRYPT | 1 << jobs.CHAINS_SHIFT
# Serial AES does two blocks in less time than the lanes take for one. From this many blocks each,
# that pays for a second job.
_SERIAL_PAIR = 4
# Above this mean count of blocks, a strided copy of each message beats an index for each block.
_LONG = 64
_PIECE = 256 * 1024
# A few messages of this many bytes in all are done before the host could weave unequal ones.
_BRIEF = 8192


class CbcDecryption(Mode):
    __slots__ = ()

    def __init__(self, key: jobs.Key) -> None:
        self._key_bits, self._key = key

    def jobs(self, position: int, state: bytes, data: Bytes, closing: bool) -> Jobs:
        header = jobs.header(jobs.CBC_DECRYPT | jobs.LAST | self._key_bits, len(data))
        return header + self._key + state, len(data), b"", len(data), bytes(data[-UNIT:])


class CbcEncryption(Mode):
    __slots__ = ()

    waits = True

    def __init__(self, key: jobs.Key) -> None:
        self._key_bits, self._key = key

    def jobs(self, position: int, state: bytes, data: Bytes, closing: bool) -> Jobs:
        bits = _ONE_CHAIN | jobs.LAST | self._key_bits
        return jobs.header(bits, len(data)) + self._key + state, len(data), b"", len(data), None

    def complete(self, state: None, results: Bytes) -> tuple[bytes, bytes]:
        return bytes(results[-UNIT:]), b""

    def cycles_a_byte(self, capabilities: Capabilities) -> float:
        return chained_cycles(capabilities, self._key_bits)


def decrypt_many(transport: Transport, key: Any, ivs: Items, texts: Items) -> Finished:
    groups, iv_rows, items = _checked(key, ivs, texts)
    return keys.gather(groups, items, partial(_one_by_one, transport, True, iv_rows, items))


def encrypt_many(
    transport: Transport, key: Any, ivs: Items, texts: Items, allow_reuse: bool
) -> Finished:
    """Encrypt messages of whole blocks. Under one key, they take turns in the lanes."""
    groups, iv_rows, items = _checked(key, ivs, texts)
    if not allow_reuse and (pair := keys.repeated(groups, iv_rows)):
        raise ValueError(f"messages {pair[0]} and {pair[1]} have the same IV{ALLOW_REUSE}")
    if groups[0].rows is None and not _go_apart(transport, items):
        return _by_turns(transport, groups[0].key(0), iv_rows, items)
    groups = _without_empty(groups, items)
    return keys.gather(groups, items, partial(_one_by_one, transport, False, iv_rows, items))


def _go_apart(transport: Transport, items: Checked) -> bool:
    """Tell that messages under one key would gain nothing by taking turns."""
    if messages.are_few(items) and type(sizes_of(items)) is not int and total_size(items) <= _BRIEF:
        return True
    serial = transport.core.capabilities.serial_aes
    return len(items) == 1 or (len(items) == 2 and serial and len(items[0]) >= _SERIAL_PAIR * UNIT)


def _without_empty(groups: list[keys.Group], items: Checked) -> list[keys.Group]:
    """Leave out the messages that have no block, which `CBC_ENCRYPT` refuses."""
    if (lengths := lengths_of(items)).all():
        return groups
    places = np.arange(len(lengths))
    return [
        keys.Group(group.within(kept), group.of(places)[kept])
        for group in groups
        for kept in [group.of(lengths) > 0]
    ]


def _one_by_one(
    transport: Transport, decrypts: bool, ivs: Rows, items: Checked, group: keys.Group
) -> Finished:
    """Give each message of the group a job of its own."""
    ivs, items = group.of(ivs), group.of(items)

    def alone(index: int) -> bytes:
        mode = (CbcDecryption if decrypts else CbcEncryption)(group.key(index))
        return stream.whole(transport, mode, ivs[index].tobytes(), flat(items[index]))

    bits, loading = (
        (jobs.CBC_DECRYPT, jobs.ECB_DECRYPT) if decrypts else (_ONE_CHAIN, jobs.ECB_ENCRYPT)
    )
    template = group.template(bits, aes_cycles(transport.core.capabilities), loading, ivs)
    return messages.run(transport, template, items, alone, isinstance(items, np.ndarray))


def _by_turns(transport: Transport, key: jobs.Key, iv_rows: Rows, items: Checked) -> Finished:
    opening = jobs.ecb_job(key)
    if type(size := sizes_of(items)) is int and 0 < size * MOST_CHAINS <= transport.capacity:
        return _encrypt_even(transport, opening, iv_rows, items, size)
    if not isinstance(items, np.ndarray):
        return _encrypt_list(transport, opening, iv_rows, items)
    rows = np.empty(items.shape, np.uint8)
    for span in slabs(items, least=MOST_CHAINS):
        source = items[span]
        if not source.flags.c_contiguous:
            rows[span], source = source, rows[span]
        _encrypt(transport, opening, iv_rows[span], source, rows[span], lengths_of(source))
    return rows


def _checked(key: Any, ivs: Items, texts: Items) -> tuple[list[keys.Group], Rows, Checked]:
    groups, items = keys.read(key, texts, ivs)
    check_result_size(total_size(items))
    ragged = sizes_of(items) % UNIT
    if len(items) and (ragged if type(ragged) is int else ragged.any()):
        index = int(np.argmax(ragged != 0))
        raise ValueError(f"message {index}: has {len(items[index])} bytes, not a multiple of 16")
    return groups, rows_of(one_each(ivs, len(items), "IV"), UNIT, "IV"), items


def _encrypt_even(
    transport: Transport, opening: bytes, ivs: Rows, items: Checked, size: int
) -> Finished:
    """Encrypt messages of one size, which a job can hold whole."""
    count, pace = len(items), aes_cycles(transport.core.capabilities)
    results = Results(count, size if isinstance(items, np.ndarray) else None)
    in_full_jobs = count - count % MOST_CHAINS
    for first, stop in ((0, in_full_jobs), (in_full_jobs, count)):
        if chains := min(stop - first, MOST_CHAINS):
            text = _Transposed(items, results, first, chains, size)
            header = headers(jobs.CBC_ENCRYPT | chains << jobs.CHAINS_SHIFT, text.size)
            job_ivs = Fixed(ivs[first:stop].reshape(-1, chains * UNIT))
            table = Table((stop - first) // chains, [header, job_ivs, text])
            table.run(transport, opening, text.size, text.take, pace, over_jobs=True)
    return results.finished


class _Transposed:
    """A column of jobs' blocks. Each job has `chains` messages of one size, from `first` on."""

    def __init__(self, items: Checked, results: Results, first: int, chains: int, size: int):
        self._items, self._first, self._chains = items, first, chains
        self._take, self._length = results.taker(first, size), size
        self.size = chains * size
        self._shape, self._turns = (chains, size // UNIT), (UNIT, chains * UNIT)
        self._rows: Any = ()
        """A buffer's messages, end to end. Their ciphertexts replace them."""

    def write(self, view: memoryview, span: slice, places: Evenly) -> None:
        count, first, items = span.stop - span.start, self._first, self._items
        some = items[first + span.start * self._chains : first + span.stop * self._chains]
        if count > len(self._rows):
            self._rows = np.empty((count, *self._shape), WHOLE_UNIT)
            self._messages = np.frombuffer(self._rows, opaque(self._length))
        if type(items) is Strings and self._length > LONG:
            self._messages[: len(some)], source = some, self._rows[:count]
        else:
            joined = np.ascontiguousarray(some) if isinstance(some, np.ndarray) else b"".join(some)
            source = np.ndarray((count, *self._shape), WHOLE_UNIT, joined)
        self._in_jobs(view, count, places.starts.start, places.starts.step)[...] = source

    def take(self, span: slice, view: memoryview) -> None:
        count, chains = span.stop - span.start, self._chains
        self._rows[:count] = self._in_jobs(view, count, 0, self.size)
        self._take(slice(span.start * chains, span.stop * chains), self._messages.data)

    def _in_jobs(self, view: memoryview, count: int, offset: int, pitch: int) -> Any:
        return np.ndarray((count, *self._shape), WHOLE_UNIT, view, offset, (pitch, *self._turns))


def _encrypt_list(
    transport: Transport, opening: bytes, ivs: Rows, items: Sequence[Bytes]
) -> list[bytes]:
    results: list[bytes] = []
    every_length = lengths_of(items)
    for span in slabs(items, least=MOST_CHAINS):
        lengths = every_length[span]
        if lengths.max() > _PIECE:
            results += _encrypt_in_pieces(transport, opening, ivs[span], items[span])
            continue
        text = np.frombuffer(bytearray().join(items[span]), np.uint8)
        _encrypt(transport, opening, ivs[span], text, text, lengths)
        results += cut(text.data, lengths, lengths)
    return results


def _encrypt_in_pieces(
    transport: Transport, opening: bytes, ivs: Rows, items: Sequence[Bytes]
) -> list[bytes]:
    """Take long messages a piece at a time, as a copy of them all would double the memory."""
    ivs, files = ivs.copy(), [result_file(len(item)) for item in items]
    going, start = list(range(len(items))), 0
    while going := [index for index in going if len(items[index]) > start]:
        pieces = [memoryview(items[index])[start : start + _PIECE] for index in going]
        results = _encrypt_list(transport, opening, ivs[going], pieces)
        for index, result in zip(going, results, strict=True):
            files[index].write(result)
            ivs[index] = np.frombuffer(result, np.uint8)[-UNIT:]
        start += _PIECE
    return [file.getvalue() for file in files]


def _encrypt(
    transport: Transport, opening: bytes, ivs: Rows, source: Rows, target: Rows, lengths: Numbers
) -> None:
    """Go in waves, each with as much of every unfinished message as one job can hold."""
    if not source.size:
        return
    plain, secret = source.reshape(-1).view(WHOLE_UNIT), target.reshape(-1).view(WHOLE_UNIT)
    left = lengths // UNIT
    order = (-left).argsort(kind="stable")[: np.count_nonzero(left)]
    starts, left = bounds_of(left)[order], left[order]
    chained = np.ascontiguousarray(ivs).view(WHOLE_UNIT)[order, 0]
    room, serial = transport.capacity // UNIT, transport.core.capabilities.serial_aes
    while len(left):
        widest = min(MOST_CHAINS, len(left), room // 4)
        counts = np.minimum(left, room // widest)
        woven = _Woven(
            plain, secret, chained, starts, counts, _firsts(counts.tolist(), widest, serial)
        )
        header = headers(
            jobs.CBC_ENCRYPT, woven.results, high=woven.chains << jobs.CHAINS_SHIFT - 64
        )
        table = Table(len(woven.chains), [header, woven])
        pace = aes_cycles(transport.core.capabilities)
        table.run(transport, opening, woven.results, woven.take, pace, over_jobs=True)
        unfinished = left > counts
        starts, left = (starts + counts)[unfinished], (left - counts)[unfinished]
        chained = secret[starts - 1]


def _firsts(counts: list[int], widest: int, serial: bool) -> list[int]:
    """Return each job's first message, and then the end. Their `counts` of blocks never rise."""
    firsts = [0]
    while (first := firsts[-1]) < len(counts):
        stop = min(first + widest, len(counts))
        # A message is filled up to its job's longest, which may at most double the work.
        while 2 * counts[stop - 1] < counts[first]:
            stop -= 1
        apart = serial and stop - first == 2 and counts[first] >= _SERIAL_PAIR
        firsts.append(first + 1 if apart else stop)
    return firsts


class _Woven:
    """A column of jobs' IVs and blocks, which take turns. `firsts` are the jobs' bounds."""

    def __init__(
        self, plain: Any, secret: Any, ivs: Any, starts: Numbers, counts: Numbers, firsts: list[int]
    ) -> None:
        self._plain, self._secret, self._ivs = plain, secret, ivs
        self._starts, self._counts = starts, counts
        self._firsts = np.array(firsts, np.int64)
        self.chains = np.diff(self._firsts)
        self.results = self.chains * counts[self._firsts[:-1]] * UNIT
        self.size = self.results + self.chains * UNIT

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        # The filling is whatever this call left in the buffer, and its result is dropped.
        units, chains = np.frombuffer(view, WHOLE_UNIT), self.chains[span]
        units[ranges(places >> 4, chains)] = self._ivs[self._messages(span)]
        for in_text, in_jobs in self._pairs(self._plain, units, span, (places >> 4) + chains):
            in_jobs[0][in_jobs[1]] = in_text[0][in_text[1]]

    def take(self, span: slice, view: memoryview) -> None:
        units, firsts = np.frombuffer(view, WHOLE_UNIT), bounds_of(self.results[span])[:-1] >> 4
        for in_text, in_jobs in self._pairs(self._secret, units, span, firsts):
            in_text[0][in_text[1]] = in_jobs[0][in_jobs[1]]

    def _messages(self, span: slice) -> slice:
        return slice(self._firsts[span.start], self._firsts[span.stop])

    def _pairs(self, text: Any, units: Any, span: slice, firsts: Numbers) -> list[Any]:
        """Return the same blocks in the text and in the jobs, as arrays with indices into them."""
        chains, some = self.chains[span], self._messages(span)
        starts, counts = self._starts[some], self._counts[some]
        count, width = int(counts[0]), int(chains[0])
        if (
            len(chains) == 1
            and counts[-1] == count
            and len(set((starts[1:] - starts[:-1]).tolist())) == 1
        ):
            # Messages of one length, evenly spaced, are one transposed copy.
            pitch = int(starts[1] - starts[0]) * UNIT
            rows = np.ndarray(
                (width, count), WHOLE_UNIT, text, int(starts[0]) * UNIT, (pitch, UNIT)
            )
            return [
                ((rows, ...), (units[firsts[0] :][: width * count].reshape(count, width).T, ...))
            ]
        turns, strides = ranges(firsts, chains), chains.repeat(chains.astype(np.intp))
        if counts.sum() <= _LONG * len(counts):
            return [((text, ranges(starts, counts)), (units, ranges(turns, counts, strides)))]
        each = zip(*(column.tolist() for column in (starts, counts, turns, strides)), strict=True)
        return [
            ((text, slice(start, start + n)), (units, slice(turn, turn + stride * n, stride)))
            for start, n, turn, stride in each
        ]
