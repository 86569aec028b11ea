"""CBC, its batch calls, and what programs import beside it. Expected values are pycryptodome's."""

import itertools
import random
from importlib import import_module

import numpy as np
import pytest

import reference
from aesha3.Cipher import AES
from aesha3.Random import get_random_bytes
from aesha3.Util.Padding import pad, unpad
from reference import cbc, noise

KEY, IV = noise(16, 1), noise(16, 2)

each_way = pytest.mark.parametrize("way", ["encrypt", "decrypt"])


def new(device, key=KEY):
    return AES.new(key, AES.MODE_CBC, IV, device=device)


def batch(device, way):
    return getattr(device, f"cbc_{way}_many")


@pytest.fixture
def short_buffers(device, monkeypatch):
    monkeypatch.setattr(device.transport, "capacity", 4096)


@each_way
@pytest.mark.parametrize("key_size", AES.key_size)
@pytest.mark.usefixtures("short_buffers")
def test_calls_chain_across_objects_and_buffers(device, way, key_size):
    key, pieces = noise(key_size), [noise(size, size) for size in (16, 0, 16_400, 48)]
    calls = [getattr(new(device, key), way) for _ in range(2)]
    results = [[call(piece) for call in calls] for piece in pieces]
    for stream in zip(*results, strict=True):
        assert b"".join(stream) == cbc(way, key, IV, b"".join(pieces))


@each_way
@pytest.mark.parametrize(
    ("in_dma", "size", "source", "target"),
    [
        (False, 16_400, 0, 0),
        (False, 16_400, 0, 16),
        (False, 16_400, 5, 0),
        (True, 65_600, 16, 16),
    ],
)
@pytest.mark.usefixtures("short_buffers")
def test_output_may_overlap_the_input(device, way, in_dma, size, source, target):
    data, call = noise(size), getattr(new(device), way)
    memory = memoryview(device.allocate(size + 16) if in_dma else bytearray(size + 16))
    memory[source:][:size] = data
    assert call(memory[source:][:size], output=memory[target:][:size]) is None
    assert bytes(memory[target:][:size]) + call(IV) == cbc(way, KEY, IV, data + IV)


def test_the_iv_has_three_spellings_and_a_random_default(device):
    for options in ({"iv": bytearray(IV)}, {"IV": memoryview(IV)}):
        cipher = AES.new(KEY, AES.MODE_CBC, **options, device=device)
        assert cipher.encrypt(KEY) == new(device).encrypt(KEY)
        assert cipher.iv == cipher.IV == IV
    assert len({AES.new(KEY, AES.MODE_CBC, device=device).iv for _ in range(3)}) == 3
    with pytest.raises(TypeError, match="not both"):
        AES.new(KEY, AES.MODE_CBC, iv=IV, IV=IV, device=device)
    with pytest.raises(ValueError, match="IV length"):
        AES.new(KEY, AES.MODE_CBC, b"", device=device)


@each_way
@pytest.mark.parametrize(
    "counts",
    [
        [],
        [0, 0],
        [1],
        [3] * 33,
        [5, 0, 1, 40, 2],
        [300, 0, 1, 290, 2],
        random.Random(0).choices(range(12), k=70),
    ],
    ids=["none", "empty", "one", "even", "brief", "long", "mixed"],
)
@pytest.mark.parametrize("capacity", [None, 4096])
def test_batches(device, monkeypatch, way, counts, capacity):
    monkeypatch.setattr(device.transport, "capacity", capacity or device.transport.capacity)
    key = noise(24 if capacity else 32)
    messages = [noise(16 * count, seed) for seed, count in enumerate(counts)]
    ivs = [noise(16, 100 + seed) for seed in range(len(counts))]
    expected = [cbc(way, key, *each) for each in zip(ivs, messages, strict=True)]
    assert batch(device, way)(key, ivs, messages) == expected


@each_way
@pytest.mark.parametrize("shape", [(0, 16), (3, 0), (35, 32)])
def test_an_array_gives_an_array_and_is_left_as_it_was(device, way, shape):
    count, length = shape
    whole = np.frombuffer(noise(count * (16 + length)), np.uint8).reshape(count, 16 + length)
    result = batch(device, way)(KEY, whole[:, :16], whole[:, 16:])
    assert result.shape == shape
    assert list(map(bytes, result)) == [cbc(way, KEY, bytes(r[:16]), bytes(r[16:])) for r in whole]


