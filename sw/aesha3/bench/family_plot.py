"""Draws the Keccak family's rate against area, among the papers' designs and the open cores."""

from __future__ import annotations

from itertools import cycle, groupby

from matplotlib import pyplot
from matplotlib.figure import Figure

from aesha3 import published
from aesha3.bench.family import BLOCK_BITS, Member

_HASH = "SHA3-256"
_STREAM_BITS = 128
_OURS = "tab:blue"
_PAPERS = ("tab:orange", "tab:green", "tab:purple")

Point = tuple[str, int, float]


def draw(members: list[Member]) -> Figure:
    """Return a panel of our cores and the open ones, beside a panel of the papers' designs."""
    figure = pyplot.figure(figsize=(14, 7), constrained_layout=True)
    mapped, placed = figure.subplots(1, 2, sharex=True, sharey=True)

    ours = [(_name(each), each.lut, BLOCK_BITS / each.block_cycles) for each in members]
    luts, full = [point[1] for point in ours], [point[2] for point in ours]
    through = [each.batch_bits_per_cycle for each in members]
    mapped.vlines(luts, through, full, color=_OURS, linewidth=0.6)
    mapped.plot(luts, through, "_", color=_OURS, ms=11, label="aesha3, end to end on 4 KiB each")
    placed.plot(luts, full, "o", color=_OURS, alpha=0.25, label="aesha3, as on the left")
    open_cores = [
        (core.name, core.lut, core.rates[_HASH].bits_per_cycle)
        for core in published.OPEN_CORES
        if core.lut and _HASH in core.rates
    ]
    series = [(mapped, "aesha3, core kept full", "o", _OURS, ours)]
    series.append((mapped, "open cores, bare", "s", "tab:red", open_cores))
    papers = groupby(published.KECCAK_DESIGNS, lambda design: design.paper)
    for (paper, designs), colour in zip(papers, cycle(_PAPERS)):
        series.append((placed, paper, "^", colour, [_placed(each) for each in designs]))

    for axes, label, marker, colour, points in series:
        _, across, up = zip(*points, strict=True)
        axes.plot(across, up, marker, color=colour, label=label)
        # Neighbours' names go above and below by turns.
        points.sort(key=lambda point: (round(point[2]), point[1]))
        for (text, x, y), rise in zip(points, cycle([6, -13])):
            axes.annotate(
                text, (x, y), (0, rise), textcoords="offset points", ha="center", size=8, c=colour
            )

    for axes in (mapped, placed):
        axes.axhline(_STREAM_BITS, color="grey", linestyle=":", label="a 128-bit stream")
        axes.set(xscale="log", yscale="log", xlim=(600, 30_000), ylim=(4, 270))
        axes.set_xticks([1000, 2000, 5000, 10_000, 20_000])
        axes.set_yticks([4, 8, 16, 32, 64, 128, 256])
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    mapped.set(title="Simulated, and mapped by Yosys", xlabel="LUTs of the core")
    mapped.set_ylabel(f"{_HASH}, bits a cycle")
    placed.set_title("The papers' own figures, by vendors' tools")
    placed.set_xlabel("LUTs that the paper's slices hold: the most that it can have used")
    figure.suptitle("The Keccak family. Bits a cycle take no account of the clock.")
    return figure


def _name(member: Member) -> str:
    lanes = " + AES" if member.aes_lanes else ""
    return _with_dsps(member.profile.removeprefix("keccak-") + lanes, member.dsp)


def _placed(design: published.KeccakDesign) -> Point:
    row = design.result
    luts = row.slices * (8 if "UltraScale" in row.device else 4)
    return _with_dsps(row.design, row.dsp), luts, BLOCK_BITS / design.block_cycles


def _with_dsps(name: str, dsp: int) -> str:
    return f"{name} + {dsp} DSPs" if dsp else name
