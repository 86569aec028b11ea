"""Cipher block chaining."""

from __future__ import annotations

import os
from typing import overload

from aesha3 import jobs
from aesha3.buffers import Readable, Writable, readable, releasing, string, writable
from aesha3.device import Device
from aesha3.work import blocks, chaining

_BITS = {"encrypt": chaining.ENCRYPT_ONE, "decrypt": jobs.CBC_DECRYPT}


class CbcMode:
    __slots__ = ("IV", "_chain", "_device", "_direction", "_key", "_key_bits", "iv")

    block_size = 16

    def __init__(
        self,
        device: Device,
        key_bits: int,
        key: bytes,
        IV: Readable | None = None,  # noqa: N803
        *,
        iv: Readable | None = None,
    ) -> None:
        if iv is None:
            iv = os.urandom(jobs.UNIT) if IV is None else IV
        elif IV is not None:
            raise TypeError("give 'iv' or 'IV', not both")
        self.iv = self.IV = self._chain = string(iv, "IV")
        if len(self.iv) != jobs.UNIT:
            raise ValueError(f"Incorrect IV length ({len(self.iv)} bytes, expected 16)")
        self._device = device
        self._key_bits = key_bits
        self._key = key
        self._direction: str | None = None

    @overload
    def encrypt(self, plaintext: Readable, output: None = None) -> bytes: ...

    @overload
    def encrypt(self, plaintext: Readable, output: Writable) -> None: ...

    @releasing
    def encrypt(self, plaintext: Readable, output: Writable | None = None) -> bytes | None:
        """Encrypt the message's next blocks. With `output`, which may be the input, write there."""
        return self._apply("encrypt", plaintext, output)

    @overload
    def decrypt(self, ciphertext: Readable, output: None = None) -> bytes: ...

    @overload
    def decrypt(self, ciphertext: Readable, output: Writable) -> None: ...

    @releasing
    def decrypt(self, ciphertext: Readable, output: Writable | None = None) -> bytes | None:
        """Decrypt the message's next blocks. With `output`, which may be the input, write there."""
        self._device.require_decryption("CBC")
        return self._apply("decrypt", ciphertext, output)

    def _apply(self, direction: str, data: Readable, output: Writable | None) -> bytes | None:
        # The lock keeps two threads from chaining on from the same block.
        with self._device.turn():
            if self._direction not in (None, direction):
                raise TypeError(f"{direction}() cannot be called after {self._direction}()")
            data = readable(data)
            size, bits = len(data), _BITS[direction] | self._key_bits
            target = None if output is None else writable(output, size)
            if size % jobs.UNIT:
                raise ValueError("Data must be padded to 16 byte boundary in CBC mode")
            if size > blocks.SMALL_PAYLOAD:
                work = chaining.ChainedPass(bits, self._key, self._chain, data, target)
                return self._stream(direction, work, size)
            result, chain = b"", self._chain
            if size:
                job = b"".join((jobs.header(bits | jobs.LAST, size), self._key, chain, data))
                result = self._device.transport.exchange(job, size)
                chain = (result if direction == "encrypt" else job)[-jobs.UNIT :]
            # Each is the last step, so that an interrupt before it finds nothing changed.
            if target is None:
                self._chain, self._direction = chain, direction
                return result
            self._chain, self._direction, target[:] = chain, direction, result
            return None

    def _stream(self, direction: str, work: chaining.ChainedPass, size: int) -> bytes | None:
        earlier = self._direction
        try:
            result = work.run(self._device.transport)
            self._chain, self._direction = work.ivs[size], direction
        except BaseException as error:
            self._chain = work.ivs[work.completed]
            self._direction = direction if work.exposed else earlier
            # An interrupt may come after `run`, which then has not said so.
            vars(error).update(completed=work.completed, consumed=work.exposed)
            raise
        return result
