"""HMAC of FIPS 198-1. The device does the outer hash too, from a context that a job has stored."""

from __future__ import annotations

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, Readable, string
from aesha3.driver.transport import Transport
from aesha3.jobs import messages
from aesha3.jobs.arguments import Checked, Items, among, messages_of, one_each, rows_of, single_key
from aesha3.jobs.columns import sizes_of
from aesha3.jobs.results import Finished
from aesha3.modes import hash_batch, sponge
from aesha3.modes.hash_batch import Frames, Recipe

_INNER, _OUTER = 0x36, 0x5C
_INNER_PAD = bytes(byte ^ _INNER for byte in range(256))
_OUTER_PAD = bytes(byte ^ _OUTER for byte in range(256))


class Key(NamedTuple):
    algorithm: Algorithm

    inner_block: bytes
    """What each message starts with."""

    outer_job: bytes
    """Stores the outer context. It goes first in any batch that closes a message."""

    def opening(self) -> bytes:
        """Return jobs that store both contexts, for the rest of a batch."""
        return self.outer_job + sponge.store_job(self.algorithm, self.inner_block)

    def tag(self, transport: Transport, context: bytes, data: Bytes) -> bytes:
        """Close the inner hash with `data`, and return the HMAC."""
        source = sponge.source(context, data, self.outer_job)
        algorithm = self.algorithm
        return sponge.digest(transport, algorithm, source, algorithm.digest_size, jobs.OUTER)


def prepared(transport: Transport, algorithm: Algorithm, key: Readable) -> Key:
    """Only a key longer than a block needs the device, which hashes it."""
    key = string(key, "key")
    if len(key) > algorithm.rate:
        key = sponge.digest(transport, algorithm, sponge.source(b"", key), algorithm.digest_size)
    block = key.ljust(algorithm.rate, b"\0")
    outer_job = sponge.store_job(algorithm, block.translate(_OUTER_PAD), jobs.OUTER)
    return Key(algorithm, block.translate(_INNER_PAD), outer_job)


def many(transport: Transport, algorithm: Algorithm, keys: Any, texts: Items) -> Finished:
    if not algorithm.digest_size:
        raise ValueError(f"HMAC needs a hash of fixed size, which {algorithm.name} is not")
    key = single_key(keys)
    items = messages_of(texts, keys if key is None else None)
    size = hash_batch.output_sizes(algorithm, None, len(items))
    if key is not None:
        opening = prepared(transport, algorithm, key).opening()
        recipe = Recipe(algorithm, opening, jobs.FROM_LAST_CONTEXT, jobs.OUTER)
    else:
        each = _shortened(transport, algorithm, one_each(keys, len(items), "key"))
        recipe = Recipe(
            algorithm, b"", 0, jobs.OUTER, lambda span: _frames(algorithm, among(each, span))
        )
    return hash_batch.run(transport, recipe, items, size)


def _shortened(transport: Transport, algorithm: Algorithm, keys: Checked) -> Checked:
    """Replace each key that is longer than a block with its digest."""
    plain, size, rate = Recipe(algorithm), algorithm.digest_size, algorithm.rate
    if isinstance(keys, np.ndarray):
        return hash_batch.run(transport, plain, keys, size) if keys.shape[1] > rate else keys
    if (sizes if type(sizes := sizes_of(keys)) is int else sizes.max()) <= rate:
        return keys
    digests = iter(hash_batch.run(transport, plain, [k for k in keys if len(k) > rate], size))
    return [bytes(next(digests)) if len(key) > rate else key for key in keys]


def _frames(algorithm: Algorithm, keys: Any) -> Frames:
    rate = algorithm.rate
    if type(size := sizes_of(keys)) is int and not messages.are_few(keys):
        blocks = np.zeros((len(keys), rate), np.uint8)
        blocks[:, :size] = rows_of(keys, size, "key")
    else:
        filled = list(map(bytes.ljust, keys, repeat(rate), repeat(b"\0")))
        if messages.are_few(filled):
            inner = [each.translate(_INNER_PAD) for each in filled]
            return Frames(inner, None, [each.translate(_OUTER_PAD) for each in filled])
        blocks = np.frombuffer(b"".join(filled), np.uint8).reshape(-1, rate)
    return Frames(blocks ^ np.uint8(_INNER), None, blocks ^ np.uint8(_OUTER))
