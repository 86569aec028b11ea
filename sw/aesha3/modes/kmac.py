"""KMAC of SP 800-185: cSHAKE of the key's blocks, the message, and the length of the tag."""

from __future__ import annotations

import functools
from typing import Any, Final, NamedTuple

import numpy as np

from aesha3 import algorithms, jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, string
from aesha3.driver.transport import Transport
from aesha3.jobs import messages, stream
from aesha3.jobs.arguments import (
    Checked,
    Items,
    lengths_of,
    messages_of,
    one_each,
    rows_of,
    single_key,
)
from aesha3.jobs.results import Finished
from aesha3.modes import hash_batch, sponge
from aesha3.modes.hash_batch import Frames, Length, Recipe
from aesha3.modes.prefixes import left_encode, prefix_blocks, right_encode

SHORTEST_TAG: Final = 8


class Kind(NamedTuple):
    algorithm: Algorithm
    shortest_key: int

    def blocks(self, custom: bytes, key: bytes | None) -> bytes:
        """Return what comes before the message, or with no key what comes before the key."""
        rate = self.algorithm.rate
        named = prefix_blocks(rate, b"KMAC", custom)
        if key is None:
            return named
        if len(key) < self.shortest_key:
            raise ValueError(f"The key must be at least {self.shortest_key} bytes long")
        return named + key.join(_around_key(rate, len(key)))


KMAC128, KMAC256 = Kind(algorithms.CSHAKE128, 16), Kind(algorithms.CSHAKE256, 32)
_BY_NAME = {"kmac128": KMAC128, "kmac256": KMAC256}


def by_name(name: str) -> Kind:
    if not isinstance(name, str):
        raise TypeError("the name of a KMAC must be a string")
    # The name is not shown, since it may be a key that was passed in its place.
    if not (kind := _BY_NAME.get(name.lower().replace("-", "").replace("_", ""))):
        raise ValueError("unsupported KMAC; there are KMAC128, KMAC256")
    return kind


@functools.lru_cache(maxsize=256)
def trailer(tag_size: int) -> bytes:
    return right_encode(8 * tag_size)


def many(
    transport: Transport, kind: Kind, keys: Any, texts: Items, length: Length, custom: Readable
) -> Finished:
    algorithm, key = kind.algorithm, single_key(keys)
    shared = kind.blocks(string(custom, "customisation"), None if key is None else bytes(key))
    items = messages_of(texts, keys if key is None else None, hash_batch.listed(length))
    if length is None:
        raise TypeError("KMAC needs a length")
    sizes = hash_batch.output_sizes(algorithm, length, len(items))
    if type(sizes) is not int:
        _check_each(sizes, SHORTEST_TAG, "length")
    elif sizes < SHORTEST_TAG:
        raise ValueError(f"length must be {SHORTEST_TAG} bytes or more")
    each = None if key is not None else one_each(keys, len(items), "key")
    if each is not None:
        _check_each(lengths_of(each), kind.shortest_key, "key")

    def frames(span: slice) -> Frames:
        ends = trailer(sizes) if type(sizes) is int else list(map(trailer, sizes[span].tolist()))
        return Frames(None if each is None else _key_blocks(algorithm.rate, each[span]), ends)

    if len(shared) <= stream.SHORT:
        opening = sponge.store_job(algorithm, shared)
    else:  # too long to hash again in each batch
        context, _ = sponge.absorb(transport, algorithm, b"", b"", shared)
        opening = jobs.job(algorithm.absorbing | jobs.FROM_CONTEXT | jobs.KEEP, b"", context)
    recipe = Recipe(algorithm, opening, jobs.FROM_LAST_CONTEXT, 0, frames)
    return hash_batch.run(transport, recipe, items, sizes)


def _check_each(sizes: Any, least: int, what: str) -> None:
    if len(sizes) and sizes.min() < least:
        index = int((sizes < least).argmax())
        raise ValueError(f"{what} {index}: must be at least {least} bytes, not {sizes[index]}")


def _key_blocks(rate: int, keys: Any) -> Checked:
    if not isinstance(keys, np.ndarray):
        sizes = list(map(len, keys))
        if messages.are_few(keys) or sizes.count(sizes[0]) != len(sizes):
            around = {size: _around_key(rate, size) for size in set(sizes)}
            return list(map(bytes.join, keys, map(around.__getitem__, sizes)))
        keys = rows_of(keys, sizes[0], "key")
    head, tail = _around_key(rate, size := keys.shape[1])
    blocks = np.zeros((len(keys), len(head) + size + len(tail)), np.uint8)
    blocks[:, : len(head)] = np.frombuffer(head, np.uint8)
    blocks[:, len(head) : len(head) + size] = keys
    return blocks


@functools.lru_cache(maxsize=256)
def _around_key(rate: int, size: int) -> tuple[bytes, bytes]:
    """Return what `prefix_blocks` puts before and after a key of that size."""
    head = left_encode(rate) + left_encode(8 * size)
    return head, bytes(-(len(head) + size) % rate)
