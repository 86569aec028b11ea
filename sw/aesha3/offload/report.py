"""Adds up records, from whatever processes or languages, and gives them as JSON and as text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from aesha3.bench.board import model
from aesha3.offload.ledger import Record
from aesha3.offload.projection import Projector
from aesha3.profiles import Profile
from aesha3.tables import Cell, table

Summary = dict[str, Any]

_COUNTS = ("calls", "bytes", "transfers", "cycles")
_TIMES = ("device_seconds", "cpu_seconds")
_DOUBT = 2  # the model's error, as a factor


def summarise(records: Iterable[Record], profile: Profile | None, backend: str) -> Summary:
    """Return the JSON report. A design for a board that has no model has no projection."""
    offloaded: dict[tuple[str, str], list[Record]] = defaultdict(list)
    software: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in records:
        (software if record.reason else offloaded)[record.algorithm, record.reason].append(record)
    projector = Projector(profile) if profile and profile.board in model.BOARDS else None
    total = _totals([record for group in offloaded.values() for record in group], projector)
    return {
        "profile": profile.name if profile else None,
        "backend": backend,
        "board": profile.board if profile else None,
        **total,
        "algorithms": {name: _totals(it, projector) for (name, _), it in sorted(offloaded.items())},
        "software": [
            {"algorithm": name, "reason": reason, "calls": sum(each.calls for each in group)}
            for (name, reason), group in sorted(software.items())
        ],
    }


def _totals(records: list[Record], projector: Projector | None) -> Summary:
    totals: Summary = {name: sum(getattr(each, name) for each in records) for name in _COUNTS}
    totals["projected"] = projector and {
        name: sum(map(getattr(projector, name), records)) for name in _TIMES
    }
    return totals


def text(summary: Summary) -> str:
    if summary["algorithms"]:
        heading = ["On the device", *map(str.capitalize, _COUNTS)]
        heading += ["Projected ms", "CPU alone, ms"] if summary["projected"] else []
        rows = [*summary["algorithms"].items(), ("Total", summary)]
        lines = ["", *table(heading, (_row(*each) for each in rows))]
    else:
        lines = ["No call went to the device."]
    if summary["software"]:
        kept = [[each["algorithm"], each["calls"], each["reason"]] for each in summary["software"]]
        lines += ["", *table(["In software", "Calls", "Why"], kept)]
    if summary["transfers"] and summary["projected"]:
        lines += ["", *_verdict(summary)]
    return "\n".join(lines)


def _row(name: str, totals: Summary) -> list[Cell]:
    times = [1e3 * totals["projected"][each] for each in _TIMES] if totals["projected"] else []
    return [name, *(totals[each] for each in _COUNTS), *times]


def _verdict(summary: Summary) -> list[str]:
    device, cpu = (summary["projected"][each] for each in _TIMES)
    if cpu > _DOUBT * device:
        verdict = f"Offloading would make these calls {cpu / device:.1f} times as fast."
    elif device > _DOUBT * cpu > 0:
        each = summary["bytes"] // summary["transfers"]
        verdict = (
            f"Offloading would make these calls take {device / cpu:.1f} times as long, "
            f"at {each:,} bytes a transfer."
        )
    else:
        verdict = "Offloading would make no difference that the projection can tell."
    return [f"Times are projected for the {summary['board']} board, not measured.", verdict]
