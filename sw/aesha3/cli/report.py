"""``aesha3 report``."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from aesha3 import profiles, published, reports
from aesha3.cli import options, output
from aesha3.reports.text import describe

HELP = "read Vivado's utilisation, timing and power reports, and set a build beside the papers"

_PARTS = {"design": "Whole design", "ip": "IP", "core": "Core"}
_SPEED = ["Gbit/s", "Mbit/s/slice", "with BRAM", "pJ/bit"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE_OR_FOLDER")
    options.add_profile(parser)
    parser.add_argument("--clock", metavar="NAME", help="the IP's clock, in a design with several")
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.profile:
        profiles.load(args.profile)
    found: dict[str, reports.Build | list[reports.Report]] = {}
    errors = []
    for path in args.paths:
        try:
            if Path(path).is_dir():
                found[path] = build = reports.read_build(path, args.profile, args.clock)
                errors += build.errors
            else:
                found[path] = reports.read_all(path)
        except (reports.ReportError, OSError) as error:  # noqa: PERF203
            errors.append(describe(error))

    if not args.json:
        _print_all(found)
    elif found:
        objects = {path: _json(item) for path, item in found.items()}
        output.print_json(objects if len(args.paths) > 1 else objects[args.paths[0]])
    for message in errors:
        print(f"aesha3: {message}", file=sys.stderr)
    return 1 if errors else 0


def _json(item: reports.Build | list[reports.Report]) -> object:
    if isinstance(item, reports.Build):
        return item
    first = reports.foremost(item)
    others = [report.headline() for report in item if report is not first]
    return first.headline() | ({"others": others} if others else {})


def _print_all(found: Mapping[str, reports.Build | list[reports.Report]]) -> None:
    items = [
        (path, each)
        for path, item in found.items()
        for each in (item if isinstance(item, list) else [item])
    ]
    for index, (path, each) in enumerate(items):
        if index:
            print()
        if isinstance(each, reports.Build):
            _print_build(each)
        else:
            _print_report(path, each)
    if any(isinstance(item, reports.Build) for item in found.values()):
        _print_papers()


def _print_report(path: str, report: reports.Report) -> None:
    design = f"{report.scope} of {report.design}" if report.scope else report.design
    state = report.design_state or report.stage or "stage unknown"
    print(f"{path}: {design} on {report.device}, Vivado {report.vivado}, {state}")
    if isinstance(report, reports.Utilization):
        _print_areas({report.scope or _PARTS["design"]: report})
    elif isinstance(report, reports.Hierarchy):
        _print_areas(report.instances)
    elif isinstance(report, reports.Timing):
        _print_timing(report)
    elif isinstance(report, reports.Power):
        _print_power(report)


def _print_build(build: reports.Build) -> None:
    profile = f", profile {build.profile}" if build.profile else ""
    print(f"{build.folder}: {build.design} on {build.device}{profile}")
    if build.areas:
        print()
        _print_areas({_PARTS[part]: area for part, area in build.areas.items()})
    if build.timing:
        print()
        _print_timing(build.timing)
    if build.achieved_mhz:
        print(f"Achieved clock: {build.achieved_mhz:g} MHz")
    if build.power:
        print()
        _print_power(build.power)
        for part, watts in build.dynamic_w.items():
            if part != "design":
                print(f"{_PARTS[part]}: {watts:.3f} W dynamic")
    if build.speeds:
        print()
        output.print_table(
            ["Projected", *_SPEED], [(speed.algorithm, *_cells(speed)) for speed in build.speeds]
        )
        print(
            "Projected from simulated cycles at Vivado's clock, not measured on a board.\n"
            "Slices are the whole design's. Energy is from the dynamic power of the IP alone,"
            " or of the core built alone."
        )
    if build.workloads:
        print()
        _print_workloads(list(build.workloads.values()))
    if build.notes:
        print("", *build.notes, sep="\n")
    if build.ooc:
        print()
        _print_build(build.ooc)


def _print_workloads(workloads: list[reports.Workload]) -> None:
    output.print_table(
        ["Recorded activity", "mW", "Gbit/s", "pJ/bit", "Flip-flops matched %", "All nets %"],
        [
            (
                *(each.title, each.dynamic_w and round(1000 * each.dynamic_w)),
                *(each.gbit_s, each.pj_per_bit),
                *(100 * each.registers_matched, 100 * each.nets_matched),
            )
            for each in workloads
        ],
    )
    print(
        "Vivado's estimate of dynamic power from each workload's simulated activity, not measured."
        "\nPrefer these pJ/bit to those from the default activity."
    )


def _print_areas(areas: Mapping[str, reports.Area]) -> None:
    output.print_table(
        ["", "LUTs", "FFs", "Slices/CLBs", "BRAM36", "DSPs"],
        [
            (name, area.lut, area.ff, area.slices_or_clbs, area.bram_tiles, area.dsp)
            for name, area in areas.items()
        ],
    )


def _print_timing(timing: reports.Timing) -> None:
    slacks = {"setup": timing.wns_ns, "hold": timing.whs_ns, "pulse width": timing.wpws_ns}
    worst = ", ".join(
        f"{check} not timed" if ns is None else f"{check} {ns:.3f} ns"
        for check, ns in slacks.items()
    )
    print(f"Timing {output.verdict(timing.met) or 'not checked'}. Worst slack: {worst}")
    if timing.met is False:
        failing = {"setup": timing.setup_failing_endpoints, "hold": timing.hold_failing_endpoints}
        counts = (f"{count:,} {check}" for check, count in failing.items() if count is not None)
        print(f"Failing endpoints: {', '.join(counts)}")
    for clock in timing.clocks:
        print(f"Constraint on {clock.name}: {clock.period_ns:.3f} ns, {clock.mhz:g} MHz")


def _print_power(power: reports.Power) -> None:
    ps = "" if power.ps_w is None else f" ({power.ps_w:.3f} W of it the PS's)"
    print(
        f"Power, Vivado's estimate: {power.total_w:.3f} W, of which {power.static_w:.3f} W static"
        f" and {power.dynamic_w:.3f} W dynamic{ps}\nConfidence level: {power.confidence}"
    )
    if power.activity_file:
        share = power.nets_matched
        matched = "" if share is None else f", which matched {share:.0%} of the nets"
        print(f"Switching activity is from {power.activity_file}{matched}")
    elif power.default_activity:
        print(
            "Default switching activity, not a simulation's. The report does not state the rate:"
            " vivado_build.tcl\nsets 50%; Vivado's own is 12.5%, far too low for cipher data."
        )


def _print_papers() -> None:
    print("\nThe papers' own figures, for bare cores on other devices, by other tools.")
    print("Set the core built alone beside them. An UltraScale slice, or CLB, has 8 LUTs, not 4.")
    print(f"'With BRAM' counts a BRAM36 as {published.SLICES_PER_BRAM36} slices.")
    for table in published.RESULT_TABLES:
        rows = []
        for row in table.results:
            watts = row.power_mw / 1000 if row.power_mw else None
            size = (row.design, row.device, row.slices, row.bram36, row.dsp)
            clock = float(row.clock_mhz) if row.clock_mhz else None
            for name, mbit_s in row.mbit_s.items():
                speed = reports.Speed.of(name, mbit_s, row.slices, row.bram36, watts)
                rows.append((*size, clock, row.power_mw, name, *_cells(speed)))
            if not row.mbit_s:
                rows.append((*size, clock, row.power_mw, "", *[None] * len(_SPEED)))
        print(f"\n{table.source}\n{table.note}")
        output.print_table(["", "", "Slices", "BRAM36", "DSPs", "MHz", "mW", "", *_SPEED], rows)


def _cells(speed: reports.Speed) -> tuple[float | None, ...]:
    return speed.gbit_s, speed.mbit_s_per_slice, speed.mbit_s_per_equivalent_slice, speed.pj_per_bit
