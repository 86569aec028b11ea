"""Write the RTL, Python, C, Tcl, FuseSoC core and reference page from the files beside this.

With ``--check``, change nothing and fail if a generated file is out of date.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from peakrdl_regblock.cpuif.axi4lite import AXI4Lite_Cpuif_flattened
from peakrdl_regblock.exporter import RegblockExporter
from peakrdl_regblock.udps import ALL_UDPS
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, Node, RegNode
from systemrdl.rdltypes.user_enum import UserEnum

import tables
from cores import CORES, PARAMETERS, RING_SLOTS, Core

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NOTICE = "Generated from hw/regs by `make generate`. Do not edit."
ADDRESS_BITS = 12
CORE_COLUMNS = (*Core._fields, "slots")


class AxiLite(AXI4Lite_Cpuif_flattened):
    """PeakRDL's own front end decodes behind its arbiter, which no retiming makes shallow."""

    template_path = "axi_lite.sv.jinja"


def elaborate(name: str) -> AddrmapNode:
    compiler = RDLCompiler()
    for property_class in ALL_UDPS:
        compiler.register_udp(property_class)
    compiler.compile_file(str(HERE / name))
    return compiler.elaborate().top


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def describe(node: Node) -> str:
    return one_line(node.get_property("desc"))


def enums(job: AddrmapNode) -> dict[type[UserEnum], int]:
    """Map each enumeration to its width."""
    fields = (field for record in job.registers() for field in record.fields())
    return {enum: field.width for field in fields if (enum := field.get_property("encode"))}


def constant(field: FieldNode) -> int | None:
    """Return the value of a field that identifies something, which is a non-zero reset."""
    reset = field.get_property("reset")
    return reset if isinstance(reset, int) and reset else None


def full_name(field: FieldNode) -> str:
    return f"{field.parent.inst_name}_{field.inst_name}".upper()


def register_block(registers: AddrmapNode) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        RegblockExporter().export(registers, folder, cpuif_cls=AxiLite, address_width=ADDRESS_BITS)
        block, package = (Path(folder, f"aesha3_regs{end}.sv").read_text() for end in ("", "_pkg"))
    # AxiLite holds the address itself, which takes this choice out of the read-back's depth.
    before, after = block.split("decoded_req ? decoded_addr : pending_rd_addr")
    # PeakRDL assigns each field of one struct from its own process.
    block = f"/* verilator lint_off MULTIDRIVEN */\n{before}decoded_addr{after}"
    return {
        "hw/rtl/generated/aesha3_regs.sv": f"// {NOTICE}\n{block}",
        "hw/rtl/generated/aesha3_regs_pkg.sv": f"// {NOTICE}\n{package}",
    }


def rows(items: Sequence[str], count: int) -> list[Sequence[str]]:
    return [items[start : start + count] for start in range(0, len(items), count)]


def literal(name: str, entries: Sequence[int], width: int, per_row: int) -> str:
    items = [f"{width}'h{entry:0{-(-width // 4)}x}" for entry in reversed(entries)]
    body = ",\n    ".join(", ".join(row) for row in rows(items, per_row))
    return (
        f"\n  localparam logic [{len(entries) - 1}:0][{width - 1}:0] {name} = {{\n    {body}\n  }};"
    )


def tables_package() -> Iterator[str]:
    yield f"// {NOTICE}\n// Each table's last entry comes first.\n\npackage aesha3_tables_pkg;"
    yield literal("I_TABLE", tables.i_table(), 16, 8)
    yield literal("ROUND_CONSTANTS", list(tables.round_constants()), 7, 8)
    yield literal("RHO_OFFSETS", tables.rho_offsets(), 9, 5)
    yield literal("CLMUL_LAYOUT", tables.clmul_layout(), 2 * tables.CLMUL_BITS, 3)
    yield "\nendpackage"


def core_function(declaration: str, values: Sequence[int]) -> Iterator[str]:
    usual = max(sorted(set(values)), key=values.count)
    prefix = "1'b" if declaration.startswith("bit") else ""
    yield f"\n  function automatic {declaration}(int core);\n    case (core)"
    for core, value in zip(CORES, values, strict=True):
        if value != usual:
            yield f"      CORE_{core.name}: return {prefix}{value:d};"
    yield f"      default: return {prefix}{usual:d};\n    endcase\n  endfunction"


