"""Shares a ring's hash slots among long messages, so that the ring stays full.

The messages are cut into *pieces*, and shared among a few *tracks* of about one length. Each
*round* sends the next piece of every track that has one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aesha3.buffers import Bytes
from aesha3.jobs import padded
from aesha3.jobs.columns import Numbers, Places, bounds_of, opaque, scatter

# A piece may start within a block, and an idle slot takes parts of six without stalling the stream.
_PIECE_BLOCKS = 5
# The largest ring holds this many messages.
_TRACKS = 4
# Rounds are planned this many at a time, which bounds the memory however long a message is.
_ROUNDS = 2048


def piece_size(rate: int) -> int:
    """Return the bytes of a full piece, for a hash with that many bytes a block."""
    return padded(_PIECE_BLOCKS * rate)


class Turns(NamedTuple):
    """Pieces, in the order in which they are sent."""

    message: Numbers
    step: Numbers
    """The piece's number in its message."""
    slot: Numbers


class Schedule:
    """For messages of `counts` pieces each. The tracks are most even if the longest come first."""

    def __init__(self, counts: Numbers, slots: int) -> None:
        self._bounds = bounds_of(counts)
        tracks = max(min(slots // 2, _TRACKS), 1)
        self._tracks, self._slots_used = tracks, slots // tracks * tracks
        firsts = np.array(_share(self._bounds, tracks))
        self._starts, self._stops = self._bounds[firsts[:-1]], self._bounds[firsts[1:]]
        self._track = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
        # A slot is busy until its result is read, so a track's messages take its slots by turns.
        self._slots = (
            self._track + np.arange(len(counts), dtype=np.int64) % (slots // tracks) * tracks
        )

    def __iter__(self) -> Iterator[Turns]:
        rounds = int((self._stops - self._starts).max())
        for first in range(0, rounds, _ROUNDS):
            grid = self._starts + np.arange(first, min(first + _ROUNDS, rounds))[:, None]
            pieces = grid[grid < self._stops]
            message = self._bounds.searchsorted(pieces, "right").astype(np.int64) - 1
            yield Turns(message, pieces - self._bounds[message], self._slots[message])

    def spare_slots(self, turns: Turns) -> Numbers:
        """Return another slot of each piece's track, which holds no open message."""
        return (turns.slot + self._tracks) % self._slots_used

    def endings(self) -> Numbers:
        """Return the messages in the order of their last pieces."""
        order: Numbers = (self._bounds[1:] - self._starts[self._track]).argsort(kind="stable")
        return order


class Pieces:
    """A column of the pieces that some turns send. All but a message's last have `width` bytes."""

    def __init__(self, messages: Sequence[Bytes], lengths: Numbers, turns: Turns, width: int):
        self._messages, self._width = messages, width
        self._message, self._start = turns.message, turns.step * width
        self.size = np.clip(lengths[turns.message] - self._start, 0, width)

    def write(self, view: memoryview, span: slice, places: Places) -> None:
        messages, width, order = (
            self._messages,
            self._width,
            self._message[span].argsort(kind="stable"),
        )
        message, start, size = (
            self._message[span][order],
            self._start[span][order],
            self.size[span][order],
        )
        places = np.asarray(places)[order]

        short = np.flatnonzero((size < width) & (size > 0))
        for index, first, place in zip(
            *(each[short].tolist() for each in (message, start, places)), strict=True
        ):
            rest = messages[index][first:]
            view[place : place + len(rest)] = rest

        # The full pieces of a message are in one run of it, so a join lines them all up.
        full = np.flatnonzero(size == width)
        if len(full):
            message, start = message[full], start[full]
            lasts = np.append(np.flatnonzero(message[1:] != message[:-1]), len(full) - 1)
            firsts = np.append(0, lasts[:-1] + 1)
            runs = zip(
                message[lasts].tolist(), start[firsts].tolist(), start[lasts].tolist(), strict=True
            )
            joined = b"".join(
                [messages[index][first : last + width] for index, first, last in runs]
            )
            scatter(view, places[full], width, np.frombuffer(joined, opaque(width)))


def _share(bounds: Numbers, tracks: int) -> list[int]:
    """Return each track's first message, and then the count. Each takes a share of the rest."""
    firsts, count, total = [0], len(bounds) - 1, int(bounds[-1])
    while (first := firsts[-1]) < count:
        start = int(bounds[first])
        goal = start + (total - start) / (tracks + 1 - len(firsts))
        stop = int(bounds.searchsorted(goal))
        if stop > first + 1 and bounds[stop] - goal > goal - bounds[stop - 1]:
            stop -= 1
        firsts.append(stop)
    return firsts
