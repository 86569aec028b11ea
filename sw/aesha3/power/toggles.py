"""Switching on Yosys's netlist: each change of a net, times the pins that it drives.

It ranks designs and finds waste. It is not power: it knows nothing of wires, glitches, the clock
tree or what a block RAM spends inside, so reads of those are counted apart.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from aesha3.errors import DeviceError
from aesha3.power import workloads
from aesha3.profiles import Profile
from aesha3.synthesis import area
from aesha3.synthesis.netlist import Cell, Net, Netlist, bus
from aesha3.synthesis.simulation import Simulation

_SETTLING_CYCLES = 128  # the wipe after a batch

# A net belongs to the first part whose instance is in its owner's path.
_PARTS = {
    "AES lanes": "u_aes",
    "Unified XOR": "u_unified_xor",
    "Hash core": "u_core",
    "GHASH": "u_ghash",
    "Serial AES": "u_serial",
    "Cipher unit": "u_cipher",
    "Hash unit": "u_hash",
    "Bus and parser": "",
}
_CORE_PARTS = tuple(_PARTS)[:3]


@dataclass(frozen=True)
class Toggles:
    title: str
    cycles: int
    bits: int
    bram_reads: int
    by_part: dict[str, int]
    by_owner: dict[str, int]
    """By the register, memory or kept module that a net is in or leads to; the most first."""

    @property
    def total(self) -> int:
        return sum(self.by_part.values())

    @property
    def in_core(self) -> int:
        return sum(self.by_part[part] for part in _CORE_PARTS)


def measure(profile: Profile) -> dict[str, Toggles]:
    """Run each workload on the netlist, with the wipe that follows it, and check its results."""
    netlist = area.ip_netlist(profile.parameters)
    simulation, owners = Simulation(netlist), _owners(netlist)
    places = simulation.places(owners)
    loads = [len(netlist.loads[net]) for net in owners]

    def counted(title: str, bits: int) -> Toggles:
        by_owner: Counter[str] = Counter()
        for owner, count in zip(owners.values(), simulation.toggles[places] * loads, strict=True):
            by_owner[owner] += int(count)
        by_part = dict.fromkeys(_PARTS, 0)
        for owner, count in by_owner.items():
            by_part[next(part for part, instance in _PARTS.items() if instance in owner)] += count
        cycles, reads = simulation.cycles, simulation.rom_reads
        simulation.restart_counts()
        return Toggles(title, cycles, bits, reads, by_part, dict((+by_owner).most_common()))

    results = {}
    simulation.restart_counts()
    for name in workloads.names(profile):
        if name == workloads.IDLE:
            simulation.run(workloads.IDLE_CYCLES)
            results[name] = counted("Idle", 0)
            continue
        jobs, expected = workloads.batch(profile, name)
        if simulation.exchange(jobs) != expected:
            raise DeviceError(f"the netlist and the RTL give different results for {name}")
        simulation.run(_SETTLING_CYCLES)
        results[name] = counted(workloads.WORKLOADS[name].title, 8 * workloads.SIZE)
    return results


def _owners(netlist: Netlist) -> dict[Net, str]:
    """Name every net that drives a cell, but the clock."""
    names: dict[str, str] = {}

    def owner(cell: Cell) -> str:
        if cell.name not in names:
            kept = re.match(r"\$flatten(.*)\.\$", cell.name.replace("\\", ""))
            name = netlist.own_name(cell) or (kept and kept[1])
            names[cell.name] = bus(name) if name else ""  # which also ends a loop of nameless cells
            if not name:
                loads = [
                    load for net in chain(*cell.outputs.values()) for load in netlist.loads[net]
                ]
                names[cell.name] = owner(loads[len(loads) // 2]) if loads else "ports"
        return names[cell.name]

    owners = dict.fromkeys(chain(*netlist.inputs.values()), "ports")
    for cell in netlist.cells:
        if cell.type != "BUFG":
            owners.update(dict.fromkeys(chain(*cell.outputs.values()), owner(cell)))
    return {net: name for net, name in owners.items() if netlist.loads[net]}
