"""The batch calls of `aesha3.Device`: their checks, and the jobs that each one needs."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from aesha3 import algorithms, jobs
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes, Readable, readable
from aesha3.work import blocks, chaining, keying, many, scheduling
from aesha3.work.packing import Template
from aesha3.work.rows import Rows, checked
from aesha3.work.sponge import Sponge

if TYPE_CHECKING:
    from aesha3.device import Device

Items = Iterable[Readable] | Rows

_WHOLE_BLOCK_CTR = jobs.ctr(0, jobs.UNIT - 1, little_endian=False)


def hash_many(device: Device, name: str, messages: Items, length: int | None) -> list[bytes] | Rows:
    algorithm = algorithms.by_name(name)
    device.require_hash(algorithm)
    size = _output_size(algorithm, length)
    items = checked(messages)
    if size == 0:
        count = len(items)
        return np.empty((count, 0), np.uint8) if isinstance(items, np.ndarray) else [b""] * count
    return digests(device, algorithm, b"", items, size, isinstance(items, np.ndarray))


def hmac_many(device: Device, name: str, key: Readable, messages: Items) -> list[bytes] | Rows:
    algorithm = algorithms.by_name(name)
    items, size = checked(messages), algorithm.digest_size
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
    device: Device, keys: Readable | Items, counters: Items, messages: Items
) -> list[bytes] | Rows:
    device.require_aes()
    items = checked(messages)
    counter_rows = _rows(one_each(counters, items, "counter"), (jobs.UNIT,), "counter")
    if (key := _single(keys)) is not None:
        key_bits, field = blocks.key_field(key)
        opening = jobs.header(jobs.ECB_ENCRYPT | key_bits) + field
        template = Template(_WHOLE_BLOCK_CTR, None, opening, [counter_rows])
        return _ciphertexts(device, template, key, counter_rows, items)

    each_key = one_each(keys, items, "key")
    groups = _by_key_size(each_key)
    if len(groups) <= 1:
        key_rows = _rows(each_key, tuple(jobs.KEY_BITS), "key")
        bits = _WHOLE_BLOCK_CTR | jobs.KEY_BITS[key_rows.shape[1]]
        template = Template(bits, None, b"", [key_rows, counter_rows])
        return _ciphertexts(device, template, key_rows, counter_rows, items)

    # A template has one key size, so each size goes by itself.
    is_array = isinstance(items, np.ndarray)
    results: Any = np.empty_like(items) if is_array else [b""] * len(items)
    for indices in groups:
        chosen = items[indices] if isinstance(items, np.ndarray) else [items[i] for i in indices]
        part = ctr_many(device, [each_key[i] for i in indices], counter_rows[indices], chosen)
        for index, result in zip(indices, part, strict=True):
            results[index] = result
    finished: list[bytes] | Rows = results
    return finished


def cbc_encrypt_many(
    device: Device, key: Readable, ivs: Items, messages: Items
) -> list[bytes] | Rows:
    device.require_aes()
    key_bits, field = blocks.key_field(readable(key))
    opening = jobs.header(jobs.ECB_ENCRYPT | key_bits) + field
    return chaining.encrypt_many(device.transport, opening, *_cbc_items(ivs, messages))


def cbc_decrypt_many(
    device: Device, key: Readable, ivs: Items, messages: Items
) -> list[bytes] | Rows:
    device.require_decryption("CBC")
    key_bits, field = blocks.key_field(readable(key))
    iv_rows, items = _cbc_items(ivs, messages)

    def alone(index: int) -> bytes:
        bits, iv = jobs.CBC_DECRYPT | key_bits, iv_rows[index].tobytes()
        work = chaining.ChainedPass(bits, field, iv, _flat(items[index]), None)
        return work.run(device.transport) or b""

    opening = jobs.header(jobs.ECB_DECRYPT | key_bits) + field
    template = Template(jobs.CBC_DECRYPT, None, opening, [iv_rows])
    return many.run(device.transport, template, items, alone, isinstance(items, np.ndarray))


def _cbc_items(ivs: Items, messages: Items) -> tuple[Rows, Sequence[Bytes] | Rows]:
    items = checked(messages)
    sample: Any = items[:1] if isinstance(items, np.ndarray) else items
    if ragged := {size for size in set(map(len, sample)) if size % jobs.UNIT}:
        index = next(index for index, item in enumerate(sample) if len(item) in ragged)
        raise ValueError(f"message {index}: has {len(items[index])} bytes, not a multiple of 16")
    return _rows(one_each(ivs, items, "IV"), (jobs.UNIT,), "IV"), items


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
    if isinstance(keys, np.ndarray):
        return keys.tobytes() if keys.ndim == 1 and keys.dtype != object else None
    try:
        return bytes(readable(keys))
    except TypeError:
        return None


def one_each(values: Any, messages: Sequence[Bytes] | Rows, what: str) -> Sequence[Bytes] | Rows:
    items = checked(values, what)
    if len(items) != len(messages):
        raise ValueError(f"there are {len(items)} {what}s for {len(messages)} messages")
    return items


def _by_key_size(keys: Sequence[Bytes] | Rows) -> list[list[int]]:
    """Return the indices of each size's keys, or nothing if they have one size."""
    if isinstance(keys, np.ndarray) or len(sizes := set(map(len, keys))) <= 1:
        return []
    _check_sizes(keys, tuple(jobs.KEY_BITS), "key")
    return [[index for index, key in enumerate(keys) if len(key) == size] for size in sizes]


def _rows(items: Sequence[Bytes] | Rows, sizes: tuple[int, ...], what: str) -> Rows:
    """Join items that all have the same one of those sizes."""
    if not len(items):
        return np.empty((0, sizes[0]), np.uint8)
    _check_sizes(items[:1], sizes, what)
    if isinstance(items, np.ndarray):
        return items
    if operator.countOf(map(len, items), len(items[0])) != len(items):
        _check_sizes(items, (len(items[0]),), what)
    return np.frombuffer(b"".join(items), np.uint8).reshape(len(items), -1)


def _check_sizes(items: Sequence[Bytes] | Rows, sizes: tuple[int, ...], what: str) -> None:
    for index, item in enumerate(items):
        if len(item) not in sizes:
            allowed = " or ".join(map(str, sizes))
            raise ValueError(f"{what} {index}: has {len(item)} bytes, not {allowed}")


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
