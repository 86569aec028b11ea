"""The user's cache of things that are slow to make: tools, simulators and the provider.

A board uses it too, so it needs only the standard library.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aesha3.errors import ToolError

_MARK = ".complete"  # holds the size of each file


def folder(name: str) -> Path:
    """Return a folder of the cache, creating it. ``AESHA3_CACHE`` moves the cache."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "aesha3")
    root = os.environ.get("AESHA3_CACHE") or usual
    path = Path(root).expanduser().absolute() / name
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ToolError(f"cannot create {path}: {error.strerror}; set AESHA3_CACHE") from None
    return path


def key(files: Iterable[Path], *settings: object) -> str:
    """Return a name that changes with the files' contents or the settings' `repr`."""
    contents = [(file.name, file.read_bytes()) for file in files]
    return hashlib.sha256(repr((contents, settings)).encode()).hexdigest()[:16]


def entry(kind: str, name: str, fill: Callable[[Path], None]) -> Path:
    """Return the folder ``kind/name``, first calling `fill` on it, empty, if it is not complete.

    One process fills while the others wait. What an interrupted `fill` left is discarded, and so
    is an entry with a file that has since been lost or cut off, as by a power cut or a full disk.
    """
    path = folder(kind) / name
    # Filled in place and then marked, not renamed, as an installed tool records its own path.
    if _is_whole(path):
        return path
    try:
        with _locked(path.with_name(f"{name}.lock")):
            if not _is_whole(path):
                shutil.rmtree(path, ignore_errors=True)
                path.mkdir()
                fill(path)
                (path / _MARK).write_text(json.dumps(_sizes(path)))
    except OSError as error:
        raise ToolError(f"cannot make {path}: {error}") from None
    return path


def announce(work: str) -> None:
    """Say that slow work starts, if there is anywhere to say it."""
    if sys.stderr:  # or print would write among the program's results
        with suppress(OSError, ValueError):
            print(f"aesha3: {work}", file=sys.stderr)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # a forked child may have the file open still


def _sizes(path: Path) -> dict[str, int]:
    return {
        str(file.relative_to(path)): file.lstat().st_size
        for file in path.rglob("*")
        if file.is_file() and file.suffix != ".pyc"  # Python rewrites those
    }


def _is_whole(path: Path) -> bool:
    try:
        sizes = json.loads((path / _MARK).read_bytes())
        return all((path / name).lstat().st_size >= size for name, size in sizes.items())
    except (OSError, ValueError):
        return False
