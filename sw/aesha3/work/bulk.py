"""The batch calls of `aesha3.Device`: their checks, and the jobs that each one needs."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from aesha3 import algorithms, jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, Readable, check_result_size, readable, string
from aesha3.work import blocks, chaining, keying, many, reuse, scheduling
from aesha3.work.items import (
    Checked,
    Items,
    check_sizes,
    lengths_of,
    messages_of,
    one_each,
    rows_of,
    total_size,
)
from aesha3.work.packing import Template
from aesha3.work.rows import Rows
from aesha3.work.sponge import Sponge

if TYPE_CHECKING:
    from aesha3.device import Device

_ALLOW = "; to decrypt or test, pass allow_reuse=True"
_WHOLE_BLOCK_CTR = jobs.ctr(0, jobs.UNIT - 1, little_endian=False)


def hash_many(device: Device, name: str, messages: Items, length: int | None) -> list[bytes] | Rows:
    algorithm = algorithms.by_name(name)
    device.require_hash(algorithm)
    size = _output_size(algorithm, length)
    items = messages_of(messages)
    check_result_size(len(items) * size)
    if size == 0:
        count = len(items)
        return np.empty((count, 0), np.uint8) if isinstance(items, np.ndarray) else [b""] * count
    return digests(device, algorithm, b"", items, size, isinstance(items, np.ndarray))


def hmac_many(device: Device, name: str, key: Readable, messages: Items) -> list[bytes] | Rows:
    algorithm = algorithms.by_name(name)
    key = string(key, "key")
    items, size = messages_of(messages), algorithm.digest_size
    check_result_size(len(items) * size)
    inner, outer = hmac_contexts(device, algorithm, key)
    hashed = digests(device, algorithm, inner, items, size, as_array=True)
    return digests(device, algorithm, outer, hashed, size, isinstance(items, np.ndarray))


def hmac_contexts(device: Device, algorithm: Algorithm, key: Readable) -> tuple[bytes, bytes]:
    """Return the hash's contexts after HMAC's inner and outer key blocks."""
    device.require_hash(algorithm)
    inner_block, outer_block = keying.hmac_blocks(device, algorithm, key)
    saving = algorithm.absorbing | jobs.SAVE
    padding = bytes(-algorithm.rate % jobs.UNIT)
    both = jobs.header(saving, algorithm.rate) + inner_block + padding
    both += jobs.header(saving | jobs.LAST, algorithm.rate) + outer_block
    contexts = device.transport.exchange(both, 2 * jobs.CONTEXT_SIZE)
    return contexts[: jobs.CONTEXT_SIZE], contexts[jobs.CONTEXT_SIZE :]


def ctr_many(
    device: Device, keys: Readable | Items, counters: Items, messages: Items, allow_reuse: bool
) -> list[bytes] | Rows:
    device.require_aes()
    key = _single(keys)
    items = messages_of(messages, counters, None if key is not None else keys)
    is_array = isinstance(items, np.ndarray)
    if isinstance(items, np.ndarray):
        check_result_size(total_size(items))
    lengths = lengths_of(items)
    check_result_size(int(lengths.sum()))
    counter_rows = rows_of(one_each(counters, len(items), "counter"), jobs.UNIT, "counter")

    def check(key_rows: Rows | None, indices: Any = slice(None)) -> None:
        blocks = lengths[indices] + (jobs.UNIT - 1) >> 4
        if not allow_reuse and (pair := reuse.overlapping(counter_rows[indices], blocks, key_rows)):
            first, second = np.arange(len(items))[indices][list(pair)]
            raise ValueError(
                f"messages {first} and {second} would share keystream: their counters overlap "
                f"under one key{_ALLOW}"
            )

    if key is not None:
        key_bits, field = blocks.key_field(key)
        check(None)
        opening = jobs.header(jobs.ECB_ENCRYPT | key_bits) + field
        template = Template(_WHOLE_BLOCK_CTR, None, opening, [counter_rows])
        return _ciphertexts(device, template, key, counter_rows, items)

    each_key = one_each(keys, len(items), "key")
    sizes = set(map(len, each_key[:1] if isinstance(each_key, np.ndarray) else each_key))
    if not sizes <= jobs.KEY_BITS.keys():
        check_sizes(each_key, tuple(jobs.KEY_BITS), "key")
    if len(sizes) <= 1:
        key_rows = rows_of(each_key, max(sizes, default=16), "key")
        check(key_rows)
        bits = _WHOLE_BLOCK_CTR | jobs.KEY_BITS[key_rows.shape[1]]
        template = Template(bits, None, b"", [key_rows, counter_rows])
        return _ciphertexts(device, template, key_rows, counter_rows, items)

    # A template has one key size, so each size goes by itself.
    groups = []
    for size in sizes:
        indices = [index for index, each in enumerate(each_key) if len(each) == size]
        groups.append((indices, rows_of([each_key[i] for i in indices], size, "key")))
        check(groups[-1][1], indices)
    results: Any = np.empty_like(items) if is_array else [b""] * len(items)
    for indices, key_rows in groups:
        chosen = items[indices] if isinstance(items, np.ndarray) else [items[i] for i in indices]
        part = ctr_many(device, key_rows, counter_rows[indices], chosen, allow_reuse=True)
        for index, result in zip(indices, part, strict=True):
            results[index] = result
    finished: list[bytes] | Rows = results
    return finished


def cbc_encrypt_many(
    device: Device, key: Readable, ivs: Items, messages: Items, allow_reuse: bool
) -> list[bytes] | Rows:
    device.require_aes()
    key_bits, field = blocks.key_field(key)
    iv_rows, items = _cbc_items(ivs, messages)
    if not allow_reuse and (pair := reuse.repeated(iv_rows)):
        raise ValueError(f"messages {pair[0]} and {pair[1]} have the same IV{_ALLOW}")
    opening = jobs.header(jobs.ECB_ENCRYPT | key_bits) + field
    return chaining.encrypt_many(device.transport, opening, iv_rows, items)


def cbc_decrypt_many(
    device: Device, key: Readable, ivs: Items, messages: Items
) -> list[bytes] | Rows:
    device.require_decryption("CBC")
    key_bits, field = blocks.key_field(key)
    iv_rows, items = _cbc_items(ivs, messages)

    def alone(index: int) -> bytes:
        bits, iv = jobs.CBC_DECRYPT | key_bits, iv_rows[index].tobytes()
        work = chaining.ChainedPass(bits, field, iv, _flat(items[index]), None)
        return work.run(device.transport) or b""

    opening = jobs.header(jobs.ECB_DECRYPT | key_bits) + field
    template = Template(jobs.CBC_DECRYPT, None, opening, [iv_rows])
    return many.run(device.transport, template, items, alone, isinstance(items, np.ndarray))


def _cbc_items(ivs: Items, messages: Items) -> tuple[Rows, Checked]:
    items = messages_of(messages, ivs)
    check_result_size(total_size(items))
    sample: Any = items[:1] if isinstance(items, np.ndarray) else items
    if ragged := {size for size in set(map(len, sample)) if size % jobs.UNIT}:
        index = next(index for index, item in enumerate(sample) if len(item) in ragged)
        raise ValueError(f"message {index}: has {len(items[index])} bytes, not a multiple of 16")
    return rows_of(one_each(ivs, len(items), "IV"), jobs.UNIT, "IV"), items


def digests(
    device: Device,
    algorithm: Algorithm,
    context: bytes,
    items: Sequence[Bytes] | Rows,
    size: int,
    as_array: bool,
) -> list[bytes] | Rows:
    """Hash each item, from `context` if there is one."""

    def alone(index: int) -> bytes:
        sponge = Sponge(device, algorithm, context)
        sponge.absorb(_flat(items[index]))
        return sponge.digest(size)

    bits, opening = algorithm.closing | size << jobs.OUTPUT_SHIFT, b""
    if context:
        bits |= jobs.FROM_LAST_CONTEXT
        opening = jobs.header(algorithm.absorbing | jobs.FROM_CONTEXT | jobs.KEEP) + context
    cell = scheduling.cell_width(algorithm.rate)
    template = Template(bits, size, opening, (), device.capabilities.slots, cell)
    return many.run(device.transport, template, items, alone, as_array)


def _ciphertexts(
    device: Device,
    template: Template,
    keys: bytes | Rows,
    counters: Rows,
    items: Sequence[Bytes] | Rows,
) -> list[bytes] | Rows:
    def alone(index: int) -> bytes:
        key_bits, key = blocks.key_field(keys if isinstance(keys, bytes) else keys[index].tobytes())
        first = int.from_bytes(counters[index].tobytes(), "big")

        def lead(position: int, length: int) -> bytes:
            counter = ((first + position // jobs.UNIT) % 2**128).to_bytes(jobs.UNIT, "big")
            return jobs.header(_WHOLE_BLOCK_CTR | key_bits | jobs.LAST, length) + key + counter

        return blocks.Pass(lead, 0, _flat(items[index]), None).run(device.transport) or b""

    return many.run(device.transport, template, items, alone, isinstance(items, np.ndarray))


def _flat(item: Bytes | Rows) -> bytes | memoryview:
    return readable(np.ascontiguousarray(item).data if isinstance(item, np.ndarray) else item)


def _single(keys: Any) -> bytes | None:
    """Return the key, if there is one for all the messages."""
    if isinstance(keys, np.ndarray) and (keys.ndim > 1 or keys.dtype == object):
        return None
    try:
        memoryview(keys).release()
    except TypeError:
        return None
    return string(np.ascontiguousarray(keys).data if isinstance(keys, np.ndarray) else keys, "key")


def _output_size(algorithm: Algorithm, length: int | None) -> int:
    if length is None:
        if not algorithm.digest_size:
            raise TypeError(f"{algorithm.name} needs a length")
        return algorithm.digest_size
    if operator.index(length) < 0:
        raise ValueError("length must not be negative")
    if algorithm.digest_size not in (0, length):
        raise ValueError(f"{algorithm.name} gives {algorithm.digest_size} bytes, not {length}")
    return int(length)
