"""The board's two kinds of `aesha3.backend.Memory`."""

from __future__ import annotations

import ctypes
import os
import weakref
from typing import Any

# Smaller buffers may come from outside the contiguous pool, and lie above 4 GiB.
_SMALLEST = 8192
_FREED = memoryview(bytearray())

_live: weakref.WeakSet[DmaMemory] = weakref.WeakSet()


class DmaMemory:
    """A cacheable pynq buffer. pynq releases it when it is freed and its last view has died."""

    def __init__(self, device: Any, size: int, address_bits: int) -> None:
        try:
            buffer = device.allocate((max(size, _SMALLEST),), "u1", cacheable=True)
        except RuntimeError as error:
            raise MemoryError(f"cannot allocate {size} bytes of DMA memory: {error}") from error
        self.address = int(buffer.device_address)
        reach = min(address_bits, 32)  # the transport writes only the low address word
        if self.address + size > 2**reach:
            raise MemoryError(f"pynq gave memory at {self.address:#x}, beyond {reach} address bits")
        buffer.fill(0)
        buffer.flush()
        self.view = memoryview(buffer)[:size]
        self._buffer = buffer
        self._pointer = buffer.virtual_address
        self._flush, self._invalidate = device.flush, device.invalidate
        _live.add(self)

    # Both go to the device directly, as slicing a PynqBuffer costs more than a whole small call.

    def flush(self, offset: int, size: int, /) -> None:
        self._flush(self._handle(offset, size), offset, self._pointer + offset, size)

    def invalidate(self, offset: int, size: int, /) -> None:
        self._invalidate(self._handle(offset, size), offset, self._pointer + offset, size)

    def free(self) -> None:
        # Not freebuffer(), which would unmap the pages under any view that is still held.
        self.view, self._buffer = _FREED, None

    def _handle(self, offset: int, size: int) -> object:
        if self._buffer is None:
            raise ValueError("the DMA memory has been freed")
        if not 0 <= offset <= offset + size <= len(self.view):
            raise ValueError(f"there are no {size} bytes at {offset} of {len(self.view)}")
        return self._buffer.bo


class HostMemory:
    """Ordinary memory, for a design in which the CPU moves every word."""

    address = 0

    def __init__(self, size: int) -> None:
        self.view = memoryview(bytearray(size))

    def flush(self, offset: int, size: int, /) -> None:
        pass

    def invalidate(self, offset: int, size: int, /) -> None:
        pass

    def free(self) -> None:
        self.view = _FREED


def _keep_after_fork() -> None:
    # A child shares its parent's buffer handles, and would close them as it collects its copies.
    for memory in _live:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(memory._buffer))


os.register_at_fork(after_in_child=_keep_after_fork)
