"""The calls that the offload benchmark times, each as a user would write it for either side."""

from __future__ import annotations

import hashlib
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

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
    def in_software(self) -> dict[str, list[Call]]:
        """Return each library's ways to do the work, of which the fastest counts."""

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
    """One key. A single call continues a stream, so neither side pays for making its cipher."""

    def __init__(self, style: str, size: int) -> None:
        super().__init__(style, size)
        self._key = self._rng.randbytes(16)
        self._counters = [self._rng.randbytes(12) + bytes(4) for _ in self._messages]

    def in_software(self) -> dict[str, list[Call]]:
        ways = {"pycryptodome": self._with_pycryptodome(libraries.reference())}
        if ciphers := libraries.openssl_ciphers():
            ways["OpenSSL"] = self._with_openssl(ciphers)
        return ways

    def _on(self, device: Device, allocate: Allocate) -> Call:
        if self._style == BATCHED:
            return lambda: device.ctr_many(self._key, self._counters, self._messages)
        return self._alone(AES, allocate, device=device)

    def _with_pycryptodome(self, library: libraries.Library) -> list[Call]:
        if self._style != BATCHED:
            return [self._alone(library.module("Cipher.AES"), bytearray)]
        each = partial(library.ctr_many, self._key, self._counters, self._messages)
        return [each, partial(self._through_ecb, library.aes(self._key, "ECB").encrypt)]

    def _with_openssl(self, ciphers: Any) -> list[Call]:
        aes, modes, data = ciphers.algorithms.AES(self._key), ciphers.modes, self._messages[0]

        def new(counter: bytes) -> Any:
            return ciphers.Cipher(aes, modes.CTR(counter)).encryptor()

        context = new(self._counters[0])
        if self._style == SINGLE:
            return [partial(context.update, data)]
        if self._style == ZERO_COPY:
            room = memoryview(bytearray(len(data) + 15))  # older releases insist on the spare bytes
            return [lambda: room[: context.update_into(data, room)]]

        def restarted(counter: bytes) -> Any:
            context.reset_nonce(counter)
            return context

        start = restarted if hasattr(context, "reset_nonce") else new
        packets = list(zip(self._counters, self._messages, strict=True))
        return [
            lambda: [start(counter).update(message) for counter, message in packets],
            partial(self._through_ecb, ciphers.Cipher(aes, modes.ECB()).encryptor().update),
        ]

    def _through_ecb(self, encrypt: Callable[[bytes], bytes]) -> list[bytes]:
        """Make the whole batch's keystream in one call."""
        size = len(self._messages[0])
        blocks = np.empty((self.count, -(-size // 16), 4), ">u4")
        blocks[:] = np.frombuffer(b"".join(self._counters), ">u4").reshape(-1, 1, 4)
        blocks[:, :, 3] = np.arange(blocks.shape[1])
        stream = np.frombuffer(encrypt(blocks.tobytes()), np.uint8).reshape(self.count, -1)
        texts = np.frombuffer(b"".join(self._messages), np.uint8).reshape(self.count, -1)
        results: list[bytes] = (texts ^ stream[:, :size]).view(f"V{size}").ravel().tolist()
        return results

    def _alone(self, aes: Any, allocate: Allocate, **options: Device) -> Call:
        data = self._messages[0]
        cipher = aes.new(self._key, aes.MODE_CTR, nonce=self._counters[0][:12], **options)
        if self._style == SINGLE:
            return partial(cipher.encrypt, data)
        source, target = allocate(data), allocate(bytes(len(data)))

        def into_target() -> object:
            cipher.encrypt(source, output=target)
            return target

        return into_target


class Gcm(Offload):
    """One message a call, with a new cipher. It returns the tag, which covers the ciphertext."""

    def __init__(self, style: str, size: int) -> None:
        super().__init__(style, size)
        self._key, self._nonce = self._rng.randbytes(16), self._rng.randbytes(12)

    def in_software(self) -> dict[str, list[Call]]:
        ways = {"pycryptodome": [self._with(libraries.reference().module("Cipher.AES"), bytearray)]}
        if ciphers := libraries.openssl_ciphers():
            ways["OpenSSL"] = [self._with_openssl(ciphers)]
        return ways

    def _on(self, device: Device, allocate: Allocate) -> Call:
        return self._with(AES, allocate, device=device)

    def _with(self, aes: Any, allocate: Allocate, **options: Device) -> Call:
        source, target = self._messages[0], None
        if self._style == ZERO_COPY:
            source, target = allocate(source), allocate(bytes(len(source)))

        def seal() -> object:
            cipher = aes.new(self._key, aes.MODE_GCM, nonce=self._nonce, **options)
            cipher.encrypt(source, output=target)
            return cipher.digest()

        return seal

    def _with_openssl(self, ciphers: Any) -> Call:
        aes, data = ciphers.algorithms.AES(self._key), self._messages[0]
        room = bytearray(len(data) + 15)

        def seal() -> object:
            context = ciphers.Cipher(aes, ciphers.modes.GCM(self._nonce)).encryptor()
            context.update_into(data, room)
            context.finalize()
            return context.tag

        return seal


class Sha3(Offload):
    def in_software(self) -> dict[str, list[Call]]:
        theirs, empty = libraries.reference().module("Hash.SHA3_256").new, hashlib.sha3_256()

        def from_a_copy(message: bytes) -> Any:
            state = empty.copy()
            state.update(message)
            return state

        return {
            "pycryptodome": [self._with(theirs)],
            "hashlib": [self._with(hashlib.sha3_256), self._with(from_a_copy)],
        }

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


def check(work: str, result: object, software: dict[str, list[Call]]) -> None:
    """Compare the result of the device's first call with that of each way in `software`."""

    def plain(value: Any) -> object:
        return value if isinstance(value, list) else bytes(value)

    for ways in software.values():
        for way in ways:
            libraries.check(work, plain(result), plain(way()))
