"""DMA memory that belongs to the user, which the transport moves with no copy."""

from __future__ import annotations

import contextlib
import functools
import io
import operator
import os
import sys
import weakref
from collections.abc import Callable

import numpy as np

from aesha3.backend import Backend, Memory
from aesha3.buffers import Bytes, address
from aesha3.errors import DeviceError

LINE = 64
"""The DMA gets whole cache lines, so it can never touch the bytes beside a buffer."""

# Below this, a copy costs less than the transfers that it would save.
_SMALLEST = 64 * 1024
_ORDINARY = (bytes, bytearray, type(io.BytesIO().getbuffer().obj))


class _Owner(np.ndarray):
    """The base of every view of one allocation. It zeroes the bytes once nothing can read them."""

    process: int | None = None
    flush: Callable[[], None]

    # Unlike `weakref.finalize`, this also runs after the exit handlers, when modules may be empty.
    _getpid, _is_finalizing = staticmethod(os.getpid), staticmethod(sys.is_finalizing)

    def __del__(self) -> None:
        if self.process == self._getpid():  # a forked child shares the pages with its parent
            self.fill(0)
            if not self._is_finalizing():
                self.flush()


class DeviceBuffer(np.ndarray):  # numpy 1.21 cannot subscript it
    """Bytes in DMA memory. They are zeroed and given back with the last view that shows them."""

    _release: Callable[[], object] | None = None

    def free(self) -> None:
        """End its use for DMA. Arrays and views that remain are ordinary memory."""
        if self._release:
            self._release()

    def __enter__(self) -> DeviceBuffer:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.free()


class UserMemory:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._has_dma = backend.dma is not None
        self._by_mark: dict[int, tuple[Memory, int]] = {}
        """Each buffer and its pointer, under every multiple of `_SMALLEST` that lies in it."""

    def allocate(self, size: int) -> DeviceBuffer:
        if (size := operator.index(size)) < 0:
            raise ValueError("a buffer's size must not be negative")
        memory = self._backend.allocate(max(size, 1))
        pointer = address(memory.view)
        marks = range(-(-pointer // _SMALLEST), -(-(pointer + size) // _SMALLEST))
        self._by_mark.update(dict.fromkeys(marks, (memory, pointer)))
        owner = _Owner((size,), np.uint8, memory.view)
        buffer = owner.view(DeviceBuffer)
        release = weakref.finalize(owner, self._release, memory, marks)
        release.atexit = False
        buffer._release = release
        owner.flush = functools.partial(self._flush, memory, memory.view, release)
        owner.process = os.getpid()
        return buffer

    def locate(self, data: Bytes) -> tuple[Memory, int] | None:
        """Return the DMA memory that holds all of some data, and the data's offset in it."""
        if len(data) < _SMALLEST or type(data) is not memoryview or type(data.obj) in _ORDINARY:
            return None
        return (self._find(data) or self._backend.adopt(data)) if self._has_dma else None

    def _find(self, view: memoryview) -> tuple[Memory, int] | None:
        # By address, so that any view of a buffer is known and no copy of one is mistaken for it.
        if self._by_mark:
            start = address(view)
            if found := self._by_mark.get(-(-start // _SMALLEST)):
                memory, pointer = found
                if 0 <= start - pointer <= len(memory.view) - len(view):
                    return memory, start - pointer
        return None

    def _flush(
        self, memory: Memory, view: memoryview, release: weakref.finalize[..., _Owner]
    ) -> None:
        if release.alive:
            with contextlib.suppress(DeviceError):  # a closed simulator has no memory left
                memory.flush(0, len(view))
        elif self._has_dma and (found := self._backend.adopt(view)):
            # After `free`, views have kept the board's pages until now.
            found[0].flush(found[1], len(view))
            found[0].free()

    def _release(self, memory: Memory, marks: range) -> None:
        for mark in marks:
            del self._by_mark[mark]
        memory.free()
