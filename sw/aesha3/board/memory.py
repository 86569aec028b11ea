"""The board's two kinds of `aesha3.backend.Memory`."""

from __future__ import annotations

import ctypes
import operator
import os
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from aesha3.buffers import address

Sync = Callable[[int, int], Any]
"""Takes an offset and a size."""

Upkeep = Callable[[Any], tuple[Sync, Sync]]
"""Gives a pynq buffer's flush and invalidate."""

# Smaller buffers may come from outside the contiguous pool, and lie above 4 GiB.
_SMALLEST = 8192
_FREED = memoryview(bytearray())

skip: Sync = operator.is_  # does nothing, in a third of the time that a function of ours would

_allocated: weakref.WeakSet[DmaMemory] = weakref.WeakSet()


def ranged(buffer: Any) -> tuple[Sync, Sync]:
    """The upkeep that syncs what is asked. From 3.1 on, pynq's own syncs the whole allocation."""
    bo, device = buffer.bo, buffer.device
    if not hasattr(bo, "sync"):  # pynq 3.0, which has no use for the pointer
        return (
            lambda offset, size: device.flush(bo, offset, 0, size),
            lambda offset, size: device.invalidate(bo, offset, 0, size),
        )
    from pyxrt import xclBOSyncDirection  # type: ignore[import-not-found]

    sync = bo.sync
    to_device = xclBOSyncDirection.XCL_BO_SYNC_BO_TO_DEVICE
    from_device = xclBOSyncDirection.XCL_BO_SYNC_BO_FROM_DEVICE
    return (
        lambda offset, size: sync(to_device, size, offset),
        lambda offset, size: sync(from_device, size, offset),
    )


def no_upkeep(_buffer: Any) -> tuple[Sync, Sync]:
    """That of a DMA that sees the CPU's caches."""
    return skip, skip


def _refuse(_offset: int, _size: int, /) -> None:
    raise ValueError("the DMA memory has been freed")


class DmaMemory:
    """A pynq buffer. pynq releases it when it is freed and its last view has died."""

    __slots__ = ("__weakref__", "address", "buffer", "flush", "invalidate", "view")

    def __init__(self, buffer: Any, view: memoryview, upkeep: Upkeep) -> None:
        self.address = int(buffer.device_address)
        self.view = view
        self.buffer = buffer
        self.flush, self.invalidate = upkeep(buffer)

    def write_back(self) -> None:
        """Flush all of it, whatever its upkeep."""
        if self.buffer is not None:
            ranged(self.buffer)[0](0, len(self.view))

    def free(self) -> None:
        if self.flush is skip:  # a wipe may have reached only the cache
            self.write_back()
        # Not freebuffer(), which would unmap the pages under any view that is still held.
        self.view, self.buffer = _FREED, None
        self.flush = self.invalidate = _refuse


class HostMemory:
    """Ordinary memory, for a design in which the CPU moves every word."""

    address = 0
    flush = invalidate = staticmethod(skip)

    def __init__(self, size: int) -> None:
        self.view = memoryview(bytearray(size))

    def free(self) -> None:
        self.view = _FREED


class Pool:
    """The pynq buffers that one DMA can reach."""

    def __init__(self, device: Any, address_bits: int) -> None:
        self._device = device
        self._address_bits = min(address_bits, 32)  # the transport writes only the low word
        self._own: weakref.WeakSet[DmaMemory] = weakref.WeakSet()
        self.upkeep: Upkeep = ranged

    def change_upkeep(self, upkeep: Upkeep) -> None:
        """Also for the memory that is allocated, which starts with no dirty line."""
        self.upkeep = upkeep
        for memory in self._own:
            if memory.buffer is not None:
                memory.write_back()
                memory.flush, memory.invalidate = upkeep(memory.buffer)

    def allocate(self, size: int) -> DmaMemory:
        try:
            buffer = self._device.allocate((max(size, _SMALLEST),), "u1", cacheable=True)
        except RuntimeError as error:
            raise MemoryError(f"cannot allocate {size} bytes of DMA memory: {error}") from error
        if buffer.device_address + buffer.nbytes > 1 << self._address_bits:
            raise MemoryError(
                f"pynq gave memory at {buffer.device_address:#x}, "
                f"beyond {self._address_bits} address bits"
            )
        buffer.fill(0)
        memory = DmaMemory(buffer, memoryview(buffer).cast("B")[:size], self.upkeep)
        memory.flush(0, buffer.nbytes)
        self._own.add(memory)
        _allocated.add(memory)
        return memory

    def adopt(self, view: memoryview, /) -> tuple[DmaMemory, int] | None:
        """Return the buffer from ``pynq.allocate`` that holds a view, and the view's offset."""
        # Slices and copies carry a device address too, and a copy's is meaningless. Only the
        # constructor sets `freed`, so that marks the allocation itself.
        owner: Any = view.obj
        while not hasattr(owner, "freed"):
            if isinstance(owner, np.ndarray):
                owner = owner.base
            elif type(owner) is memoryview:
                owner = owner.obj
            else:
                return None
        if getattr(owner, "device", None) is not self._device:
            return None
        if owner.freed:
            raise ValueError("the pynq buffer has been freed")
        # Nothing is kept for the next call: it would pin the allocation past the user's free.
        whole, start = memoryview(owner), owner.device_address
        if start % 64 or not whole.c_contiguous or start + whole.nbytes > 1 << self._address_bits:
            return None
        whole = whole.cast("B")
        offset = 0 if view.nbytes == len(whole) else _pointer(view) - _pointer(whole)
        return DmaMemory(owner, whole, self.upkeep), offset


def _pointer(view: memoryview) -> int:
    # ctypes is several times quicker than numpy, but takes only what is writable.
    return address(view) if view.readonly else ctypes.addressof(ctypes.c_char.from_buffer(view))


def _keep_after_fork() -> None:
    # A child shares its parent's buffer handles, and would close them as it collects its copies.
    for memory in _allocated:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(memory.buffer))


os.register_at_fork(after_in_child=_keep_after_fork)
