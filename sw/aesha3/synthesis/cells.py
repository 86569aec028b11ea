"""What each 7-series cell does, in terms of truth tables, flip-flops and memories.

Only the settings that Yosys gives this design are known. Any other is refused.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from aesha3.errors import ToolError
from aesha3.synthesis.netlist import Cell, Net

_DSP_AND_NOT = 0b1101


@dataclass(frozen=True)
class Gate:
    output: Net
    inputs: Sequence[Net]
    table: bytes
    """The output for each value of the inputs, of which the first is the lowest bit."""


@dataclass(frozen=True)
class FlipFlop:
    output: Net
    data: Net
    enable: Net = "1"
    reset: Net = "0"
    reset_value: int = 0


@dataclass(frozen=True)
class RamBit:
    """A bit of distributed RAM. It is read as a gate, whose table is written on the clock."""

    reader: Gate
    write_address: Sequence[Net]
    data: Net
    enable: Net


@dataclass(frozen=True)
class RomPort:
    outputs: Sequence[Net]
    address: Sequence[Net]
    enable: Net
    words: Sequence[int]


@dataclass
class Circuit:
    gates: list[Gate] = field(default_factory=list)
    flip_flops: list[FlipFlop] = field(default_factory=list)
    ram_bits: list[RamBit] = field(default_factory=list)
    rom_ports: list[RomPort] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._inner_nets = (f"inner {number}" for number in itertools.count())

    def add(self, cell: Cell) -> None:
        pins = {**cell.inputs, **cell.outputs}
        if cell.type.startswith("LUT"):
            inputs = [pins[f"I{i}"][0] for i in range(int(cell.type[3:]))]
            self.gates.append(Gate(pins["O"][0], inputs, _bits(cell.parameters["INIT"])))
        elif cell.type == "INV":
            self._gate(_invert, *pins["I"], output=pins["O"][0])
        elif cell.type in {"MUXF7", "MUXF8"}:
            self._gate(_choose, *pins["S"], *pins["I0"], *pins["I1"], output=pins["O"][0])
        elif cell.type == "FDRE":
            self.flip_flops.append(
                FlipFlop(pins["Q"][0], pins["D"][0], pins["CE"][0], pins["R"][0])
            )
        elif cell.type == "FDSE":
            self.flip_flops.append(
                FlipFlop(pins["Q"][0], pins["D"][0], pins["CE"][0], pins["S"][0], reset_value=1)
            )
        elif cell.type == "CARRY4":
            self._carry(pins)
        elif cell.type == "RAM32M":
            self._ram(pins)
        elif cell.type == "RAMB18E1":
            self._rom(cell, pins)
        elif cell.type in {"DSP48E1", "DSP48E2"}:
            self._dsp(cell, pins)
        elif cell.type != "BUFG":  # there is one clock
            raise ToolError(f"cannot simulate {cell.name}, a {cell.type}")

    def _gate(self, function: Callable[..., int], *inputs: Net, output: Net | None = None) -> Net:
        output = next(self._inner_nets) if output is None else output
        self.gates.append(Gate(output, inputs, _table(function, len(inputs))))
        return output

    def _delayed(self, net: Net, cycles: int) -> Net:
        for _ in range(cycles):
            self.flip_flops.append(FlipFlop(next(self._inner_nets), net))
            net = self.flip_flops[-1].output
        return net

    def _carry(self, pins: dict[str, list[Net]]) -> None:
        carry = self._gate(int.__or__, *pins["CI"], *pins["CYINIT"])
        for bit, propagates in enumerate(pins["S"]):
            self._gate(int.__xor__, propagates, carry, output=pins["O"][bit])
            carry = self._gate(_choose, propagates, pins["DI"][bit], carry, output=pins["CO"][bit])

    def _ram(self, pins: dict[str, list[Net]]) -> None:
        for port in "ABCD":
            for bit, output in enumerate(pins.get(f"DO{port}", [])):
                self.gates.append(reader := Gate(output, pins[f"ADDR{port}"], bytes(32)))
                data = pins[f"DI{port}"][bit]
                self.ram_bits.append(RamBit(reader, pins["ADDRD"], data, pins["WE"][0]))

    def _rom(self, cell: Cell, pins: dict[str, list[Net]]) -> None:
        wanted = {"READ_WIDTH_A": 18, "READ_WIDTH_B": 18, "DOA_REG": 0, "DOB_REG": 0}
        unused = [*pins["WEA"], *pins["WEBWE"], *pins["RSTRAMARSTRAM"], *pins["RSTRAMB"]]
        if {name: cell.number(name) for name in wanted} != wanted or set(unused) != {"0"}:
            raise ToolError(f"cannot simulate {cell.name}: it is not a plain ROM of 18 bits")
        data = sum(cell.number(f"INIT_{row:02X}") << 256 * row for row in range(64))
        parity = sum(cell.number(f"INITP_{row:02X}") << 256 * row for row in range(8))
        words = [data >> 16 * i & 0xFFFF | (parity >> 2 * i & 3) << 16 for i in range(1024)]
        for port, address, enable in (
            ("A", "ADDRARDADDR", "ENARDEN"),
            ("B", "ADDRBWRADDR", "ENBWREN"),
        ):
            outputs = [*pins[f"DO{port}DO"], *pins[f"DOP{port}DOP"]]
            self.rom_ports.append(RomPort(outputs, pins[address][4:], pins[enable][0], words))

    def _dsp(self, cell: Cell, pins: dict[str, list[Net]]) -> None:
        """A slice as a logic unit, with the ties of ``aesha3_dsp_bank``."""
        mode = pins["OPMODE"]
        for bit, ab in enumerate([*pins["B"], *pins["A"]]):
            c, held = self._delayed(pins["C"][bit], cell.number("CREG")), next(self._inner_nets)
            x = self._gate(_dsp_x, *mode[:2], self._delayed(ab, cell.number("AREG")), held)
            y = self._gate(_dsp_y, *mode[2:4], c)
            z = self._gate(_dsp_z, *mode[4:7], c, pins["PCIN"][bit])
            result = self._gate(_dsp_logic, *pins["ALUMODE"], x, y, z)
            self.flip_flops.append(FlipFlop(held, result, reset=pins["RSTP"][0]))
            for pin in {"P", "PCOUT"} & pins.keys():
                self._gate(int, held if cell.number("PREG") else result, output=pins[pin][bit])


def _bits(text: str) -> bytes:
    return bytes(digit == "1" for digit in reversed(text))


@functools.cache
def _table(function: Callable[..., int], inputs: int) -> bytes:
    return bytes(function(*reversed(bits)) for bits in itertools.product((0, 1), repeat=inputs))


def _invert(bit: int) -> int:
    return 1 - bit


def _choose(select: int, if_low: int, if_high: int) -> int:
    return if_high if select else if_low


def _dsp_x(mode0: int, mode1: int, ab: int, p: int) -> int:
    return mode1 & _choose(mode0, p, ab)


def _dsp_y(mode2: int, mode3: int, c: int) -> int:
    return mode2 & mode3 & c


def _dsp_z(mode4: int, mode5: int, mode6: int, c: int, cascade: int) -> int:
    return mode4 & ~mode6 & _choose(mode5, cascade, c)


def _dsp_logic(*bits: int) -> int:
    *mode, x, y, z = bits
    return x & ~z if sum(bit << i for i, bit in enumerate(mode)) == _DSP_AND_NOT else x ^ y ^ z
