"""The user's cache of things that are slow to make: tools, simulators and synthesis results."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from aesha3.errors import ToolError

try:
    import filelock
    import platformdirs
except ImportError as error:
    raise ToolError(f"{error.name} is missing; install aesha3 with its sim extra") from None


def folder(name: str) -> Path:
    """Return a folder of the cache, creating it. ``AESHA3_CACHE`` moves the cache."""
    root = os.environ.get("AESHA3_CACHE") or platformdirs.user_cache_dir("aesha3")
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

    One process fills while the others wait. What an interrupted `fill` left is discarded.
    """
    path = folder(kind) / name
    # Filled in place and then marked, not renamed, as an installed tool records its own path.
    complete = path / ".complete"
    if complete.exists():
        return path
    try:
        with filelock.FileLock(path.with_name(f"{name}.lock")):
            if not complete.exists():
                shutil.rmtree(path, ignore_errors=True)
                path.mkdir()
                fill(path)
                complete.touch()
    except OSError as error:
        raise ToolError(f"cannot make {path}: {error}") from None
    return path
