"""Many messages through the hash, each with what a MAC or a tree puts around it."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import islice
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from aesha3 import jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, check_result_size
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches, messages, padded, slots, table
from aesha3.jobs.arguments import Checked, among, flat
from aesha3.jobs.columns import Column, Fixed, Listed, Numbers, Sizes, column_of, headers
from aesha3.jobs.results import Finished, Results
from aesha3.modes import sponge

Length = SupportsIndex | Iterable[SupportsIndex]
"""The bytes of output: one number for all the messages, or one for each."""

Part = bytes | Checked | None
"""Something for each message: one `bytes` for all, an item each, or nothing."""

# The headers and padding of a message with a trailer, which cross the bus but are not hashed.
_FRAMING = 4 * UNIT

# A slot that takes less than this many times as long as the stream, as with twelve rounds, catches
# up from its queue while the next slot fills. Pieces would gain 2%, at six times the host's cost.
_KEEPS_UP = 1.2


class Frames(NamedTuple):
    """What goes with each of a run of messages."""

    lead: Part = None
    """Hashed before the message."""

    trailer: Part = None
    """Hashed after it."""

    outer: Part = None
    """The block that becomes the outer context before it closes."""


class Recipe(NamedTuple):
    """How a call turns each message into its output."""

    algorithm: Algorithm

    opening: bytes = b""
    """Jobs with no result that start each batch, to store contexts."""

    start: int = 0
    """The bits of a message's first job, and of its last."""
    finish: int = 0

    frames: Callable[[slice], Frames] | None = None
    """Made for a few messages at a time, which bounds their memory."""


_BARE = Frames()


def listed(length: Length | None) -> Iterable[SupportsIndex] | None:
    """Return the lengths, if there is one for each message."""
    if length is None or type(length) is int or isinstance(length, str | bytes | bytearray):
        return None
    return length if isinstance(length, Iterable) and getattr(length, "ndim", None) != 0 else None


def output_sizes(algorithm: Algorithm, length: Length | None, count: int) -> Sizes:
    """Check a call's `length`, and return one size or `Numbers`."""
    fixed = algorithm.digest_size
    if length is None and not fixed:
        raise TypeError(f"{algorithm.name} needs a length")
    if length is None or type(length) is int:
        sizes: Sizes = fixed if length is None else length
    elif (each := listed(length)) is not None:
        sizes = _size_each(each, count)
        for index in np.flatnonzero(sizes != fixed)[:1] if fixed else ():
            raise ValueError(
                f"length {index}: {algorithm.name} gives {fixed} bytes, not {sizes[index]}"
            )
        return sizes
    else:
        sizes = int(operator.index(length))  # type: ignore[arg-type]
    if sizes < 0:
        raise ValueError("length must not be negative")
    if fixed not in (0, sizes):
        raise ValueError(f"{algorithm.name} gives {fixed} bytes, not {sizes}")
    check_result_size(count * sizes)
    return sizes


def _size_each(lengths: Iterable[SupportsIndex], count: int) -> Numbers:
    if isinstance(lengths, np.ndarray) and lengths.ndim == 1 and lengths.dtype.kind in "iu":
        values: list[Any] = lengths[: count + 1].tolist()
    else:
        values = list(islice(lengths, count + 1))
    if len(values) != count:
        given = len(values) if len(values) < count else "more"
        given = len(lengths) if isinstance(lengths, Sized) else given
        raise ValueError(f"there are {given} lengths for {count} messages")
    if operator.countOf(map(type, values), int) != count:
        values = list(map(_integer, range(count), values))
    if (least := min(values, default=0)) < 0:
        raise ValueError(f"length {values.index(least)}: must not be negative")
    check_result_size(sum(values))
    return np.array(values, np.int64)


def _integer(index: int, length: Any) -> int:
    try:
        return operator.index(length)
    except TypeError as error:
        raise TypeError(f"length {index}: {error}") from None


def results_for(items: Checked, sizes: Sizes) -> Results:
    """An array gives an array, unless each message has a length of its own."""
    is_array = isinstance(items, np.ndarray) and type(sizes) is int
    return Results(len(items), sizes if is_array else None)


def run(transport: Transport, recipe: Recipe, items: Checked, sizes: Sizes) -> Finished:
    """Return the first `sizes` bytes of each message's output."""
    if type(sizes) is int:
        if sizes:
            return _run(transport, recipe, items, sizes)
        return results_for(items, sizes).finished
    # A job gives a byte at least.
    outputs = _run(transport, recipe, items, np.maximum(sizes, 1))
    for index in np.flatnonzero(sizes == 0).tolist():
        outputs[index] = b""
    return outputs


