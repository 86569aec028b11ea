"""Encrypts, decrypts and hashes a stream of any size, a chunk at a time, checking every byte."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from aesha3 import Device, published
from aesha3.bench import libraries
from aesha3.bench.meter import Meter

CHUNK_BYTES = 2**20
_CIPHER, _HASH = "AES-128", "SHA3-256"


@dataclass(frozen=True)
class Step:
    work: str
    cycles: int
    bits_per_cycle: float | None
    paper: float


@dataclass(frozen=True)
class RoundTrip:
    size: int
    sha3_256: str
    steps: list[Step]


class _Mode:
    """One AES mode's trip there and back, under a key that is then forgotten."""

    def __init__(self, device: Device, mode: str) -> None:
        key, ours = os.urandom(16), libraries.OnDevice(device)
        self._name = f"{_CIPHER} {mode}"
        self._whole_blocks = mode == "ECB"
        self._reference = libraries.reference().aes(key, mode)
        self._encryptor, self._decryptor = ours.aes(key, mode), ours.aes(key, mode)
        self._there, self._back = Meter(device), Meter(device)

    def feed(self, chunk: bytes) -> None:
        if self._whole_blocks:
            chunk += bytes(-len(chunk) % 16)
        ciphertext = self._there.call(self._encryptor.encrypt, chunk)
        libraries.check(f"{self._name} encrypt", ciphertext, self._reference.encrypt(chunk))
        plaintext = self._back.call(self._decryptor.decrypt, ciphertext)
        libraries.check(f"{self._name} decrypt", plaintext, chunk)

    def steps(self, size: int) -> list[Step]:
        return [
            _step(f"{self._name} encrypt", _CIPHER, size, self._there),
            _step(f"{self._name} decrypt", _CIPHER, size, self._back),
        ]


def measure(device: Device, chunks: Iterable[bytes]) -> RoundTrip:
    """Raise `MismatchError` at the first result that is not pycryptodome's."""
    modes = [_Mode(device, "CTR"), _Mode(device, "ECB")]
    ours, reference = libraries.OnDevice(device).hash(_HASH), libraries.reference().hash(_HASH)
    hashing = Meter(device)
    size = 0
    for chunk in chunks:
        for mode in modes:
            mode.feed(chunk)
        hashing.call(ours.update, chunk)
        reference.update(chunk)
        size += len(chunk)
    digest = hashing.call(ours.hexdigest)
    libraries.check(_HASH, digest, reference.hexdigest())
    steps = [step for mode in modes for step in mode.steps(size)]
    return RoundTrip(size, digest, [*steps, _step(_HASH, _HASH, size, hashing)])


def _step(work: str, algorithm: str, size: int, meter: Meter) -> Step:
    rate = 8 * size / meter.cycles if size else None
    return Step(work, meter.cycles, rate, published.PAPER.rates[algorithm].bits_per_cycle)
