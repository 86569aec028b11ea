"""Writes long messages as interleaved sponge jobs, whose states stay in their slots."""

from __future__ import annotations

import functools
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs, layout
from aesha3.driver.batch import Filler
from aesha3.work.rows import WHOLE_UNIT
from aesha3.work.scheduling import LANES, Numbers, Pieces, Plan, Run, Window

_GAPS = np.array([bytes(size) for size in range(2 * jobs.UNIT)], dtype=object)
_START = layout.HEADER_START.put(layout.HEADER_START.largest)
_DOMAIN = jobs.domain(layout.HEADER_DOMAIN.largest)
_LOW = 2**64 - 1


class Interleaver:
    """`bits` is the header of a job that would hash a whole message. Messages may be array rows."""

    def __init__(self, bits: int, messages: list[Any], plan: Plan) -> None:
        self._bits, self._plan = bits, plan
        self._slot_bits = plan.slots << jobs.SLOT_SHIFT
        self._strided = not memoryview(messages[0]).contiguous
        self._closed: list[Numbers] = []

        # The tape is never built whole: these are its parts, gaps and messages by turns.
        starts = plan.bounds + jobs.UNIT
        self._edges = np.column_stack((plan.ends, starts)).ravel().data
        self._parts: list[Any] = [b""] * (2 * len(messages) + 1)
        self._parts[::2] = _GAPS[starts - plan.ends].tolist()
        self._parts[1::2] = messages

    def fillers(self, capacity: int) -> Iterator[Filler]:
        for window in self._plan.windows(capacity):
            self._closed.append(window.cells.message[window.closing])
            cells, openings = self._headers(window)
            places, cell = window.openings.place, 0
            cuts = [*places.searchsorted([run.place for run in window.runs]).tolist(), len(places)]
            for run, start, stop in zip(window.runs, cuts, cuts[1:], strict=False):
                first, cell = cell, cell + run.rounds * len(run.sources)
                units = (places[start:stop] - run.place) // jobs.UNIT
                headers = cells[first:cell], units, openings[start:stop]
                yield Filler(run.size, functools.partial(self._write, run, *headers))

    def order(self) -> Numbers:
        """Return the message that each result is for, once every filler has been taken."""
        return np.concatenate(self._closed)

    def _headers(self, window: Window) -> tuple[NDArray[np.void], NDArray[np.void]]:
        opening = self._bits & _LOW & ~_DOMAIN | jobs.KEEP
        fresh = opening & ~_START
        cells = self._words(fresh | jobs.FROM_SLOT, window.cells)
        cells[:, 0][window.closing] ^= jobs.KEEP | self._bits & _DOMAIN
        cells[:, 1][window.closing] = self._bits >> 64
        cells[:, 0][window.idle] ^= jobs.FROM_SLOT
        cells[-1, 0] |= jobs.LAST * window.final
        return cells.view(WHOLE_UNIT)[:, 0], self._words(opening, window.openings).view(WHOLE_UNIT)[
            :, 0
        ]

    def _words(self, bits: int, pieces: Pieces) -> Numbers:
        words = np.zeros((len(pieces.length), 2), "<i8")
        words[:, 0] = pieces.length << jobs.LENGTH_SHIFT | self._slot_bits[pieces.message] | bits
        return words

    def _write(
        self,
        run: Run,
        cells: NDArray[np.void],
        units: Numbers,
        openings: NDArray[np.void],
        view: memoryview,
    ) -> None:
        cell, pitch = np.dtype((np.void, run.width)), jobs.UNIT + run.width
        lanes, size = len(run.sources), run.rounds * run.width
        grid = np.ndarray((lanes, run.rounds), cell, view, jobs.UNIT, (pitch, lanes * pitch))
        for lane, start in enumerate(run.sources):
            # Unnamed, so that each read is freed, and its warm pages reused, before the next.
            grid[lane] = np.frombuffer(self._read(start, start + size), cell)
        headers = np.frombuffer(view, WHOLE_UNIT)
        headers[:: pitch // jobs.UNIT] = cells
        headers[units] = openings

    def _read(self, start: int, stop: int) -> bytes:
        edges = self._edges
        first, last = bisect_right(edges, start), bisect_left(edges, stop)
        parts = self._parts[first - 1 : last]
        parts[-1] = memoryview(parts[-1])[: stop - edges[last - 1]]
        parts[0] = memoryview(parts[0])[start - edges[first - 1] :]
        return b"".join(map(bytes, parts) if self._strided else parts)


class Grid:
    """Interleaves messages of one length, `LANES` at a time, with no plan and a single copy."""

    def __init__(self, bits: int, length: int, width: int, slots: int) -> None:
        self._length, self._width = length, width
        self._rounds = (length - 1) // width
        self._rest = length - self._rounds * width
        self._closing = self._rounds * LANES * (jobs.UNIT + width)
        self.size = self._closing + LANES * (jobs.UNIT + jobs.padded(self._rest))
        """The bytes that one group of messages takes."""
        self._bits, self._slots = bits, slots

    def write(self, messages: Any, view: memoryview) -> None:
        """Fill a batch with whole groups, from a list or the rows of an array."""
        groups, length, width = len(messages) // LANES, self._length, self._width
        is_array = isinstance(messages, np.ndarray)
        source = np.ascontiguousarray(messages) if is_array else b"".join(messages)
        turns = np.arange(groups * LANES, dtype=np.int64).reshape(groups, 1, LANES)
        slots = turns % self._slots << jobs.SLOT_SHIFT
        opening = self._bits & _LOW & ~_DOMAIN | jobs.KEEP
        for place, start, rounds, size, bits in (
            (0, 0, self._rounds, width, opening),
            (self._closing, self._rounds * width, 1, self._rest, self._bits),
        ):
            pitch, piece = jobs.UNIT + jobs.padded(size), np.dtype((np.void, size))
            shape, strides = (groups, rounds, LANES), (self.size, LANES * pitch, pitch)
            np.ndarray(shape, piece, view, place + jobs.UNIT, strides)[:] = np.ndarray(
                shape, piece, source, start, (LANES * length, width, length)
            )
            low = bits & _LOW & ~_START | jobs.FROM_SLOT | size << jobs.LENGTH_SHIFT
            np.ndarray(shape, "<i8", view, place, strides)[:] = slots | low
            np.ndarray(shape, "<i8", view, place + 8, strides)[:] = bits >> 64
        firsts = np.ndarray((groups, LANES), "<i8", view, 0, (self.size, jobs.UNIT + width))
        firsts ^= jobs.FROM_SLOT ^ self._bits & _START
        view[-pitch] |= jobs.LAST