def _run(transport: Transport, recipe: Recipe, items: Checked, sizes: Sizes) -> Finished:
    if messages.are_few(items) and (outputs := _run_few(transport, recipe, items, sizes)):
        return outputs
    algorithm, capabilities = recipe.algorithm, transport.core.capabilities
    results = results_for(items, sizes)
    pace = sponge.cycles_a_byte(algorithm, capabilities, together=True)
    if recipe.frames:
        pace *= algorithm.rate / (algorithm.rate + _FRAMING)

    def work(span: slice) -> list[int]:
        some, base = among(items, span), span.start
        wanted = sizes if type(sizes) is int else sizes[span]
        frames, text = recipe.frames(span) if recipe.frames else _BARE, column_of(some)
        if capabilities.slots > 1 and _would_stall(transport, algorithm, frames, text, len(some)):
            place = functools.partial(results.place, base, wanted)
            cut_up, oversize = _interleaved(transport, recipe, frames, some, text, wanted, place)
            batches.run(transport, cut_up, pace)
            return oversize
        slot: Any = 0
        spare = None
        if capabilities.slots > 1:
            step = 1 if frames.outer is None else 2
            slot = np.arange(0, step * len(some), step, dtype=np.int64) % capabilities.slots
            spare = None if frames.outer is None else (slot + 1) % capabilities.slots
        rows = table.Table(len(some), _columns(recipe, frames, text, wanted, slot, spare))
        return rows.run(
            transport, recipe.opening, padded(wanted), results.taker(base, wanted), pace
        )

    def alone(index: int) -> bytes:
        size = sizes if type(sizes) is int else int(sizes[index])
        return _alone(transport, recipe, index, flat(items[index]), size)

    return messages.gather(results, work, alone)


def _run_few(transport: Transport, recipe: Recipe, items: Any, sizes: Sizes) -> list[bytes] | None:
    """Run the messages as one exchange, with no numpy to set up, if they fit."""
    count, algorithm = len(items), recipe.algorithm
    wanted = [sizes] * count if type(sizes) is int else sizes.tolist()
    if not messages.fit_exchange(items, wanted):
        return None
    outers = None
    if recipe.frames:
        leads, trailers, outers = (_each(part, count) for part in recipe.frames(slice(0, count)))
        items = list(map(b"".join, zip(leads, items, trailers, strict=True)))
        if not messages.fit_exchange(items, wanted):
            return None
    bits, turns = (
        algorithm.closing | recipe.start | recipe.finish,
        transport.core.capabilities.slots,
    )
    parts: list[Bytes] = [recipe.opening]
    for index, (message, size) in enumerate(zip(items, wanted, strict=True)):
        if outers and outers[index]:
            parts.append(sponge.store_job(algorithm, outers[index], jobs.OUTER))
        own = index % turns << jobs.SLOT_SHIFT | size << jobs.OUTPUT_SHIFT
        parts += jobs.header(bits | own, len(message)), message, bytes(-len(message) % UNIT)
    return messages.exchange(transport, parts, wanted)


def _alone(transport: Transport, recipe: Recipe, index: int, data: Bytes, size: int) -> bytes:
    """Hash a message, or give an output, that no buffer would hold."""
    algorithm, opening = recipe.algorithm, recipe.opening
    frames = recipe.frames(slice(index, index + 1)) if recipe.frames else _BARE
    lead, trailer, outer = (_each(part, 1)[0] for part in frames)
    if outer:
        opening += sponge.store_job(algorithm, outer, jobs.OUTER)
    source = sponge.Source(opening, recipe.start, b"", (lead, data, trailer))
    return sponge.digest(transport, algorithm, source, size, recipe.finish)


def _each(part: Part, count: int) -> list[bytes]:
    if part is None or isinstance(part, bytes):
        return [part or b""] * count
    return list(map(bytes, part))


