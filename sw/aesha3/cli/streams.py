"""Standard streams as the commands expect them, whether they came closed or non-blocking."""

from __future__ import annotations

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, TextIO


class _Waiting(io.FileIO):
    """Waits where a non-blocking file would block. The flag stays, as other programs share it."""

    def readinto(self, buffer: Any, /) -> int:
        while (count := super().readinto(buffer)) is None:
            select.select([self], [], [])
        return count

    def write(self, data: Any, /) -> int:
        while (count := super().write(data)) is None:
            select.select([], [self], [])
        return count


class _Results(_Waiting):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise OSError(f"write error: {error.strerror}") from None


class _Messages(_Waiting):
    """A message that cannot be shown stops nothing. The exit status still tells."""

    def write(self, data: Any, /) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def reader(path: str) -> BinaryIO:
    """Open a file whose reads are short only at its end."""
    return io.BufferedReader(_Waiting(path))


@contextmanager
def standard() -> Iterator[None]:
    """Stand in for the process's own streams. Those that a caller has redirected stay."""
    with ExitStack() as stack:
        for name, kind in {"stdin": _Waiting, "stdout": _Results, "stderr": _Messages}.items():
            stream = getattr(sys, name)
            if stream is getattr(sys, f"__{name}__"):
                ours = _reopened(stream, kind, writing=name != "stdin")
                stack.callback(setattr, sys, name, stream)
                stack.callback(_close, ours)
                setattr(sys, name, ours)
        yield


def _reopened(stream: TextIO | None, kind: type[_Waiting], *, writing: bool) -> TextIO:
    if stream is None:
        # Opened the wrong way round, so that any use fails and no other file takes its number.
        number = os.open(os.devnull, os.O_RDONLY if writing else os.O_WRONLY)
    else:
        stream.flush()
        number = stream.fileno()
    raw = kind(number, "w" if writing else "r", closefd=stream is None)
    return io.TextIOWrapper(
        io.BufferedWriter(raw) if writing else io.BufferedReader(raw),
        stream.encoding if stream else "utf-8",
        stream.errors if stream else "backslashreplace",
        line_buffering=True,
    )


def _close(stream: TextIO) -> None:
    with suppress(OSError):  # what is still unwritten has failed once, and been reported
        stream.close()
