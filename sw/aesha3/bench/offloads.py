"""The calls that the offload benchmark times, each as a user would write it for either side."""

from __future__ import annotations

import hashlib
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from aesha3 import Device
from aesha3.bench import libraries
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256

SINGLE, BATCHED, ZERO_COPY = STYLES = ("single", "batched", "zero-copy")
BATCH_BYTES, BATCH_MESSAGES = 2**20, 1024
"""The most that a batch holds, unless one message is longer."""

Call = Callable[[], object]
Allocate = Callable[[bytes], Any]


class Offload(ABC):
    """One call's work: a message of `size` bytes, or a batch of them."""

    def __init__(self, style: str, size: int) -> None:
        fit = max(1, min(BATCH_MESSAGES, BATCH_BYTES // size))
        self.count = fit if style == BATCHED else 1
        self._style = style
        self._rng = random.Random(size)
        self._messages = [self._rng.randbytes(size) for _ in range(self.count)]

    @abstractmethod
    def in_software(self) -> dict[str, Call]:
        """Return each library's call."""

    @contextmanager
    def on(self, device: Device) -> Iterator[Call]:
        """Yield the device's call. Its DMA buffers are filled beforehand, and freed afterwards."""
        with ExitStack() as stack:

            def allocate(data: bytes) -> Any:
                buffer = stack.enter_context(device.allocate(len(data)))
                buffer.data[:] = data
                return buffer

            yield self._on(device, allocate)

    @abstractmethod
    def _on(self, device: Device, allocate: Allocate) -> Call: ...


class Ctr(Offload):
    """Every message has a key of its own, so making the cipher counts."""

    def __init__(self, style: str, size: int) -> None:
        super().__init__(style, size)
        self._keys = [self._rng.randbytes(16) for _ in self._messages]
        self._counters = [self._rng.randbytes(16) for _ in self._messages]

    def in_software(self) -> dict[str, Call]:
        library = libraries.reference()
        if self._style == BATCHED:
            batch = self._keys, self._counters, self._messages
            return {"pycryptodome": lambda: library.ctr_many(*batch)}
        return {"pycryptodome": self._alone(library.module("Cipher.AES"), bytearray)}

    def _on(self, device: Device, allocate: Allocate) -> Call:
        if self._style == BATCHED:
            return lambda: device.ctr_many(self._keys, self._counters, self._messages)
        return self._alone(AES, allocate, device=device)

    def _alone(self, aes: Any, allocate: Allocate, **options: Device) -> Call:
        key, nonce, data = self._keys[0], self._counters[0][:8], self._messages[0]
        if self._style == SINGLE:
            return lambda: aes.new(key, aes.MODE_CTR, nonce=nonce, **options).encrypt(data)
        source, target = allocate(data), allocate(bytes(len(data)))

        def into_target() -> object:
            aes.new(key, aes.MODE_CTR, nonce=nonce, **options).encrypt(source, output=target)
            return target

        return into_target


class Sha3(Offload):
    def in_software(self) -> dict[str, Call]:
        theirs = libraries.reference().module("Hash.SHA3_256")
        return {"pycryptodome": self._with(theirs.new), "hashlib": self._with(hashlib.sha3_256)}

    def _with(self, new: Callable[[bytes], Any]) -> Call:
        messages, data = self._messages, self._messages[0]
        if self._style == BATCHED:
            return lambda: [new(message).digest() for message in messages]
        return lambda: new(data).digest()

    def _on(self, device: Device, allocate: Allocate) -> Call:
        if self._style == BATCHED:
            return lambda: device.hash_many("sha3_256", self._messages)
        data = allocate(self._messages[0]) if self._style == ZERO_COPY else self._messages[0]
        return lambda: SHA3_256.new(data, device=device).digest()


WORKS: dict[str, Callable[[str, int], Offload]] = {"AES-128 CTR": Ctr, "SHA3-256": Sha3}
