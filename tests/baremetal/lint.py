"""Check the format of all C and C++, analyse the C library, and compile hw/sim with warnings on."""

import sys
import tempfile
from pathlib import Path

import toolchain

from aesha3 import profiles, tools
from aesha3.errors import ToolError
from aesha3.sim import build

SIMULATOR = toolchain.ROOT / "hw/sim"


def check_format():
    folders = (toolchain.BAREMETAL, toolchain.LIBRARY, SIMULATOR, toolchain.HERE.parent)
    files = [f for top in folders for f in top.rglob("*") if f.suffix in {".c", ".cpp", ".h"}]
    action = ["-i"] if "--fix" in sys.argv else ["--dry-run", "--Werror"]
    tools.find("clang-format-21").run([*action, *files])


def analyse_library(scratch):
    analyser = ["--analyze", "-Xclang", "-analyzer-werror"]
    options = [*toolchain.OPTIONS, *toolchain.CPUS["cortex-a9"]]
    tools.find("clang-21").run([*analyser, *options, *toolchain.SOURCES], cwd=scratch)
    toolchain.beside_verilator("cc").run([*toolchain.OPTIONS, "-fsyntax-only", *toolchain.HOSTED])


def compile_simulator(scratch):
    verilator = tools.find("verilator")
    design = build.design_options(profiles.load(profiles.DEFAULT).parameters)
    verilator.run(["--cc", "-Wno-fatal", "--Mdir", scratch, *design, *build.design_files()])
    runtime = Path(verilator.run(["--getenv", "VERILATOR_ROOT"]).strip()) / "include"
    includes = ["-isystem", scratch, "-isystem", runtime, "-isystem", runtime / "vltstd"]
    options = ["-std=c++17", "-fsyntax-only", *toolchain.WARNINGS, *includes]
    toolchain.beside_verilator("c++").run([*options, *SIMULATOR.glob("*.cpp")])


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            check_format()
            analyse_library(folder)
            compile_simulator(folder)
    except ToolError as error:
        sys.exit(str(error))
