"""`hash_many` and `hmac_many` on profiles with several slots."""

import hmac
import random
import tracemalloc

import numpy as np
import pytest
from Crypto.Hash import KMAC128, KangarooTwelve

from aesha3 import algorithms
from aesha3.bench.idle import open_idle
from aesha3.jobs import slots
from aesha3.modes import sponge
from reference import HASHES, digest, noise

CELL = slots.piece_size(136)


@pytest.fixture(params=["zcu104-multi", "keccak-x3"])
def ring(request, simulated):
    return simulated(request.param)


def messages_of(lengths):
    return [noise(length, seed) for seed, length in enumerate(lengths)]


def log_uniform(count, longest, seed=0):
    rng = random.Random(seed)
    return messages_of(int(longest ** rng.random()) - 1 for _ in range(count))


def check(device, messages, name="sha3_256", length=None):
    results = device.hash_many(name, messages, length=length)
    assert list(map(bytes, results)) == [digest(name, bytes(each), length) for each in messages]


def check_hmac(device, messages, name="sha3_256"):
    results = device.hmac_many(name, b"key", messages)
    assert list(map(bytes, results)) == [hmac.digest(b"key", bytes(m), name) for m in messages]


def test_counts_below_at_and_above_the_slots(ring):
    for count in (1, 2, 3, 4, 5, 7, 8, 9, 17, 33):
        check(ring, messages_of([64] * count))
        check(ring, messages_of([16_000 // count + CELL] * count))
        check(ring, messages_of(16_000 // count + 301 * index for index in range(count)))


def test_a_message_may_end_anywhere_in_a_cell(ring):
    check(ring, messages_of(range(CELL - 20, 2 * CELL + 40, 7)))
    for length in (2 * CELL - 32, 2 * CELL - 17, 2 * CELL - 16, 2 * CELL - 15, 2 * CELL):
        check(ring, messages_of([length] * 12))


@pytest.mark.parametrize("name", HASHES)
def test_random_mixes(ring, name):
    messages = log_uniform(70, 8000, seed=name)
    check(ring, messages, name, 200 if "shake" in name else None)
    if "shake" not in name:
        check_hmac(ring, messages, name)


@pytest.mark.parametrize("longest", [300, 8000])
def test_a_key_and_a_length_for_each_message(ring, longest):
    messages = log_uniform(70, longest)
    keys, lengths = messages_of(range(16, 226, 3)), list(range(8, 708, 10))
    each = list(zip(keys, messages, lengths, strict=True))
    expected = [hmac.digest(key, message, "sha3_256") for key, message, _ in each]
    assert ring.hmac_many("sha3_256", keys, messages) == expected
    expected = [digest("shake_128", message, length) for _, message, length in each]
    assert ring.hash_many("shake_128", messages, length=lengths) == expected
    expected = [KMAC128.new(key=key, data=data, mac_len=size).digest() for key, data, size in each]
    assert ring.kmac_many("KMAC128", keys, messages, length=lengths) == expected
    expected = [KMAC128.new(key=keys[0], data=data, mac_len=9).digest() for data in messages]
    assert ring.kmac_many("KMAC128", keys[0], messages, length=9) == expected


def test_kangarootwelve(ring):
    messages = [*log_uniform(30, 40_000), noise(100_000)]
    expected = [KangarooTwelve.new(message).read(32) for message in messages]
    assert ring.hash_many("K12", messages, length=32) == expected


@pytest.mark.parametrize("profile", ["pynq-z2", "zcu104-multi", "zcu104-fast", "base", "groestl"])
def test_the_link_sleeps_no_longer_than_a_hash_takes(simulated, profile):
    device = simulated(profile)
    for algorithm in device.hashes & set(algorithms.BY_NAME.values()):
        for count in (1, 8):
            before, size = device.cycles, algorithm.digest_size or 32
            device.hash_many(algorithm.name, [bytes(8000)] * count, length=size)
            pace = sponge.cycles_a_byte(algorithm, device.capabilities, together=count > 1)
            assert 8000 * count * pace <= device.cycles - before


def test_arrays_and_other_buffers(ring):
    rows = np.frombuffer(noise(12 * 4000), np.uint8).reshape(12, -1)
    for messages in (rows, rows[::-1, 1::2], rows[:, :50], [*map(bytearray, rows), rows[0].data]):
        check(ring, messages)
        check_hmac(ring, messages)


@pytest.mark.parametrize("options", [{"length_bits": 14}, {"dma": False}], ids=["14-bit", "window"])
def test_a_batch_spans_transfers(simulated, options):
    device = simulated("zcu104-multi", **options)
    messages = [*messages_of([40_000, 20_001]), *log_uniform(40, 3000)]
    check(device, messages)
    check_hmac(device, messages)
    # With a 14-bit register, the results need several batches.
    check(device, messages, "shake_128", 3000)
    check(device, messages_of([1100] * 16), "shake_128", 3000)
    check(device, messages[:3], "shake_128", 17_000)


def test_a_batch_spans_windows_of_the_plan(simulated, monkeypatch):
    monkeypatch.setattr(slots, "_ROUNDS", 2)
    check(simulated("keccak-x3", length_bits=14), log_uniform(60, 20_000))


@pytest.mark.parametrize(
    ("lengths", "least"),
    [([4096] * 100, 115), ([800_000] * 3, 115), ([100_000], 44)],
    ids=["4-KiB", "beyond-a-buffer", "one"],
)
def test_bits_a_cycle(simulated, lengths, least):
    device = simulated("zcu104-multi")
    check(device, messages_of(lengths))
    assert 8 * sum(lengths) / device.cycles >= least


@pytest.mark.parametrize("name", ["sha3_256", "K12"])
def test_memory_does_not_grow_with_the_messages(simulated, name):
    messages = [bytes(2**24)] * 32
    with open_idle(simulated("keccak-x3").capabilities) as device:
        tracemalloc.start()
        try:
            device.hash_many(name, messages, length=32)
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < 2**22
