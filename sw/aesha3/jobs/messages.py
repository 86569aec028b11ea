"""The commonest table: one job for each message, of a header, some fields and the message."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import SMALL, Transport
from aesha3.jobs import UNIT, padded
from aesha3.jobs.arguments import Checked, among
from aesha3.jobs.columns import Column, Fixed, Rows, column_of, headers, sizes_of
from aesha3.jobs.results import Finished, Results
from aesha3.jobs.table import Table, closing_job

ROWS = 16384
"""A table has at most this many messages, which bounds the memory that it takes."""

# Up to this many, a plain loop beats numpy.
_FEW = 32


class Template(NamedTuple):
    """What the jobs of one call have in common. Each result is as long as its message."""

    bits: int
    """Their header, but for its length."""

    cycles_a_byte: float

    opening: bytes = b""
    """A job with no result that starts each batch, to load a key or a context."""

    fields: Sequence[Rows] = ()
    """What stands between each header and its message: arrays with a row for each message."""


Work = Callable[[slice], list[int]]
"""Gives a run of messages their results, and returns those of the run that fit no buffer."""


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
    results = Results(len(messages), sizes_of(messages) if as_array else None)

    def work(span: slice) -> list[int]:
        payload = column_of(among(messages, span))
        columns: list[Column] = [headers(template.bits, payload.size)]
        columns += [Fixed(field[span]) for field in template.fields]
        table = Table(span.stop - span.start, [*columns, payload])
        deliver = results.taker(span.start, payload.size)
        sizes, pace = padded(payload.size), template.cycles_a_byte
        return table.run(transport, template.opening, sizes, deliver, pace, over_jobs=True)

    return gather(results, work, alone)


def gather(results: Results, work: Work, alone: Callable[[int], bytes]) -> Finished:
    """Fill the results a table at a time, and those that no table could hold one by one."""
    count = len(results.finished)
    for base in range(0, count, ROWS):
        for index in work(slice(base, min(base + ROWS, count))):
            results.store(base + index, alone(base + index))
    return results.finished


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
    sizes = list(map(len, messages))
    if not fit_exchange(messages, sizes):
        return None
    parts: list[Bytes] = [template.opening]
    for index, message in enumerate(messages):
        parts.append(jobs.header(template.bits, len(message)))
        for field in template.fields:
            parts += field[index].tobytes(), bytes(-field.shape[1] % UNIT)
        parts += message, bytes(-len(message) % UNIT)
    return exchange(transport, parts, sizes)