def cores_package() -> Iterator[str]:
    yield f"// {NOTICE}\n// The values of HASH_CORE. hw/regs/cores.py explains their properties.\n"
    yield "package aesha3_cores_pkg;\n"
    yield from (f"  localparam int CORE_{core.name} = {n};" for n, core in enumerate(CORES))
    yield f"\n  localparam int HASH_CORES = {len(CORES)};"
    yield f"  localparam int RING_SLOTS = {RING_SLOTS};"
    for declaration, column in (
        ("int slot_count", "slots"),
        ("int lane_width", "lane_bits"),
        ("int ring_rounds", "ring_rounds"),
        ("int ring_stages", "ring_stages"),
        ("int chained_rounds", "chained_rounds"),
        ("int required_aes_lanes", "aes_lanes"),
        ("bit can_share_xor", "shares_xor"),
        ("bit has_inverse_cipher", "inverse_cipher"),
    ):
        yield from core_function(declaration, [getattr(core, column) for core in CORES])
    yield from core_function("bit has_outer_hash", [core.lane_bits == 64 for core in CORES])
    for name in dict.fromkeys(core.hash for core in CORES):
        yield from core_function(f"bit has_{name}", [core.hash == name for core in CORES])
    yield "\nendpackage"


def job_package(job: AddrmapNode) -> Iterator[str]:
    yield f"// {NOTICE}\n\npackage aesha3_job_pkg;"
    for enum, width in enums(job).items():
        prefix = enum.type_name.upper()
        members = ",\n".join(f"    {prefix}_{m.name} = {width}'d{m.value}" for m in enum)
        yield f"\n  typedef enum logic [{width - 1}:0] {{\n{members}\n  }} {enum.type_name}_e;"
    for record in job.registers():
        yield "\n  typedef struct packed {"
        above = record.size * 8
        for field in reversed(record.fields()):
            if gap := above - field.msb - 1:
                yield f"    logic [{gap - 1}:0] reserved_{field.msb + 1};"
            encoding = field.get_property("encode")
            plain = "logic" if field.width == 1 else f"logic [{field.width - 1}:0]"
            yield f"    {f'{encoding.type_name}_e' if encoding else plain} {field.inst_name};"
            above = field.lsb
        yield f"  }} {record.inst_name}_t;"
        for field in record.fields():
            if value := constant(field):
                kind = f"logic [{field.width - 1}:0]"
                yield f"\n  localparam {kind} {full_name(field)} = {field.width}'h{value:x};"
    yield "\nendpackage"


def python_fields(register: RegNode) -> Iterator[str]:
    for field in register.fields():
        yield f"{full_name(field)} = Field({field.lsb}, {field.width})"
        if value := constant(field):
            yield f"{full_name(field)}_VALUE = 0x{value:X}"


def python_module(registers: AddrmapNode, job: AddrmapNode) -> Iterator[str]:
    yield f'"""Register word indices, bit fields and job codes.\n\n{NOTICE}\n"""\n'
    yield "from enum import IntEnum\n\nfrom aesha3.bitfield import Field"
    for register in registers.registers():
        yield f"\n{register.inst_name} = {register.address_offset // 4}"
        yield from python_fields(register)
    for record in job.registers():
        yield ""
        yield from python_fields(record)
    for enum in enums(job):
        yield f"\n\nclass {enum.type_name.title().replace('_', '')}(IntEnum):"
        yield from (f"    {member.name} = {member.value}" for member in enum)
    yield "\n\nALGORITHM_BITS = {"
    algorithms = next(each for each in registers.registers() if each.inst_name == "ALGORITHMS")
    yield from (f'    "{field.inst_name}": {full_name(field)},' for field in algorithms.fields())
    yield "}"
    faults = next(enum for enum in enums(job) if enum.type_name == "fault")
    yield "\nFAULT_CAUSES = {"
    yield from (f'    {fault.value}: "{one_line(fault.rdl_desc)}",' for fault in faults)
    yield "}"


