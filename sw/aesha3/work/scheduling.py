"""Plans how long messages share the hash slots. It knows sizes and places, but no header's bits.

The messages stand end to end on a *tape*, each padded and behind a unit of room for a header. The
tape is cut, between messages, into a few *lanes* of about one length. Each *round* sends the next
*cell* of every lane that has one, behind a header of its own. A round's cells have one width, so
the payload reaches the buffer in a few strided copies, wherever the messages begin and end.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aesha3.jobs import UNIT, padded

Numbers = NDArray[np.int64]

# A cell may start within a block, and an idle slot takes parts of six without stalling the stream.
_CELL_BLOCKS = 5
# The largest ring holds this many messages.
LANES = 4
# Rounds are planned this many at a time, which bounds the memory however long a message is.
_WINDOW = 4096


def cell_width(rate: int) -> int:
    """Return the payload of a full cell, for a hash with that many bytes a block."""
    return padded(_CELL_BLOCKS * rate)


class Pieces(NamedTuple):
    """Jobs that each carry a part of a message."""

    place: Numbers
    """Of the header, in bytes from the start of the window."""
    message: Numbers
    length: Numbers


class Run(NamedTuple):
    """Rounds with the same lanes and width, which fit in one buffer."""

    place: int
    sources: list[int]
    """Where each lane's first cell is on the tape."""
    rounds: int
    width: int

    @property
    def size(self) -> int:
        return self.rounds * len(self.sources) * (UNIT + self.width)


class Window(NamedTuple):
    """A stretch of the batch. Each of its arrays is in the order of the stream."""

    runs: list[Run]
    cells: Pieces
    """The piece that starts each cell, and goes on with a message."""
    closing: Numbers
    """Which of `cells` end their message."""
    idle: Numbers
    """Which of `cells` carry nothing, because their message opens right behind them."""
    openings: Pieces
    """Each message's first piece, which is never its last."""
    final: bool


class Plan:
    """For messages longer than `width`. The lanes are most even if the longest come first."""

    def __init__(self, lengths: Numbers, slots: int, width: int) -> None:
        self._width = width
        room = (lengths + (2 * UNIT - 1)) & -UNIT
        self.bounds: Numbers = np.concatenate(([0], room.cumsum()))
        """Where each message's header is on the tape, and then where the tape ends."""
        self.ends: Numbers = np.concatenate(([0], self.bounds[:-1] + UNIT + lengths))
        """Zero, and then where each message's last byte ends."""

        lanes = min(slots, LANES)
        firsts = _share(self.bounds, lanes)
        self._lanes = [(int(self.bounds[a]), int(self.bounds[b])) for a, b in pairwise(firsts)]
        # A slot is busy until its result is read, so a lane's messages take its slots by turns.
        lane = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
        self.slots: Numbers = lane + np.arange(len(lengths)) % (slots // lanes) * lanes
        """Each message's slot."""

    def windows(self, capacity: int) -> Iterator[Window]:
        """Yield the whole batch, in runs of at most `capacity` bytes."""
        runs: list[Run] = []
        place = rounds = 0
        for sources, count, width in self._runs(capacity):
            if rounds >= _WINDOW:
                yield self._window(runs, final=False)
                runs, place, rounds = [], 0, 0
            runs.append(Run(place, sources, count, width))
            place, rounds = place + runs[-1].size, rounds + count
        yield self._window(runs, final=True)

    def _runs(self, capacity: int) -> Iterator[tuple[list[int], int, int]]:
        lanes = self._lanes
        while lanes:
            # A narrower round takes the shortest lane to its end.
            shortest = min(stop - start for start, stop in lanes)
            width = min(shortest, self._width)
            rounds = min(shortest // width, capacity // (len(lanes) * (UNIT + width)))
            yield [start for start, _ in lanes], rounds, width
            step = rounds * width
            lanes = [(start + step, stop) for start, stop in lanes if start + step < stop]

    def _window(self, runs: list[Run], final: bool) -> Window:
        counts = [run.rounds * len(run.sources) for run in runs]
        widths = np.repeat(np.array([run.width for run in runs], np.int64), counts)
        places = (widths + UNIT).cumsum() - widths - UNIT
        sources = np.concatenate([_sources(run) for run in runs])
        following = self.bounds.searchsorted(sources)
        left = self.ends[following] - sources
        messages, lengths = following - 1, np.minimum(left, widths)

        # In these cells one message ends, or has just ended. The next opens if there is room.
        turns = np.flatnonzero(left <= widths)
        closing, idle = turns[left[turns] > 0], turns[left[turns] <= 0]
        messages[idle] += 1
        lengths[idle] = 0
        used = (lengths[turns] + (2 * UNIT - 1)) & -UNIT
        fits = used <= widths[turns]
        turns, used = turns[fits], used[fits]
        openings = Pieces(places[turns] + used, following[turns], widths[turns] - used)
        return Window(runs, Pieces(places, messages, lengths), closing, idle, openings, final)


def _sources(run: Run) -> Numbers:
    steps = np.arange(0, run.rounds * run.width, run.width, dtype=np.int64)
    sources: Numbers = np.add.outer(run.sources, steps).T.ravel()
    return sources


def _share(bounds: Numbers, lanes: int) -> list[int]:
    """Return each lane's first message, and then the count. Each takes a share of the rest."""
    firsts, count, total = [0], len(bounds) - 1, int(bounds[-1])
    while (first := firsts[-1]) < count:
        start = int(bounds[first])
        goal = start + (total - start) // (lanes + 1 - len(firsts))
        stop = int(bounds.searchsorted(goal))
        if stop > first + 1 and bounds[stop] - goal > goal - bounds[stop - 1]:
            stop -= 1
        firsts.append(stop)
    return firsts
