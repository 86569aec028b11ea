"""Runs Yosys's netlist of the IP, a cycle at a time, and counts each net's toggles.

There are no delays, so there are no glitches either. Gates that do not depend on each other are
evaluated together, which needs no compiler and runs a few thousand cycles a second.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from aesha3.errors import ToolError
from aesha3.synthesis.cells import Circuit, Gate
from aesha3.synthesis.netlist import Net, Netlist

_GATE_INPUTS = 8  # so that a gate's inputs pack into a byte
_RESET_CYCLES, _WIPE_CYCLES = 4, 72
_PATIENCE = 4096  # cycles without a beat


class Simulation:
    """The IP, just out of reset. `seed` fixes what every register and RAM held before that."""

    def __init__(self, netlist: Netlist, seed: int = 0) -> None:
        circuit = Circuit()
        for cell in netlist.cells:
            circuit.add(cell)
        self._netlist = netlist
        self._places: dict[Net, int] = {"0": 0, "x": 0, "1": 1}
        self._size = 2
        # Whatever is updated together gets neighbouring places.
        self._place(net for nets in netlist.inputs.values() for net in nets)
        flops, roms, rams = circuit.flip_flops, circuit.rom_ports, circuit.ram_bits
        self._flop_outputs = self._place(flop.output for flop in flops)
        self._rom_outputs = self._place(net for port in roms for net in port.outputs)
        levels = _levels(circuit.gates)
        outputs = [self._place(gate.output for gate in level) for level in levels]

        gates = [gate for level in levels for gate in level]
        starts = np.cumsum([0, *(len(gate.table) for gate in gates)]).tolist()
        start_of = {gate.output: start for gate, start in zip(gates, starts, strict=False)}
        self._tables = np.frombuffer(bytearray().join(gate.table for gate in gates), np.uint8)
        self._levels = [
            (
                places,
                self._rows([gate.inputs for gate in level], _GATE_INPUTS).ravel(),
                np.array([start_of[gate.output] for gate in level]),
            )
            for places, level in zip(outputs, levels, strict=True)
        ]
        self._flop_pins = self._rows([(f.data, f.enable, f.reset) for f in flops], 3).T.copy()
        self._reset_values = np.array([flop.reset_value for flop in flops], np.uint8)
        self._ram_pins = self._rows([(bit.data, bit.enable) for bit in rams], 2).T.copy()
        self._ram_addresses = self._rows([bit.write_address for bit in rams], _GATE_INPUTS)
        self._ram_starts = np.array([start_of[bit.reader.output] for bit in rams], np.intp)
        self._rom_enables = self.places([port.enable for port in roms])
        self._rom_addresses = self._rows([port.address for port in roms], 10)
        words = np.array([port.words for port in roms], np.intp).reshape(-1, 1024, 1)
        self._rom_bits = (words >> np.arange(18) & 1).astype(np.uint8)

        rng = np.random.default_rng(seed)
        self._values = np.zeros(self._size, np.uint8)
        self._values[1] = 1
        self._values[self._flop_outputs] = rng.integers(2, size=len(flops))
        self._tables[self._ram_starts[:, None] + np.arange(32)] = rng.integers(
            2, size=(len(rams), 32)
        )
        self._before = self._values.copy()
        self.toggles = np.zeros(self._size, np.uint32)
        """How often each net has changed, at its place."""
        self.cycles = self.rom_reads = 0

        self.drive(s_axi_bready=1, s_axi_rready=1, m_axis_tready=1)
        self.run(_RESET_CYCLES)
        self.drive(aresetn=1)
        self.run(_WIPE_CYCLES)

    def places(self, nets: Iterable[Net]) -> NDArray[np.intp]:
        return np.array([self._places[net] for net in nets], np.intp)

    def drive(self, **ports: int) -> None:
        for name, value in ports.items():
            nets = self._netlist.inputs[name]
            self._values[self.places(nets)] = [value >> bit & 1 for bit in range(len(nets))]

    def sample(self, port: str) -> int:
        """Return what an output had at the last rising edge."""
        bits = self._before[self.places(self._netlist.outputs[port])]
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def run(self, cycles: int = 1) -> None:
        values = self._values
        for _ in range(cycles):
            for outputs, inputs, starts in self._levels:
                rows = np.packbits(values.take(inputs), bitorder="little")
                values[outputs] = self._tables.take(starts + rows)
            self.toggles += values ^ self._before
            self._before[:] = values
            self._clock()
        self.cycles += cycles

    def restart_counts(self) -> None:
        self.toggles[:] = self.cycles = self.rom_reads = 0

    def exchange(self, jobs: bytes) -> bytes:
        """Stream one batch in at full rate, and return its results."""
        width = len(self._netlist.inputs["s_axis_tdata"]) // 8
        results, sent, quiet = bytearray(), 0, 0
        while quiet < _PATIENCE:
            if offered := sent < len(jobs):
                self.drive(s_axis_tdata=int.from_bytes(jobs[sent : sent + width], "little"))
            self.drive(s_axis_tvalid=offered)
            self.run()
            quiet += 1
            if offered and self.sample("s_axis_tready"):
                sent, quiet = sent + width, 0
            if self.sample("m_axis_tvalid"):
                results += self.sample("m_axis_tdata").to_bytes(width, "little")
                quiet = 0
                if self.sample("m_axis_tlast"):
                    self.drive(s_axis_tvalid=0)
                    return bytes(results)
        raise ToolError(f"the netlist stopped after {sent:,} bytes of a batch of {len(jobs):,}")

    def _clock(self) -> None:
        now = self._before
        data, enable, reset = now.take(self._flop_pins)
        kept = self._values[self._flop_outputs]
        kept ^= enable & (kept ^ data)
        kept ^= reset & (kept ^ self._reset_values)

        data, enable = now.take(self._ram_pins)
        written = enable.nonzero()[0]
        rows = np.packbits(now.take(self._ram_addresses[written]), bitorder="little")
        self._tables[self._ram_starts[written] + rows] = data[written]

        read = now.take(self._rom_enables).nonzero()[0]
        rows = now.take(self._rom_addresses[read]) @ (1 << np.arange(10))
        self._values[self._rom_outputs].reshape(-1, 18)[read] = self._rom_bits[read, rows]
        self.rom_reads += len(read)

    def _place(self, nets: Iterable[Net]) -> slice:
        start = self._size
        for net in nets:
            self._places[net] = self._size
            self._size += 1
        return slice(start, self._size)

    def _rows(self, rows: Sequence[Sequence[Net]], width: int) -> NDArray[np.intp]:
        """Return the places of each row of nets, which is filled up with constant zeros."""
        nets = (net for row in rows for net in (*row, *"0" * (width - len(row))))
        return self.places(nets).reshape(-1, width)


def _levels(gates: Sequence[Gate]) -> list[list[Gate]]:
    """Group the gates so that each reads only what earlier groups have made."""
    by_output = {gate.output: gate for gate in gates}
    depths: dict[Net, int] = defaultdict(int)
    levels: dict[int, list[Gate]] = defaultdict(list)
    for net in TopologicalSorter({gate.output: gate.inputs for gate in gates}).static_order():
        if gate := by_output.get(net):
            depths[net] = 1 + max(depths[source] for source in gate.inputs)
            levels[depths[net]].append(gate)
    return [levels[depth] for depth in sorted(levels)]
