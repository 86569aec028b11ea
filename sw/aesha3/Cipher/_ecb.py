"""Electronic codebook mode."""

from __future__ import annotations

from typing import overload

from aesha3 import jobs
from aesha3.buffers import Readable, Writable, readable, releasing, writable
from aesha3.device import Device
from aesha3.work import blocks


class EcbMode:
    __slots__ = ("_bits", "_device", "_key")

    block_size = 16

    def __init__(self, device: Device, key_bits: int, key: bytes) -> None:
        self._device = device
        self._bits = key_bits | jobs.LAST
        self._key = key

    @overload
    def encrypt(self, plaintext: Readable, output: None = None) -> bytes: ...

    @overload
    def encrypt(self, plaintext: Readable, output: Writable) -> None: ...

    @releasing
    def encrypt(self, plaintext: Readable, output: Writable | None = None) -> bytes | None:
        """Encrypt whole blocks. With `output`, which may be the input, write the result there."""
        return self._apply(jobs.ECB_ENCRYPT, plaintext, output)

    @overload
    def decrypt(self, ciphertext: Readable, output: None = None) -> bytes: ...

    @overload
    def decrypt(self, ciphertext: Readable, output: Writable) -> None: ...

    @releasing
    def decrypt(self, ciphertext: Readable, output: Writable | None = None) -> bytes | None:
        """Decrypt whole blocks. With `output`, which may be the input, write the result there."""
        if not self._device.has_ecb_decryption:  # cheaper than the call
            self._device.require_decryption("ECB")
        return self._apply(jobs.ECB_DECRYPT, ciphertext, output)

    def _apply(self, opcode: int, data: Readable, output: Writable | None) -> bytes | None:
        data = readable(data)
        size = len(data)
        target = None if output is None else writable(output, size)
        if size % jobs.UNIT:
            raise ValueError("Data must be aligned to block boundary in ECB mode")

        def lead(_position: int, length: int) -> bytes:
            return jobs.header(self._bits | opcode, length) + self._key

        transport = self._device.transport
        if size > blocks.SMALL_PAYLOAD:
            return blocks.Pass(lead, 0, data, target).run(transport)
        result = transport.exchange(lead(0, size) + data, size) if size else b""
        if target is None:
            return result
        target[:] = result
        return None
