"""The work whose power is estimated, and how it is recorded on the RTL."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from aesha3.Cipher import AES
from aesha3.device import Device
from aesha3.driver import dma
from aesha3.profiles import Profile
from aesha3.sim import SimBackend

SIZE = 16 * 1024
"""Long enough that setting up and wiping are a small part, and short enough for one batch."""

IDLE_CYCLES = 1024
_MESSAGES = 8  # fills every slot of a core that has several


@dataclass(frozen=True)
class Workload:
    title: str
    needs: str
    """A bit of ALGORITHMS."""
    run: Callable[[Device, random.Random], object]


def _ctr(device: Device, rng: random.Random) -> object:
    cipher = AES.new(rng.randbytes(16), AES.MODE_CTR, nonce=rng.randbytes(12), device=device)
    return cipher.encrypt(rng.randbytes(SIZE))


def _gcm(device: Device, rng: random.Random) -> object:
    cipher = AES.new(rng.randbytes(16), AES.MODE_GCM, nonce=rng.randbytes(12), device=device)
    return cipher.encrypt_and_digest(rng.randbytes(SIZE))


def _hash(name: str, length: int | None = None) -> Callable[[Device, random.Random], object]:
    def run(device: Device, rng: random.Random) -> object:
        messages = [rng.randbytes(SIZE // _MESSAGES) for _ in range(_MESSAGES)]
        return device.hash_many(name, messages, length=length)

    return run


WORKLOADS = {
    "aes": Workload("AES-128-CTR", "ctr", _ctr),
    "gcm": Workload("AES-128-GCM", "gcm", _gcm),
    "sha3": Workload("SHA3-256", "sha3", _hash("sha3_256")),
    "keccak400": Workload("Keccak-f[400]", "keccak_400", _hash("keccak_r144c256", 32)),
    "groestl": Workload("Groestl-256", "groestl_256", _hash("groestl_256")),
}
IDLE = "idle"


def names(profile: Profile) -> list[str]:
    """Return the workloads that a profile can run. `IDLE` is the last."""
    return [name for name, work in WORKLOADS.items() if work.needs in profile.algorithms] + [IDLE]


@dataclass(frozen=True)
class Recording:
    title: str
    cycles: int
    bits: int


def record_saif(profile: Profile, paths: dict[str, Path]) -> dict[str, Recording]:
    """Write the RTL's activity under each workload to its path."""
    backend, recordings = SimBackend(profile), {}
    with Device(backend) as device:
        for name, path in paths.items():
            with device.trace(path):
                start = backend.clock_cycles
                if name == IDLE:
                    backend.run(IDLE_CYCLES)
                    recordings[name] = Recording("Idle", IDLE_CYCLES, 0)
                else:
                    WORKLOADS[name].run(device, random.Random(name))
                    cycles = backend.clock_cycles - start
                    recordings[name] = Recording(WORKLOADS[name].title, cycles, 8 * SIZE)
    return recordings


class _SendRecorder:
    """The DMA's registers, with a copy of all that is sent through them."""

    def __init__(self, backend: SimBackend) -> None:
        assert backend.dma
        self._backend, self._registers, self._address = backend, backend.dma, 0
        self.sent, self.result_size = bytearray(), 0

    def __getitem__(self, word: int, /) -> int:
        return self._registers[word]

    def __setitem__(self, word: int, value: int, /) -> None:
        if word == dma.SEND_ADDRESS:
            self._address = value
        elif word == dma.RECEIVE_LENGTH:
            self.result_size = value
        elif word == dma.SEND_LENGTH:
            for start, contents in self._backend.dma_contents().items():
                if (offset := self._address - start) >= 0:
                    self.sent += contents[offset : offset + value]
        self._registers[word] = value


def batch(profile: Profile, name: str) -> tuple[bytes, bytes]:
    """Return the jobs that the driver sends for a workload, and the RTL's results."""
    backend = SimBackend(profile)
    recorder = backend.dma = _SendRecorder(backend)
    with Device(backend) as device:
        recorder.sent.clear()
        WORKLOADS[name].run(device, random.Random(name))
        jobs = bytes(recorder.sent)
        return jobs, device.run_jobs(jobs, recorder.result_size)
