"""Users' data as flat bytes, and results as `bytes` with no second copy."""

from __future__ import annotations

import ctypes
import functools
import io
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

    Readable = ReadableBuffer
    Writable = WriteableBuffer
else:
    Readable = Writable = object

Bytes = bytes | bytearray | memoryview
Call = TypeVar("Call", bound=Callable[..., Any])

_BYTE = np.dtype(np.uint8)

LARGEST_RESULT: Final = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def readable(data: Readable) -> bytes | memoryview:
    """Return the bytes of any contiguous buffer, without copying them."""
    if type(data) is bytes:
        return data
    if type(data) is bytearray:
        return memoryview(data)
    if getattr(data, "freed", False):
        raise ValueError("the pynq buffer has been freed")
    if isinstance(data, np.ndarray):
        if data.dtype is _BYTE and data.strides == (1,) and data.size:
            return memoryview(data)
        if data.dtype.hasobject:
            raise TypeError("an array of objects is not bytes")
    elif isinstance(data, np.generic) and not isinstance(data, np.bytes_ | np.void):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    view = memoryview(data)
    if not view.c_contiguous:
        raise BufferError("the buffer is not contiguous")
    if view.format == "O":
        raise TypeError("an array of objects is not bytes")
    return view.cast("B") if view.nbytes else memoryview(b"" if view.readonly else bytearray())


def string(value: Readable, what: str, *, words: bool = True) -> bytes:
    """Return a copy of one key, nonce or the like.

    An array of several, or of numbers, is refused: its memory is not what its user means.
    Unsigned `words` are taken as they lie, where their order cannot matter.
    """
    if type(value) is bytes:
        return value
    data, shaped = bytes(readable(value)), np.asarray(memoryview(value))
    one_row = shaped.ndim > 0 and set(shaped.shape[:-1]) <= {1}
    if isinstance(value, np.void) or (
        one_row and (shaped.itemsize == 1 or (words and shaped.dtype.kind == "u"))
    ):
        return data
    found = f"{shaped.ndim}-D {shaped.dtype}"
    del shaped  # it would outlive the call in the traceback
    raise TypeError(f"the {what} must be one string of bytes, not an array of {found}")


def writable(output: Writable, size: int) -> memoryview:
    view = memoryview(output if type(output) is bytearray else readable(output))
    if view.readonly:
        raise TypeError("output must be a bytearray or a writeable memoryview")
    if len(view) != size:
        raise ValueError(f"output must have the same length as the input ({size} bytes)")
    return view


def address(view: memoryview) -> int:
    """Return where a view starts in this process's memory."""
    if view and not view.readonly:  # a third of the cost
        return ctypes.addressof(ctypes.c_char.from_buffer(view))
    pointer: int = np.frombuffer(view, np.uint8).__array_interface__["data"][0]
    return pointer


def shift(output: memoryview, data: Bytes) -> int | None:
    """Return how far an output starts after data of its length, or None if they do not overlap."""
    if type(data) is bytes:
        return None
    if output is data:
        return 0 if data else None
    distance = address(output) - address(memoryview(data))
    return distance if abs(distance) < len(data) else None


def check_result_size(size: int) -> None:
    if size > LARGEST_RESULT:
        raise ValueError(
            f"the result would take {size:,} bytes, and this machine has {LARGEST_RESULT:,}"
        )


def result_file(size: int) -> io.BytesIO:
    """Return a file to write a result into. Its `getvalue` then hands over the same memory."""
    check_result_size(size)
    return io.BytesIO(bytes(size))


def releasing(call: Call) -> Call:
    """Keep views of a call's arguments out of its exceptions, where they would pin an mmap open."""

    @functools.wraps(call)
    def released(*arguments: Any, **options: Any) -> Any:
        try:
            return call(*arguments, **options)
        except BaseException as error:
            del arguments, options
            clear_frames(error)
            raise

    return cast(Call, released)


def clear_frames(error: BaseException) -> None:
    """Clear the frames below the one that caught an error, and those of its causes in there."""
    assert error.__traceback__
    inside, cause = {error.__traceback__.tb_frame}, cast("BaseException | None", error)
    while cause and (entry := cause.__traceback__) and entry.tb_frame in inside:
        while below := entry.tb_next:
            inside.add(below.tb_frame)
            # A cleared frame still holds its function, and so what that closes over.
            if set(below.tb_frame.f_code.co_freevars) - {"__class__", "call"}:
                entry.tb_next = None
            entry = below
        cause = cause.__context__
    for frame in inside - {error.__traceback__.tb_frame}:
        frame.clear()
