"""KangarooTwelve, which is RFC 9861's KT128.

A message and its suffix are cut into chunks. If there are several, all but the first are *leaves*,
which are hashed as a batch. The *final node* is the first chunk and then the leaves' digests.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Final, NamedTuple

import numpy as np

from aesha3.algorithms import KANGAROO_TWELVE, Algorithm
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs.arguments import Checked, flat, lengths_of, slabs
from aesha3.jobs.columns import Sizes
from aesha3.jobs.results import Finished
from aesha3.modes import hash_batch, sponge
from aesha3.modes.hash_batch import Frames, Recipe

CHUNK: Final = 8192

_DIGEST_SIZE = 32
_AFTER_FIRST_CHUNK = b"\x03" + bytes(7)
_LEAF = Recipe(KANGAROO_TWELVE.with_domain(0x0B))
_FINAL = Recipe(KANGAROO_TWELVE.with_domain(0x06))

# Leaves go this many at a time, and their digests wait up to this size. Both bound the memory.
_LEAVES = 4096
_LONGEST_PENDING = 64 * 1024


class Node(NamedTuple):
    """The final node so far."""

    context: bytes = b""
    pending: bytes = b""
    chunks: int = 0


def suffix(custom: bytes) -> bytes:
    return custom + _length_encode(len(custom))


def absorb(transport: Transport, node: Node, parts: Iterable[Bytes]) -> Node:
    """Add to a message of several chunks. The parts end with a whole chunk, or with the suffix."""
    (context, pending, count), chunks = node, _chunks(parts)
    if not count:
        pending, count = bytes(next(chunks)) + _AFTER_FIRST_CHUNK, 1
    while leaves := list(islice(chunks, _LEAVES)):
        pending, count = pending + b"".join(_digests(transport, leaves)), count + len(leaves)
        if len(pending) > _LONGEST_PENDING:
            context, pending = sponge.absorb(transport, KANGAROO_TWELVE, context, b"", pending)
    return Node(context, pending, count)


def close(transport: Transport, node: Node, *parts: Bytes) -> tuple[Algorithm, bytes, bytes]:
    """Take the last parts, with the suffix. Return the output's hash, context and last bytes."""
    if not node.chunks and sum(map(len, parts)) <= CHUNK:
        return KANGAROO_TWELVE, b"", b"".join(parts)
    context, pending, count = absorb(transport, node, parts)
    return _FINAL.algorithm, context, pending + _ending(count)


def digest(transport: Transport, node: Node, size: int, *parts: Bytes) -> bytes:
    algorithm, context, rest = close(transport, node, *parts)
    return sponge.digest(transport, algorithm, sponge.source(context, rest), size)


def many(transport: Transport, items: Checked, sizes: Sizes) -> Finished:
    """Hash each message, with no customisation."""
    end = suffix(b"")
    frames = Frames(trailer=end)
    single = Recipe(KANGAROO_TWELVE, frames=lambda _: frames)
    longest = items.shape[1] if isinstance(items, np.ndarray) else max(map(len, items), default=0)
    if longest < CHUNK:
        return hash_batch.run(transport, single, items, sizes)
    results, is_tree = hash_batch.results_for(items, sizes), lengths_of(items) >= CHUNK

    def put(recipe: Recipe, indices: Any, nodes: list[Any]) -> None:
        wanted = sizes if type(sizes) is int else sizes[indices]
        outputs = hash_batch.run(transport, recipe, nodes, wanted)
        for index, output in zip(indices.tolist(), outputs, strict=True):
            results.store(index, output)

    short = np.flatnonzero(~is_tree)
    put(single, short, [items[index] for index in short.tolist()])
    for span in slabs(items):
        trees = np.flatnonzero(is_tree[span]) + span.start
        if len(trees) == 1:  # which may be of any length
            index = int(trees[0])
            size = sizes if type(sizes) is int else int(sizes[index])
            results.store(index, digest(transport, Node(), size, flat(items[index]), end))
            continue
        cut = [list(_chunks((flat(items[index]), end))) for index in trees.tolist()]
        digests = iter(_digests(transport, [leaf for chunks in cut for leaf in chunks[1:]]))
        nodes = [
            b"".join(
                (first, _AFTER_FIRST_CHUNK, *islice(digests, len(rest)), _ending(len(rest) + 1))
            )
            for first, *rest in cut
        ]
        put(_FINAL, trees, nodes)
    return results.finished


def _digests(transport: Transport, leaves: list[Bytes]) -> list[bytes]:
    digests = hash_batch.run(transport, _LEAF, leaves, _DIGEST_SIZE)
    assert isinstance(digests, list)
    return digests


def _chunks(parts: Iterable[Bytes]) -> Iterator[Bytes]:
    """Cut the joined parts. Only a chunk that spans two of them is copied."""
    started = b""
    for part in parts:
        view, first = memoryview(part), -len(started) % CHUNK
        started += view[:first]
        if first > len(view):
            continue
        if started:
            yield started
        end = len(view) - (len(view) - first) % CHUNK
        for start in range(first, end, CHUNK):
            yield view[start : start + CHUNK]
        started = bytes(view[end:])
    if started:
        yield started


def _ending(chunks: int) -> bytes:
    return _length_encode(chunks - 1) + b"\xff\xff"


def _length_encode(number: int) -> bytes:
    size = (number.bit_length() + 7) // 8
    return number.to_bytes(size, "big") + bytes([size])
