"""The commonest table: one job for each message, of a header, some fields and the message."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import SMALL, Transport
from aesha3.jobs import UNIT, batches, padded
from aesha3.jobs.arguments import Checked
from aesha3.jobs.columns import Column, Fixed, Rows, column_of, headers
from aesha3.jobs.results import Finished, Results
from aesha3.jobs.table import Table, closing_job

ROWS = 16384
"""A table has at most this many messages, which bounds the memory that it takes."""

# Up to this many, a plain loop beats numpy.
_FEW = 32


class Template(NamedTuple):
    """What the jobs of one call have in common."""

    bits: int
    """Their header, but for its length."""

    result_size: int | None
    """None for a result as long as the message."""

    cycles_a_byte: float

    opening: bytes = b""
    """A job with no result that starts each batch, to load a key or a context."""

    fields: Sequence[Rows] = ()
    """What stands between each header and its message: arrays with a row for each message."""

    slots: int = 1
    """How many hash slots the jobs take by turns."""


Spread = Callable[[int, Checked, Column, Results], Iterator[batches.Batch] | None]
"""May give other batches for a table's messages, from the first one's index and their column."""


def run(
    transport: Transport,
    template: Template,
    messages: Checked,
    alone: Callable[[int], bytes],
    as_array: bool,
    spread: Spread | None = None,
) -> Finished:
    """Return each message's result. `alone` gives it for a message that no buffer would hold."""
    few = not as_array and isinstance(messages, list) and 0 < len(messages) <= _FEW
    if few and (small := _run_few(transport, template, list(messages))):
        return small
    width = template.result_size or (messages.shape[1] if isinstance(messages, np.ndarray) else 0)
    results = Results(len(messages), width if as_array else None)
    oversize: list[tuple[int, list[int]]] = []

    def each_batch() -> Iterator[batches.Batch]:
        for base in range(0, len(messages), ROWS):
            some = messages[base : base + ROWS] if len(messages) > ROWS else messages
            payload = column_of(some)
            if spread and (others := spread(base, some, payload, results)):
                yield from others
                continue
            turns: Any = 0
            if template.slots > 1:
                turns = np.arange(len(some), dtype=np.int64) % template.slots << jobs.SLOT_SHIFT
            fields = [Fixed(field[base : base + ROWS]) for field in template.fields]
            table = Table(
                len(some), [headers(template.bits, payload.size, turns), *fields, payload]
            )
            sizes = template.result_size or payload.size
            deliver = functools.partial(results.take, base, sizes)
            oversize.append((base, []))
            yield from table.batches(
                transport, template.opening, padded(sizes), deliver, oversize[-1][1]
            )

    if len(messages):
        batches.run(transport, each_batch(), template.cycles_a_byte)
    for base, indices in oversize:
        for index in indices:
            results.store(base + index, alone(base + index))
    return results.finished


def _run_few(transport: Transport, template: Template, messages: list[Bytes]) -> list[bytes] | None:
    """Run the messages as one exchange, with no numpy to set up, if they fit."""
    fixed, count = template.result_size, len(messages)
    if max(sum(map(len, messages)), count * (fixed or 0)) + (count + 1) * UNIT > SMALL:
        return None
    parts: list[Bytes] = [template.opening]
    places, end, bits, slots = [], 0, template.bits, template.slots
    for index, message in enumerate(messages):
        length = len(message)
        parts.append(jobs.header(bits | index % slots << jobs.SLOT_SHIFT, length))
        for field in template.fields:
            parts += field[index].tobytes(), bytes(-field.shape[1] % UNIT)
        parts += message, bytes(-length % UNIT)
        places.append(slice(end, end + (fixed or length)))
        end += padded(fixed or length)
    parts.append(closing_job(transport))
    results = transport.exchange(b"".join(parts), end + UNIT)
    return [results[place] for place in places]
