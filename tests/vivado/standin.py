"""A strict stand-in for Vivado: it records what a Tcl script asks for, and refuses what is wrong.

It synthesises nothing. Netlists, slack and failures are what a test's `Scenario` says they are.
A command is a method. Its keyword parameters are its only options; a default of False makes a flag.
"""

import inspect
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from vivado import catalogue, hwh, power, roms
from vivado.block_design import BlockDesign, Cell, Mapping
from vivado.catalogue import RefusedError, require

CHECKOUT = Path(__file__).resolve().parents[2]
PARTS = {
    "xc7z020clg400-1": catalogue.PS7,
    "xczu7ev-ffvc1156-2-e": catalogue.PS8,
    "xck26-sfvc784-2LV-c": catalogue.PS8,
    "xczu3eg-sbva484-1-i": catalogue.PS8,
}
FILE_GROUPS = ("xilinx_anylanguagesynthesis", "xilinx_anylanguagebehavioralsimulation")
PROPERTIES = {
    "project": {"board_part", "ip_repo_paths"},
    "fileset": {"top"},
    "file": {"synth_checkpoint_mode"},
    "run": {"strategy"},
    "port": {"HD.CLK_SRC"},
    "core": {
        *("name", "version", "display_name", "description", "vendor_display_name"),
        "auto_family_support_level",
    },
    "block": {"usage"},
    "parameter": {"description", "value_validation_type", "value_validation_list"},
}
PROJECT_OBJECTS = ("project:", "fileset:", "file:system.bd")
TIMING = """\
| Tool Version : Vivado v.{version}
| Command : report_timing_summary
| Design : {top}
| Device : {part}
| Design State : Routed

Timing Summary Report

1. checking no_clock ({unclocked})

| Design Timing Summary

WNS(ns)  TNS(ns)  TNS Failing Endpoints  TNS Total Endpoints  WHS(ns)  THS(ns)  \
THS Failing Endpoints  THS Total Endpoints  WPWS(ns)  TPWS(ns)
-------  -------
{setup:.3f}  0.000  0  100  {hold:.3f}  0.000  0  100  {pulse:.3f}  0.000

{verdict}

| Clock Summary

Clock  Waveform(ns)  Period(ns)  Frequency(MHz)
clk  {{0.000 1.000}}  {period:.3f}  {mhz:.3f}

| Timing Details

Source: {top}/aesha3_0/inst/u_top
"""


@dataclass
class Scenario:
    resources: dict = field(default_factory=dict)  # of the IP, as in a profile
    version: str = "2024.1"
    board_parts: tuple = tuple(catalogue.IOPLL_MULTIPLIERS)
    path_ns: float | Callable[[float], float] = 2.0  # perhaps by the period asked for
    hold_ns: float = 0.02
    shortest_period_ns: float = 1.5  # of any primitive, which is a pulse-width check
    unclocked: int = 0
    table: list = field(default_factory=lambda: [roms.ram(roms.I_TABLE)])  # the RAMs of each
    last_table: list | None = None  # if it differs from the rest
    ip_log: str = ""
    failed_run: str = ""
    fails_above_mhz: float = 0  # where `failed_run` does
    wait_raises: bool = True
    broken_command: str = ""
    overridden: dict = field(default_factory=dict)  # settings that validation changes
    registers: dict = field(default_factory=dict)  # the net of each; IP/ stands for the IP's path
    nets: tuple = ()  # any others
    reads_saif: bool = True


class Word(str):
    """A Tcl value, with its reading as a list."""

    items = ()


@dataclass
class Core:
    """The IP in the packager."""

    folder: Path
    vendor: str
    library: str
    files: list
    verilog: str
    legal: dict = field(default_factory=dict)
    clocked: set = field(default_factory=set)
    vlnv: str = ""  # once saved

    @property
    def defaults(self):
        return dict(re.findall(r"parameter integer (\w+)\s*= (\d+)", self.verilog))


