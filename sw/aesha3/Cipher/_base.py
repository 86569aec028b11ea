"""What every cipher object shares: its two calls, and their order."""

from __future__ import annotations

import os
from typing import ClassVar, NoReturn, overload

from aesha3.buffers import Bytes, Readable, Writable, clear_frames, readable, string, writable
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

    def encrypt(self, plaintext: Readable, output: Writable | None = None) -> bytes | None:
        """Encrypt the message's next bytes. With `output`, which may be the input, write there."""
        try:
            return self._apply("encrypt()", plaintext, output)
        except BaseException as error:  # as `releasing` does, without the cost of a wrapper
            del plaintext, output
            clear_frames(error)
            raise

    @overload
    def decrypt(self, ciphertext: Readable, output: None = None) -> bytes: ...

    @overload
    def decrypt(self, ciphertext: Readable, output: Writable) -> None: ...

    def decrypt(self, ciphertext: Readable, output: Writable | None = None) -> bytes | None:
        """Decrypt the message's next bytes. With `output`, which may be the input, write there."""
        try:
            return self._apply("decrypt()", ciphertext, output)
        except BaseException as error:
            del ciphertext, output
            clear_frames(error)
            raise

    def _apply(self, call: str, data: Readable, output: Writable | None) -> bytes | None:
        device = self._device
        with device.turn():
            mode, view, target = self._begin(call, data, output)
            return stream.run(device.transport, mode, self, call, view, target)

    def _begin(
        self, call: str, data: Readable, output: Writable | None
    ) -> tuple[Mode, Bytes, memoryview | None]:
        if self._place[0] not in self._may_follow[call]:
            raise TypeError(f"{call} cannot be called after {self._place[0]}")
        view = data if type(data) is bytes else readable(data)
        target = None
        if output is not None:
            in_place = output is data
            target = (
                view
                if type(view) is memoryview and in_place and not view.readonly
                else writable(output, len(view))
            )
        return self._mode_for(call == "decrypt()", len(view)), view, target

    def _mode_for(self, decrypts: bool, size: int) -> Mode:
        """Return the mode for that many more bytes, or refuse them."""
        raise NotImplementedError


class KeystreamCipher(Cipher):
    __slots__ = ()

    def __reduce__(self) -> NoReturn:
        raise TypeError("this cipher cannot be copied or pickled: its keystream would repeat")


def chosen_iv(iv: Readable | None, other: Readable | None, sizes: tuple[int, ...] = (16,)) -> bytes:
    """Return the IV that was given under either spelling, or a random one."""
    if iv is None:
        iv = os.urandom(sizes[0]) if other is None else other
    elif other is not None:
        raise TypeError("give 'iv' or 'IV', not both")
    value = iv if type(iv) is bytes else string(iv, "IV")
    if len(value) not in sizes:
        expected = " or ".join(map(str, sizes))
        raise ValueError(f"Incorrect IV length ({len(value)} bytes, expected {expected})")
    return value


def check_threads(threads: int) -> None:
    """Check pycryptodome's argument, for which the device has no use."""
    if type(threads) is not int:
        raise TypeError("'threads' must be an integer")
    if threads < 0:
        raise ValueError("'threads' must not be negative")
