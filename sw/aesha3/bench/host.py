"""The driver's CPU time with the device's taken out, as a share of a baseline in the same run."""

from __future__ import annotations

import hashlib
import random
import timeit
from typing import Final

import numpy as np

from aesha3.aead import Gcm
from aesha3.bench import libraries
from aesha3.bench.idle import open_idle
from aesha3.bench.offloads import Call
from aesha3.Cipher import AES
from aesha3.device import Device
from aesha3.driver.core import Capabilities
from aesha3.Hash import SHA3_256

TARGETS: Final = {
    "hash_list": 0.12,
    "hash_mixed": 0.2,
    "hash_array": 0.02,
    "ctr_list": 0.025,
    "hash_call": 0.8,
    "ctr_call": 0.6,
    "gcm_list": 0.03,
    "gcm_call": 0.4,
    "bulk_encrypt": 2.0,
    "bulk_hash": 1.0,
}

_MESSAGES = 10_000
_PACKETS = 1000
_BULK = 16 * 2**20
_TURNS = 12


def measure(capabilities: Capabilities) -> dict[str, float]:
    """Return each ratio: the best time of the driver over the best time of its baseline."""
    with open_idle(capabilities) as device:
        pairs = _pairs(device).items()
        return {name: _ratio(*pair) for name, pair in pairs if _is_possible(name, device)}


def _is_possible(name: str, device: Device) -> bool:
    if "hash" in name:
        return device.has_sha3
    return "gcm" in device.capabilities.algorithms if "gcm" in name else device.has_aes


def _ratio(ours: Call, baseline: Call) -> float:
    # By turns, so that a busy spell of the machine falls on both.
    timers = [timeit.Timer(work) for work in (ours, baseline)]
    counts = [max(1, int(0.002 / timer.timeit(1))) for timer in timers]
    best = [float("inf")] * 2
    for _ in range(_TURNS):
        for side, (timer, count) in enumerate(zip(timers, counts, strict=True)):
            best[side] = min(best[side], min(timer.repeat(2, count)) / count)
    return best[0] / best[1]


def _pairs(device: Device) -> dict[str, tuple[Call, Call]]:
    theirs = libraries.reference()
    their_aes, their_sha3 = theirs.module("Cipher.AES"), theirs.module("Hash.SHA3_256")
    rng = random.Random(0)
    even = [rng.randbytes(64) for _ in range(_MESSAGES)]
    mixed = [rng.randbytes(rng.randint(0, 300)) for _ in range(_MESSAGES)]
    keys = [rng.randbytes(16) for _ in range(_MESSAGES)]
    counters = [rng.randbytes(16) for _ in range(_MESSAGES)]
    rows = np.frombuffer(b"".join(even), np.uint8).reshape(_MESSAGES, -1)
    message, key, nonce = even[0], keys[0], rng.randbytes(8)
    bulk, output = rng.randbytes(_BULK), memoryview(bytearray(_BULK))

    def hashlib_loop(messages: list[bytes]) -> Call:
        return lambda: [hashlib.sha3_256(each).digest() for each in messages]

    nonces = [counter[:12] for counter in counters]

    def their_gcm(nonce: bytes, data: bytes) -> object:
        return their_aes.new(key, AES.MODE_GCM, nonce).encrypt_and_digest(data)

    def copy() -> None:
        output[:] = bulk

    return {
        "hash_list": (lambda: device.hash_many("sha3_256", even), hashlib_loop(even)),
        "hash_mixed": (lambda: device.hash_many("sha3_256", mixed), hashlib_loop(mixed)),
        "hash_array": (lambda: device.hash_many("sha3_256", rows), hashlib_loop(even)),
        "ctr_list": (
            lambda: device.ctr_many(keys, counters, even),
            lambda: theirs.ctr_many(keys, counters, even),
        ),
        "hash_call": (
            lambda: SHA3_256.new(message, device=device).digest(),
            lambda: their_sha3.new(message).digest(),
        ),
        "ctr_call": (
            lambda: AES.new(key, AES.MODE_CTR, nonce=nonce, device=device).encrypt(message),
            lambda: their_aes.new(key, AES.MODE_CTR, nonce=nonce).encrypt(message),
        ),
        "gcm_list": (
            lambda: Gcm(key, device=device).encrypt_many(nonces[:_PACKETS], even[:_PACKETS]),
            lambda: list(map(their_gcm, nonces[:_PACKETS], even)),
        ),
        "gcm_call": (
            lambda: AES.new(key, AES.MODE_GCM, nonces[0], device=device).encrypt_and_digest(
                message
            ),
            lambda: their_gcm(nonces[0], message),
        ),
        "bulk_encrypt": (
            lambda: AES.new(key, AES.MODE_CTR, nonce=nonce, device=device).encrypt(bulk, output),
            copy,
        ),
        "bulk_hash": (lambda: SHA3_256.new(bulk, device=device).digest(), copy),
    }
