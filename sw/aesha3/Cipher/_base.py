"""What every cipher object shares: its two calls, and their order."""

from __future__ import annotations

from typing import ClassVar, overload

from aesha3.buffers import Bytes, Readable, Writable, readable, releasing, writable
from aesha3.device import Device
from aesha3.jobs import stream
from aesha3.jobs.mode import Mode


class Cipher(stream.Cursor):
    __slots__ = ("_device",)

    block_size = 16

    _device: Device
    _may_follow: ClassVar[dict[str, tuple[str, ...]]] = {
        "encrypt()": ("", "encrypt()"),
        "decrypt()": ("", "decrypt()"),
    }

    @overload
    def encrypt(self, plaintext: Readable, output: None = None) -> bytes: ...

    @overload
    def encrypt(self, plaintext: Readable, output: Writable) -> None: ...

    @releasing
    def encrypt(self, plaintext: Readable, output: Writable | None = None) -> bytes | None:
        """Encrypt the message's next bytes. With `output`, which may be the input, write there."""
        device = self._device
        with device.turn():
            mode, data, target = self._begin("encrypt()", plaintext, output)
            return stream.run(device.transport, mode, self, "encrypt()", data, target)

    @overload
    def decrypt(self, ciphertext: Readable, output: None = None) -> bytes: ...

    @overload
    def decrypt(self, ciphertext: Readable, output: Writable) -> None: ...

    @releasing
    def decrypt(self, ciphertext: Readable, output: Writable | None = None) -> bytes | None:
        """Decrypt the message's next bytes. With `output`, which may be the input, write there."""
        device = self._device
        with device.turn():
            mode, data, target = self._begin("decrypt()", ciphertext, output)
            return stream.run(device.transport, mode, self, "decrypt()", data, target)

    def _begin(
        self, call: str, data: Readable, output: Writable | None
    ) -> tuple[Mode, Bytes, memoryview | None]:
        if self._place[0] not in self._may_follow[call]:
            raise TypeError(f"{call} cannot be called after {self._place[0]}")
        view = data if type(data) is bytes else readable(data)
        target = None if output is None else writable(output, len(view))
        return self._mode_for(call == "decrypt()", len(view)), view, target

    def _mode_for(self, decrypts: bool, size: int) -> Mode:
        """Return the mode for that many more bytes, or refuse them."""
        raise NotImplementedError


def check_threads(threads: int) -> None:
    """Check pycryptodome's argument, for which the device has no use."""
    if type(threads) is not int:
        raise TypeError("'threads' must be an integer")
    if threads < 0:
        raise ValueError("'threads' must not be negative")
