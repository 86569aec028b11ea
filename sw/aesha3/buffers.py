"""Users' data as flat bytes, and results as `bytes` with no second copy."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

    Readable = ReadableBuffer
    Writable = WriteableBuffer
else:
    Readable = Writable = object

Bytes = bytes | bytearray | memoryview


def readable(data: Readable) -> bytes | memoryview:
    """Return the bytes of any contiguous buffer, without copying them."""
    if type(data) is bytes:
        return data
    if getattr(data, "freed", False):
        raise ValueError("the pynq buffer has been freed")
    view = memoryview(data)
    if not view.c_contiguous:
        raise BufferError("the buffer is not contiguous")
    if view.format == "O":
        raise TypeError("an array of objects is not bytes")
    return view.cast("B") if view.nbytes else memoryview(b"" if view.readonly else bytearray())


def writable(output: Writable, size: int) -> memoryview:
    view = memoryview(readable(output))
    if view.readonly:
        raise TypeError("output must be a bytearray or a writeable memoryview")
    if len(view) != size:
        raise ValueError(f"output must have the same length as the input ({size} bytes)")
    return view


def address(view: memoryview) -> int:
    """Return where a view starts in this process's memory."""
    pointer: int = np.frombuffer(view, np.uint8).__array_interface__["data"][0]
    return pointer


def safe_from(output: memoryview, data: Bytes) -> memoryview:
    """Return the data, copied if early results in `output` would land on what is still unread."""
    view = memoryview(data)
    return memoryview(bytes(view)) if 0 < address(output) - address(view) < len(view) else view


def result_file(size: int) -> io.BytesIO:
    """Return a file to write a result into. Its `getvalue` then hands over the same memory."""
    return io.BytesIO(bytes(size))
