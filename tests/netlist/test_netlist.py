"""Synthesis keeps the behaviour: the netlist gives the right answers.

`make test` runs the smallest whole IP. `make netlist` runs every profile, or that of --profile.
"""

import dataclasses
import os
import random

import pytest
import synthesis

import aesha3
from aesha3 import profiles
from aesha3.Cipher import AES
from batches import Batch
from reference import HASHES, digest

SMALLEST = dataclasses.replace(
    profiles.load(profiles.DEFAULT), parameters={"STREAM_BITS": 32, "AES_LANES": 1}
)
NAMES = profiles.names() if os.environ.get("AESHA3_NETLIST") == "profiles" else ["smallest"]

# FIPS 197, appendix C.
PLAINTEXT = bytes.fromhex("00112233445566778899aabbccddeeff")
CIPHERTEXTS = {
    16: "69c4e0d86a7b0430d8cdb78070b4c55a",
    24: "dda97ca4864cdfe06eaf70a0ec0d7191",
    32: "8ea2b7ca516745bfeafc49904b496089",
}


def check_aes(dev):
    for size, answer in CIPHERTEXTS.items():
        cipher = AES.new(bytes(range(size)), AES.MODE_ECB, device=dev)
        # Enough blocks to pass through every lane.
        assert cipher.encrypt(PLAINTEXT * 24).hex() == answer * 24
        if dev.has_ecb_decryption:
            assert cipher.decrypt(bytes.fromhex(answer * 24)) == PLAINTEXT * 24


def check_hashes(dev):
    messages = [b"", b"abc", b"\xa3" * 200]
    for name in HASHES:
        length = 200 if "shake" in name else None
        expected = [digest(name, message, length) for message in messages]
        assert dev.hash_many(name, messages, length=length) == expected


def check_random_jobs(dev):
    for seed in range(12):
        batch = Batch(random.Random(seed), dev.capabilities)
        for _ in range(2):
            batch.any_sponge_job()
            if dev.capabilities.aes_lanes:
                batch.any_cipher_job()
        jobs, results = batch.finished()
        assert dev.transport.exchange(jobs, len(results)) == results


def check_optional_jobs(dev):
    """The random jobs are too few to be sure of reaching each."""
    batch = Batch(random.Random(0), dev.capabilities)
    for bit, add in {
        "xts": lambda: batch.xts(2, sectors=2),
        "cfb": lambda: batch.cfb(33, 24).cfb(33, 0, segment=3).cfb(33, 0, decrypt=True),
        "ofb": lambda: batch.ofb(33, 32),
        "cbc_mac": lambda: batch.cbc_mac(2),
        "polyval": lambda: batch.polyval(2),
        "twelve_rounds": lambda: batch.sponge(9, twelve=True),
        "outer_hash": lambda: batch.hmacs(9),
    }.items():
        if bit in dev.capabilities.algorithms:
            add()
    jobs, results = batch.finished()
    assert dev.transport.exchange(jobs, len(results)) == results


@pytest.mark.parametrize("name", NAMES)
def test_known_answers(name, pytestconfig):
    if name != "smallest" and pytestconfig.getoption("profile") not in {None, name}:
        pytest.skip("another profile was asked for")
    profile = SMALLEST if name == "smallest" else profiles.load(name)
    with aesha3.Device(synthesis.simulator(profile)) as dev:
        if dev.capabilities.aes_lanes:
            check_aes(dev)
        if dev.has_sha3:
            check_hashes(dev)
        check_optional_jobs(dev)
        check_random_jobs(dev)
        assert dev.backend.violations == []
