"""`Device.run_jobs`, on bytes written from the reference."""

import hashlib
import random
import struct

import pytest
from Crypto.Cipher import AES

from aesha3 import Device, profiles
from aesha3.errors import DeviceError, JobError
from aesha3.sim import SimBackend

KEY = bytes(range(16))
EXAMPLE = bytes.fromhex(
    "31000000 10000000 00000000 00000000"
    "00010203 04050607 08090a0b 0c0d0e0f"
    "00112233 44556677 8899aabb ccddeeff"
)
ANSWER = bytes.fromhex("69c4e0d86a7b0430d8cdb78070b4c55a")


def ecb(data, *, last=True):
    return struct.pack("<II8x", 0x21 | last << 4, len(data)) + KEY + data


@pytest.fixture(scope="module", params=[True, False], ids=["dma", "window"])
def opened(request):
    # The shortest length register, so that a batch of several transfers is quick.
    with Device(SimBackend(profiles.load("pynq-z2"), dma=request.param, length_bits=14)) as device:
        yield device


@pytest.fixture
def dev(opened):
    yield opened
    assert not any(any(memory) for memory in opened.backend.dma_contents().values())
    assert opened.run_jobs(EXAMPLE, 16) == ANSWER
    assert not opened.backend.violations


def test_the_references_example_is_one_job_and_one_transfer(dev):
    before = dev.counters()
    assert dev.run_jobs(bytearray(EXAMPLE), 16) == ANSWER
    spent = dev.counters().less(before)
    assert (spent.jobs, spent.transfers) == (1, 1)


def test_results_come_in_order(dev):
    data = random.Random(1).randbytes(4096)
    expected = AES.new(KEY, AES.MODE_ECB).encrypt(data) + ANSWER
    assert dev.run_jobs(ecb(data, last=False) + EXAMPLE, len(expected)) == expected


def test_a_job_may_be_longer_than_the_buffers(dev):
    message = random.Random(2).randbytes(2 * dev.transport.capacity + 1600 & -16)
    header = struct.pack("<IIII", 0x06004014, len(message), 0, 28)
    assert dev.run_jobs(header + message, 28) == hashlib.sha3_224(message).digest()


@pytest.mark.parametrize("expected", [16, 32, 4096])
@pytest.mark.parametrize("before", [b"", ecb(bytes(64), last=False)], ids=["first", "later"])
def test_a_refused_job_is_named(dev, before, expected):
    result_size = expected + len(before[32:])
    with pytest.raises(JobError, match="opcode is unknown"):
        dev.run_jobs(before + bytes(16) + EXAMPLE, result_size)


@pytest.mark.parametrize(("size", "claimed"), [(32, 16), (32, 48), (8192, 16), (16, 8192)])
def test_a_wrong_result_size_is_named(dev, size, claimed):
    with pytest.raises(DeviceError, match=f"result_size of {claimed:,} bytes"):
        dev.run_jobs(ecb(bytes(size)), claimed)


@pytest.mark.parametrize(
    "jobs", [ecb(bytes(16), last=False), EXAMPLE[:32], EXAMPLE + EXAMPLE[:16]], ids=len
)
def test_a_batch_that_does_not_end_is_named(dev, jobs):
    with pytest.raises(DeviceError, match="the batch did not end"):
        dev.run_jobs(jobs, 16)


@pytest.mark.parametrize(
    ("jobs", "result_size", "cause"),
    [
        (b"", 16, "units of 16"),
        (EXAMPLE[:-1], 16, "units of 16"),
        (EXAMPLE, 0, "above 0"),
        (EXAMPLE, 1 << 40, "at most"),
    ],
    ids=["empty", "unpadded", "none", "huge"],
)
def test_bad_sizes_are_refused_before_anything_is_sent(dev, jobs, result_size, cause):
    before = dev.counters()
    with pytest.raises(ValueError, match=cause):
        dev.run_jobs(jobs, result_size)
    assert dev.counters() == before
