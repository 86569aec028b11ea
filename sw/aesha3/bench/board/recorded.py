"""The projected rates, kept for a board, which has no simulator. As a program, it renews them."""

from __future__ import annotations

import json
from pathlib import Path

from aesha3 import profiles
from aesha3.errors import ToolError

PATH = Path(__file__).with_suffix(".json")


def mb_s(profile: str) -> dict[str, float]:
    """Return each row's rate. Only the profiles that have targets are recorded."""
    rates: dict[str, float] = json.loads(PATH.read_text()).get(profile, {})
    return rates


def renew() -> None:
    from aesha3.bench.board import probe, projection, targets  # they need the sim extra

    if not probe.find_valgrind():
        raise ToolError("only callgrind's counts are recorded; install valgrind")
    rows = {name: projection.project(profiles.load(name)).rows for name in targets.MB_S}
    rates = {
        profile: {name: float(f"{row.mb_s:.3g}") for name, row in each.items()}
        for profile, each in rows.items()
    }
    PATH.write_text(json.dumps(rates, indent=2) + "\n")


if __name__ == "__main__":
    renew()
