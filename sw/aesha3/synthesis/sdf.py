"""Finds the slowest paths in the delays that nextpnr writes as SDF."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from aesha3.errors import ToolError

Pin = tuple[str, str]
"""A cell's name and its pin's."""

_CLOCK = re.compile(r"CLK\w?|WCK")
_SLOWEST = re.compile(r":(-?\d+)\)")  # of (least:typical:most)


@dataclass(frozen=True)
class Arrival:
    ps: int
    """From the clock edge, with the last pin's setup time."""
    wire_ps: int
    pins: list[Pin]


class Delays:
    """Paths start and end at clocked pins, so those through the design's ports are left out."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._into: dict[Pin, list[tuple[Pin, int, bool]]] = defaultdict(list)
        self._launches: dict[Pin, int] = {}
        self._setups: dict[Pin, int] = {}
        cell = ""
        for line in lines:  # nextpnr writes one entry a line
            match line.replace("\\", "").split():
                case ["(INSTANCE", name]:
                    cell = name.removesuffix(")")
                case ["(INTERCONNECT", source, sink, *delays]:
                    self._into[_pin(sink)].append((_pin(source), _slowest(delays), True))
                case ["(IOPATH", source, sink, *delays] if _CLOCK.fullmatch(source):
                    self._launches[cell, sink] = _slowest(delays)
                case ["(IOPATH", source, sink, *delays]:
                    self._into[cell, sink].append(((cell, source), _slowest(delays), False))
                case ["(SETUPHOLD", _, pin, _, _, setup, _]:
                    self._setups[cell, pin.removesuffix(")")] = _slowest([setup])
        graph = {sink: [arc[0] for arc in arcs] for sink, arcs in self._into.items()}
        try:
            self._order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            raise ToolError(f"the logic has a loop through {error.args[1][0][0]}") from None

    def arrivals(self, among: Callable[[str], bool] = lambda cell: True) -> Iterator[Arrival]:
        """Yield the slowest path to each clocked pin, of those with both ends `among` the cells."""
        times = {pin: ps for pin, ps in self._launches.items() if among(pin[0])}
        before: dict[Pin, tuple[Pin, int]] = {}
        for pin in self._order:
            for source, ps, is_wire in self._into.get(pin, ()):
                if source in times and times[source] + ps > times.get(pin, -1):
                    times[pin] = times[source] + ps
                    before[pin] = source, ps * is_wire
        for end, setup in self._setups.items():
            if end in times and among(end[0]):
                pins, wire_ps = [end], 0
                while pins[-1] in before:
                    source, ps = before[pins[-1]]
                    pins.append(source)
                    wire_ps += ps
                yield Arrival(times[end] + setup, wire_ps, pins[::-1])


def _pin(text: str) -> Pin:
    cell, _, pin = text.rpartition("/")
    return cell, pin


def _slowest(delays: list[str]) -> int:
    return max(map(int, _SLOWEST.findall("".join(delays))))
