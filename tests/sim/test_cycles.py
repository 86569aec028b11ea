"""Exact cycle counts: what one more block or message costs once the pipeline is full."""

import pytest

import aesha3
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256, SHAKE128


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
