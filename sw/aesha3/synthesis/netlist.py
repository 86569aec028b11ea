"""A flat netlist that Yosys wrote, with the RTL's names for its registers and nets."""

from __future__ import annotations

import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

FILE = "netlist.json.gz"

# Mapping leaves a register's output with every name that the RTL has for it. Only the design as
# read tells which of them the register was declared with.
LIST_REGISTERS = """\
design -reset
{read}
select -write registers.txt t:$*dff* %co:+[Q] w:* %i
"""

# Yosys names what it makes after a neighbour, a cell's type and a pin.
_MADE_UP = re.compile(r"\$|_(LUT\d|FD[RSCP]E|INV|MUXF\d|CARRY4|RAM\w+|SRL\w+|DSP48E\d)(_|$)")

Net = int | str
"""A number, or a constant such as "0"."""


@dataclass(frozen=True)
class Cell:
    name: str
    type: str
    inputs: dict[str, list[Net]]
    outputs: dict[str, list[Net]]
    parameters: dict[str, str]

    def number(self, parameter: str) -> int:
        return int(self.parameters[parameter].replace("x", "0"), 2)


class Netlist:
    def __init__(self, folder: Path) -> None:
        modules = json.loads(gzip.decompress((folder / FILE).read_bytes()))["modules"].values()
        (top,) = (module for module in modules if "blackbox" not in module["attributes"])
        self.cells = []
        for name, cell in top["cells"].items():
            pins: dict[str, dict[str, list[Net]]] = {"input": {}, "output": {}}
            for pin, nets in cell["connections"].items():
                pins[cell["port_directions"][pin]][pin] = nets
            self.cells.append(
                Cell(name, cell["type"], pins["input"], pins["output"], cell["parameters"])
            )
        self.inputs: dict[str, list[Net]] = {}
        self.outputs: dict[str, list[Net]] = {}
        for name, port in top["ports"].items():
            (self.inputs if port["direction"] == "input" else self.outputs)[name] = port["bits"]

        listed = (folder / "registers.txt").read_text("utf-8").splitlines()
        declared = {line.partition("/")[2] for line in listed} | top["ports"].keys()

        def preference(name: str) -> tuple[int, int, str]:
            if name in declared:  # of registers that were merged, the innermost
                return 0, -name.count("."), name
            return 1 + name.endswith("_i"), len(name), name

        wires = top["netnames"]
        self._names: dict[Net, str] = {}
        for name in sorted((name for name in wires if not _MADE_UP.search(name)), key=preference):
            nets = wires[name]["bits"]
            for bit, net in enumerate(nets, wires[name].get("offset", 0)):
                self._names.setdefault(net, f"{name}[{bit}]" if len(nets) > 1 else name)

    def net_name(self, net: Net) -> str | None:
        return self._names.get(net)

    def cell_name(self, cell: Cell) -> str:
        """Return a flip-flop's register and bit, or else the memory or instance that a cell is."""
        if name := self.own_name(cell):
            return name
        # Yosys made it, as it does for a memory's address. What it leads to says which it is.
        nearest, seen = [cell], {cell.name}
        for each in nearest:
            if name := self.own_name(each):
                return f"(before) {name}"
            for net in chain(*each.outputs.values()):
                later = [load for load in self.loads[net] if load.name not in seen]
                seen.update(load.name for load in later)
                nearest += later
        return cell.name

    def own_name(self, cell: Cell) -> str | None:
        for net in cell.outputs.get("Q", []):
            if name := self.net_name(net):
                return name
        name = _MADE_UP.split(re.sub(r"^\$flatten|\\", "", cell.name))[0]
        keeps_its_name = re.match(r"RAM|SRL|DSP|DP16|TRELLIS_DPR", cell.type)
        return re.sub(r"(\.\d+)+(\.genblk.*)?$", "", name) if keeps_its_name else None

    @cached_property
    def loads(self) -> dict[Net, list[Cell]]:
        loads = defaultdict(list)
        for cell in self.cells:
            for net in chain(*cell.inputs.values()):
                loads[net].append(cell)
        return loads


def bus(name: str) -> str:
    """Return one name for all the bits of a register, in every copy that a loop makes of it."""
    return re.sub(r"\[\d+\]", "[*]", re.sub(r"(\[\d+\])+$", "", name))
