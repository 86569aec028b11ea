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
from aesha3.jobs.columns import Fixed, Rows, column_of, headers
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


Work = Callable[[slice, list[int]], Iterator[batches.Batch]]
"""Gives the batches of a run of messages, and lists those of the run that fit no buffer."""


def run(
    transport: Transport,
    template: Template,
    messages: Checked,
    alone: Callable[[int], bytes],
    as_array: bool,
) -> Finished:
    """Return each message's result. `alone` gives it for a message that no buffer would hold."""
    if not as_array and are_few(messages) and (small := _run_few(transport, template, messages)):
        return small
    width = template.result_size or (messages.shape[1] if isinstance(messages, np.ndarray) else 0)
    results = Results(len(messages), width if as_array else None)

    def work(span: slice, oversize: list[int]) -> Iterator[batches.Batch]:
        some = among(messages, span)
        payload, fields = column_of(some), [Fixed(field[span]) for field in template.fields]
        table = Table(len(some), [headers(template.bits, payload.size), *fields, payload])
        sizes = template.result_size or payload.size
        deliver = functools.partial(results.take, span.start, sizes)
        return table.batches(transport, template.opening, padded(sizes), deliver, oversize)

    return gather(transport, results, work, alone, template.cycles_a_byte)


def gather(
    transport: Transport,
    results: Results,
    work: Work,
    alone: Callable[[int], bytes],
    cycles_a_byte: float,
) -> Finished:
    """Fill the results a table at a time, and then those that no table could hold."""
    count = len(results.finished)
    oversize: list[tuple[int, list[int]]] = []

    def each_batch() -> Iterator[batches.Batch]:
        for base in range(0, count, ROWS):
            oversize.append((base, []))
            yield from work(slice(base, min(base + ROWS, count)), oversize[-1][1])

    if count:
        batches.run(transport, each_batch(), cycles_a_byte)
    for base, indices in oversize:
        for index in indices:
            results.store(base + index, alone(base + index))
    return results.finished


def among(messages: Checked, span: slice) -> Checked:
    """Return a table's messages, with no copy of a list that one table holds."""
    return messages[span] if len(messages) > ROWS else messages


def are_few(messages: Checked) -> bool:
    return isinstance(messages, list) and 0 < len(messages) <= _FEW


def fit_exchange(messages: Checked, result_sizes: Sequence[int]) -> bool:
    return max(sum(map(len, messages)), sum(result_sizes)) + (len(messages) + 1) * UNIT <= SMALL


def exchange(transport: Transport, parts: list[Bytes], result_sizes: Sequence[int]) -> list[bytes]:
    """Run the jobs that the parts join up to, as one exchange, and cut up their results."""
    places, end = [], 0
    for size in result_sizes:
        places.append(slice(end, end + size))
        end += size + 15 & -16
    parts.append(closing_job(transport))
    results = transport.exchange(b"".join(parts), end + UNIT)
    return [results[place] for place in places]


def _run_few(transport: Transport, template: Template, messages: Any) -> list[bytes] | None:
    """Run the messages as one exchange, with no numpy to set up, if they fit."""
    fixed = template.result_size
    sizes = [fixed] * len(messages) if fixed else list(map(len, messages))
    if not fit_exchange(messages, sizes):
        return None
    parts: list[Bytes] = [template.opening]
    for index, message in enumerate(messages):
        parts.append(jobs.header(template.bits, len(message)))
        for field in template.fields:
            parts += field[index].tobytes(), bytes(-field.shape[1] % UNIT)
        parts += message, bytes(-len(message) % UNIT)
    return exchange(transport, parts, sizes)
