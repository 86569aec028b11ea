"""Write the RTL, Python, C and reference page that follow from the SystemRDL files beside this.

With ``--check``, change nothing and fail if a generated file is out of date.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from peakrdl_regblock.cpuif.axi4lite import AXI4Lite_Cpuif_flattened
from peakrdl_regblock.exporter import RegblockExporter
from peakrdl_regblock.udps import ALL_UDPS
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, Node, RegNode
from systemrdl.rdltypes.user_enum import UserEnum

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NOTICE = "Generated from hw/regs by `make generate`. Do not edit."
ADDRESS_BITS = 12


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
        RegblockExporter().export(
            registers, folder, cpuif_cls=AXI4Lite_Cpuif_flattened, address_width=ADDRESS_BITS
        )
        return {
            f"hw/rtl/generated/{path.name}": f"// {NOTICE}\n{forget_reads(path.read_text())}"
            for path in Path(folder).iterdir()
        }


def forget_reads(source: str) -> str:
    """Clear each response as it is taken, or the window's last results outlive a soft reset."""
    advance = "axil_resp_rptr <= axil_resp_rptr + 1'b1;"
    clear = "axil_resp_buffer_rdata[axil_resp_rptr[0:0]] <= '0;"
    return source.replace(advance, f"{advance}\n{'':16}{clear}")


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
    faults = next(enum for enum in enums(job) if enum.type_name == "fault")
    yield "\n\nFAULT_CAUSES = {"
    yield from (f'    {fault.value}: "{one_line(fault.rdl_desc)}",' for fault in faults)
    yield "}"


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
    yield "\n#endif"


def field_table(register: RegNode) -> Iterator[str]:
    yield f"{describe(register)}\n\n| Bits | Field | Meaning |\n|---|---|---|"
    for field in register.fields():
        bits = field.lsb if field.width == 1 else f"{field.msb}:{field.lsb}"
        value = f" Always `0x{number:X}`." if (number := constant(field)) else ""
        yield f"| {bits} | `{field.inst_name}` | {describe(field)}{value} |"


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


def generate() -> dict[str, str]:
    """Map each generated file's path to its text."""
    registers, job = elaborate("registers.rdl"), elaborate("job.rdl")
    lines = {
        "hw/rtl/generated/aesha3_job_pkg.sv": job_package(job),
        "sw/aesha3/layout.py": python_module(registers, job),
        "sw/baremetal/driver/aesha3_layout.h": c_header(registers, job),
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
