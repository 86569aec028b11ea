"""Hypothesis against pycryptodome and hashlib. conftest.py fixes the seed."""

import numpy as np
import pytest

import reference
from aesha3.Cipher import AES
from aesha3.Util import Counter
from ours import new_hash, output
from reference import HASHES, noise

hypothesis = pytest.importorskip("hypothesis")
given, st = hypothesis.given, hypothesis.strategies

keys = st.sampled_from([16, 24, 32]).flatmap(lambda size: st.binary(min_size=size, max_size=size))
names = st.sampled_from(list(HASHES))
# The driver changes its path near 4 KiB, and suspends a hash past 64 KiB.
sizes = st.integers(0, 40) | st.integers(0, 400) | st.integers(3600, 4200)
long_sizes = sizes | st.integers(30_000, 70_000)


def data_of(sizes):
    return st.builds(noise, sizes, st.integers(0, 255))


@st.composite
def counters(draw):
    """Draw any shape of counter, at a value from which a carry is near."""
    width = draw(st.integers(1, 16))
    fixed = draw(st.binary(min_size=16 - width, max_size=16 - width))
    cut = draw(st.integers(0, len(fixed)))
    ones = 256 ** draw(st.integers(1, width)) - 1
    value = (draw(st.integers(0, 256**width - 1)) | ones) - draw(st.integers(0, 20))
    return Counter.new(8 * width, fixed[:cut], fixed[cut:], value, draw(st.booleans()))


@given(key=keys, data=data_of(st.integers(0, 600).map(lambda blocks: 16 * blocks)))
def test_ecb(device, key, data):
    ours, theirs = AES.new(key, AES.MODE_ECB, device=device), reference.AES.new(key, AES.MODE_ECB)
    assert ours.encrypt(data) == theirs.encrypt(data)
    assert ours.decrypt(data) == theirs.decrypt(data)


@hypothesis.settings(max_examples=200)
@given(key=keys, counter=counters(), parts=st.lists(data_of(sizes), min_size=1, max_size=5))
def test_ctr_in_any_shape_and_split(device, key, counter, parts):
    ours = AES.new(key, AES.MODE_CTR, counter=counter, device=device)
    theirs = reference.AES.new(key, AES.MODE_CTR, counter=counter)
    room = 16 * 256 ** counter["counter_len"]
    for part in parts:
        if len(part) > room:
            with pytest.raises(OverflowError):
                ours.encrypt(part)
        else:
            assert ours.encrypt(part) == theirs.encrypt(part)
            room -= len(part)


@given(
    name=names, parts=st.lists(data_of(long_sizes), max_size=6), reads=st.lists(sizes, max_size=4)
)
def test_hashes_in_any_split(device, name, parts, reads):
    ours = new_hash(device, name)
    for part in parts:
        ours.update(part)
    result = b"".join(map(ours.read, reads)) if "shake" in name else ours.digest()
    assert result == reference.digest(name, b"".join(parts), sum(reads))


@given(
    kinds=st.lists(names | keys, min_size=2, max_size=4),
    steps=st.lists(st.tuples(st.integers(0, 99), data_of(long_sizes), st.booleans()), min_size=4),
)
def test_interleaved_objects_and_their_copies(device, kinds, steps):
    def start(kind):
        if kind in HASHES:
            return new_hash(device, kind)
        return AES.new(kind, AES.MODE_CTR, nonce=b"", device=device)

    live = [(kind, start(kind), b"") for kind in kinds]
    for choice, data, copied in steps:
        index = choice % len(live)
        kind, ours, past = live[index]
        live[index] = kind, ours, past + data
        if kind not in HASHES:
            assert ours.encrypt(data) == reference.ctr(kind, past + data)[len(past) :]
            continue
        if copied:
            live.append((kind, ours.copy(), past))
        ours.update(data)
    for kind, ours, past in live:
        if kind in HASHES:
            assert output(ours, 32) == reference.digest(kind, past, 32)


@given(name=names, messages=st.lists(data_of(sizes), max_size=20), length=st.integers(0, 400))
def test_hash_many_of_a_list(device, name, messages, length):
    results = device.hash_many(name, messages, length=length if "shake" in name else None)
    assert results == [reference.digest(name, message, length) for message in messages]


@given(name=names, count=st.integers(0, 20), width=sizes, length=st.integers(0, 400))
def test_hash_many_of_an_array(device, name, count, width, length):
    rows = np.frombuffer(noise(count * width), np.uint8).reshape(count, width)
    results = device.hash_many(name, rows, length=length if "shake" in name else None)
    assert list(map(bytes, results)) == [reference.digest(name, bytes(row), length) for row in rows]
