"""The IP as it is packaged, and the examples of its use."""

import re
import shutil
from pathlib import Path

import pytest

from aesha3 import profiles, sources, tools
from aesha3.errors import ToolError
from aesha3.sim.build import design_options
from vivado.standin import CHECKOUT

GUIDE = (CHECKOUT / "docs/integration.md").read_text()
FILES = ["aesha3.sv", "aesha3_ip.v"]

# The design that the guide's examples go into. PORTS is 1 without DMA and 2 with it.
HOST_DESIGN = """
set board [dict get $aesha3::boards pynq-z2]
set repo $aesha3::root/ip_repo
aesha3::main $aesha3::root $aesha3::boards $aesha3::hash_cores $aesha3::i_table \\
    {--profile pynq-z2 --ip-only}
create_project mine $aesha3::root/mine -part [dict get $board part]
create_bd_design mine
dict set board settings PCW_USE_S_AXI_HP0 [expr {PORTS - 1}]
dict set board settings PCW_USE_S_AXI_ACP 0
dict set board settings PCW_IRQ_F2P_INTR 0
aesha3::add_processor $board 100
aesha3::add_cell reset xilinx.com:ip:proc_sys_reset
set clock [get_bd_pins ps/FCLK_CLK0]
set reset [get_bd_pins reset/peripheral_aresetn]
aesha3::connect_pins ps/FCLK_RESET0_N reset/ext_reset_in
aesha3::connect_pins ps/FCLK_CLK0 reset/slowest_sync_clk
foreach {name masters slaves port bus} [lrange {
    control 1 PORTS M_AXI_GP0 S00_AXI  memory 2 1 S_AXI_HP0 M00_AXI
} 0 [expr {5 * PORTS - 1}]] {
    aesha3::add_cell $name xilinx.com:ip:smartconnect [list NUM_SI $masters NUM_MI $slaves]
    aesha3::connect_pins ps/FCLK_CLK0 $name/aclk ps/${port}_ACLK
    aesha3::connect_pins reset/peripheral_aresetn $name/aresetn
    aesha3::connect_bus ps/$port $name/$bus
}
"""


@pytest.fixture
def packaged(checkout):
    assert checkout.build("--ip-only").status == 0
    folder = checkout.root / "ip_repo/aesha3_1.0/src"
    assert sorted(path.name for path in folder.iterdir()) == FILES
    return folder


def verilate(folder, parameters):
    options = ["--lint-only", "-Wno-fatal", "+1364-2001ext+v", *design_options(parameters)]
    return tools.find("verilator").run([*options, *sources.primitive_files(), *FILES], cwd=folder)


@pytest.mark.parametrize("name", profiles.names())
def test_verilator_elaborates_it(packaged, name):
    assert not re.search(
        r"%Warning-(PIN|WIDTH|USER)", verilate(packaged, profiles.load(name).parameters)
    )


@pytest.mark.parametrize("name", profiles.names())
def test_yosys_elaborates_it(packaged, name):
    settings = " ".join(
        f"-G {key}={value}" for key, value in profiles.load(name).parameters.items()
    )
    primitives = [Path(shutil.copy(file, packaged)).name for file in sources.primitive_files()]
    files = " ".join([*primitives, *FILES])
    script = f"read_slang --top aesha3_ip {settings} {files}; hierarchy -check; ls"
    assert re.search(r"(?m)^ +aesha3_ip$", tools.find("yosys").run(["-p", script], cwd=packaged))


@pytest.mark.parametrize("name", ["pynq-z2", "zcu104"])
def test_the_registered_ip_elaborates_with_every_port_joined(packaged, name):
    top = "aesha3_registered_ip"
    settings = [f"-G{key}={value}" for key, value in profiles.load(name).parameters.items()]
    files = [*sources.primitive_files(), *FILES, CHECKOUT / f"hw/ooc/{top}.sv"]
    options = ["--lint-only", "-Wall", "-Wno-fatal", "--top-module", top, *settings]
    log = tools.find("verilator").run([*options, *files], cwd=packaged)
    assert not re.search(rf"%Warning-\w+: \S*{top}", log)


def test_system_verilog_in_the_top_level_is_noticed(packaged):
    top = packaged / "aesha3_ip.v"
    top.write_text(top.read_text().replace("output wire irq", "output logic irq"))
    with pytest.raises(ToolError):
        verilate(packaged, {})


def test_the_catalogue_checks_every_parameter_as_the_guide_says(checkout):
    core = checkout.build("--ip-only").core
    rows = re.findall(r"(?m)^\| `([A-Z_]+)` \| ([^|]+) \| (\d+) \|", GUIDE)
    assert {name: default for name, _, default in rows} == core.defaults
    for name, rule, _ in rows:
        values = [int(value) for value in re.findall(r"\d+", rule)]
        values = range(values[0], values[1] + 1) if " to " in rule else values
        assert core.legal[name] == [str(value) for value in values]


@pytest.mark.parametrize("ports", [1, 2], ids=["without DMA", "with DMA"])
def test_the_guides_examples_make_valid_designs(checkout, ports):
    examples = re.findall(r"```tcl\n(.*?)```", GUIDE, re.DOTALL)[:ports]
    host = HOST_DESIGN.replace("PORTS", str(ports))
    vivado = checkout.call("".join([host, *examples, "validate_bd_design"]))
    assert vivado.status == 0, vivado.log
    assert ("crypto/s_axis" in vivado.design.links) == (ports == 2)
