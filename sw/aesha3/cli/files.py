"""Hashing files in order and in bounded memory: small ones in batches, large ones as streams."""

from __future__ import annotations

import itertools
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from aesha3 import Device
from aesha3.algorithms import KANGAROO_TWELVE, Algorithm
from aesha3.cli import streams
from aesha3.Hash._sponge import Sponge
from aesha3.Hash._tree import Tree

CHUNK_BYTES = 2**20
_SMALL_FILE = 2**15
_BATCH_FILES = 1024
_REDRAW_SECONDS = 0.1
_BAR_CELLS = 20


class UnreadableError(Exception):
    """A file's own failure, set apart from the `OSError` of a closed pipe or a stalled device."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror)
        self.missing = isinstance(error, FileNotFoundError)


@contextmanager
def opened(name: str) -> Iterator[BinaryIO]:
    """Open a file, or standard input for ``-``."""
    try:
        if name != "-":
            with streams.reader(name) as file:
                yield file
        else:
            yield sys.stdin.buffer
    except OSError as error:
        raise UnreadableError(error) from error


class Hasher:
    """Hands each file's digest to its callback, in order, by the next `flush` at the latest."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._kind = ("", 0)
        self._messages: list[bytes] = []
        self._callbacks: list[Callable[[bytes], None]] = []
        self._bytes = 0

    def add(
        self, name: str, algorithm: Algorithm, size: int, done: Callable[[bytes], None]
    ) -> None:
        chunks = _chunks(name)
        first = next(chunks)
        if len(first) == CHUNK_BYTES:
            self.flush()
            is_tree = algorithm is KANGAROO_TWELVE
            sponge = Tree(self._device) if is_tree else Sponge(self._device, algorithm)
            with _progress(name) as advance:
                for chunk in itertools.chain([first], chunks):
                    sponge.absorb(chunk)
                    advance(len(chunk))
            done(sponge.digest(size))
            return
        if self._kind != (algorithm.name, size):
            self.flush()
            self._kind = (algorithm.name, size)
        self._messages.append(first)
        self._callbacks.append(done)
        self._bytes += len(first) + size
        if self._bytes >= CHUNK_BYTES or len(self._messages) == _BATCH_FILES:
            self.flush()

    def flush(self) -> None:
        if self._messages:
            name, size = self._kind
            digests = self._device.hash_many(name, self._messages, length=size)
            for done, digest in zip(self._callbacks, digests, strict=True):
                done(digest)
            self._messages, self._callbacks, self._bytes = [], [], 0
        sys.stdout.flush()


def _chunks(name: str) -> Iterator[bytes]:
    """Yield whole chunks, then a shorter one, which may be empty, once the file is closed."""
    with opened(name) as file:
        # A read allocates all that it asks for, which would cost a small file more than its bytes.
        chunk = file.read(small := min(_SMALL_FILE, CHUNK_BYTES))
        if len(chunk) == small:
            chunk += file.read(CHUNK_BYTES - small)
        while len(chunk) == CHUNK_BYTES:
            yield chunk
            chunk = file.read(CHUNK_BYTES)
    yield chunk


@contextmanager
def _progress(name: str) -> Iterator[Callable[[int], None]]:
    """Count a file's bytes on a terminal, with a bar if its size is known, and then erase it."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    total = done = 0
    due = 0.0
    with suppress(OSError):
        total = (os.fstat(0) if name == "-" else Path(name).stat()).st_size

    def advance(count: int) -> None:
        nonlocal done, due
        done += count
        if time.monotonic() >= due:
            due = time.monotonic() + _REDRAW_SECONDS
            text = f"{done / 2**20:,.0f} MiB"
            if done <= total:
                bar = "#" * (_BAR_CELLS * done // total)
                text = f"[{bar:{_BAR_CELLS}}] {done / total:4.0%} {text}"
            print(f"\r{text}\033[K", end="", file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        print("\r\033[K", end="", file=sys.stderr, flush=True)
