"""LUT levels and fan-out of a netlist of 7-series cells."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from aesha3.errors import ToolError
from aesha3.synthesis.netlist import Cell, Net, Netlist, bus

BIG_NET_LOADS = 500

_CLOCK_PINS = {"CLK", "WCLK", "CLKARDCLK", "CLKBWRCLK"}
_FLIP_FLOP_PINS = {"D": "data", "CE": "enable", "R": "reset", "S": "set"}


@dataclass(frozen=True)
class Path:
    """The pins of one bus that are equally deep, from one bus."""

    levels: int
    start: str
    end: str
    pin: str
    pins: int
    through: list[str]
    """One of these paths, bit by bit: its two ends and the nets between that have a name."""


@dataclass(frozen=True)
class BigNet:
    name: str | None
    """None if mapping left it no name from the RTL."""
    loads: int
    levels: int
    start: str
    feeds: str
    """The bus that most of its loads are, or lead to."""


@dataclass(frozen=True)
class Depth:
    paths: list[Path]
    """To every register, RAM pin and output, the deepest first."""
    big_nets: list[BigNet]


def measure(netlist: Netlist) -> Depth:
    logic = _Logic(netlist)
    ends = list(_ends(netlist))
    return Depth(_paths(logic, ends), _big_nets(netlist, logic, ends))


class _Logic:
    """Each net's level, and the deepest way to it."""

    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self._drivers: dict[Net, Cell] = {}
        self.inputs: dict[Net, list[Net]] = {}
        costs = {}
        for cell in netlist.cells:
            for pin, nets in cell.outputs.items():
                for bit, net in enumerate(nets):
                    self._drivers[net] = cell
                    costs[net], inputs = _logic_of(cell, pin, bit)
                    self.inputs[net] = [each for each in inputs if isinstance(each, int)]
        try:
            self.order = list(TopologicalSorter(self.inputs).static_order())
        except CycleError as error:
            names = filter(None, map(netlist.net_name, error.args[1]))
            raise ToolError(f"the logic has a loop through {next(names, 'a net')}") from None
        self.levels: Counter[Net] = Counter()
        self._before: dict[Net, Net] = {}
        for net in self.order:
            self.levels[net] = costs.get(net, 0)
            if inputs := self.inputs.get(net, []):
                self._before[net] = max(inputs, key=self.levels.__getitem__)
                self.levels[net] += self.levels[self._before[net]]

    def names_to(self, net: Net) -> list[str]:
        """Return the register or input where the deepest path starts, then its named nets."""
        names = []
        while net in self._before:
            names.append(self._netlist.net_name(net))
            net = self._before[net]
        cell = self._drivers.get(net)
        names.append(self._netlist.cell_name(cell) if cell else self._netlist.net_name(net) or "?")
        return [name for name in reversed(names) if name]

    def uninverted(self, net: Net) -> Net:
        while net in self._before and self._drivers[net].type == "INV":
            net = self._before[net]
        return net


def _logic_of(cell: Cell, pin: str, bit: int) -> tuple[int, list[Net]]:
    """Return the levels that an output adds, and the inputs that reach it with no clock edge."""

    def nets(pattern: str) -> list[Net]:
        chosen = (nets for name, nets in cell.inputs.items() if re.fullmatch(pattern, name))
        return [net for nets in chosen for net in nets]

    if cell.type.startswith("LUT"):
        return 1, nets(".*")
    if cell.type in ("INV", "MUXF7", "MUXF8"):
        return 0, nets(".*")
    if cell.type == "CARRY4":
        return 0, nets("CI|CYINIT") + nets("S")[: bit + 1] + nets("DI")[: bit + (pin == "CO")]
    if re.fullmatch(r"RAM\d+M", cell.type):
        return 1, nets(f"ADDR{pin[-1]}")
    if re.match(r"RAM\d|SRL", cell.type) and pin in ("O", "Q", "SPO", "DPO"):
        return 1, nets(r"DPRA\d*" if pin == "DPO" else r"A\d*")
    return 0, []


def _loads(cell: Cell) -> Iterator[tuple[str, Net]]:
    """Yield each input that is neither a clock nor a constant."""
    for pin, nets in cell.inputs.items():
        if not (pin in _CLOCK_PINS or (pin == "C" and cell.type.startswith("FD"))):
            yield from ((pin, net) for net in nets if isinstance(net, int))


def _ends(netlist: Netlist) -> Iterator[tuple[str, str, Net]]:
    """Yield the name, pin and net of everything at which a path stops."""
    for cell in netlist.cells:
        if cell.type.startswith(("FD", "RAM", "SRL", "DSP")):
            name = netlist.cell_name(cell)
            words = _FLIP_FLOP_PINS if cell.type.startswith("FD") else {}
            for pin, net in _loads(cell):
                yield name, words.get(pin, pin.rstrip("0123456789")), net
    for name, nets in netlist.outputs.items():
        yield from ((name, "output", net) for net in nets if isinstance(net, int))


def _paths(logic: _Logic, ends: list[tuple[str, str, Net]]) -> list[Path]:
    groups = defaultdict(list)
    for end, pin, net in ends:
        names = logic.names_to(net)
        groups[logic.levels[net], bus(names[0]), bus(end), pin].append([*names, end])
    paths = [Path(*key, len(members), members[0]) for key, members in groups.items()]
    return sorted(paths, key=lambda path: (-path.levels, -path.pins, path.end, path.start))


def _big_nets(netlist: Netlist, logic: _Logic, ends: list[tuple[str, str, Net]]) -> list[BigNet]:
    # Vivado folds an inverter into its loads, so they count as loads of the net before it.
    loads = Counter(
        logic.uninverted(net)
        for cell in netlist.cells
        if cell.type != "INV"
        for _, net in _loads(cell)
    )
    found = []
    for net, count in loads.most_common():
        if count <= BIG_NET_LOADS:
            break
        reached = {net}
        for later in logic.order:
            if not reached.isdisjoint(logic.inputs.get(later, ())):
                reached.add(later)
        fed = Counter(f"{bus(end)} ({pin})" for end, pin, at in ends if at in reached)
        feeds = max(fed, key=fed.__getitem__, default="")
        start = logic.names_to(net)[0]
        found.append(BigNet(netlist.net_name(net), count, logic.levels[net], start, feeds))
    return sorted(found, key=lambda net: -net.levels)
