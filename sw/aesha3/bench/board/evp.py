"""The benchmark's calls to OpenSSL, which go through the provider and the Linux port."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from aesha3 import provider, sources
from aesha3.bench.board.calls import KEY, Call, Work, data_of
from aesha3.bench.comparison import size_text
from aesha3.bench.libraries import Library

SIZES = {"16": 16, "64": 64, "512": 512, "2k": 2**11, "64k": 2**16}


class Kind(NamedTuple):
    algorithm: str
    """OpenSSL's name."""
    function: str
    """Of ``evp.c``."""
    needs: str
    cpu_constant: str | None
    iv: bytes | None = None


KINDS = {
    "ecb": Kind("AES-128-ECB", "evp_update", "ecb", "cpu_aes_mb_s"),
    "ctr": Kind("AES-128-CTR", "evp_update", "ctr", "cpu_aes_mb_s", b"aesha3" + bytes(10)),
    "cbc": Kind("AES-128-CBC", "evp_update", "cbc", "cpu_aes_mb_s", bytes(16)),
    "gcm": Kind("AES-128-GCM", "evp_seal", "gcm", None),
    "sha3": Kind("SHA3-256", "evp_digest", "sha3", "cpu_sha3_mb_s"),
}

_SOURCE = Path(__file__).with_suffix(".c")
_STOOD_IN_FOR = (
    *(f"aesha3_linux_{name}" for name in ("map", "unmap", "read", "write", "now", "sleep")),
    *(f"aesha3_linux_buffer_{name}" for name in ("open", "flush", "invalidate")),
    *("geteuid", "fstat64"),
)


def _reference(kind: str, library: Library, size: int) -> Work:
    data = data_of(size)
    if kind == "sha3":
        return lambda: library.hash_maker(KINDS[kind].algorithm)(data).digest()
    if kind == "gcm":
        return lambda: b"".join(library.aes(KEY, "GCM").encrypt_and_digest(data))
    return partial(library.aes(KEY, kind.upper()).encrypt, data)


CALLS = {
    f"evp_{name}_{label}": Call(
        f"evp_{name}_{label}",
        f"OpenSSL's {kind.algorithm}, {size_text(size)}",
        size,
        partial(_reference, name),
        frozenset([kind.needs]),
    )
    for name, kind in KINDS.items()
    for label, size in SIZES.items()
}
"""These prepare only the reference's work."""


def kind_of(row: str) -> Kind:
    return KINDS[row.split("_")[1]]


def build() -> Path:
    """Return the provider with ``evp.c`` in it. Its root folder is the current one."""
    return provider.build(
        [
            *(f"-I{sources.ROOT / 'sw/c/ports'}", '-DAESHA3_LINUX_ROOT="."'),
            *(f"-Wl,--wrap={name}" for name in _STOOD_IN_FOR),
            *("-Wl,--no-as-needed", "-lcrypto", "-Wl,-z,undefs"),  # the probe is preloaded
        ],
        [_SOURCE],
    )


def break_even(mb_s: Mapping[str, float], constants: Mapping[str, float]) -> dict[str, int | None]:
    """Return the size below which the CPU wins, or None if it always does.

    Only algorithms with a row of every size count. A call's time is taken as linear between rows.
    """
    found: dict[str, int | None] = {}
    for name, kind in KINDS.items():
        rows = {size: mb_s.get(f"evp_{name}_{label}", 0) for label, size in SIZES.items()}
        if not kind.cpu_constant or not all(rows.values()):
            continue
        lags = {size: size / rows[size] - size / constants[kind.cpu_constant] for size in rows}
        found[kind.algorithm] = None if lags[max(lags)] > 0 else 0
        for (small, behind), (large, ahead) in pairwise(lags.items()):
            if behind > 0 >= ahead:
                found[kind.algorithm] = round(small + (large - small) * behind / (behind - ahead))
    return found