def _columns(
    recipe: Recipe,
    frames: Frames,
    text: Column,
    sizes: Sizes,
    slot: Any,
    spare_slot: Any,
    turns: tuple[Numbers, Any, Any] | None = None,
) -> list[Column]:
    """Lay out rows of whole messages, or of pieces.

    For pieces, `turns` has each row's message, whether the row opens it, and whether it closes it.
    """
    kinds: Any = turns or (None, None, None)
    algorithm, (chosen, opens, closes) = recipe.algorithm, kinds
    keeping, closing = algorithm.absorbing | jobs.KEEP, algorithm.closing | recipe.finish
    slot, start = slot << jobs.SLOT_SHIFT, recipe.start
    output = (sizes & jobs.MAX_OUTPUT) << jobs.OUTPUT_SHIFT - 64
    columns: list[Column] = []
    if frames.lead is not None:
        lead = _column(frames.lead, chosen, opens)
        columns += headers(keeping | start, lead.size & jobs.MAX_LENGTH, slot, present=opens), lead
        start = jobs.FROM_SLOT
    if frames.outer is not None:
        # In a slot of its own, it shares the ring with the lead. Otherwise it must go before that.
        at, spare = (0, 0) if spare_slot is None else (len(columns), spare_slot << jobs.SLOT_SHIFT)
        storing = algorithm.absorbing | jobs.STORE | jobs.OUTER
        header = headers(storing, algorithm.rate, spare, present=closes)
        columns[at:at] = header, _column(frames.outer, chosen, closes)
    low: Any
    low, high = (closing, output) if frames.trailer is None else (keeping, 0)
    if turns:
        low = np.where(closes, np.int64(low), keeping) | np.where(opens, start, jobs.FROM_SLOT)
        high = closes * np.asarray(high, np.int64)
    else:
        low |= start
    columns += headers(0, text.size & jobs.MAX_LENGTH, low | slot, high), text
    if frames.trailer is not None:
        trailer = _column(frames.trailer, chosen, closes)
        columns += headers(closing | jobs.FROM_SLOT, trailer.size, slot, output, closes), trailer
    return columns


def _column(part: bytes | Checked, chosen: Numbers | None, present: Any) -> Column:
    if isinstance(part, bytes):
        return Fixed(part, present)
    if chosen is None:
        return column_of(part)
    if isinstance(part, np.ndarray):
        return Fixed(part[chosen], present)
    rows = zip(chosen.tolist(), present.tolist(), strict=True)
    return Listed([part[index] if is_there else b"" for index, is_there in rows])


def _would_stall(
    transport: Transport, algorithm: Algorithm, frames: Frames, text: Column, count: int
) -> bool:
    """Tell that two messages or more would each stall the stream, and that they can be cut up."""
    capabilities, width = transport.core.capabilities, slots.piece_size(algorithm.rate)
    if sponge.cycles_a_byte(algorithm, capabilities) * capabilities.stream_bits / 8 < _KEEPS_UP:
        return False
    longer = text.size > width
    if (count * longer if type(longer) is bool else np.count_nonzero(longer)) < 2:
        return False
    leads = [] if frames.lead is None else frames.lead
    return max(map(len, leads), default=0) <= transport.capacity - width  # type: ignore[arg-type]


def _interleaved(
    transport: Transport,
    recipe: Recipe,
    frames: Frames,
    items: Checked,
    text: Column,
    sizes: Sizes,
    place: Callable[[Numbers, memoryview], None],
) -> tuple[Iterator[batches.Batch], list[int]]:
    """Share the slots among pieces of the messages, the longest first. List those left out."""
    width = slots.piece_size(recipe.algorithm.rate)
    lengths = np.broadcast_to(np.asarray(text.size, np.int64), len(items))
    order = (-lengths).argsort(kind="stable").astype(np.int64, copy=False)
    outputs = table.Ruler(len(items), padded(sizes if type(sizes) is int else sizes[order]))

    def batch(span: slice) -> batches.Batch:
        chosen = order[span]
        views, some = [flat(items[index]) for index in chosen.tolist()], lengths[chosen]
        counts = np.maximum(-(-some // width), 1)
        schedule = slots.Schedule(counts, transport.core.capabilities.slots)

        def fillers() -> Iterator[batches.Filler]:
            for turns in schedule:
                pieces, message = slots.Pieces(views, some, turns, width), chosen[turns.message]
                kinds = message, turns.step == 0, turns.step == counts[turns.message] - 1
                wanted = sizes if type(sizes) is int else sizes[message]
                spare = None if frames.outer is None else schedule.spare_slots(turns)
                columns = _columns(recipe, frames, pieces, wanted, turns.slot, spare, kinds)
                yield from table.Table(len(message), columns).fillers(transport)

        deliver = functools.partial(place, chosen[schedule.endings()])
        size = outputs.size(span.start, span.stop)
        return table.batch(transport, recipe.opening, fillers(), size, deliver)

    room = transport.most_results - UNIT
    left_out = outputs.too_large(room)
    return map(batch, outputs.spans(room, left_out)), order[left_out].tolist()
