"""Every call works on every profile, through every kind of link, at any pace."""

import random

import numpy as np
import pytest
from cross_section import check_every_call, check_one_call

import built_profiles
import reference
from aesha3 import DeviceError, profiles
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256
from batches import Batch
from reference import noise

KEY = bytes(range(16))

each_profile = pytest.mark.parametrize("profile", built_profiles.NAMES)


@each_profile
def test_every_call(simulated, profile):
    dev = simulated(profile)
    built = profiles.load(profile).parameters
    assert dev.capabilities.stream_bits == built["STREAM_BITS"]
    assert dev.capabilities.aes_lanes == built["AES_LANES"]
    assert dev.capabilities.algorithms == profiles.load(profile).algorithms
    assert dev.capabilities.slots == profiles.load(profile).core.slots
    check_every_call(dev, 40_001)


@each_profile
def test_the_register_window_needs_no_dma(simulated, profile):
    check_every_call(simulated(profile, dma=False), 4301)


@each_profile
@pytest.mark.parametrize(
    ("send", "receive", "longest"), [(0.5, 0, 1), (0, 0.7, 3), (0.5, 0.5, 200)]
)
def test_stalls_change_only_the_time(simulated, profile, send, receive, longest):
    dev = simulated(profile, seed=longest)
    dev.backend.stall(send, receive, longest=longest)
    check_every_call(dev, 5001)
    counters = dev.counters()
    assert counters.starved > 0 or not send
    assert counters.blocked > 0 or not receive


@each_profile
@pytest.mark.parametrize("seed", range(4))
def test_raw_batches_from_any_start_up_state(simulated, profile, seed):
    dev, rng = simulated(profile, seed=seed), random.Random(seed)
    dev.backend.stall(seed / 5, seed / 5, longest=20)
    for _ in range(50):
        jobs, results = Batch(rng, dev.capabilities).any_jobs(4).finished()
        assert dev.transport.exchange(jobs, len(results)) == results


@each_profile
def test_results_wait_in_the_engines_once_the_outlet_is_full(simulated, profile):
    dev, rng = simulated(profile), random.Random(0)
    dev.backend.stall(receive=0.9, longest=20_000)
    batch = Batch(rng, dev.capabilities)
    for _ in range(200):
        batch.sponge(rng.randrange(40), domain=0x80 if profile == "groestl" else 6)
    jobs, results = batch.finished()
    assert dev.transport.exchange(jobs, len(results)) == results
    assert dev.counters().blocked > 5000


def test_a_14_bit_length_register(simulated):
    dev = simulated(length_bits=14)
    cipher, stream = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev), b""
    for size in (16383, 16384, 16385, 100_000, 16):
        data = noise(size)
        assert cipher.encrypt(data) == reference.ctr(KEY, stream + data)[len(stream) :]
        assert SHA3_256.new(data, device=dev).digest() == reference.digest("sha3_256", data)
        stream += data
    check_every_call(dev, 33_001)


def test_a_length_register_too_short_to_use_is_refused(simulated):
    with pytest.raises(DeviceError, match="length register"):
        simulated(length_bits=8)


def test_a_batch_costs_the_register_accesses_of_one_small_call(dev):
    def accesses(call):
        before = dev.backend.register_accesses
        call()
        return dev.backend.register_accesses - before

    assert accesses(lambda: check_one_call(dev)) <= 10
    assert accesses(lambda: dev.hash_many("sha3_256", [bytes(64)] * 1000)) <= 10


def test_dma_memory_is_constant_and_given_back(dev):
    held = dev.backend.live_bytes
    assert 0 < held < 4 * 2**20
    ciphers = [AES.new(KEY, AES.MODE_CTR, device=dev) for _ in range(10_000)]
    ciphers[-1].encrypt(bytes(2**20))
    SHA3_256.new(bytes(2**20), device=dev).digest()
    assert dev.backend.live_bytes == held
    dev.close()
    assert dev.backend.live_bytes == 0


@pytest.mark.parametrize("size", [16, 800_000])
def test_nothing_stays_in_dma_memory_after_a_call(dev, size):
    AES.new(noise(32), AES.MODE_ECB, device=dev).encrypt(noise(size))
    contents = dev.backend.dma_contents().values()
    assert {content.strip(b"\0") for content in contents} == {b""}


@pytest.mark.parametrize("count", [1, 2, 3, 40, 9000])
def test_nothing_stays_in_dma_memory_after_a_batch(dev, count):
    dev.hash_many("shake_128", np.ones((count, 3), np.uint8), length=16)
    contents = dev.backend.dma_contents().values()
    assert {content.strip(b"\0") for content in contents} == {b""}