def python_cores() -> Iterator[str]:
    yield f'"""The hash cores, and the top level\'s parameters.\n\n{NOTICE}\n"""\n'
    yield "from collections.abc import Sequence\nfrom typing import NamedTuple\n\n"
    yield "class Core(NamedTuple):"
    yield from (f"    {name}: {type(getattr(CORES[0], name)).__name__}" for name in CORE_COLUMNS)
    yield "\n"
    yield from (f"{core.name} = {number}" for number, core in enumerate(CORES))
    yield "\nCORES = ("
    yield from (f"    Core{(*core, core.slots)},".replace("'", '"') for core in CORES)
    yield ")\n\nDEFAULTS = {"
    yield from (f'    "{name}": {default},' for name, (default, _) in PARAMETERS.items())
    yield "}\nLEGAL: dict[str, Sequence[int]] = {"
    for name, (_, values) in PARAMETERS.items():
        yield f'    "{name}": {values},'.replace("range(0, ", "range(")
    yield "}"


def tcl_script() -> Iterator[str]:
    yield f"# {NOTICE}\n\nnamespace eval aesha3 {{"
    yield "    # By HASH_CORE. hw/regs/cores.py explains the keys.\n    variable hash_cores {"
    for number, core in enumerate(CORES):
        cells = ((name, getattr(core, name)) for name in CORE_COLUMNS)
        pairs = (f"{k} {{{v}}}" if isinstance(v, str) else f"{k} {v:d}" for k, v in cells)
        yield f"        {number} {{{' '.join(pairs)}}}"
    yield "    }\n\n    # The I-Table's entries in hexadecimal, from address 0."
    yield "    variable i_table {"
    entries = [f"{entry:04X}" for entry in tables.i_table()]
    yield from (f"        {' '.join(row)}" for row in rows(entries, 16))
    yield "    }\n}"


def fusesoc_core() -> Iterator[str]:
    *rtl, top = (ROOT / "hw/rtl/sources.f").read_text().split()
    models = sorted(path.relative_to(ROOT) for path in ROOT.glob("hw/rtl/core/dsp/models/*.sv"))
    yield f"CAPI=2:\n# {NOTICE}\n\nname: aesha3:ip:aesha3:1.0"
    yield "description: An AES and SHA-3 coprocessor with AXI4-Stream and AXI4-Lite ports"
    yield "\nfilesets:"
    for name, kind, files in (
        ("waivers", "vlt", ["hw/rtl/waivers.vlt"]),
        ("dsp_models", "systemVerilogSource", models),
        ("rtl", "systemVerilogSource", rtl),
        ("top", "verilogSource", [top]),
    ):
        yield f"  {name}:\n    file_type: {kind}\n    files:"
        yield from (f"      - {file}" for file in files)
    yield "\nparameters:"
    for name, (default, _) in PARAMETERS.items():
        yield f"  {name}: {{datatype: int, paramtype: vlogparam, default: {default}}}"
    yield f"""
targets:
  default: &default
    filesets: ["tool_verilator ? (waivers)", "!tool_vivado ? (dsp_models)", rtl, top]
    toplevel: {Path(top).stem}
  lint:
    <<: *default
    description: Lint with all of Verilator's warnings on
    parameters: [{", ".join(PARAMETERS)}]
    default_tool: verilator
    tools:
      verilator: {{mode: lint-only, verilator_options: [-Wall]}}"""


def c_fields(register: RegNode) -> Iterator[str]:
    for field in register.fields():
        name, (word, shift) = f"AESHA3_{full_name(field)}", divmod(field.lsb, 32)
        if shift + field.width > 32:
            sys.exit(f"{full_name(field)} spans two 32-bit words, which the C header cannot say")
        if register.size > 4:
            yield f"#define {name}_WORD {word}"
        yield f"#define {name}_SHIFT {shift}"
        yield f"#define {name}_MASK 0x{(1 << field.width) - 1 << shift:08X}u"
        if value := constant(field):
            yield f"#define {name}_VALUE 0x{value:X}u"


