"""HMAC of FIPS 198-1."""

from __future__ import annotations

import numpy as np

from aesha3 import jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Readable, check_result_size, string
from aesha3.driver.transport import Transport
from aesha3.jobs.arguments import Items, messages_of
from aesha3.jobs.results import Finished
from aesha3.modes import sponge

_INNER_PAD = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD = bytes(byte ^ 0x5C for byte in range(256))


def key_blocks(transport: Transport, algorithm: Algorithm, key: Readable) -> tuple[bytes, bytes]:
    """Return the inner and outer key blocks. The device hashes a key longer than a block."""
    if not algorithm.digest_size:
        raise ValueError(f"HMAC needs a hash of fixed size, which {algorithm.name} is not")
    key = string(key, "key")
    if len(key) > algorithm.rate:
        key = sponge.digest(transport, algorithm, b"", key, algorithm.digest_size)
    block = key.ljust(algorithm.rate, b"\0")
    return block.translate(_INNER_PAD), block.translate(_OUTER_PAD)


def contexts(transport: Transport, algorithm: Algorithm, key: Readable) -> tuple[bytes, bytes]:
    """Return the hash's contexts after the inner and outer key blocks."""
    inner_block, outer_block = key_blocks(transport, algorithm, key)
    saving = algorithm.absorbing | jobs.SAVE
    padding = bytes(-algorithm.rate % jobs.UNIT)
    both = jobs.header(saving, algorithm.rate) + inner_block + padding
    both += jobs.header(saving | jobs.LAST, algorithm.rate) + outer_block
    saved = transport.exchange(both, 2 * jobs.CONTEXT_SIZE)
    return saved[: jobs.CONTEXT_SIZE], saved[jobs.CONTEXT_SIZE :]


def many(transport: Transport, algorithm: Algorithm, key: Readable, texts: Items) -> Finished:
    key, size = string(key, "key"), algorithm.digest_size
    items = messages_of(texts)
    check_result_size(len(items) * size)
    inner, outer = contexts(transport, algorithm, key)
    hashed = sponge.digests(transport, algorithm, inner, items, size, as_array=True)
    return sponge.digests(transport, algorithm, outer, hashed, size, isinstance(items, np.ndarray))
