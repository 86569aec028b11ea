"""Turns a batch's results, each a padded text and a padded tag, into packets or plaintexts.

Both ways work on the results where they lie. So no plaintext is copied until its tag has passed.
"""

from __future__ import annotations

import hmac
import operator
from typing import Any

import numpy as np

from aesha3.jobs import padded
from aesha3.jobs.arguments import Checked, total_size
from aesha3.jobs.columns import Sizes, Strings, anywhere, bounds_of, row_items, sizes_of
from aesha3.jobs.results import Deliver, Results

# From this length, a view of a text costs less than a copy.
_VIEWED = 1024


def sealer(results: Results, base: int, lengths: Sizes, tag_size: int) -> Deliver:
    """Return what takes the results of encrypting texts of those lengths."""
    gaps, rooms = -lengths & 15, padded(lengths) + padded(tag_size)
    take = results.taker(base, lengths + tag_size, rooms)
    if type(gaps) is int and not gaps:
        return take

    def close_gaps(span: slice, view: memoryview) -> None:
        tags, places = anywhere(view, tag_size), _tag_places(rooms, span, tag_size)
        tags[places - (gaps if type(gaps) is int else gaps[span])] = tags[places]
        take(span, view)

    return close_gaps


class Opener:
    """Splits sealed packets into `texts` and tags. It adds those with wrong tags to `failed`."""

    def __init__(
        self, results: Results, base: int, sealed: Checked, tag_size: int, failed: list[int]
    ) -> None:
        self.texts, self._given = _split(sealed, tag_size)
        sizes = sizes_of(sealed) - tag_size
        lengths = max(sizes, 0) if type(sizes) is int else np.maximum(sizes, 0)
        self._rooms = padded(lengths) + padded(tag_size)
        self._take = results.taker(base, lengths, self._rooms)
        self._base, self._tag_size, self._failed = base, tag_size, failed

    def take(self, span: slice, view: memoryview) -> None:
        places = _tag_places(self._rooms, span, self._tag_size)
        tags = anywhere(view, self._tag_size)[places].tolist()
        passed = list(map(hmac.compare_digest, tags, self._given[span]))
        if not all(passed):
            ends = places + padded(self._tag_size)
            for index in np.flatnonzero(~np.array(passed)).tolist():
                np.asarray(view[ends[index - 1] if index else 0 : ends[index]]).fill(0)
                self._failed.append(self._base + span.start + index)
        self._take(span, view)


def _tag_places(rooms: Sizes, span: slice, tag_size: int) -> Any:
    if type(rooms) is int:
        return np.arange(rooms - padded(tag_size), (span.stop - span.start) * rooms, rooms)
    return bounds_of(rooms[span])[1:] - padded(tag_size)


def _split(sealed: Checked, size: int) -> tuple[Checked, list[bytes]]:
    """Return the texts and the tags. A packet that is too short has a tag that is."""
    if isinstance(sealed, np.ndarray):
        tags = row_items(sealed[:, -size:]).tolist() if sealed.shape[1] else [b""] * len(sealed)
        return sealed[:, :-size], tags
    text, tag = operator.itemgetter(slice(-size)), operator.itemgetter(slice(-size, None))
    packets: Any = sealed
    if type(sealed) is Strings and total_size(sealed) < _VIEWED * len(sealed):
        return Strings(map(text, packets)), list(map(tag, packets))
    return [memoryview(each)[:-size] for each in packets], list(map(bytes, map(tag, packets)))
