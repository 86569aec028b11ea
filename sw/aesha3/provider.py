"""Compiles the OpenSSL provider in ``sw/c``, once for each set of sources."""

from __future__ import annotations

import os
import platform
import shlex
import subprocess
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from aesha3 import cache, sources
from aesha3.errors import ToolError

_SOURCES = sources.ROOT / "sw/c"
_FOLDERS = ("include", "jobs", "driver", "ports", "provider")
_MODULE = "aesha3.so"

_FLAGS = (
    *("-std=c11", "-O2", "-g", "-fPIC", "-fvisibility=hidden", "-fno-plt", "-pthread"),
    *("-D_GNU_SOURCE=", "-D_FILE_OFFSET_BITS=64", "-fstack-protector-strong"),
    # It stays loaded, since the process's device and fork handlers outlive any one OpenSSL.
    *("-shared", "-Wl,-z,nodelete", "-Wl,-z,now", "-Wl,-z,defs"),
)
_PACKAGES = {"stdio.h": "libc6-dev", "openssl/core_dispatch.h": "libssl-dev"}


def build(extra_flags: Sequence[str] = (), extra_files: Sequence[Path] = ()) -> Path:
    """Return the provider's module, compiling it if need be. ``CC`` names the compiler."""
    files = [file for name in _FOLDERS for file in sorted((_SOURCES / name).glob("*.[ch]"))]
    files += extra_files
    compiler = shlex.split(os.environ.get("CC") or "cc")
    flags = [*_FLAGS, f'-DAESHA3_PROVIDER_VERSION="{metadata.version("aesha3")}"', *extra_flags]

    def compile_into(folder: Path) -> None:
        for header, package in _PACKAGES.items():
            if _run([*compiler, *flags, "-E", "-include", header, "-xc", os.devnull]).returncode:
                raise ToolError(f"the OpenSSL provider needs {header}; install {package}")
        cache.announce("compiling the OpenSSL provider, once")
        units = [file for file in files if file.suffix == ".c"]
        command: list[str | Path] = [*compiler, *flags, "-I", _SOURCES / "include", *units]
        done = _run([*command, "-ldl", "-o", folder / _MODULE])
        if done.returncode:
            raise ToolError(f"cannot compile the OpenSSL provider:\n{done.stderr.strip()}")

    key = cache.key(files, compiler, flags, platform.machine())
    return cache.entry("provider", key, compile_into) / _MODULE


def _run(command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        need = f"the OpenSSL provider needs a C compiler ({command[0]}: {error.strerror})"
        raise ToolError(f"{need}; install gcc") from None
