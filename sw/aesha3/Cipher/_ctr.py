"""Counter mode."""

from __future__ import annotations

import numbers
import operator
import os
from typing import Any

from aesha3 import jobs
from aesha3.buffers import Readable, string
from aesha3.Cipher._base import KeystreamCipher, check_threads
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.modes.ctr import Ctr, Shape, shape
from aesha3.Util.Counter import CounterParams

_ONE_THREAD = 1
_AFTER_NONCE = [shape(size, jobs.UNIT - size, False) for size in range(jobs.UNIT)]


class CtrMode(KeystreamCipher):
    __slots__ = ("_mode",)

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        *,
        nonce: Readable | None = None,
        initial_value: int | Readable | None = None,
        counter: CounterParams | None = None,
        threads: int = _ONE_THREAD,
    ) -> None:
        if threads is not _ONE_THREAD:
            check_threads(threads)
        if counter is not None:
            if nonce is not None or initial_value is not None:
                raise TypeError("'counter' and 'nonce'/'initial_value' are mutually exclusive")
            self._mode = _counting_as(key, counter)
        else:
            if type(nonce) is not bytes:
                nonce = os.urandom(8) if nonce is None else string(nonce, "nonce")
            if len(nonce) >= jobs.UNIT:
                raise ValueError("Nonce is too long")
            counting = _AFTER_NONCE[len(nonce)]
            first = 0 if initial_value is None else _first(initial_value, counting)
            self._mode = Ctr(key, nonce, counting, first, b"")
        self._device = device
        self._place = "", 0, None

    @property
    def nonce(self) -> bytes:
        if self._mode.suffix:
            raise AttributeError("the cipher has no 'nonce', as Counter.new was given a suffix")
        return self._mode.prefix

    def _mode_for(self, decrypts: bool, size: int) -> Ctr:
        if self._place[1] + size > self._mode.shape.longest:
            raise MessageTooLongError("The counter would wrap around to its first value")
        return self._mode


def _first(initial_value: Any, counting: Shape) -> int:
    if isinstance(initial_value, int | numbers.Integral):
        if not 0 <= int(initial_value) < counting.period:
            raise ValueError(f"Initial counter value does not fit in {counting.width} bytes")
        return int(initial_value)
    value = string(initial_value, "initial value", words=False)
    if len(value) != counting.width:
        raise ValueError(
            f"Incorrect length for counter byte string ({len(value)} bytes, "
            f"expected {counting.width})"
        )
    return int.from_bytes(value, "big")


def _counting_as(key: jobs.Key, counter: Any) -> Ctr:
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
    counting = shape(len(prefix), width, bool(little_endian))
    return Ctr(key, prefix, counting, _first(operator.index(first), counting), suffix)
