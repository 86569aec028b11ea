"""A batch's AES keys: one for all its messages, or one each, of any sizes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.jobs import messages, reuse
from aesha3.jobs.arguments import (
    Checked,
    check_sizes,
    messages_of,
    one_each,
    rows_of,
    single_key,
)
from aesha3.jobs.columns import Rows, Strings, sizes_of
from aesha3.jobs.results import Finished

Pair = tuple[int, int]


class Group(NamedTuple):
    """Messages that can share a table, since their keys have one size."""

    keys: jobs.Key | Rows
    indices: Any = None
    """An array of their places in the batch, or None if they are all of it."""

    def of(self, items: Any) -> Any:
        """Return the group's own among a list or an array with an item for each message."""
        if self.indices is None:
            return items
        if isinstance(items, np.ndarray):
            return items[self.indices]
        chosen = map(items.__getitem__, self.indices.tolist())
        return Strings(chosen) if type(items) is Strings else list(chosen)

    @property
    def rows(self) -> Rows | None:
        return self.keys if isinstance(self.keys, np.ndarray) else None

    def key(self, index: int) -> jobs.Key:
        keys = self.keys
        return jobs.key_field(keys[index].tobytes()) if isinstance(keys, np.ndarray) else keys

    def within(self, some: Any) -> jobs.Key | Rows:
        """Return the keys of those of its messages that a slice or a mask picks."""
        return self.keys[some] if isinstance(self.keys, np.ndarray) else self.keys

    def place(self, index: int) -> int:
        return index if self.indices is None else int(self.indices[index])

    def template(self, bits: int, pace: float, loading: int, field: Rows) -> messages.Template:
        """Return the jobs of a mode with one field. `loading` is the ECB opcode of its key."""
        if isinstance(keys := self.keys, np.ndarray):
            bits |= jobs.KEY_BITS[keys.shape[1]]
            return messages.Template(bits, pace, b"", [keys, field])
        return messages.Template(bits, pace, jobs.ecb_job(keys, b"", loading), [field])


def read(keys: Any, texts: Any, *beside: object) -> tuple[list[Group], Checked]:
    """Return the groups of a call's one key or key each, and its messages."""
    if (key := single_key(keys)) is not None:
        return [Group(jobs.key_field(key))], messages_of(texts, *beside)
    items = messages_of(texts, *beside, keys)
    return by_size(one_each(keys, len(items), "key")), items


def by_size(keys: Checked, legal: tuple[int, ...] = tuple(jobs.KEY_BITS)) -> list[Group]:
    lengths = sizes_of(keys)
    sizes = {lengths} if type(lengths) is int else set(lengths.tolist())
    if not sizes.issubset(legal):
        check_sizes(keys, legal, "key")
    if len(sizes) == 1:
        return [Group(rows_of(keys, lengths if len(keys) else legal[0], "key"))]
    groups = []
    for size in sorted(sizes):
        indices = np.flatnonzero(lengths == size)
        chosen: Any = [keys[index] for index in indices.tolist()]
        groups.append(Group(rows_of(chosen, size, "key"), indices))
    return groups


def first_pair(groups: list[Group], find: Callable[[Group], Pair | None]) -> Pair | None:
    """Return the places in the batch of two messages that `find` gives within a group."""
    for group in groups:
        if pair := find(group):
            return group.place(pair[0]), group.place(pair[1])
    return None


def repeated(groups: list[Group], values: Rows) -> Pair | None:
    """Return two messages that have the same key and the same IV or nonce."""

    def find(group: Group) -> Pair | None:
        own = group.of(values)
        return reuse.repeated(own if group.rows is None else np.hstack((group.rows, own)))

    return first_pair(groups, find)


def gather(
    groups: list[Group], items: Checked, run: Callable[[Group], Finished], width: int | None = None
) -> Finished:
    """Run each group, and put the results in order. A message in no group must be empty.

    An array's results have its own width, unless another is given.
    """
    if len(groups) == 1 and groups[0].indices is None:
        return run(groups[0])
    if isinstance(items, np.ndarray):
        rows = np.empty((len(items), items.shape[1] if width is None else width), np.uint8)
        for group in groups:
            rows[group.indices] = run(group)
        return rows
    results: list[Any] = [b""] * len(items)
    for group in groups:
        for index, result in zip(group.indices.tolist(), run(group), strict=True):
            results[index] = result
    return results
