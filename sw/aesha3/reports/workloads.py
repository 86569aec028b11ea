"""The power reports that a build made from recorded activity, one for each workload."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aesha3.reports.files import Power, read
from aesha3.reports.text import ReportError, describe

INDEX = "power/estimate.json"


@dataclass(frozen=True)
class Workload:
    """Vivado's estimate for our IP, or for the core built alone, while it does one kind of work."""

    title: str
    dynamic_w: float | None
    """None if the report has no row for it, as for anything under 1 mW."""
    gbit_s: float | None
    """Simulated cycles at the estimate's clock. None while idle."""
    pj_per_bit: float | None
    nets_matched: float
    """The share of the whole design's nets that had recorded activity."""
    registers_matched: float
    """The same share of our own flip-flops, from which Vivado works out the rest."""


def read_workloads(
    folder: Path, mhz: float | None, watts_of: Callable[[Power], float | None], errors: list[str]
) -> dict[str, Workload]:
    """Read what a build at `mhz` left, if anything. What is left out is explained in `errors`."""
    index, found = folder / INDEX, {}
    if not index.is_file():
        return {}
    try:
        estimated_mhz, registers, recordings = _read_index(index)
        if mhz and not math.isclose(mhz, estimated_mhz, rel_tol=1e-3):
            raise ReportError(
                f"{str(index)!r} is from a build at {estimated_mhz:.4g} MHz, not {mhz:.4g}"
            )
    except (ReportError, OSError) as error:
        errors.append(describe(error))
        return {}
    for name, (title, bits_per_cycle) in recordings.items():
        file = index.with_name(f"{name}.rpt")
        try:
            power = read(file)
            if not isinstance(power, Power) or not power.nets_matched:
                raise ReportError(f"{str(file)!r} is not a power report from recorded activity")
        except (ReportError, OSError) as error:
            errors.append(describe(error))
            continue
        watts, gbit_s = watts_of(power), bits_per_cycle * estimated_mhz / 1000 or None
        pj_per_bit = 1000 * watts / gbit_s if watts and gbit_s else None
        found[name] = Workload(title, watts, gbit_s, pj_per_bit, power.nets_matched, registers)
    return found


def _read_index(path: Path) -> tuple[float, float, dict[str, tuple[str, float]]]:
    """Return the clock, the share of flip-flops matched, and each workload's title and rate."""
    try:
        index = json.loads(path.read_bytes())
        recordings = {
            name: (str(each["title"]), _amount(each["bits"]) / _amount(each["cycles"]))
            for name, each in index["activity"]["workloads"].items()
        }
        if not all(map(str.isidentifier, recordings)):
            raise ValueError("a workload's name is not a word")
        registers = _amount(index["registers_matched"]) / _amount(index["registers"])
        return _amount(index["mhz"]), registers, recordings
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ReportError(f"{str(path)!r} is not as the build wrote it: {cause}") from None


def _amount(value: Any) -> float:
    if not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"{value!r} is not an amount")
    return value
