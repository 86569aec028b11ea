"""Where the hardware's sources are, in a checkout or an installed package."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLE = _PACKAGE / "_hardware"

ROOT = _BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parents[1]
"""The folder that holds ``hw/``, ``ip_repo/`` and ``overlays/``."""

TOP = "aesha3_ip"
REGISTERED_CORE = "aesha3_registered_core"


def rtl_files() -> list[Path]:
    """Return the packaged RTL in dependency order, the top level last."""
    return [ROOT / name for name in (ROOT / "hw/rtl/sources.f").read_text().split()]


def primitive_files() -> list[Path]:
    """Return the stand-ins for Vivado's primitives, which every other tool needs beside the RTL."""
    return sorted((ROOT / "hw/rtl/core/dsp/models").glob("*.sv"))
