"""The running totals of a program's processes, in a file for each, all in one folder.

The files are mapped, so a total costs no system call and survives however its process ends.
A file is a row of 512-byte entries. Each has a `Record`'s five counts as native 64-bit numbers,
then its three texts as UTF-8, with tabs between and zeros after.
An entry with no text is unused.
"""

from __future__ import annotations

import mmap
import os
import struct
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Label = tuple[str, str, str]
"""A record's first three fields."""
Result = TypeVar("Result")

_TOTALS = struct.Struct("5Q")
_CALLS, _BYTES, _TRANSFERS, _CYCLES, _OBJECTS = range(5)
_ENTRY = 512
_ENTRIES = 1024  # several times the algorithms that there are, in all the libraries


class Record(NamedTuple):
    algorithm: str
    library: str = ""
    reason: str = ""
    """Why the calls stayed in software. Empty if they went to the device."""
    calls: int = 0
    bytes: int = 0
    transfers: int = 0
    cycles: int = 0
    objects: int = 0
    """How many of the calls started a cipher or a hash."""


class _Book:
    """One process's file, which is made at its first entry."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._memory: memoryview | None = None
        self._entries: dict[Label, memoryview] = {}

    def add_call(self, label: Label, size: int, starts: bool) -> None:
        with self._lock:
            counts = self._entries.get(label) or self._enter(label)
            counts[_CALLS] += 1
            counts[_BYTES] += size
            counts[_OBJECTS] += starts

    def add_transfer(self, label: Label, cycles: int) -> None:
        with self._lock:
            counts = self._entries.get(label) or self._enter(label)
            counts[_TRANSFERS] += 1
            counts[_CYCLES] += cycles

    def _enter(self, label: Label) -> memoryview:
        """Start the label's entry, and return its counts."""
        self._memory = self._memory or memoryview(self._map())
        entry = self._memory[_ENTRY * len(self._entries) :][:_ENTRY]
        counts = self._entries[label] = entry[: _TOTALS.size].cast("Q")
        text = "\t".join(label).encode()[: _ENTRY - _TOTALS.size]
        entry[_TOTALS.size :][: len(text)] = text
        return counts

    def _map(self) -> mmap.mmap:
        try:
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
                file.truncate(_ENTRY * _ENTRIES)
                return mmap.mmap(file.fileno(), 0)
        except (FileNotFoundError, PermissionError):  # it has outlived the run, or changed user
            return mmap.mmap(-1, _ENTRY * _ENTRIES)


class _Thread(threading.local):
    label: Label | None = None
    """What this thread's transfers are for."""


_book: _Book | None = None
_thread = _Thread()


def open_in(folder: Path) -> None:
    """Keep totals from now on, here and in forked children."""
    global _book  # noqa: PLW0603
    _book = _Book(folder)


def is_open() -> bool:
    return _book is not None


def add_call(label: Label, size: int, *, starts: bool) -> None:
    if _book:
        _book.add_call(label, size, starts)


def add_transfer(cycles: int) -> None:
    if _book and _thread.label:
        _book.add_transfer(_thread.label, cycles)


def charged(label: Label, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Result:
    """Do the work, and count its transfers under the label."""
    outer = _thread.label
    try:
        _thread.label = label
        return work(*args, **kwargs)
    finally:
        _thread.label = outer


def read(folder: Path) -> Iterator[Record]:
    for path in folder.iterdir():
        entries = path.read_bytes()
        for at in range(0, len(entries), _ENTRY):
            text = entries[at + _TOTALS.size : at + _ENTRY].rstrip(b"\0").decode(errors="replace")
            if text.count("\t") == 2:
                algorithm, library, reason = text.split("\t")
                yield Record(algorithm, library, reason, *_TOTALS.unpack_from(entries, at))


def _start_afresh() -> None:
    if _book:
        open_in(_book.folder)


os.register_at_fork(after_in_child=_start_afresh)
