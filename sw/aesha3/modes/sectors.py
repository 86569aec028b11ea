"""XTS on many sectors. All the tweaks are encrypted first, and then travel with the sectors."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.backend import Memory
from aesha3.buffers import Writable, check_result_size, shift, writable
from aesha3.driver.transport import Transport
from aesha3.driver.user_memory import LINE
from aesha3.errors import MessageTooLongError
from aesha3.jobs import MOST_CHAINS, UNIT, batches, keys, messages, stream
from aesha3.jobs.arguments import (
    Checked,
    Items,
    flat,
    lengths_of,
    messages_of,
    one_each,
    rows_of,
    single_key,
    slabs,
    total_size,
)
from aesha3.jobs.columns import Numbers, Rows, row_items
from aesha3.jobs.mode import aes_cycles
from aesha3.jobs.results import Finished
from aesha3.modes import xts
from aesha3.modes.ecb import Ecb

# Up to this many, a plain loop beats a table.
_FEW_JOBS = 16


def many(
    transport: Transport,
    decrypts: bool,
    key: Any,
    tweaks: Items,
    sectors: Items,
    output: Writable | None,
) -> Finished | None:
    groups, tweak_groups, items = _read(key, sectors, tweaks)
    sizes, size = _checked_sizes(items), total_size(items)
    tweak_rows = rows_of(one_each(tweaks, len(items), "tweak"), UNIT, "tweak")
    if output is None:
        check_result_size(size)
    target = None if output is None else writable(output, size)
    encrypted: Any = keys.gather(
        tweak_groups, tweak_rows, partial(_encrypt_tweaks, transport, tweak_rows)
    )

    if groups[0].rows is None and isinstance(items, np.ndarray) and _can_pack(items):
        packed = _Packed(transport, decrypts, groups[0].key(0), encrypted, items)
        if target is not None:
            packed.run(target)
            return None
        rows = np.empty(items.shape, np.uint8)
        packed.run(rows.reshape(-1).data)
        return rows

    def run_group(group: keys.Group) -> Finished:
        passing = _stealing if any(each % UNIT for each in sizes) else _whole_blocks
        return passing(transport, decrypts, group, group.of(encrypted), group.of(items))

    results = keys.gather(groups, items, run_group)
    if target is None:
        return results
    _write(results, target)
    return None


def _read(key: Any, sectors: Items, tweaks: Items) -> tuple[list[Any], list[Any], Checked]:
    """Return the groups of the data keys, those of the tweak keys, and the sectors."""
    if (single := single_key(key)) is not None:
        first, second = xts.key_fields(single)
        return [keys.Group(first)], [keys.Group(second)], messages_of(sectors, tweaks)
    items = messages_of(sectors, tweaks, key)
    groups = keys.by_size(one_each(key, len(items), "key"), xts.KEY_SIZES)
    firsts, seconds = [], []
    for group in groups:
        assert group.rows is not None
        data_keys, tweak_keys = np.hsplit(group.rows, 2)
        if len(equal := np.flatnonzero((data_keys == tweak_keys).all(axis=1))):
            raise ValueError(f"key {group.place(int(equal[0]))}: {xts.EQUAL_HALVES}")
        firsts.append(keys.Group(data_keys, group.indices))
        seconds.append(keys.Group(tweak_keys, group.indices))
    return firsts, seconds, items


def _checked_sizes(items: Checked) -> set[int]:
    sizes = set(map(len, items[:1] if isinstance(items, np.ndarray) else items))
    if wrong := {size for size in sizes if not UNIT <= size <= xts.LONGEST}:
        index, size = next(pair for pair in enumerate(map(len, items)) if pair[1] in wrong)
        kind = ValueError if size < UNIT else MessageTooLongError
        raise kind(f"sector {index}: has {size} bytes; XTS takes 16 bytes to 16 MiB")
    return sizes


def _encrypt_tweaks(transport: Transport, tweaks: Rows, group: keys.Group) -> Finished:
    if not len(tweaks):
        return tweaks
    tweaks = group.of(tweaks)
    if group.rows is None:
        text = stream.whole(transport, Ecb(group.key(0), False), None, flat(tweaks.reshape(-1)))
        return np.frombuffer(text, np.uint8).reshape(-1, UNIT)
    bits, pace = jobs.ECB_ENCRYPT | jobs.KEY_BITS[group.rows.shape[1]], _pace(transport)
    template = messages.Template(bits, pace, b"", [group.rows])
    return messages.run(transport, template, tweaks, NotImplemented, True)  # a block always fits


def _whole_blocks(
    transport: Transport, decrypts: bool, group: keys.Group, tweaks: Rows, items: Checked
) -> Finished:
    """Give each sector a job of its own."""

    def alone(index: int) -> bytes:
        mode, state = xts.Xts(group.key(index), decrypts), xts.state_of(tweaks[index].tobytes())
        return stream.whole(transport, mode, state, flat(items[index]))

    bits = xts.opcode(decrypts) | 1 << jobs.CHAINS_SHIFT
    loading = jobs.ECB_DECRYPT if decrypts else jobs.ECB_ENCRYPT
    template = group.template(bits, _pace(transport), loading, tweaks)
    return messages.run(transport, template, items, alone, isinstance(items, np.ndarray))


def _stealing(
    transport: Transport, decrypts: bool, group: keys.Group, tweaks: Rows, items: Checked
) -> Finished:
    """Run the whole blocks, and then do the end of each sector that has more, as `Xts.stolen`."""
    lengths = lengths_of(items)
    ragged = np.flatnonzero(lengths % UNIT)
    blocks, kept = np.divmod(lengths[ragged], UNIT)
    own = group if group.rows is None else keys.Group(group.rows[ragged])
    steal = partial(_stolen, transport, decrypts, own, tweaks[ragged], blocks - 1, kept)
    if isinstance(items, np.ndarray):
        rows, cut = np.empty(items.shape, np.uint8), (items.shape[1] & -UNIT) - UNIT
        ends = np.zeros((len(items), 2 * UNIT), np.uint8)
        ends[:, : items.shape[1] - cut] = items[:, cut:]
        rows[:, cut:] = steal(ends)[:, : items.shape[1] - cut]
        for span in slabs(items) if cut else ():
            some = group if group.rows is None else keys.Group(group.rows[span])
            start = items[span, :cut]
            rows[span, :cut] = _whole_blocks(transport, decrypts, some, tweaks[span], start)
        return rows
    starts, tails = list(items), []
    for index, size in zip(ragged.tolist(), (blocks * UNIT).tolist(), strict=True):
        view = memoryview(items[index])
        starts[index] = view[:size]
        tails.append(bytes(view[size - UNIT :]).ljust(2 * UNIT, b"\0"))
    results = _whole_blocks(transport, decrypts, group, tweaks, starts)
    assert isinstance(results, list)
    stolen = row_items(steal(rows_of(tails, 2 * UNIT, "end"))).tolist()
    for index, size, end in zip(ragged.tolist(), kept.tolist(), stolen, strict=True):
        results[index] = b"".join((memoryview(results[index])[:-UNIT], end[: UNIT + size]))
    return results


def _stolen(
    transport: Transport,
    decrypts: bool,
    group: keys.Group,
    tweaks: Rows,
    skipped: Numbers,
    kept: Numbers,
    ends: Rows,
) -> Rows:
    """Pass through rows of a sector's last whole block and `kept` more bytes, filled to 32."""
    earlier = xts.each_doubled(tweaks, skipped)
    later = xts.each_doubled(earlier, np.ones_like(skipped))
    if decrypts:
        earlier, later = later, earlier
    first = _whole_blocks(transport, decrypts, group, earlier, ends[:, :UNIT])
    second = np.where(np.arange(UNIT) < kept[:, None], ends[:, UNIT:], first)
    return np.hstack((_whole_blocks(transport, decrypts, group, later, second), first))