def c_header(registers: AddrmapNode, job: AddrmapNode) -> Iterator[str]:
    yield f"/* {NOTICE}\n *"
    yield " * Register offsets in bytes, bit fields and job codes. A field of a 16-byte record lies"
    yield " * in the little-endian 32-bit word that its _WORD gives. */\n"
    yield "#ifndef AESHA3_LAYOUT_H\n#define AESHA3_LAYOUT_H"
    for register in registers.registers():
        yield f"\n#define AESHA3_REG_{register.inst_name} 0x{register.address_offset:02X}u"
        yield from c_fields(register)
    for record in job.registers():
        yield ""
        yield from c_fields(record)
    for enum in enums(job):
        yield "\ntypedef enum {"
        yield from (f"  AESHA3_{enum.type_name.upper()}_{m.name} = {m.value}," for m in enum)
        yield f"}} aesha3_{enum.type_name};"
    yield "\n/* The values of CAPABILITIES.hash_core. */\ntypedef enum {"
    yield from (f"  AESHA3_CORE_{core.name} = {n}," for n, core in enumerate(CORES))
    yield "} aesha3_hash_core;\n\n#endif"


def field_table(register: RegNode) -> Iterator[str]:
    yield f"{describe(register)}\n\n| Bits | Field | Meaning |\n|---|---|---|"
    for field in register.fields():
        bits = field.lsb if field.width == 1 else f"{field.msb}:{field.lsb}"
        value = f" Always `0x{number:X}`." if (number := constant(field)) else ""
        yield f"| {bits} | `{field.inst_name}` | {describe(field)}{value} |"


def core_table() -> Iterator[str]:
    yield "\n## Hash cores\n\n[The Keccak cores](keccak.md) compares them.\n"
    yield (
        "| `HASH_CORE` | Core | ALGORITHMS bit | Slots | Keccak lane, bits | Ring: rounds x stages "
        "| DSP slices | Can share XORs | Inverse cipher |\n|--:|---|---|--:|--:|---|---|---|---|"
    )
    for number, core in enumerate(CORES):
        cells = (
            number,
            core.words,
            f"`{core.hash}`",
            core.slots,
            "" if core.hash == "groestl_256" else core.lane_bits,
            f"{core.ring_rounds} x {core.ring_stages}" if core.ring_rounds else "",
            core.dsp,
            "yes" if core.shares_xor else "no",
            "yes" if core.inverse_cipher else "no",
        )
        yield f"| {' | '.join(map(str, cells))} |"


def reference_page(registers: AddrmapNode, job: AddrmapNode) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n\n# Job and register reference\n"
    yield (HERE / "jobs.md").read_text().rstrip()
    for record in job.registers():
        yield f"\n### {record.inst_name.replace('_', ' ').capitalize()}\n"
        yield from field_table(record)
    for enum in enums(job):
        yield f"\n### Values of `{enum.type_name}`\n\n| Value | Name | Meaning |\n|---|---|---|"
        yield from (f"| {m.value} | `{m.name}` | {one_line(m.rdl_desc)} |" for m in enum)
    yield "\n## Registers\n\nAll are 32 bits wide. Other addresses read as zero and ignore writes."
    for register in registers.registers():
        access = ["read"] * register.has_sw_readable + ["write"] * register.has_sw_writable
        address = f"0x{register.address_offset:02X}"
        yield f"\n### `{address}` {register.inst_name} ({', '.join(access)})\n"
        yield from field_table(register)
    yield from core_table()


def generate() -> dict[str, str]:
    """Map each generated file's path to its text."""
    registers, job = elaborate("registers.rdl"), elaborate("job.rdl")
    lines = {
        "hw/rtl/generated/aesha3_job_pkg.sv": job_package(job),
        "hw/rtl/generated/aesha3_cores_pkg.sv": cores_package(),
        "hw/rtl/generated/aesha3_tables_pkg.sv": tables_package(),
        "aesha3.core": fusesoc_core(),
        "bd/generated.tcl": tcl_script(),
        "sw/aesha3/cores.py": python_cores(),
        "sw/aesha3/layout.py": python_module(registers, job),
        "sw/c/include/aesha3_layout.h": c_header(registers, job),
        "docs/reference.md": reference_page(registers, job),
    }
    return register_block(registers) | {
        name: "\n".join(text) + "\n" for name, text in lines.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, text in generate().items():
        path = ROOT / name
        if not check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"{name} is out of date: run `make generate`")


if __name__ == "__main__":
    main()
