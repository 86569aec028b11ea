"""Yosys's 7-series netlist of the whole IP, as sources for the simulator."""

import dataclasses
import shutil
from pathlib import Path

from aesha3 import cache, sources, tools
from aesha3.sim import SimBackend

# The C++ is tens of megabytes and runs briefly, so it is made and compiled with little care.
_FLAGS = ("-fno-dfg", "--output-split-cfuncs", "2000", "-MAKEFLAGS", "OPT_FAST=-O0")

# The flow of `aesha3 area`, with its memory steps spelled out. Yosys's RAMB18E1 model has no
# behaviour, so the tables that ask for block RAM stay as memories. All else becomes cells.
_SYNTH = f"synth_xilinx -family xc7 -flatten -abc9 -noiopad -noclkbuf -top {sources.TOP}"
_SCRIPT = """\
read_slang --best-effort-hierarchy --top {top} {parameters} {files}
{synth} -run :map_memory
memory_libmap -logic-cost-rom 0.015625 -lib +/xilinx/lutrams_xc5v.txt a:rom_style=block %n
techmap -map +/xilinx/lutrams_xc5v_map.v
opt -fast -full
memory_map a:rom_style=block %n
{synth} -run fine:
select -assert-min 1000 t:LUT*
setattr -mod -unset keep_hierarchy
setattr -unset keep_hierarchy
flatten -noscopeinfo
hierarchy -top {top} -purge_lib
stat
select -assert-none t:$* t:$mem_v2 t:$scopeinfo %u %d
splitnets
opt_clean -purge
techmap -map luts.v
techmap -wb -autoproc -map +/xilinx/cells_sim.v
opt_expr
opt_clean -purge
write_verilog -noattr netlist.v
"""


def netlist(parameters):
    """Return the netlist, with each cell replaced by its model. It is cached."""
    design = [*sources.primitive_files(), *sources.rtl_files()]
    inputs = [*design, Path(__file__).with_name("luts.v")]
    script = _SCRIPT.format(
        synth=_SYNTH,
        top=sources.TOP,
        parameters=" ".join(f"-G {name}={value}" for name, value in sorted(parameters.items())),
        files=" ".join(file.name for file in design),
    )

    def run_in(folder):
        for file in inputs:
            shutil.copyfile(file, folder / file.name)
        (folder / "netlist.ys").write_text(script)
        tools.find("yosys").run(["-q", "-l", "yosys.log", "netlist.ys"], cwd=folder)

    name = cache.key(inputs, script, tools.VERSIONS["yosys"])
    return cache.entry("netlist", name, run_in) / "netlist.v"


def simulator(profile):
    """Return a back end that runs the netlist of a profile."""
    elaborated = dataclasses.replace(profile, parameters={})
    return SimBackend(elaborated, rtl=[netlist(profile.parameters)], flags=_FLAGS)
