"""What a batch makes of iterators, arrays, repeated counters and sizes past its limits."""

import itertools
import mmap
import random
import tracemalloc

import numpy as np
import pytest

import reference
from aesha3.aead import AuthenticationError, CtrHmac, Gcm
from aesha3.bench.idle import open_idle
from aesha3.Cipher import AES
from aesha3.Hash import HMAC, KMAC128, SHA3_256, SHAKE128
from aesha3.Util import Counter
from reference import noise

KEY, OTHER = noise(16, 1), noise(16, 2)


def block(number):
    return (number % 2**128).to_bytes(16, "big")


def refilled(items, kind=bytearray):
    buffer = kind(bytearray(len(items[0])))
    for item in items:
        memoryview(buffer)[:] = item
        yield buffer


BATCHES = {
    "hash": (lambda dev, *a: dev.hash_many("sha3_256", *a), [32]),
    "hmac": (lambda dev, *a: dev.hmac_many("sha3_256", KEY, *a), [32]),
    "ctr": (lambda dev, *a: dev.ctr_many(*a), [16, 16, 32]),
    "cbc encrypt": (lambda dev, *a: dev.cbc_encrypt_many(KEY, *a), [16, 32]),
    "cbc decrypt": (lambda dev, *a: dev.cbc_decrypt_many(KEY, *a), [16, 32]),
    "gcm": (lambda dev, *a: Gcm(KEY, device=dev).encrypt_many(*a), [12, 32, 5]),
    "ctr-hmac": (lambda dev, *a: CtrHmac(KEY, OTHER, device=dev).encrypt_many(*a), [12, 32, 5]),
}


def arguments(sizes):
    return [[noise(size, 3 * place + i) for i in range(3)] for place, size in enumerate(sizes)]


@pytest.mark.parametrize("kind", [bytearray, memoryview, np.asarray])
@pytest.mark.parametrize("name", BATCHES)
def test_an_item_counts_as_it_was_when_it_was_yielded(device, name, kind):
    call, sizes = BATCHES[name]
    lists = arguments(sizes)
    assert call(device, *(refilled(each, kind) for each in lists)) == call(device, *lists)


@pytest.mark.parametrize("name", list(BATCHES)[2:])
def test_an_endless_argument_is_refused(device, name):
    call, sizes = BATCHES[name]
    for place in range(len(sizes)):
        lists = arguments(sizes)
        lists[place] = itertools.cycle(lists[place])
        with pytest.raises(ValueError, match="there are more"):
            call(device, *lists)


TERABYTE = np.broadcast_to(np.uint8(0), (2**20, 2**20)) if np.intp(0).itemsize > 4 else None


@pytest.mark.parametrize("as_list", [False, True])
@pytest.mark.parametrize("name", list(BATCHES)[2:])
def test_a_result_past_the_machine_s_memory_is_refused(device, name, as_list):
    if not as_list and TERABYTE is None:
        pytest.skip("no array is that large")
    call, sizes = BATCHES[name]
    columns = [np.zeros((2**20, size), np.uint8) for size in sizes]
    columns[sizes.index(32)] = [bytes(2**20)] * 2**20 if as_list else TERABYTE
    with pytest.raises(ValueError, match="the result would take"):
        call(device, *columns)


def test_so_is_that_much_output_of_a_hash(device):
    for call in (
        lambda: device.hash_many("shake_128", [b""] * 1000, length=10**9),
        lambda: SHAKE128.new(device=device).read(10**12),
    ):
        with pytest.raises(ValueError, match="the result would take"):
            call()


@pytest.mark.parametrize(
    "keys",
    [
        np.array([KEY, OTHER]),
        np.array([KEY, OTHER], "V16"),
        np.arange(4, dtype=np.int64),
        np.str_("abcdefgh"),
        memoryview(KEY + OTHER).cast("B", (2, 16)),
    ],
    ids=["strings", "voids", "numbers", "text", "2-D view"],
)
def test_an_array_of_other_things_is_no_key(device, keys):
    for call in (
        lambda: device.ctr_many(keys, [block(0), block(9)], [b"a", b"b"]),
        lambda: device.cbc_encrypt_many(keys, [KEY], [KEY]),
        lambda: device.hmac_many("sha3_256", keys, [b""]),
        lambda: AES.new(keys, AES.MODE_ECB, device=device),
        lambda: AES.new(KEY, AES.MODE_GCM, keys, device=device),
        lambda: Gcm(keys, device=device),
        lambda: CtrHmac(KEY, keys, device=device),
        lambda: HMAC.new(keys, digestmod=SHA3_256, device=device),
        lambda: KMAC128.new(key=keys, device=device),
    ):
        with pytest.raises(TypeError):
            call()


@pytest.mark.parametrize("number", [np.int64, np.uint8])
def test_numpy_s_integers_are_numbers(device, number):
    def keystream(aes, counter, five, **options):
        plain = aes.new(KEY, aes.MODE_CTR, nonce=bytes(8), initial_value=five, **options)
        wide = counter.new(type(five)(128), initial_value=five)
        return plain.encrypt(KEY), aes.new(KEY, aes.MODE_CTR, counter=wide, **options).encrypt(KEY)

    expected = keystream(reference.AES, reference.Counter, 5)
    assert keystream(AES, Counter, number(5), device=device) == expected
    for call in (
        lambda: SHA3_256.new(number(5), device=device),
        lambda: AES.new(KEY, AES.MODE_CTR, nonce=number(5), device=device),
        lambda: AES.new(KEY, AES.MODE_CTR, initial_value=np.array([5], "u8"), device=device),
        lambda: device.ctr_many(KEY, [np.array([0, 5], "u8")], [b""]),
    ):
        with pytest.raises(TypeError):
            call()


