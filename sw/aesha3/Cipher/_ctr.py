"""Counter mode."""

from __future__ import annotations

import numbers
import operator
import os
from typing import Any, NoReturn

from aesha3 import jobs
from aesha3.buffers import Readable, string
from aesha3.Cipher._base import Cipher, check_threads
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.modes.ctr import Ctr, shape
from aesha3.Util.Counter import CounterParams


class CtrMode(Cipher):
    __slots__ = ("_has_nonce", "_longest", "_mode")

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        *,
        nonce: Readable | None = None,
        initial_value: int | Readable | None = None,
        counter: CounterParams | None = None,
        threads: int = 1,
    ) -> None:
        if threads != 1 or type(threads) is not int:
            check_threads(threads)
        if counter is None:
            prefix = os.urandom(8) if nonce is None else string(nonce, "nonce")
            width, suffix, little_endian = jobs.UNIT - len(prefix), b"", False
            if width < 1:
                raise ValueError("Nonce is too long")
            first = 0 if initial_value is None else _first(initial_value, width)
        elif nonce is None and initial_value is None:
            prefix, width, suffix, first, little_endian = _parts(counter)
        else:
            raise TypeError("'counter' and 'nonce'/'initial_value' are mutually exclusive")
        counting = shape(len(prefix), width, little_endian)
        if not 0 <= first < counting.period:
            raise ValueError(f"Initial counter value does not fit in {width} bytes")
        self._device, self._place = device, ("", 0, None)
        self._mode = Ctr(key, prefix, counting, first, suffix)
        self._longest, self._has_nonce = jobs.UNIT * counting.period, not suffix

    @property
    def nonce(self) -> bytes:
        if not self._has_nonce:
            raise AttributeError("the cipher has no 'nonce', as Counter.new was given a suffix")
        return self._mode.prefix

    def __reduce__(self) -> NoReturn:
        raise TypeError("a CTR cipher cannot be copied or pickled: its keystream would repeat")

    def _mode_for(self, decrypts: bool, size: int) -> Ctr:
        if self._place[1] + size > self._longest:
            raise MessageTooLongError("The counter would wrap around to its first value")
        return self._mode


def _first(initial_value: Any, width: int) -> int:
    if isinstance(initial_value, int | numbers.Integral):
        return int(initial_value)
    value = string(initial_value, "initial value", words=False)
    if len(value) != width:
        raise ValueError(
            f"Incorrect length for counter byte string ({len(value)} bytes, expected {width})"
        )
    return int.from_bytes(value, "big")


def _parts(counter: Any) -> tuple[bytes, int, bytes, int, bool]:
    try:
        prefix, suffix, width = counter["prefix"], counter["suffix"], counter["counter_len"]
        first, little_endian = counter["initial_value"], counter["little_endian"]
    except (LookupError, TypeError):
        raise TypeError("Incorrect counter object (use Counter.new)") from None
    prefix, suffix, width = (
        string(prefix, "prefix"),
        string(suffix, "suffix"),
        operator.index(width),
    )
    total = len(prefix) + width + len(suffix)
    if total != jobs.UNIT:
        raise ValueError(f"Size of the counter block ({total} bytes) must match block size (16)")
    if width < 1:
        raise ValueError("the counter must be at least one byte wide")
    return prefix, width, suffix, operator.index(first), bool(little_endian)