def copy_checkout(folder):
    """Copy what a build reads, since it writes beside it."""
    patterns = ("vivado_build.tcl", "bd/**/*.tcl", "ip_repo/*.*", "overlays/*.ini", "hw/rtl/**/*.*")
    patterns += ("hw/ooc/*.sv",)
    for path in (path for pattern in patterns for path in CHECKOUT.glob(pattern)):
        if path.is_file():
            copy = folder / path.relative_to(CHECKOUT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return folder


def run(script, arguments, scenario, names=None):
    """Run a script to its end. `names` is the content of vivado-names.json, if it is at hand."""
    vivado = Vivado(scenario, names)
    words = [str(word).encode().hex() for word in (script, *arguments)]
    with subprocess.Popen(
        [shutil.which("tclsh") or _install_tclsh(), Path(__file__).with_name("bridge.tcl"), *words],
        cwd=script.parent,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        for line in process.stdout:
            if line.startswith("@"):
                print(_answer(vivado, line[1:].rstrip("\n")), file=process.stdin, flush=True)
            else:
                vivado.log += line
    vivado.status = process.returncode
    return vivado


def _install_tclsh():
    from aesha3 import tools  # which needs the sim extra

    return tools.find("tclsh").path


def _answer(vivado, line):
    words = []
    for packed in line.split(" "):
        text, *items = (bytes.fromhex(part).decode() for part in packed.split(","))
        words.append(Word(text))
        words[-1].items = items
    try:
        value = vivado.call(*words)
        kind, values = ("list", value) if isinstance(value, list) else ("text", [value or ""])
    except RefusedError as error:
        kind, values = "error", [f"{words[0]}: {error}"]
    return " ".join([kind, *(str(value).encode().hex() for value in values)])


def _plain(path):
    require(re.fullmatch(r"[\w./:~+-]+", path, re.ASCII), f"Vivado mishandles the path {path}")
    return Path(path)


def _path(handle, kind):
    """Objects are `kind:path`, so that one of the wrong kind, or a bare name, is refused."""
    require(handle.startswith(f"{kind}:"), f"expected a {kind} object, not '{handle}'")
    return handle.partition(":")[2]


class Vivado:
    def __init__(self, scenario, names):
        self.scenario, self.names = scenario, names
        self.calls, self.log, self.status = [], "", None
        self.core = self.design = self.project = self.part = self.period = self.netlist = None
        self.files, self.properties, self.progress, self.catalogue = [], {}, {}, {}
        self.activity, self.top, self.is_global = {}, None, False
        self.nets, self.saif, self.checkpoints = set(), "---", {}
        self.estimates = {}  # by report: each annotated net's share of time at 1, and Mtoggles/s
        self.synthesised = []  # the clock in MHz that each synthesis of our IP knew, or None

    def call(self, name, *words):
        self.calls.append((name, *words))
        method = getattr(self, "tcl_" + name.replace("::", "_"), None)
        require(method, "unknown command")
        require(name != self.scenario.broken_command, "failed")
        signature = inspect.signature(method)
        known = {
            f"-{key.rstrip('_')}": parameter
            for key, parameter in signature.parameters.items()
            if parameter.kind is parameter.KEYWORD_ONLY
        }
        values, options, words = [], {}, iter(words)
        for word in words:
            if not re.fullmatch(r"-[a-z_]+", word):
                values.append(word)
                continue
            require(word in known, f"unknown option {word}")
            key, default = known[word].name, known[word].default
            value = True if default is False else next(words, "")
            options[key] = (*options.get(key, ()), value) if default == () else value
        try:
            signature.bind(*values, **options)
        except TypeError as error:
            raise RefusedError(error) from None
        return method(*values, **options)

    def called(self, name):
        return [call[1:] for call in self.calls if call[0] == name]

    # Projects

    def tcl_version(self, *, short=False):
        return self.scenario.version

    def tcl_set_param(self, name, value):
        require(name == "general.maxThreads" and 1 <= int(value) <= 8, f"bad {name}")

    def tcl_set_msg_config(self, *, id_, new_severity):
        self.properties["message", id_] = new_severity

    def tcl_create_project(self, name="", folder="", *, part, in_memory=False):
        require(part in PARTS, f"unknown part {part}")
        require(self.part is None, "a project is open")
        self.part, self.files, self.progress = part, [], {}
        self.properties = {
            key: value for key, value in self.properties.items() if key[0] not in PROJECT_OBJECTS
        }
        if not in_memory:
            self.project = _plain(folder) / name
            require(not self.project.parent.exists(), "the project exists")
            self.project.parent.mkdir(parents=True)
            self.project.with_suffix(".xpr").touch()

    def tcl_close_project(self):
        self.part = self.netlist = None

    def tcl_current_project(self):
        return "project:"

    def tcl_current_fileset(self):
        return "fileset:"

    def tcl_update_compile_order(self, *, fileset):
        require(fileset == "sources_1", f"no fileset {fileset}")

    def tcl_add_files(self, files, *, norecurse=False):
        for file in map(_plain, files.items):
            require(file.is_file(), f"no file {file}")
            self.files.append(file)

    def tcl_get_board_parts(self, pattern, *, quiet=False, latest_file_version=False):
        return [part for part in self.scenario.board_parts if fnmatchcase(part, pattern)]

    def tcl_set_property(self, *words, dict_=None):
        *pairs, handle = [*dict_.items, *words] if dict_ else words
        kind, _, path = handle.partition(":")
        for key, value in zip(pairs[::2], pairs[1::2], strict=True):
            if kind == "cell" and key.startswith("CONFIG."):
                self.design.cell(path).configure(key.removeprefix("CONFIG."), value)
                continue
            require(key in PROPERTIES.get(kind, ()), f"'{handle}' has no property {key}")
            self.properties[handle, key] = value

    def tcl_get_property(self, key, handle):
        kind, _, path = handle.lstrip("{").partition(":")
        if kind == "cell":
            return self.design.cell(path).settings.get(key.removeprefix("CONFIG."))
        if key == "NAME" and kind in ("net", "netlist"):
            names = [item.partition(":")[2] for item in handle.items]
            return names[0] if len(names) == 1 else names
        if handle.items[0].startswith("netlist:"):
            cells = [self.netlist[_path(item, "netlist")] for item in handle.items]
            require(all(key in cell for cell in cells), f"a cell has no {key}")
            return [cell[key] for cell in cells]
        require(kind == "run" and key in ("PROGRESS", "STATUS"), f"'{handle}' has no {key}")
        return self.progress.get(path, "0%") if key == "PROGRESS" else "Not complete"

    # The packager

    def tcl_ipx_package_project(self, *, root_dir, vendor, library, taxonomy, import_files=False):
        top = f"module {self.properties.get(('fileset:', 'top'))} "
        tops = [file for file in self.files if top in file.read_text()]
        require(
            [file.suffix for file in tops] == [".v"], "the top level must be one Verilog module"
        )
        require(import_files, "the IP would point at files outside it")
        folder = _plain(root_dir)
        (folder / "src").mkdir(parents=True)
        files = [Path(shutil.copy(file, folder / "src")) for file in self.files]
        self.core = Core(folder, vendor, library, files, tops[0].read_text())

    def tcl_ipx_current_core(self):
        return "core:" if self.core else ""

    def tcl_ipx_get_file_groups(self, name, *, of_objects):
        _path(of_objects, "core")
        return f"group:{name}" if name in FILE_GROUPS else ""

    def tcl_ipx_get_files(self, pattern, *, of_objects):
        _path(of_objects, "group")
        names = (f"src/{file.name}" for file in self.core.files)
        return [f"file:{name}" for name in names if fnmatchcase(name, pattern)]

    def _inferred(self):
        return catalogue.packaged_shape(self.core.verilog, self.core.defaults)

    def tcl_ipx_get_bus_interfaces(self, name, *, of_objects):
        _path(of_objects, "core")
        shape = self._inferred()
        return f"interface:{name}" if name in shape.buses | shape.inputs | shape.outputs else ""

    def tcl_ipx_associate_bus_interfaces(self, core, *, clock, busif="", reset=""):
        _path(core, "core")
        shape = self._inferred()
        require(shape.inputs.get(clock) == "clock", f"no clock {clock}")
        require(busif in shape.buses or shape.inputs.get(reset) == "reset", "no such interface")
        self.core.clocked.add(busif or reset)

    def tcl_ipx_get_memory_maps(self, name, *, of_objects):
        _path(of_objects, "core")
        bus = self._inferred().buses.get(name)
        return f"map:{name}" if bus and bus.segment else ""

    def tcl_ipx_get_address_blocks(self, *, of_objects):
        return f"block:{_path(of_objects, 'map')}"

    def tcl_ipx_get_user_parameters(self, name, *, of_objects):
        _path(of_objects, "core")
        return f"parameter:{name}" if name in self.core.defaults else ""

    def tcl_ipx_create_xgui_files(self, core):
        _path(core, "core")

    tcl_ipx_update_checksums = tcl_ipx_create_xgui_files

    def tcl_ipx_save_core(self, handle):
        core = self.core
        name, version = (self.properties.get((handle, key)) for key in ("name", "version"))
        core.vlnv = f"{core.vendor}:{core.library}:{name}:{version}"
        for key in core.defaults:
            if self.properties.get((f"parameter:{key}", "value_validation_type")) == "list":
                core.legal[key] = self.properties[f"parameter:{key}", "value_validation_list"].items
        (core.folder / "component.xml").write_text(core.vlnv)

    def tcl_update_ip_catalog(self):
        for folder in self.properties.get(("project:", "ip_repo_paths"), Word()).items:
            for component in _plain(folder).rglob("component.xml"):
                self.catalogue[component.read_text()] = self.core

    # Block designs

    def tcl_create_bd_design(self, name):
        self.design = BlockDesign(name)

    def tcl_create_bd_cell(self, name, *, type_, vlnv):
        require(type_ == "ip" and name not in self.design.cells, f"cannot create {name}")
        if core := self.catalogue.get(vlnv):
            cell = Cell(vlnv, core.defaults, packaged=core)
        else:
            kind = [*vlnv.split(":"), "", ""][2]
            full = f"xilinx.com:ip:{kind}:{catalogue.VERSIONS.get(kind)}"
            known = kind in catalogue.VERSIONS and vlnv in (full, full.rpartition(":")[0])
            names = self.names and self.names["ips"].get(kind)
            require(known and (not self.names or full in names["vlnv"]), f"unknown IP {vlnv}")
            require(kind not in PARTS.values() or kind == PARTS[self.part], f"no {kind} here")
            cell = Cell(full, catalogue.defaults(kind), names)
        self.design.cells[name] = cell
        return f"cell:{name}"

    def tcl_apply_bd_automation(self, handle, *, rule, config):
        cell = self.design.cell(_path(handle, "cell"))
        require(rule == f"xilinx.com:bd_rule:{cell.kind}", f"{rule} does not apply")
        keys = config.items[::2]
        require(
            {*keys} <= {"apply_board_preset", "make_external", "Master", "Slave"}, "bad -config"
        )
        if "apply_board_preset" in keys:
            require(("project:", "board_part") in self.properties, "the project has no board")
            multiplier = catalogue.IOPLL_MULTIPLIERS[self.properties["project:", "board_part"]]
            cell.settings |= catalogue.PS8_PRESET | {catalogue.IOPLL_MULTIPLIER: str(multiplier)}

    def tcl_get_bd_cells(self, path):
        self.design.cell(path)
        return f"cell:{path}"

    def tcl_get_bd_pins(self, path):
        self.design.pin(path)
        return f"pin:{path}"

    def tcl_get_bd_intf_pins(self, path):
        self.design.bus(path)
        return f"bus:{path}"

    def tcl_get_bd_addr_spaces(self, path):
        self.design.owner(path, "space")
        return f"space:{path}"

    def tcl_get_bd_addr_segs(self, path="", *, of_objects=""):
        if of_objects:
            bus = _path(of_objects, "bus")
            path = f"{bus.partition('/')[0]}/{self.design.bus(bus).segment}"
        self.design.owner(path, "segment")
        return f"segment:{path}"

    def tcl_connect_bd_net(self, one, other):
        self.design.connect_pins(_path(one, "pin"), _path(other, "pin"))

    def tcl_connect_bd_intf_net(self, one, other):
        self.design.connect_buses(_path(one, "bus"), _path(other, "bus"))

    def tcl_assign_bd_address(self, segment, *, offset, range_, target_address_space, force=False):
        paths = _path(target_address_space, "space"), _path(segment, "segment")
        self.design.assign(Mapping(*paths, int(offset, 0), int(range_, 0)))

    def tcl_validate_bd_design(self):
        self.design.validate()
        for cell in self.design.cells.values():
            changes = self.scenario.overridden.items()
            cell.settings |= {key: value for key, value in changes if key in cell.settings}

    def tcl_save_bd_design(self):
        self.files.append(Path(f"{self.design.name}.bd"))

    def tcl_get_files(self, name):
        return [f"file:{file}" for file in self.files if file.name == name]

    def tcl_generate_target(self, target, design):
        name = Path(_path(design, "file")).stem
        require(target == "all" and self.design.validated, "the design is not validated")
        self.is_global = self.properties.get((design, "synth_checkpoint_mode")) == "None"
        for cell in self.design.cells.values():
            if keys := catalogue.CLOCK_KEYS.get(cell.kind):
                self.period = 1000 / float(cell.settings[keys["actual"].format(0)])
        folder = self.project.with_suffix(".gen") / "sources_1/bd" / name
        hwh.write(self.design, self.scenario.version, folder / "hw_handoff" / f"{name}.hwh")

    def tcl_make_wrapper(self, *, files, top=False, import_=False):
        require(top and import_, "the wrapper would not join the project")
        self.files.append(Path(f"{Path(_path(files, 'file')).stem}_wrapper.v"))

    # Runs

    def tcl_get_runs(self, name):
        require(name in ("synth_1", "impl_1"), f"no run {name}")
        return f"run:{name}"

    def _run_file(self, run, name):
        folder = self.project.with_suffix(".runs") / run
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name

    def tcl_launch_runs(self, name, *, jobs, to_step=""):
        self.tcl_get_runs(name)
        self.top = top = self.properties["fileset:", "top"]
        require(Path(f"{top}.v") in self.files, f"no top level {top}")
        if name == "synth_1":
            self.synthesised.append(round(1000 / self.period, 1) if self.is_global else None)
            log = self.scenario.ip_log if self.is_global else ""
            self._run_file(name, "runme.log").write_text(log)
        if name == self.scenario.failed_run and 1000 / self.period > self.scenario.fails_above_mhz:
            self._run_file(name, "runme.log").write_text("Starting\nERROR: [Run 1-1] planted\n")
            return
        self.progress[name] = "100%"
        if to_step == "write_bitstream":  # whatever the timing
            self._run_file(name, f"{top}.bit").write_text(f"{1000 / self.period:.1f} MHz")

    def tcl_wait_on_run(self, name):
        require(name in self.progress or not self.scenario.wait_raises, "failed runs")

    def tcl_open_run(self, name):
        require(name in self.progress, f"{name} is not complete")
        for key, cell in self.design.cells.items():
            if cell.packaged:
                self._make_netlist(f"{self.design.name}_i/{key}/inst/")
        self.netlist[f"{self.design.name}_i/axi_dma_0/U0/fifo"] = {"REF_NAME": "RAMB36E1"}

    def _make_netlist(self, ip):
        scenario, prefix = self.scenario, f"{ip}u_top/u_core/"
        tables = [scenario.table] * int(2 * scenario.resources.get("bram36", 0))
        if scenario.last_table:
            tables[-1] = scenario.last_table
        self.netlist = {
            f"{prefix}g_table[{n}].u_table/read_q_reg_{part}": ram
            for n, table in enumerate(tables)
            for part, ram in enumerate(table)
        }
        for n in range(int(scenario.resources.get("dsp", 0))):
            self.netlist[f"{prefix}u_slice{n}"] = {"REF_NAME": "DSP48E1"}
        self.nets = {net.replace("IP/", ip) for net in ("clk", "reset", *scenario.nets)}
        for name, net in scenario.registers.items():
            self.netlist[name.replace("IP/", ip)] = {
                "REF_NAME": "FDRE",
                "Q": net.replace("IP/", ip),
            }
            self.nets.add(net.replace("IP/", ip))
        self.activity = {}

    def tcl_write_checkpoint(self, file):
        self._report(file, "")
        self.checkpoints[file] = self.netlist, self.period, dict(self.activity)

    def tcl_open_checkpoint(self, file):
        require(file in self.checkpoints and self.part is None, "no file, or a project is open")
        self.netlist, self.period, self.activity = self.checkpoints[file]

    def tcl_close_design(self):
        self.netlist = None

    def tcl_write_hw_platform(self, *, file, fixed=False, include_bit=False, force=False):
        require(fixed and include_bit, "Vitis needs a fixed platform with its bitstream")
        require(list(self._run_file("impl_1", "").glob("*.bit")), "no bitstream")
        _plain(file).touch()

    # Out of context

    def tcl_read_verilog(self, files, *, sv=False):
        require(sv, "not read as SystemVerilog")
        self.tcl_add_files(files)

    def tcl_read_xdc(self, file, *, mode):
        pattern = r"create_clock -name \w+ -period ([\d.]+) \[get_ports (\w+)\]\n"
        clock = re.fullmatch(pattern, _plain(file).read_text())
        require(clock, "expected one create_clock")
        self.period, self.properties["clock", "port"] = float(clock[1]), clock[2]

    def tcl_synth_design(self, *, mode, top, part, generic=()):
        text = "".join(file.read_text() for file in self.files)
        header = re.search(rf"module {top}\b.*?\n\);", text, re.DOTALL)
        require(header and mode == "out_of_context" and part == self.part, f"cannot build {top}")
        for name in (setting.partition("=")[0] for setting in generic):
            require(re.search(rf"parameter +\w+ {name}\b", header[0]), f"{top} has no {name}")
        require(self.properties["clock", "port"] in re.findall(r"\w+", header[0]), "no clock port")
        severity = self.properties.get(("message", "Synth 8-6896"))
        require(severity != "ERROR" or "8-6896" not in self.scenario.ip_log, self.scenario.ip_log)
        self.top = top
        self._make_netlist("aesha3_0/" if top.endswith("_ip") else "")

    def tcl_opt_design(self):
        require(self.netlist is not None, "no design is open")

    tcl_place_design = tcl_phys_opt_design = tcl_route_design = tcl_opt_design

    def tcl_get_sites(self, pattern):
        return [site for site in ["BUFGCTRL_X0Y0"] if fnmatchcase(site, pattern)]

    def tcl_get_ports(self, name):
        require(name == self.properties["clock", "port"], f"no port {name}")
        return f"port:{name}"

    # Netlists and reports

    def tcl_get_cells(self, name="", *, quiet=False, hierarchical=False, filter_=""):
        require(self.netlist is not None, "no design is open")
        if name:
            cells = {f"{self.design.name}_i/{key}" for key in self.design.cells}
            require(name in cells, f"no cell {name}")
            return f"netlist:{name}"
        test = re.fullmatch(r"REF_NAME =~ (\S+) && NAME =~ (\S+)", filter_)
        require(test and hierarchical, f"unknown filter {filter_}")
        return [
            f"netlist:{path}"
            for path, cell in self.netlist.items()
            if fnmatchcase(cell["REF_NAME"], test[1]) and fnmatchcase(path, test[2])
        ]

    def tcl_get_pins(self, *, of_objects, filter_):
        require(filter_ == "DIRECTION == OUT", f"unknown filter {filter_}")
        return f"output:{_path(of_objects, 'netlist')}"

    def tcl_get_nets(self, *, hierarchical=False, quiet=False, of_objects=""):
        require(self.netlist is not None and (hierarchical or of_objects), "no nets are named")
        if of_objects:
            return [f"net:{self.netlist[_path(of_objects, 'output')]['Q']}"]
        return [f"net:{net}" for net in sorted(self.nets)]

    def tcl_reset_switching_activity(self, *, all_=False):
        require(all_, "no nets are named")
        self.activity = {}

    def tcl_read_saif(self, file, *, strip_path, out_file):
        found = power.read_saif(_plain(file).read_text(), strip_path)
        self._report(out_file, "\n".join(found.keys() - self.nets))
        self.saif = file
        if self.scenario.reads_saif:
            self.activity |= {net: found[net] for net in found.keys() & self.nets}

    def tcl_set_switching_activity(
        self, cell="", *, type_, toggle_rate, static_probability, hier=False, all_=False
    ):
        require(type_ in ("register", "lut", "lut_ram", "dsp", "bram_enable"), f"no type {type_}")
        require(all_ or (hier and _path(cell, "netlist")), "no cells are named")
        steady = float(static_probability) in (0, 1)
        require(steady == (float(toggle_rate) == 0), "the rate contradicts the probability")
        self.activity[type_] = toggle_rate

    def _report(self, file, text):
        require(self.netlist is not None, "no design is open")
        require(_plain(file).parent.is_dir(), f"cannot write {file}")
        Path(file).write_text(text)

    def tcl_report_utilization(self, *, file, hierarchical=False):
        self._report(file, "By instance" if hierarchical else "By type")

    def tcl_report_power(self, *, file, hierarchical_depth=4):
        if self.saif == "---":
            return self._report(file, f"Registers toggle at {self.activity.get('register', 12.5)}%")
        self.estimates[Path(file).stem] = dict(self.activity)
        return self._report(file, power.report(self, self.saif))

    def tcl_report_timing_summary(self, *, file, max_paths=1):
        scenario = self.scenario
        path_ns = scenario.path_ns(self.period) if callable(scenario.path_ns) else scenario.path_ns
        slack = {
            "setup": round(self.period - path_ns, 3) + 0,
            "hold": scenario.hold_ns,
            "pulse": round(self.period - scenario.shortest_period_ns, 3) + 0,
        }
        verdict = "All user specified timing constraints are met."
        if min(slack.values()) < 0:
            verdict = "Timing constraints are not met."
        facts = {"unclocked": scenario.unclocked, "verdict": verdict, "period": self.period}
        facts |= {"version": scenario.version, "top": self.top, "part": self.part}
        facts["mhz"] = 1000 / self.period
        self._report(file, TIMING.format(**slack, **facts))
