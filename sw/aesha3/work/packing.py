"""Writes one job for each of many messages into a DMA buffer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.work.rows import Rows, column, opaque, row_items
from aesha3.work.scheduling import Numbers

# Above this mean length, copying each message by itself beats joining them first.
_LONG = 1024
_HEADER_WORD = jobs.LENGTH_SHIFT // 32
_SLOT_BYTE = jobs.SLOT_SHIFT // 8
_GAPS = np.array([bytes(size) for size in range(8 * jobs.UNIT)], dtype=object)


class Template(NamedTuple):
    """What the jobs of one call have in common."""

    bits: int
    """Their header, but for its length."""

    result_size: int | None
    """None for a result as long as the message."""

    opening: bytes = b""
    """A job with no result that starts each batch, to load a key or a context."""

    fields: Sequence[Rows] = ()
    """What stands between each header and its message: arrays with a row for each message."""

    slots: int = 1
    """How many hash slots the jobs take by turns."""

    cell: int = 0
    """With several slots: longer messages are cut into pieces of this size, and interleaved."""

    @property
    def lead(self) -> int:
        return jobs.UNIT + sum(jobs.padded(field.shape[1]) for field in self.fields)


def pack_even(
    template: Template, messages: Sequence[Bytes] | Rows, span: slice, length: int, view: memoryview
) -> None:
    count, stride = len(messages), template.lead + jobs.padded(length)
    column(view, count, 0, jobs.UNIT, stride)[:] = np.void(jobs.header(template.bits, length))
    view[-stride:][: jobs.UNIT] = jobs.header(template.bits | jobs.LAST, length)
    if template.slots > 1:
        np.frombuffer(view, np.uint8)[_SLOT_BYTE::stride] = _turns(template.slots, count)
    offset = jobs.UNIT
    for field in template.fields:
        column(view, count, offset, field.shape[1], stride)[:] = row_items(field[span])
        offset += jobs.padded(field.shape[1])
    if isinstance(messages, np.ndarray):
        if length:
            column(view, count, offset, length, stride)[:] = row_items(messages)
    elif length > _LONG:
        _copy_each(messages, range(offset, len(view), stride), view)
    elif length:
        column(view, count, offset, length, stride)[:] = np.frombuffer(
            b"".join(messages), opaque(length)
        )


def pack_ragged(
    template: Template, messages: Sequence[Bytes], span: slice, lengths: Numbers, view: memoryview
) -> None:
    lead, count = template.lead, len(messages)
    gaps = (-lengths & jobs.UNIT - 1) + lead
    sizes = lengths + gaps
    starts = sizes.cumsum() - sizes
    if len(view) > _LONG * count:
        _copy_each(messages, (starts + lead).tolist(), view)
    else:
        # One join lays out all the messages, each with room behind it for the next one's header.
        parts: list[Bytes] = [b""] * (2 * count)
        parts[::2], parts[1::2] = messages, _GAPS[gaps].tolist()
        view[lead:] = memoryview(b"".join(parts))[:-lead]

    headers = np.empty((count, jobs.UNIT), np.uint8)
    row_items(headers)[:] = np.void(jobs.header(template.bits))
    headers[-1] = np.frombuffer(jobs.header(template.bits | jobs.LAST), np.uint8)
    headers.view("<u4")[:, _HEADER_WORD] = lengths
    if template.slots > 1:
        headers[:, _SLOT_BYTE] = _turns(template.slots, count)
    units, offset = (starts // jobs.UNIT).astype(np.intp), 0
    for rows in (headers, *(field[span] for field in template.fields)):
        width = rows.shape[1]
        places = (len(view) - offset - width) // jobs.UNIT + 1
        column(view, places, offset, width, jobs.UNIT)[units] = row_items(rows)
        offset += jobs.padded(width)


def _turns(slots: int, count: int) -> Rows:
    """Return the slots of that many jobs. Nothing else is in their byte of the header."""
    return np.frombuffer(bytes(range(slots)) * (count // slots + 1), np.uint8, count)


def _copy_each(messages: Sequence[Bytes], starts: Iterable[int], view: memoryview) -> None:
    for message, start in zip(messages, starts, strict=True):
        view[start : start + len(message)] = message
