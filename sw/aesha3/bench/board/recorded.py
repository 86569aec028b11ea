"""The projected rates, kept for a board, which has no simulator. As a program, it renews them."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from aesha3 import profiles
from aesha3.bench.board import chart, evp
from aesha3.bench.comparison import size_text
from aesha3.errors import ToolError

if TYPE_CHECKING:
    from aesha3.bench.board.projection import Projection, Row

PATH = Path(__file__).with_suffix(".json")


def mb_s(profile: str) -> dict[str, float]:
    """Return each row's rate. Only the profiles that have targets are recorded."""
    rates: dict[str, float] = json.loads(PATH.read_text()).get(profile, {})
    return rates


def renew() -> None:
    from aesha3.bench.board import probe, projection, targets  # they need the sim extra

    if not probe.find_valgrind():
        raise ToolError("only callgrind's counts are recorded; install valgrind")
    projections = {name: projection.project(profiles.load(name)) for name in targets.MB_S}
    rows = {name: each.rows for name, each in projections.items()}
    rates = {
        profile: {name: float(f"{row.mb_s:.3g}") for name, row in each.items()}
        for profile, each in rows.items()
    }
    PATH.write_text(json.dumps(rates, indent=2) + "\n")
    chart.PATH.write_text(chart.svg(rates[chart.PROFILE]))
    print(markdown(rows["pynq-z2"], rows["zcu104"]), end="\n\n")
    for projected in projections.values():
        print(evp_markdown(projected), end="\n\n")


def markdown(z2: dict[str, Row], zcu104: dict[str, Row]) -> str:
    """Return the table of ``docs/board-model.md``."""
    lines = [
        (
            "| Row | Work | PYNQ-Z2, MB/s | CPU load | Instructions | Copied, KiB | Faults "
            "| ZCU104, MB/s | CPU load | Synced, KiB |"
        ),
        "|---|---|" + "--:|" * 8,
    ]
    for (name, a), b in zip(z2.items(), zcu104.values(), strict=True):
        if name in evp.CALLS:
            continue
        a_rate, b_rate = (f"{row.mb_s:,.{2 if row.mb_s < 10 else 0}f}" for row in (a, b))
        lines.append(
            f"| `{name}` | {a.work} | {a_rate} | {a.cpu_load:.0%} | {round(a.instructions, -3):,} "
            f"| {a.copied / 1024:,.0f} | {a.faults} "
            f"| {b_rate} | {b.cpu_load:.0%} | {b.synced / 1024:,.1f} |"
        )
    return "\n".join(lines)


def evp_markdown(projected: Projection) -> str:
    """Return a table of ``docs/openssl.md``."""
    rows, sizes = projected.rows, " | ".join(map(size_text, evp.SIZES.values()))
    wins = {
        algorithm: "at every size" if size is None else f"below about {round(size, -1):,} B"
        for algorithm, size in projected.cpu_wins_below.items()
    }
    lines = [
        f"| `{projected.profile.name}` | {sizes} | Instructions, 64 B | The CPU wins |",
        "|---|" + "--:|" * 6 + "---|",
    ]
    for name, kind in evp.KINDS.items():
        rates = " | ".join(f"{rows[f'evp_{name}_{size}'].mb_s:.3g}" for size in evp.SIZES)
        count, cpu = rows[f"evp_{name}_64"].instructions, wins.get(kind.algorithm, "no figure")
        lines.append(f"| {kind.algorithm} | {rates} | {count:,} | {cpu} |")
    return "\n".join(lines)


if __name__ == "__main__":
    renew()
