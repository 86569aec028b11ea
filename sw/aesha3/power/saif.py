"""Gives Verilator's SAIF the names that Vivado gives the same signals.

Verilator makes an instance of every generate block and structure. Vivado joins a block's name to
what is in it with a dot, and writes a member as an index: ``g_lane[0].token_q[valid]``. They are
told apart by the RTL's prefixes, ``u_`` for an instance and ``g_`` for a generate block.

The IP becomes ``bench/dut``, the two levels that ``read_saif`` strips. ``bd/activity.tcl`` reads
the result, and relies on its one item a line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOP = "aesha3_ip"
_NET = re.compile(r"\((\S+) \(T0 (\d+)\) \(T1 (\d+)\).* \(TC (\d+)\)\)")
# Constants and a RAM's words are not nets, and Vivado takes the clock from its constraints.
_NOT_NETS = re.compile(r"([A-Z][A-Z\d_]*|words_q|aclk|clk_i)\b")


@dataclass
class _Instance:
    nets: list[str] = field(default_factory=list)
    children: dict[str, _Instance] = field(default_factory=dict)

    def lines(self, name: str, indent: str = " ") -> Iterator[str]:
        yield f"{indent}(INSTANCE {_escaped(name)}"
        if self.nets:
            yield f"{indent} (NET"
            yield from (f"{indent}  {net}" for net in self.nets)
            yield f"{indent} )"
        for child, instance in self.children.items():
            yield from instance.lines(child, indent + " ")
        yield f"{indent})"


def for_vivado(text: str) -> str:
    start = text.index("(INSTANCE ")
    header = text[text.index("(SAIFILE") : start].rstrip()
    lines = map(str.strip, text[start:].splitlines())
    if f"(INSTANCE {_TOP}" not in lines:  # which leaves `lines` just inside it
        raise ValueError(f"the SAIF has no instance {_TOP}")
    ip = _Instance()
    _read(lines, ip)
    return "\n".join([header, *_Instance(children={"dut": ip}).lines("bench"), ")", ""])


def _read(lines: Iterator[str], into: _Instance, blocks: str = "", structure: str = "") -> None:
    """Read to the end of a scope, which lies in the generate `blocks` and `structure` of `into`."""
    for line in lines:
        if line == ")":
            return
        if line == "(NET":
            _read(lines, into, blocks, structure)
        elif net := _NET.fullmatch(line):
            name = _member(structure, net[1].replace("\\", ""))
            if not _NOT_NETS.match(name):
                into.nets.append(f"({_escaped(blocks + name)} {_counts(*net.groups()[1:])})")
        else:
            name = line.removeprefix("(INSTANCE ").replace("\\", "")
            if structure or not name.startswith(("u_", "g_")):
                _read(lines, into, blocks, _member(structure, name))
            elif name.startswith("g_"):
                _read(lines, into, f"{blocks}{name}.")
            else:
                _read(lines, into.children.setdefault(blocks + name, _Instance()))


def _member(structure: str, name: str) -> str:
    member, bracket, indices = name.partition("[")
    return f"{structure}[{member}]{bracket}{indices}" if structure else name


def _counts(low: str, high: str, toggles: str) -> str:
    # Verilator counts a first value of 1 as a toggle, and Vivado lets no steady net have one.
    return f"(T0 {low}) (T1 {high}) (TX 0) (TC {0 if '0' in (low, high) else toggles})"


def _escaped(name: str) -> str:
    return name.replace("[", r"\[").replace("]", r"\]").replace(".", r"\.")
