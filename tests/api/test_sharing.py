"""One device serves any number of calls, objects and threads, in bounded memory."""

import hashlib
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import reference
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256, SHAKE128
from reference import noise

KEY = bytes(range(16))


@pytest.fixture
def threads():
    """A pool whose threads switch as often as they can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(interval)


def test_a_thousand_calls_see_no_stale_cache_line(device):
    ours, theirs = AES.new(KEY, AES.MODE_ECB, device=device), reference.AES.new(KEY, AES.MODE_ECB)
    plaintexts, output = [noise(96, 1), noise(96, 2)], bytearray(96)
    for plaintext in plaintexts * 500:
        output[:] = bytes(96)
        ours.encrypt(plaintext, output=output)
        assert output == theirs.encrypt(plaintext)


def test_live_objects_keep_their_own_keys_and_states(device):
    keys = [noise(16 + 8 * (seed % 3), seed) for seed in range(300)]
    ciphers = [AES.new(key, AES.MODE_CTR, nonce=b"", device=device) for key in keys]
    xofs = [SHAKE128.new(key, device=device) for key in keys]
    for start, stop in ((0, 21), (21, 200)):
        for key, cipher, xof in zip(keys, ciphers, xofs, strict=True):
            assert cipher.encrypt(bytes(stop - start)) == reference.ctr(key, bytes(stop))[start:]
            assert xof.read(stop - start) == hashlib.shake_128(key).digest(stop)[start:]


def test_threads_with_their_own_objects(device, threads):
    def work(seed):
        key, data = noise(32, seed), noise(seed * 997 % 9000, seed)
        cipher = AES.new(key, AES.MODE_CTR, nonce=b"", device=device)
        assert cipher.encrypt(data[:5]) + cipher.encrypt(data[5:]) == reference.ctr(key, data)
        digest = hashlib.sha3_256(data).digest()
        assert SHA3_256.new(data, device=device).digest() == digest
        assert device.hash_many("sha3_256", [data, data]) == [digest, digest]

    list(threads.map(work, range(80)))


def test_threads_on_one_cipher_never_share_keystream(device, threads):
    cipher = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=device)
    pieces = threads.map(cipher.encrypt, [bytes(11)] * 500)
    stream = reference.ctr(KEY, bytes(5500))
    assert sorted(pieces) == sorted(stream[i : i + 11] for i in range(0, 5500, 11))


def test_threads_on_one_hash_lose_no_update(device, threads):
    ours = SHA3_256.new(device=device)
    list(threads.map(ours.update, [noise(5000)] * 100))
    assert ours.digest() == hashlib.sha3_256(noise(5000) * 100).digest()


@pytest.mark.parametrize("work", ["hash", "small updates", "ctr in place", "ecb"])
def test_memory_does_not_grow_with_the_input(device, work):
    data = bytearray(4 * 2**20)
    hashed = SHA3_256.new(device=device)
    tracemalloc.start()
    try:
        result = b""
        if work == "hash":
            hashed.update(data)
        elif work == "small updates":
            for start in range(0, len(data), 4096):
                hashed.update(data[start : start + 4096])
        elif work == "ctr in place":
            AES.new(KEY, AES.MODE_CTR, device=device).encrypt(data, output=data)
        else:
            result = AES.new(KEY, AES.MODE_ECB, device=device).encrypt(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak - len(result) < 2**20


def test_cycles_count_only_work(device):
    before = device.cycles
    cipher = AES.new(KEY, AES.MODE_ECB, device=device)
    assert device.cycles == before
    cipher.encrypt(bytes(1600))
    assert device.cycles >= before + 100
