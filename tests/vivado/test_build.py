"""The build script, against the stand-in for Vivado."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from aesha3 import profiles, reports
from aesha3.board import handoff
from vivado import roms, standin
from vivado.handoff import write_hwh
from vivado.results import DROPPED, OUTPUTS, REPORTS, contents, failure, outputs, warnings

BASES = {"pynq-z2": 0x4000_0000, "zcu104": 0xA000_0000}


@pytest.mark.parametrize("name", profiles.names())
def test_every_profile_builds(checkout, name):
    profile = profiles.load(name)
    vivado = checkout.build(profile=name)
    assert vivado.status == 0, vivado.log
    assert outputs(checkout, name) == OUTPUTS
    assert "ip_repo/aesha3_1.0/component.xml" in checkout.files()
    assert "50%" in (checkout.root / "overlays" / name / "power.rpt").read_text()
    assert vivado.synthesised == [pytest.approx(profile.clock_mhz, abs=0.1)]
    assert warnings(vivado) == []

    design = vivado.design
    ip, dma = design.cells["aesha3_0"], design.cells["axi_dma_0"]
    assert ip.vlnv == "aesha3:ip:aesha3:1.0"
    assert {key: int(ip.settings[key]) for key in profile.parameters} == profile.parameters
    keys = ("c_include_sg", "c_sg_length_width", "c_addr_width")
    assert [dma.settings[key] for key in keys] == ["0", "26", "32"]
    assert design.links["aesha3_0/s_axis"] == "axi_dma_0/M_AXIS_MM2S"
    assert design.links["axi_dma_0/S_AXIS_S2MM"] == "aesha3_0/m_axis"
    offsets = {each.segment.partition("/")[0]: each.offset for each in design.mappings}
    base = BASES[profile.board]
    registers = {"aesha3_0": base, "axi_dma_0": base + 0x10000, "axi_intc_0": base + 0x20000}
    assert offsets == {**registers, "ps": 0}
    assert design.drivers["axi_intc_0/intr"] == "aesha3_0/irq"


def test_the_zynq_7000s_dma_is_coherent_and_leaves_no_cache_line(checkout):
    design = checkout.build().design
    for channel in ("MM2S", "S2MM"):
        assert design.reachable(f"axi_dma_0/M_AXI_{channel}") == {"ps/S_AXI_ACP"}
        assert design.bus(f"axi_dma_0/M_AXI_{channel}").bits == 64
    assert design.cells["ps"].settings["PCW_USE_DEFAULT_ACP_USER_VAL"] == "1"
    ties = (design.cell(design.drivers[f"ps/S_AXI_ACP_A{way}CACHE"]) for way in "RW")
    assert [int(tie.settings["CONST_VAL"]) for tie in ties] == [0b1010, 0b0110]


@pytest.mark.parametrize(("name", "base"), BASES.items())
def test_the_driver_finds_the_ip_and_its_dma(tmp_path, name, base):
    (found,) = handoff.instances(write_hwh(name, tmp_path))
    assert (found.address, found.dma) == (base, handoff.Dma(base + 0x10000, 26, 32))


def test_the_handoff_has_the_parameters_and_streams(tmp_path):
    root = ElementTree.parse(write_hwh("zcu104", tmp_path))
    ip, dma = (root.find(f".//MODULE[@INSTANCE='{name}']") for name in ("aesha3_0", "axi_dma_0"))
    assert ip.find(".//PARAMETER[@NAME='AES_LANES']").get("VALUE") == "10"
    net = dma.find(".//BUSINTERFACE[@NAME='M_AXIS_MM2S']").get("BUSNAME")
    assert ip.find(f".//BUSINTERFACE[@BUSNAME='{net}']").get("NAME") == "s_axis"
    assert (tmp_path / "aesha3.bit").is_file()


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"path_ns": 8.001}, "timing is not met at 125 MHz (slack -0.001 ns setup"),
        ({"hold_ns": -0.01}, "-0.010 hold"),
        ({"shortest_period_ns": 8.2}, "-0.200 pulse width"),
        ({"unclocked": 7}, "7 register pins have no clock"),
        ({"failed_run": "synth_1"}, "synth_1 failed: ERROR: [Run 1-1] planted"),
        ({"failed_run": "impl_1"}, "impl_1 failed: ERROR: [Run 1-1] planted"),
        ({"failed_run": "impl_1", "wait_raises": False}, "impl_1 failed"),
        ({"table": [roms.ram([0] * 1024)]}, "emptied the ROM"),
        ({"ip_log": DROPPED}, "dropped an initial block"),
        ({"overridden": {"c_sg_length_width": "23"}}, "changed c_sg_length_width of axi_dma_0"),
        ({"overridden": {"PCW_FCLK0_PERIPHERAL_DIVISOR1": "2"}}, "the booted PLL would give 62.5"),
    ],
)
def test_a_failure_keeps_the_last_overlay_and_leaves_no_other(checkout, scenario, message):
    assert checkout.build("--clock", "100").status == 0
    before = contents(checkout)
    assert message in failure(checkout.build("--clock", "125", **scenario))
    assert contents(checkout) == before
    assert checkout.files("*.bit") == {"overlays/pynq-z2/aesha3.bit"}


def test_a_wrong_pll_names_a_project_to_open(checkout):
    message = failure(checkout.build(overridden={"PCW_FCLK0_PERIPHERAL_DIVISOR1": "2"}))
    assert Path(message.split()[-1]).name == "system.xpr"
    assert Path(message.split()[-1]).is_file()


def test_a_failed_export_is_a_warning_and_leaves_no_older_platform(checkout):
    checkout.build()
    vivado = checkout.build(broken_command="write_hw_platform")
    assert (vivado.status, outputs(checkout)) == (0, OUTPUTS - {"aesha3.xsa"})
    assert "no aesha3.xsa" in warnings(vivado)[0]


@pytest.mark.parametrize("count", [15.5, 32])
def test_another_block_ram_count_is_a_warning(checkout, count):
    vivado = checkout.build(resources={"bram36": count})
    assert (vivado.status, outputs(checkout)) == (0, OUTPUTS)
    assert warnings(vivado) == [
        f"synthesis used {count} bram36, but overlays/pynq-z2.ini expects 16"
    ]


def test_an_initial_block_of_the_vendors_is_not_ours_to_judge(checkout):
    assert checkout.build(ip_log=DROPPED.replace("aesha3.sv", "xpm_memory.sv")).status == 0


def test_power_is_left_out_sooner_than_estimated_at_the_default_activity(checkout):
    vivado = checkout.build(broken_command="set_switching_activity")
    assert "warning: no power report" in vivado.log
    assert outputs(checkout) == OUTPUTS - {"power.rpt"}


@pytest.mark.parametrize(
    ("name", "board", "mhz", "base"),
    [
        ("pynq-z2", "pynq-z1", 125, 0x4000_0000),
        ("keccak-x2", "pynq-z2", 1000 / 7, 0x4000_0000),
        ("zcu104", "kv260", 250, 0xA000_0000),
        ("zcu104-fast", "kv260", 1000 / 7, 0xA000_0000),
        ("pynq-z2", "ultra96", 125, 0xA000_0000),
        ("pynq-z2", "zcu104", 125, 0xA000_0000),
    ],
)
def test_a_profile_goes_on_another_board(checkout, name, board, mhz, base):
    vivado = checkout.build("--board", board.upper(), profile=name)
    assert (vivado.status, warnings(vivado)) == (0, []), vivado.log
    assert vivado.synthesised == [pytest.approx(mhz, abs=0.1)]
    assert (outputs(checkout, name), outputs(checkout, f"{name}/{board}")) == (set(), OUTPUTS)
    folder = checkout.root / "overlays" / name / board
    assert [found.address for found in handoff.instances(folder / "aesha3.bit")] == [base]
    assert reports.read_build(folder).profile == name


def test_a_profiles_own_board_changes_nothing(checkout):
    checkout.build("--board=pynq-z2")
    assert outputs(checkout) == OUTPUTS


def test_python_knows_the_boards_with_no_bd_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(profiles, "ROOT", tmp_path)
    assert profiles.boards() == sorted(file.stem for file in standin.CHECKOUT.glob("bd/boards/*"))


def test_the_guide_explains_every_key_of_a_board(checkout):
    script = "dict for {name board} $aesha3::boards {puts [dict keys $board]}"
    guide = (standin.CHECKOUT / "docs/vivado.md").read_text().partition("## A board's file")[2]
    explained = re.findall(r"(?m)^\| `(\w+)` \|", guide)
    assert set(checkout.call(script).log.split()) == set(explained)


def test_the_zcu104_needs_its_board_files(checkout):
    assert "no board files" in failure(checkout.build(profile="zcu104", board_parts=()))


def test_a_profile_may_count_dsp_slices(checkout):
    checkout.edit("overlays/pynq-z2.ini", "bram36 = 16", "dsp = 58")
    assert warnings(checkout.build(resources={"bram36": 16, "dsp": 58})) == []
    assert "used 57 dsp" in warnings(checkout.build(resources={"bram36": 16, "dsp": 57}))[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--profile is missing; the profiles are "),
        ("--profile ../x", "unknown profile '../x'"),
        ("--profile base --board zybo", "unknown board 'zybo'; the boards are kv260, pynq-z1, "),
        ("--profile keccak-dsp --board pynq-z1", "needs DSP48E2 slices, and the pynq-z1 has"),
        ("--profile zcu104 --board kv260 --clock 300", "the nearest are 200 and 250"),
        ("--profile lost.ini", "there is no file "),
        ("--profile ...ini", "unknown profile '...ini'"),
        ("--profile", "--profile needs a value"),
        ("--profile --ooc", "--profile needs a value"),
        ("--profile pynq-z2 --fast", "unknown option '--fast'"),
        ("--profile pynq-z2 --jobs 0", "--jobs must be"),
        ("--profile pynq-z2 --clock [exit]", "not '[exit]'"),
        ("--profile pynq-z2 --clock nan --ooc", "not 'nan'"),
        ("--profile pynq-z2 --clock 150", "the nearest are 142.9 and 166.7"),
        ("--profile pynq-z2 --clock 500", "the nearest are 200 and 250"),
        ("--profile zcu104 --clock=200", "the nearest are 187.5 and 214.3"),
        ("--profile pynq-z2 --ooc --project-only", "--project-only cannot go with --ooc"),
        ("--profile pynq-z2 --clock fastest", "--clock must be max or a number"),
        ("--profile pynq-z2 --ooc top", "--ooc takes core or ip, not 'top'"),
        ("--profile pynq-z2 --work a$b", "Vivado cannot work in 'a$b'"),
    ],
)
def test_a_bad_option_stops_before_any_work(checkout, arguments, message):
    before = checkout.files()
    vivado = checkout.run(*arguments.split())
    assert message in failure(vivado)
    assert (vivado.calls, checkout.files()) == ([], before)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("AES_LANES = 4", "AES_LANES = 11", "AES_LANES must be 0 to 10, not '11'"),
        ("AES_LANES = 4", "AES_LANES = -1", "AES_LANES must be 0 to 10, not '-1'"),
        ("AES_LANES = 4", "AES_LANES = four", "AES_LANES must be 0 to 10, not 'four'"),
        ("AES_LANES = 4", "AES_LANES =", "AES_LANES must be 0 to 10, not ''"),
        ("AES_LANES = 4", "HASH_CORE = 12", "HASH_CORE must be 0 to 11"),
        ("AES_LANES = 4", "SERIAL_AES = 2", "SERIAL_AES must be 0 or 1"),
        ("AES_LANES = 4", "FAST_KEYS = 2", "FAST_KEYS must be 0 or 1"),
        ("AES_LANES = 4", "GHASH = 2", "GHASH must be 0 or 1"),
        ("AES_LANES = 4", "SHARED_XOR = 2", "SHARED_XOR must be 0 or 1"),
        ("AES_LANES = 4", "AES_LANES = 2\nHASH_CORE = 10", "AES_LANES must be 4 with HASH_CORE 10"),
        ("AES_LANES = 4", "AES_LANES = 12\naes_lanes = 4", "aes_lanes is given twice"),
        ("STREAM_BITS = 64", "STREAM_BITS = 96", "STREAM_BITS must be 32, 64 or 128"),
        ("[parameters]", "[parameter]", "unknown section [parameter]"),
        ("[parameters]", "", "stream_bits does not belong in [profile]"),
        ("clock_mhz = 125", "clock_mhz = fast", "pynq-z2.ini: clock_mhz must be a number"),
        ("bram36 = 16", "bram36 = -16", "'bram36 = -16' is no count"),
        ("AES_LANES", "LANES", "no parameter LANES"),
        ("board = pynq-z2", "board = zybo", "'zybo' has no file"),
        ("clock_mhz = 125", "", "has no clock_mhz"),
        ("AES_LANES = 4", "HASH_CORE = fast", "0 to 11, or one of basic, pipelined, "),
        ("AES_LANES = 4", "AES_LANES = yes", "AES_LANES must be 0 to 10, not 'yes'"),
        ("bram36 = 16", "bram36 = 16\nuram = 1", "'uram = 1' is no count"),
        ("board = ", "board ", "not 'board pynq-z2'"),
    ],
)
def test_a_bad_profile_stops_before_any_work(checkout, old, new, message):
    checkout.edit("overlays/pynq-z2.ini", old, new)
    vivado = checkout.build()
    assert message in failure(vivado)
    assert vivado.calls == []


@pytest.mark.parametrize("options", [(), ("--ip-only",), ("--project-only",), ("--ooc",)])
def test_every_kind_of_build_refuses_an_illegal_parameter(checkout, options):
    checkout.edit("overlays/pynq-z2.ini", "AES_LANES = 4", "AES_LANES = 12")
    before = checkout.files()
    vivado = checkout.build(*options)
    assert failure(vivado) == "overlays/pynq-z2.ini: AES_LANES must be 0 to 10, not '12'"
    assert (vivado.calls, checkout.files()) == ([], before)


@pytest.mark.parametrize("content", [b"[parameters]\nAES_LANES = 12\n", b"\xff\xfe[\0 {"])
def test_a_bad_profile_spoils_no_other(checkout, content):
    (checkout.root / "overlays/mine.ini").write_bytes(content)
    assert "overlays/mine.ini" in failure(checkout.run("--profile", "mine"))
    assert checkout.run("--help").status == 0
    assert checkout.build().status == 0


def test_a_file_of_ones_own_builds_beside_itself_as_python_reads_it(checkout, tmp_path):
    file = tmp_path / "My [new] core.INI"
    file.write_text(
        '\ufeff[ Profile ]\nboard: "ZCU104"\nclock_mhz = 250 ; fast\n\n[parameters] # RTL\n'
        "hash_core = Ring of two rounds\n  aes_lanes = 04\nghash = No\nfast_keys = on\n",
        "utf-8",
        newline="\r\n",
    )
    vivado = checkout.run("--profile", f"../{file.name}", resources={"bram36": 16})
    assert (vivado.status, warnings(vivado)) == (0, []), vivado.log
    assert "entries are right" in vivado.log
    profile, settings = profiles.load(file), vivado.design.cells["aesha3_0"].settings
    assert profile.hash_core == 3
    assert {key: int(settings[key]) for key in profile.parameters} == profile.parameters
    assert {path.name for path in profile.outputs.iterdir()} == OUTPUTS


def test_files_saved_on_windows_build_the_same(checkout):
    checkout.edit("overlays/pynq-z2.ini", "AES_LANES = 4", "; fewer\n\naes_lanes=2  ")
    checkout.edit("overlays/pynq-z2.ini", "[parameters]", "[Parameters]")
    for path in (path for path in checkout.root.rglob("*.*") if path.is_file()):
        mark = b"" if path.suffix == ".tcl" else b"\xef\xbb\xbf"
        path.write_bytes(mark + path.read_bytes().replace(b"\n", b"\r\n"))
    assert checkout.build().design.cells["aesha3_0"].settings["AES_LANES"] == "2"
    assert outputs(checkout) == OUTPUTS


@pytest.mark.parametrize(
    ("profile", "asked", "mhz"),
    [("pynq-z2", "142.9", 1000 / 7), ("pynq-z2", "111.1", 1000 / 9), ("zcu104", "214.3", 1500 / 7)],
)
def test_the_clock_and_jobs_can_be_chosen(checkout, profile, asked, mhz):
    vivado = checkout.build("--clock", asked, "--jobs", "3", profile=profile)
    assert 1000 / vivado.period == pytest.approx(mhz, rel=1e-4)
    assert {call[1:3] for call in vivado.called("launch_runs")} == {("-jobs", "3")}


@pytest.mark.parametrize("version", ["2022.1", "2024.2.1", "2025.2"])
def test_supported_versions_build(checkout, version):
    vivado = checkout.build(version=version)
    assert (vivado.status, "warning" in vivado.log) == (0, False)


def test_an_old_version_is_refused(checkout):
    assert "2021.2 is too old" in failure(checkout.build(version="2021.2"))


@pytest.mark.parametrize(("profile", "core", "slices"), [("pynq-z2", 8, "E2"), ("zcu104", 7, "E1")])
def test_a_dsp_core_on_the_wrong_board_is_refused_at_once(checkout, profile, core, slices):
    checkout.edit(f"overlays/{profile}.ini", "[parameters]", f"[parameters]\nHASH_CORE = {core}")
    before = checkout.files()
    assert f"needs DSP48{slices} slices" in failure(checkout.build(profile=profile))
    assert checkout.files() == before


def test_help_lists_the_profiles(checkout):
    vivado = checkout.run("--help")
    assert vivado.status == 0
    assert ", ".join(profiles.names()) in vivado.log


def test_the_early_stops_keep_the_last_build(checkout):
    checkout.build()
    assert checkout.build("--ip-only").design is None
    vivado = checkout.build("--project-only")
    assert Path(re.search(r"open (\S+\.xpr)", vivado.log)[1]).is_file()
    assert vivado.called("launch_runs") == []
    assert outputs(checkout) == OUTPUTS


@pytest.mark.parametrize("options", [(), ("--ooc", "ip")])
def test_a_checkout_may_have_any_path(checkout, tmp_path, monkeypatch, options):
    checkout.root = standin.copy_checkout(tmp_path / "My Projects [old] $HOME {a")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    vivado = checkout.build(*options)
    assert vivado.status == 0, vivado.log
    assert str(tmp_path / "temporary") in vivado.log
    assert outputs(checkout, "pynq-z2/ooc-ip" if options else "pynq-z2") >= REPORTS


def test_work_leaves_the_rest_of_its_folder_alone(checkout, tmp_path):
    assert checkout.build("--work", tmp_path).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {"checkout", "aesha3-pynq-z2"}


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("7a100t_2025.2_met", "met 1 setup 0.248 hold 0.061 pulse 3.750"),
        ("7z010_2019.1_met", "met 1 setup 0.722 hold 0.031 pulse 1.845"),
        ("7z010_2024.2_violated", "met 0 setup -4.965 hold -2.162 pulse 1.000"),
    ],
)
def test_real_timing_reports_are_read_rightly(checkout, test_data, tmp_path, name, verdict):
    report = (test_data / "reports" / f"timing_{name}.rpt").read_bytes()
    # The last also has an unclocked register, which is a failure of its own.
    (tmp_path / "timing.rpt").write_bytes(report.replace(b"no_clock (1)", b"no_clock (0)"))
    vivado = checkout.call("puts [aesha3::read_timing [lindex $argv 0]]", tmp_path / "timing.rpt")
    assert vivado.log.strip() == verdict


@pytest.mark.parametrize(
    ("board", "verdict"), [("pynq-z2", "the booted PLL would give 62.5"), ("zcu104", "passed")]
)
def test_real_handoffs_have_their_clocks_checked(checkout, test_data, board, verdict):
    script = """
        aesha3::check_clock [lindex $argv 0] [dict get $aesha3::boards [lindex $argv 1]] 100
        puts passed"""
    handoff = (test_data / "hwh" / f"{board}_resizer.hwh").resolve()
    assert verdict in checkout.call(script, handoff, board).log.splitlines()[0]
