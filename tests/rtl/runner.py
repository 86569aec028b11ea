"""Builds a design for cocotb, once for each set of sources, and runs a bench on it."""

import os
import re
import shutil
from pathlib import Path

from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from aesha3 import cache, sources, tools
from aesha3.sim.build import design_files

HERE = Path(__file__).parent
SEED = int(os.environ.get("COCOTB_RANDOM_SEED", "1"))

# cocotb's own build exposes every signal and optimises the C++, which takes several times as long.
_FLAGS = (
    *("--cc", "--exe", "--build", "--vpi", "--prefix", "Vtop", "--timescale", "1ns/1ns"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "--x-initial", "unique", "--x-assign", "unique"),
    *("-MAKEFLAGS", "OPT_FAST=-Og OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
    *("-LDFLAGS", f"-Wl,-rpath,{config.libs_dir} -L{config.libs_dir} -lcocotbvpi_verilator"),
    *os.environ.get("AESHA3_VERILATOR_FLAGS", "").split(),
)


def _build(top, parameters):
    files = [HERE / "visible.vlt", *design_files()]
    if top != sources.TOP:
        files.append(HERE / f"{top}.sv")
    files.append(config.share_dir / "lib/verilator/verilator.cpp")
    options = [*_FLAGS, "--top-module", top, "-o", f"../{top}"]
    options += [f"-G{name}={value}" for name, value in parameters.items()]

    def compile_into(folder):
        tools.find("verilator").run([*options, "-j", "2", *files], cwd=folder)
        shutil.rmtree(folder / "obj_dir")

    key = cache.key(files, options, tools.VERSIONS["verilator"])
    return cache.entry("cocotb", key, compile_into)


def run(bench, top, folder, *, parameters=None, plusargs=()):
    """Run every test in the module `bench`, from random start-up values of all registers."""
    results = get_runner("verilator").test(
        test_module=bench,
        hdl_toplevel=top,
        hdl_toplevel_lang="verilog",
        build_dir=_build(top, parameters or {}),
        test_dir=folder,
        results_xml=str(folder / "results.xml"),
        seed=SEED,
        plusargs=["+verilator+rand+reset+2", f"+verilator+seed+{SEED}", *plusargs],
        extra_env={"PYTHONWARNINGS": "ignore::DeprecationWarning"},
    )
    # cocotb reports success for a run of no tests.
    written = len(re.findall(r"(?m)^@cocotb\.test", (HERE / f"{bench}.py").read_text()))
    assert written > 0
    assert get_results(results) == (written, 0)