def _write(results: Finished, target: memoryview) -> None:
    if isinstance(results, np.ndarray):
        np.asarray(target)[:] = results.reshape(-1)
        return
    end = 0
    for result in results:
        target[end : (end := end + len(result))] = result


def _pace(transport: Transport) -> float:
    return aes_cycles(transport.core.capabilities)


def _can_pack(sectors: Rows) -> bool:
    """Tell that the sectors are whole blocks end to end, and that a loop over jobs is cheap."""
    count, size = sectors.shape
    cheap = count <= _FEW_JOBS * MOST_CHAINS or MOST_CHAINS * size > stream.SHORT
    return count > 0 and cheap and size % UNIT == 0 and sectors.flags.c_contiguous


class _Packed:
    """Equal sectors that lie end to end, up to 32 in a job. The DMA can move them as they lie.

    A failure says how much of the output is right, and how much may be written, as the stream does.
    """

    def __init__(
        self, transport: Transport, decrypts: bool, key: jobs.Key, tweaks: Rows, sectors: Rows
    ) -> None:
        self._transport, self._decrypts, self._key = transport, decrypts, key
        self._tweaks, self._size = tweaks.tobytes(), sectors.shape[1]
        self._data = memoryview(sectors.reshape(-1))  # type: ignore[arg-type]
        self._completed = self._consumed = 0

    def run(self, output: memoryview) -> None:
        if (shift(output, self._data) or 0) > 0:
            self._data = memoryview(bytes(self._data))  # results would land on what is unread
        try:
            if self._size > self._transport.capacity:
                self._one_by_one(output)
            else:
                batches.run(self._transport, self._batches(output), _pace(self._transport))
        except BaseException as error:
            # The stream may have counted part of a sector, which a new call would have to repeat.
            consumed = self._consumed + getattr(error, "consumed", 0)
            vars(error).update(completed=self._completed, consumed=consumed)
            raise

    def _one_by_one(self, output: memoryview) -> None:
        mode, size = xts.Xts(self._key, self._decrypts), self._size
        for index, start in enumerate(range(0, len(output), size)):
            cursor = stream.cursor_at(xts.state_of(self._tweaks[index * UNIT : (index + 1) * UNIT]))
            span = slice(start, start + size)
            stream.run(self._transport, mode, cursor, "", self._data[span], output[span])
            self._completed = self._consumed = span.stop

    def _batches(self, output: memoryview) -> Iterator[batches.Batch]:
        transport, size, start = self._transport, self._size, 0
        source, target = map(transport.user_memory.locate, (self._data, output))
        if source and source[1] % UNIT:
            source = None
        # The DMA gets whole cache lines, so it cannot touch the bytes beside the output.
        group = size * LINE // UNIT
        if target and target[1] % LINE == 0 and (step := transport.link.max_transfer // group):
            end = len(output) if len(output) % LINE == 0 else len(output) // group * group
            while start < end:
                stop = min(start + step * group, end)
                # No dirty line may fall on a result. In place, sending the data sees to that.
                if target != source:
                    target[0].flush(target[1] + start, stop - start)
                pieces = self._pieces(source, start, stop, direct=True)
                deliver = partial(self._arrived, stop)
                yield batches.Batch(pieces, stop - start, deliver, (target[0], target[1] + start))
                start = stop
        while start < len(output):
            stop = min(start + transport.capacity // size * size, len(output))
            deliver = partial(self._copy_out, output[start:stop], stop)
            pieces = self._pieces(source, start, stop, direct=False)
            yield batches.Batch(pieces, stop - start, deliver)
            start = stop

    def _pieces(
        self, source: tuple[Memory, int] | None, start: int, stop: int, direct: bool
    ) -> Iterator[batches.Piece]:
        size, (key_bits, key) = self._size, self._key
        if direct:
            self._consumed = stop
        for at in range(start, stop, MOST_CHAINS * size):
            end = min(at + MOST_CHAINS * size, stop)
            bits = xts.opcode(self._decrypts) | key_bits | (end - at) // size << jobs.CHAINS_SHIFT
            header = jobs.header(bits | jobs.LAST if end == stop else bits, size)
            yield header + key + self._tweaks[at // size * UNIT : end // size * UNIT]
            if source:
                yield batches.InPlace(source[0], source[1] + at, end - at)
            else:
                yield self._data[at:end]
            key_bits, key = 0, b""

    def _arrived(self, stop: int, results: memoryview) -> None:
        self._completed = stop

    def _copy_out(self, output: memoryview, stop: int, results: memoryview) -> None:
        self._consumed = max(self._consumed, stop)
        output[:], self._completed = results, stop