@each_way
@pytest.mark.parametrize("sizes", [(24,), (16, 24, 32)], ids=["alike", "mixed"])
@pytest.mark.parametrize("counts", [[], [0], [2, 1], [0, 300, *range(40)]], ids=len)
@pytest.mark.usefixtures("short_buffers")
def test_a_key_each_and_one_iv(device, way, sizes, counts):
    keys = [noise(sizes[seed % len(sizes)], seed) for seed in range(len(counts))]
    messages = [noise(16 * count, seed) for seed, count in enumerate(counts)]
    expected = [cbc(way, key, IV, message) for key, message in zip(keys, messages, strict=True)]
    assert batch(device, way)(key=keys, ivs=[IV] * len(keys), messages=messages) == expected


@each_way
@pytest.mark.parametrize("length", [0, 48])
def test_a_key_each_for_an_array(device, way, length):
    whole = np.frombuffer(noise(3 * (48 + length)), np.uint8).reshape(3, -1)
    ivs, rows = whole[:, 32:48], whole[:, 48:]
    for keys in (whole[:, :32], [noise(size) for size in (32, 16, 32)]):
        expected = [cbc(way, *map(bytes, each)) for each in zip(keys, ivs, rows, strict=True)]
        result = batch(device, way)(keys, ivs, rows)
        assert (result.shape, list(map(bytes, result))) == (rows.shape, expected)


def test_a_key_each_is_checked_before_any_work(device):
    jobs, long = device.counters().jobs, noise(32)
    for keys, cause in [
        ([long, KEY, long], "messages 0 and 2 have the same IV"),
        ([KEY, long, b"short"], "key 2: has 5 bytes"),
        ([KEY, long], "2 keys for 3 messages"),
    ]:
        with pytest.raises(ValueError, match=cause):
            device.cbc_encrypt_many(keys, [IV] * 3, [KEY] * 3)
    assert device.counters().jobs == jobs
    twice = device.cbc_encrypt_many([KEY] * 2, [IV] * 2, [KEY] * 2, allow_reuse=True)
    assert twice == [cbc("encrypt", KEY, IV, KEY)] * 2


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("size", [16, 1600])
def test_a_few_messages_are_no_slower_together_than_apart(device, count, size):
    ivs, messages = [noise(16, seed) for seed in range(count)], [noise(size)] * count
    start = device.cycles
    together = device.cbc_encrypt_many(KEY, ivs, messages)
    middle = device.cycles
    assert together == [device.cbc_encrypt_many(KEY, [iv], messages[:1])[0] for iv in ivs]
    assert middle - start <= device.cycles - middle


@each_way
def test_a_bad_item_is_refused_by_its_index(device, way):
    jobs = device.counters().jobs
    for ivs, messages, cause in [
        ([IV, IV], [KEY, b"short"], "message 1: has 5 bytes"),
        ([IV], np.zeros((1, 17), np.uint8), "message 0: has 17 bytes"),
        ([IV, b"short"], [KEY, KEY], "IV 1: has 5 bytes"),
        ([IV], [KEY, KEY], "1 IVs for 2 messages"),
    ]:
        with pytest.raises(ValueError, match=cause):
            batch(device, way)(KEY, ivs, messages)
    assert device.counters().jobs == jobs


@pytest.mark.parametrize("style", ["pkcs7", "x923", "iso7816"])
def test_padding_takes_and_refuses_what_pycryptodome_does(style):
    theirs = import_module(reference.Counter.__name__.replace("Counter", "Padding"))
    for size in range(34):
        assert pad(noise(size), 16, style) == theirs.pad(noise(size), 16, style)

    def outcome(function, *arguments):
        try:
            return function(*arguments, style)
        except ValueError:
            return None

    for size, block_size in itertools.product(range(5), range(1, 5)):
        for data in map(bytes, itertools.product([0, 1, 2, 3, 4, 0x80], repeat=size)):
            assert outcome(unpad, data, block_size) == outcome(theirs.unpad, data, block_size)


def test_random_bytes():
    assert [len(get_random_bytes(size)) for size in (0, 33)] == [0, 33]
    assert get_random_bytes(16) != get_random_bytes(16)
