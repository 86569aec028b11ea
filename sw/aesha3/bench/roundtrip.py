"""Encrypts, decrypts and hashes a stream of any size, a chunk at a time, checking every byte."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass

from aesha3 import Device, published
from aesha3.bench import libraries
from aesha3.bench.meter import Meter
from aesha3.Cipher import AES

CHUNK_BYTES = 2**20
_CIPHER, _HASH = "AES-128", "SHA3-256"

# The first two blocks of NIST SP 800-38A's examples F.1.1 and F.5.1.
_KEY = bytes.fromhex("2b7e151628aed2a6abf7158809cf4f3c")
_COUNTER = bytes(range(0xF0, 0x100))
_PLAINTEXT = bytes.fromhex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51")
_ECB = bytes.fromhex("3ad77bb40d7a3660a89ecaf32466ef97f5d3d58503b9699de785895a96fdbaaf")
_CTR = bytes.fromhex("874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff")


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
    with_pycryptodome: bool
    """Without it, AES is checked by known answers and by decrypting."""


class _Mode:
    """One AES mode's trip there and back, under a key that is then forgotten."""

    def __init__(self, device: Device, mode: str, reference: libraries.Library | None) -> None:
        key, ours = os.urandom(16), libraries.OnDevice(device)
        self._name = f"{_CIPHER} {mode}"
        self._whole_blocks = mode == "ECB"
        self._reference = reference.aes(key, mode) if reference else None
        self._encryptor, self._decryptor = ours.aes(key, mode), ours.aes(key, mode)
        self._there, self._back = Meter(device), Meter(device)

    def feed(self, chunk: bytes) -> None:
        if self._whole_blocks:
            chunk += bytes(-len(chunk) % 16)
        ciphertext = self._there.call(self._encryptor.encrypt, chunk)
        if self._reference:
            libraries.check(f"{self._name} encrypt", ciphertext, self._reference.encrypt(chunk))
        plaintext = self._back.call(self._decryptor.decrypt, ciphertext)
        libraries.check(f"{self._name} decrypt", plaintext, chunk)

    def steps(self, size: int) -> list[Step]:
        return [
            _step(f"{self._name} encrypt", _CIPHER, size, self._there),
            _step(f"{self._name} decrypt", _CIPHER, size, self._back),
        ]


def measure(device: Device, chunks: Iterable[bytes]) -> RoundTrip:
    """Raise `MismatchError` at the first result that is not the reference's."""
    library, modes = libraries.find_reference(), []
    if device.capabilities.aes_lanes:
        if not library:
            _check_known_answers(device)
        modes = [_Mode(device, "CTR", library), _Mode(device, "ECB", library)]
    ours, reference = libraries.OnDevice(device).hash(_HASH), hashlib.sha3_256()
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
    return RoundTrip(size, digest, [*steps, _step(_HASH, _HASH, size, hashing)], bool(library))


def _check_known_answers(device: Device) -> None:
    ecb = AES.new(_KEY, AES.MODE_ECB, device=device)
    ctr = AES.new(_KEY, AES.MODE_CTR, nonce=b"", initial_value=_COUNTER, device=device)
    libraries.check(f"{_CIPHER} ECB known answer", ecb.encrypt(_PLAINTEXT), _ECB)
    libraries.check(f"{_CIPHER} CTR known answer", ctr.encrypt(_PLAINTEXT), _CTR)


def _step(work: str, algorithm: str, size: int, meter: Meter) -> Step:
    rate = 8 * size / meter.cycles if size else None
    return Step(work, meter.cycles, rate, published.PAPER.rates[algorithm].bits_per_cycle)