def test_one_mapped_file_is_no_list_of_messages(device):
    with mmap.mmap(-1, 8) as mapped, pytest.raises(TypeError, match="not one mmap"):
        device.hash_many("sha3_256", mapped)


@pytest.mark.parametrize("others", [0, 50])
@pytest.mark.parametrize("first", [0, 2**64 - 1, 2**128 - 1])
@pytest.mark.parametrize("keys", ["one", "each", "mixed"])
def test_counters_that_overlap_are_refused(device, keys, first, others):
    counters = [noise(16, seed) for seed in range(others)] + [block(first + 1), block(first)]
    each = [noise(32 if keys == "mixed" else 16, 9 + seed) for seed in range(others)] + [KEY] * 2
    given, short = KEY if keys == "one" else each, [b"x"] * (others + 1)
    with pytest.raises(ValueError, match=f"messages {others} and {others + 1} would share"):
        device.ctr_many(given, counters, [*short, bytes(17)])
    *_, one, two = device.ctr_many(given, counters, [*short, bytes(17)], allow_reuse=True)
    assert one[0] ^ two[16] == ord("x")
    device.ctr_many(given, counters, [*short, bytes(16)])
    device.ctr_many(given, counters, [*short[1:], b"", bytes(99)])
    device.ctr_many([*each[:-1], OTHER], counters, [*short, bytes(17)])


def test_exactly_the_batches_with_a_common_block_are_refused(device):
    rng, verdicts = random.Random(0), set()
    with open_idle(device.capabilities) as idle:
        for _ in range(300):
            base = rng.choice([0, 2**64 - 400, 2**128 - 400, rng.getrandbits(128)])
            rows = [
                (rng.choice([KEY, OTHER]), base + rng.randrange(800), rng.randrange(5))
                for _ in range(rng.randrange(2, 40))
            ]
            used = [(key, block(at + i)) for key, at, count in rows for i in range(count)]
            columns = zip(*[(k, block(at), bytes(16 * n)) for k, at, n in rows], strict=True)
            try:
                refused = not idle.ctr_many(*columns)
            except ValueError:
                refused = True
            assert refused == (len(set(used)) < len(used))
            verdicts.add(refused)
    assert verdicts == {False, True}


@pytest.mark.parametrize("others", [0, 50])
def test_equal_ivs_are_refused(device, others):
    ivs, messages = [KEY, *map(block, range(others)), KEY], [OTHER] * (others + 2)
    with pytest.raises(ValueError, match=f"messages 0 and {others + 1} have the same IV"):
        device.cbc_encrypt_many(KEY, ivs, messages)
    sealed = device.cbc_encrypt_many(KEY, ivs, messages, allow_reuse=True)
    assert sealed[0] == sealed[-1] == reference.cbc("encrypt", KEY, KEY, OTHER)


@pytest.mark.parametrize("size", [1504, 3 << 20])
@pytest.mark.parametrize("as_list", [False, True])
@pytest.mark.parametrize("name", list(BATCHES)[2:])
def test_a_batch_needs_little_memory_beside_its_result(device, name, as_list, size):
    (call, sizes), count = BATCHES[name], (48 << 20) // size
    columns = [np.frombuffer(noise(count * each), np.uint8).reshape(count, -1) for each in sizes]
    columns[sizes.index(32)] = [bytes(size)] * count if as_list else np.zeros((count, size), "u1")
    with open_idle(device.capabilities) as idle:
        tracemalloc.start()
        try:
            result = call(idle, *columns)
            kept, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert len(result) == count
    assert peak - kept < 32 << 20


def test_long_cbc_messages_go_in_pieces(device, monkeypatch):
    monkeypatch.setattr("aesha3.modes.cbc._PIECE", 64)
    messages = [noise(size, size) for size in (208, 0, 64, 16, 128)]
    ivs = [noise(16, seed) for seed in range(5)]
    expected = [reference.cbc("encrypt", KEY, *each) for each in zip(ivs, messages, strict=True)]
    assert device.cbc_encrypt_many(KEY, ivs, messages) == expected


def test_a_bad_packet_is_found_in_any_part_of_a_long_batch(device, monkeypatch):
    monkeypatch.setattr("aesha3.jobs.arguments._SLAB_BYTES", 100)
    aead, sizes = Gcm(KEY, device=device), [10, 20, 300, 30, 10, 200]
    nonces, messages = [noise(12, seed) for seed in range(6)], list(map(noise, sizes))
    sealed = aead.encrypt_many(nonces, messages)
    assert sealed == [
        b"".join(reference.gcm(KEY, *each)) for each in zip(nonces, messages, strict=True)
    ]
    sealed[2], sealed[4] = sealed[2][1:], b""
    with pytest.raises(AuthenticationError) as caught:
        aead.decrypt_many(nonces, sealed)
    assert caught.value.failed == [2, 4]
    assert caught.value.plaintexts == [*messages[:2], None, messages[3], None, messages[5]]
