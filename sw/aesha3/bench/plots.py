"""Draws the offload benchmark."""

from __future__ import annotations

from pathlib import Path

from aesha3.bench.comparison import Comparison, Series, size_text

try:
    from matplotlib import pyplot
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise ModuleNotFoundError(
        "matplotlib is missing; install aesha3 with its bench extra"
    ) from None

_FORMATS = (".png", ".svg", ".pdf")
_COLOURS = {"pycryptodome": "tab:orange", "hashlib": "tab:green", "OpenSSL": "tab:red"}
_MOST_TICKS = 6


def check_path(name: str) -> None:
    """Refuse a file that a plot could not be saved in, before the time is spent."""
    path = Path(name)
    if path.suffix.lower() not in _FORMATS:
        raise ValueError(f"{name!r}: a plot's name ends in one of {', '.join(_FORMATS)}")
    if not path.parent.is_dir():
        raise ValueError(f"{name!r}: there is no such folder")


def draw(comparison: Comparison) -> Figure:
    """Return a panel for each series, with a row for each algorithm."""
    rows = len({series.work for series in comparison.series})
    figure = pyplot.figure(figsize=(12, 3.6 * rows), constrained_layout=True)
    grid = figure.subplots(rows, len(comparison.series) // rows, sharey="row", squeeze=False)
    mhz = comparison.projected_at_mhz
    for axes, series in zip(grid.flat, comparison.series, strict=True):
        _draw_series(axes, series, projected=bool(mhz))
    for axes in grid[:, 0]:
        axes.set_ylabel("Gbit/s, copies included")
        axes.legend(loc="lower right")
    device = f"projected from simulated cycles at {mhz:g} MHz" if mhz else "measured"
    versions = "; ".join(f"{name}: {version}" for name, version in comparison.versions.items())
    figure.suptitle(f"The device, {device}, against software on this CPU\n{versions}")
    return figure


def _draw_series(axes: Axes, series: Series, *, projected: bool) -> None:
    sizes = [point.size for point in series.points]
    label, style = ("aesha3, projected", "o--") if projected else ("aesha3", "o-")
    axes.loglog(sizes, [point.gbit_s() for point in series.points], style, label=label)
    for library in series.break_even:
        rates = [point.gbit_s(library) for point in series.points]
        axes.loglog(sizes, rates, ".-", color=_COLOURS[library], label=library)
    ticks = sizes[:: -(-len(sizes) // _MOST_TICKS)]
    axes.set_xticks(ticks, map(size_text, ticks))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.set(title=f"{series.work}, {series.style}", xlabel="Message size")
