"""Counter mode."""

from __future__ import annotations

import functools
import numbers
import operator
import os
from typing import Any, Literal, NamedTuple, NoReturn, overload

from aesha3 import jobs
from aesha3.buffers import Readable, Writable, readable, releasing, string, writable
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.Util.Counter import CounterParams
from aesha3.work import blocks


class _Shape(NamedTuple):
    """Where the counter is in its block."""

    bits: int
    width: int
    order: Literal["little", "big"]
    period: int


@functools.cache
def _shape(prefix_size: int, width: int, little_endian: bool) -> _Shape:
    bits = jobs.ctr(prefix_size, prefix_size + width - 1, little_endian) | jobs.LAST
    return _Shape(bits, width, "little" if little_endian else "big", 256**width)


def check_threads(threads: int) -> None:
    if type(threads) is not int:
        raise TypeError("'threads' must be an integer")
    if threads < 0:
        raise ValueError("'threads' must not be negative")


class CtrMode:
    __slots__ = (
        "_device",
        "_direction",
        "_first",
        "_key",
        "_key_bits",
        "_position",
        "_prefix",
        "_shape",
        "_suffix",
    )

    block_size = 16

    def __init__(
        self,
        device: Device,
        key_bits: int,
        key: bytes,
        *,
        nonce: Readable | None = None,
        initial_value: int | Readable | None = None,
        counter: CounterParams | None = None,
        threads: int = 1,  # pycryptodome's; the device has no use for it
    ) -> None:
        check_threads(threads)
        self._device = device
        self._key_bits = key_bits
        self._key = key
        self._position = 0
        self._direction: str | None = None
        if counter is None:
            self._count_after(os.urandom(8) if nonce is None else nonce, initial_value)
        elif nonce is None and initial_value is None:
            self._count_as(counter)
        else:
            raise TypeError("'counter' and 'nonce'/'initial_value' are mutually exclusive")

    @property
    def nonce(self) -> bytes:
        if self._suffix:
            raise AttributeError("the cipher has no 'nonce', as Counter.new was given a suffix")
        return self._prefix

    @overload
    def encrypt(self, plaintext: Readable, output: None = None) -> bytes: ...

    @overload
    def encrypt(self, plaintext: Readable, output: Writable) -> None: ...

    @releasing
    def encrypt(self, plaintext: Readable, output: Writable | None = None) -> bytes | None:
        """Encrypt the stream's next bytes. With `output`, which may be the input, write there."""
        return self._apply("encrypt", plaintext, output)

    @overload
    def decrypt(self, ciphertext: Readable, output: None = None) -> bytes: ...

    @overload
    def decrypt(self, ciphertext: Readable, output: Writable) -> None: ...

    @releasing
    def decrypt(self, ciphertext: Readable, output: Writable | None = None) -> bytes | None:
        """Decrypt the stream's next bytes. With `output`, which may be the input, write there."""
        return self._apply("decrypt", ciphertext, output)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a CTR cipher cannot be copied or pickled: its keystream would repeat")

    def _count_after(self, nonce: Readable, initial_value: int | Readable | None) -> None:
        self._prefix, self._suffix = string(nonce, "nonce"), b""
        width = jobs.UNIT - len(self._prefix)
        if width < 1:
            raise ValueError("Nonce is too long")
        self._shape = _shape(len(self._prefix), width, False)
        if initial_value is None:
            self._first = 0
        elif isinstance(initial_value, numbers.Integral | int):
            self._first = int(initial_value)
            if not 0 <= self._first < self._shape.period:
                raise ValueError(f"Initial counter value does not fit in {width} bytes")
        else:
            value = string(initial_value, "initial value", words=False)
            if len(value) != width:
                raise ValueError(
                    f"Incorrect length for counter byte string ({len(value)} bytes, "
                    f"expected {width})"
                )
            self._first = int.from_bytes(value, "big")

    def _count_as(self, counter: Any) -> None:
        try:
            prefix, suffix, width = counter["prefix"], counter["suffix"], counter["counter_len"]
            self._first, little_endian = counter["initial_value"], counter["little_endian"]
        except (LookupError, TypeError):
            raise TypeError("Incorrect counter object (use Counter.new)") from None
        self._prefix, self._suffix = string(prefix, "prefix"), string(suffix, "suffix")
        self._first, width = operator.index(self._first), operator.index(width)
        total = len(self._prefix) + width + len(self._suffix)
        if total != jobs.UNIT:
            raise ValueError(
                f"Size of the counter block ({total} bytes) must match block size (16)"
            )
        if width < 1:
            raise ValueError("the counter must be at least one byte wide")
        self._shape = _shape(len(self._prefix), width, bool(little_endian))
        if not 0 <= self._first < self._shape.period:
            raise ValueError(f"Initial counter value does not fit in {width} bytes")

    def _lead(self, position: int, length: int) -> bytes:
        bits, width, order, period = self._shape
        count = ((self._first + (position >> 4)) % period).to_bytes(width, order)
        header = jobs.header(bits | self._key_bits, length)
        return b"".join((header, self._key, self._prefix, count, self._suffix))

    def _apply(self, direction: str, data: Readable, output: Writable | None) -> bytes | None:
        device = self._device
        # The lock keeps two threads from taking the same keystream.
        with device.turn():
            if self._direction not in (None, direction):
                raise TypeError(f"{direction}() cannot be called after {self._direction}()")
            data = readable(data)
            size, position = len(data), self._position
            target = None if output is None else writable(output, size)
            if position + size > jobs.UNIT * self._shape.period:
                raise MessageTooLongError("The counter would wrap around to its first value")
            if size > blocks.SMALL_PAYLOAD:
                return self._stream(direction, data, target)
            result = b""
            if size:
                used = position % jobs.UNIT
                job = self._lead(position, used + size) + bytes(used) + data
                result = device.transport.exchange(job, used + size)[used:]
            # Each is the last step, so that an interrupt before it finds nothing changed.
            if target is None:
                self._position, self._direction = position + size, direction
                return result
            self._position, self._direction, target[:] = position + size, direction, result
            return None

    def _stream(
        self, direction: str, data: bytes | memoryview, target: memoryview | None
    ) -> bytes | None:
        position, earlier = self._position, self._direction
        work = blocks.Pass(self._lead, position, data, target)
        try:
            # Keystream that the caller may have seen must never serve another plaintext. So all is
            # taken first, and a failure gives back what was not exposed.
            self._position, self._direction = position + len(data), direction
            return work.run(self._device.transport)
        except BaseException:
            self._direction = direction if work.exposed else earlier
            self._position = position + work.exposed
            raise
