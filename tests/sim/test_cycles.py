"""Exact cycle counts: what one more block or message costs, and that no secret changes them."""

import random

import pytest

import aesha3
import built_profiles
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256, SHAKE128
from aesha3.layout import Finish
from batches import Batch


@pytest.fixture(scope="module", params=["pynq-z2", "zcu104"])
def dev(request):
    with aesha3.open(request.param, backend="sim") as device:
        yield device


def extra_cycles(dev, work, small, large):
    start = dev.cycles
    work(small)
    middle = dev.cycles
    work(large)
    return dev.cycles - middle - (middle - start)


@pytest.mark.parametrize(("key_size", "rounds"), [(16, 10), (24, 12), (32, 14)])
@pytest.mark.parametrize("mode", [AES.MODE_ECB, AES.MODE_CTR])
def test_every_lane_finishes_a_round_every_cycle(dev, key_size, rounds, mode):
    def decrypt(blocks):
        AES.new(bytes(key_size), mode, device=dev).decrypt(bytes(16 * blocks))

    assert extra_cycles(dev, decrypt, 400, 800) == 400 * rounds // dev.capabilities.aes_lanes


def test_absorbing_takes_24_cycles_a_block(dev):
    def absorb(blocks):
        SHA3_256.new(bytes(136 * blocks), device=dev).digest()

    assert extra_cycles(dev, absorb, 100, 200) == 2400


def test_squeezing_takes_24_cycles_a_block(dev):
    def squeeze(blocks):
        SHAKE128.new(b"", device=dev).read(168 * blocks)

    assert extra_cycles(dev, squeeze, 100, 200) == 2400


def test_a_short_message_takes_24_cycles(dev):
    def hash_batch(count):
        dev.hash_many("sha3_256", [bytes(64)] * count)

    assert extra_cycles(dev, hash_batch, 100, 200) == 2400


class Filled(random.Random):
    """For `Batch`: always the same choices, with every key, IV and payload from `fill`."""

    def __init__(self, fill):
        super().__init__(0)
        self.randbytes = fill


FILLS = (bytes, lambda size: b"\xff" * size, *(random.Random(seed).randbytes for seed in (1, 2)))

# The bit of ALGORITHMS that each needs, and what adds its jobs, given a number of blocks.
JOBS = {
    "a key each": ("ctr", lambda b, n: b.ctr(16 * n, 32).ctr(64).ctr(16 * n, 24)),
    "cbc": ("cbc", lambda b, n: b.cbc(n).cbc(n, 32).cbc(2 * n, 0, chains=2)),
    "xts": ("xts", lambda b, n: b.xts(n, sectors=3).xts(n, 32)),
    "xts decryption": ("inverse_cipher", lambda b, n: b.xts(n, decrypt=True, sectors=3)),
    "cfb": ("cfb", lambda b, n: b.cfb(16 * n + 3).cfb(16 * n, 24, segment=1)),
    "cfb decryption": ("cfb", lambda b, n: b.cfb(16 * n + 3, decrypt=True)),
    "ofb": ("ofb", lambda b, n: b.ofb(16 * n + 3, 32)),
    "cbc_mac": ("cbc_mac", lambda b, n: b.cbc_mac(n).cbc_mac(n, 0)),
    "polyval": ("polyval", lambda b, n: b.polyval(n).polyval(n, resume=True)),
    "twelve rounds": ("twelve_rounds", lambda b, n: b.sponge(16 * n, twelve=True, output=16 * n)),
    "store": ("outer_hash", lambda b, n: b.sponge(16 * n, finish=Finish.STORE)),
    "hmac": ("outer_hash", lambda b, n: b.hmacs(*range(0, 9 * n, 9))),
    "anything": (None, lambda b, n: b.any_jobs(n)),
}


@pytest.mark.parametrize("kind", JOBS)
@pytest.mark.parametrize("profile", built_profiles.NAMES)
def test_cycles_depend_on_no_key_and_no_data(profile, kind):
    bit, add = JOBS[kind]
    timings = set()
    for fill in FILLS:
        with aesha3.open(profile, backend="sim") as device:
            if bit and bit not in device.capabilities.algorithms:
                pytest.skip(f"the profile has no {bit}")
            timing = []
            for blocks in (1, 30):
                jobs, results = add(Batch(Filled(fill), device.capabilities), blocks).finished()
                assert device.transport.exchange(jobs, len(results)) == results
                timing.append((device.backend.clock_cycles, device.counters()))
            timings.add(tuple(timing))
    assert len(timings) == 1
