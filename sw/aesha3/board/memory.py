"""The board's two kinds of `aesha3.backend.Memory`."""

from __future__ import annotations

import ctypes
import os
import weakref
from typing import Any

import numpy as np

from aesha3.buffers import address

# Smaller buffers may come from outside the contiguous pool, and lie above 4 GiB.
_SMALLEST = 8192
_FREED = memoryview(bytearray())

_live: weakref.WeakSet[DmaMemory] = weakref.WeakSet()


class DmaMemory:
    """A pynq buffer. pynq releases it when it is freed and its last view has died."""

    def __init__(self, device: Any, buffer: Any, size: int) -> None:
        self.address = int(buffer.device_address)
        self.view = memoryview(buffer).cast("B")[:size]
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


def allocate(device: Any, size: int, address_bits: int) -> DmaMemory:
    try:
        buffer = device.allocate((max(size, _SMALLEST),), "u1", cacheable=True)
    except RuntimeError as error:
        raise MemoryError(f"cannot allocate {size} bytes of DMA memory: {error}") from error
    if not _in_reach(buffer, address_bits):
        raise MemoryError(
            f"pynq gave memory at {buffer.device_address:#x}, "
            f"beyond {min(address_bits, 32)} address bits"
        )
    buffer.fill(0)
    buffer.flush()
    return DmaMemory(device, buffer, size)


def adopt(device: Any, view: memoryview, address_bits: int) -> tuple[DmaMemory, int] | None:
    """Return the buffer from ``pynq.allocate`` that holds a view, and the view's offset in it."""
    # Slices and copies carry a device address too, and a copy's is meaningless. Only the
    # constructor sets `freed`, so that marks the allocation itself.
    owner: Any = view.obj
    while isinstance(owner, np.ndarray | memoryview) and not hasattr(owner, "freed"):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    if getattr(owner, "device", None) is not device or not hasattr(owner, "freed"):
        return None
    if owner.freed:
        raise ValueError("the pynq buffer has been freed")
    if owner.device_address % 64 or not owner.flags.c_contiguous:
        return None
    if not _in_reach(owner, address_bits):
        return None
    return DmaMemory(device, owner, owner.nbytes), address(view) - owner.virtual_address


def _in_reach(buffer: Any, address_bits: int) -> bool:
    # The transport writes only the low address word.
    return bool(buffer.device_address + buffer.nbytes <= 2 ** min(address_bits, 32))


def _keep_after_fork() -> None:
    # A child shares its parent's buffer handles, and would close them as it collects its copies.
    for memory in _live:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(memory._buffer))


os.register_at_fork(after_in_child=_keep_after_fork)
