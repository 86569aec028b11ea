"""A build's folder, through the API and the command."""

import json
import re
import subprocess
import sys

import pytest
import sample_reports as samples

from aesha3 import published, reports
from aesha3.cli import main

TWO_CLOCKS = samples.timing(clocks=[("clk_fpga_0", 100), ("clk_out1", 150)])


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my builds" / "pynq-z2"


def test_a_builds_figures(folder):
    build = reports.read_build(samples.write_build(folder))
    assert (build.profile, build.achieved_mhz, build.notes) == ("pynq-z2", 125, [])
    luts = {part: area.lut for part, area in build.areas.items()}
    assert luts == {"design": 12000, "ip": 8000, "core": 5000}
    assert build.dynamic_w == {"design": 1.7, "ip": 0.32, "core": 0.25}
    assert build.speeds[0] == reports.Speed("AES-128", 6.4, 1.6, 6400 / (4000 + 2368), 50)


def test_the_core_alone_has_its_own_clock_slices_and_power(folder):
    samples.write_core_alone(folder / "ooc")
    alone = reports.read_build(folder / "ooc")
    assert alone.speeds[0] == reports.Speed("AES-128", 10.24, 6.4, 10240 / 3968, 1.7e6 / 10240)
    assert reports.read_build(folder) == alone
    assert reports.read_build(samples.write_build(folder)).ooc == alone


def test_a_core_with_registered_ports_is_charged_only_its_own_power(folder):
    about = {"design": "aesha3_registered_core"}
    samples.write_build(
        folder / "ooc",
        utilization=samples.utilization(1600, **about),
        utilization_hierarchical=None,
        timing=samples.timing(clocks=[("clk", 200)], **about),
        power=samples.power(ps=None, **about)
        .replace("aesha3_0", "g_ports")
        .replace(samples.WRAPPER, about["design"]),
    )
    build = reports.read_build(folder)
    assert build.speeds[0].pj_per_bit == 0.25e6 / 10240
    assert "a register on every port" in build.notes[0]


def test_the_profile_comes_from_the_argument_or_the_folder(folder, monkeypatch):
    monkeypatch.chdir(samples.write_build(folder))
    assert reports.read_build(".").profile == "pynq-z2"
    assert reports.read_build(".", "zcu104").speeds[0].gbit_s == 16


def test_a_run_folder_gives_its_latest_reports_whatever_their_names(tmp_path):
    samples.write_build(
        tmp_path,
        a=samples.utilization(None, state="Synthesized"),
        b=samples.header("report_drc", "Report DRC"),
        c=samples.power(),
        timing=samples.timing(-0.2, device="7z020-clg400"),
        d=samples.timing(0.01, device="7z020clg400-1", state="Physopt postRoute"),
    )
    (tmp_path / "system.bit").write_bytes(bytes(range(256)))
    build = reports.read_build(tmp_path, "pynq-z2")
    assert (build.timing.wns_ns, build.areas["design"].slices_or_clbs) == (0.01, 4000)


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("xczu7ev-ffvc1156-2-e", "xczu7ev-ffvc1156"),
        ("xc7z007sclg400-1", "7z007s-clg400"),
        ("xc7z020", "7z020-clg400"),
    ],
)
def test_a_device_has_two_spellings(tmp_path, full, short):
    samples.write_build(
        tmp_path,
        utilization=samples.utilization(unit="CLB", device=full),
        timing=samples.timing(
            clocks=[("clk_pl_0", 250)], device=short, paths=samples.path("routed")
        ),
        utilization_hierarchical=None,
        power=None,
    )
    assert reports.read_build(tmp_path, "zcu104").speeds[0].gbit_s == 32


@pytest.mark.parametrize(
    ("timing", "note"),
    [
        (None, "timing report is missing"),
        ("", "timing report is missing"),
        (samples.timing(-0.1), "not met"),
        (samples.timing(state="Fully Placed"), "before routing"),
        (samples.timing(state="Partially Routed"), "before routing"),
        (samples.timing(state="", paths=samples.path("unplaced")), "before routing"),
        (samples.timing(state="", paths=samples.path("routed", "estimated")), "before routing"),
        (samples.timing(state=""), "shows that the design was routed"),
        (samples.timing().replace("-file", "-cells other -file"), "timing report is missing"),
        (TWO_CLOCKS, "--clock, from clk_fpga_0, clk_out1"),
    ],
    ids=[
        "absent",
        "empty",
        "missed",
        "placed",
        "part routed",
        "unplaced nets",
        "estimated nets",
        "no stage",
        "one cell",
        "two clocks",
    ],
)
def test_no_rate_without_a_met_clock(folder, timing, note):
    build = reports.read_build(samples.write_build(folder, timing=timing))
    assert (build.achieved_mhz, build.speeds) == (None, [])
    assert note in build.notes[0]


def test_one_of_several_clocks(folder):
    samples.write_build(folder, timing=TWO_CLOCKS)
    assert reports.read_build(folder, clock="clk_out1").achieved_mhz == 150
    with pytest.raises(reports.ReportError, match="no clock 'clk'; its clocks are clk_fpga_0"):
        reports.read_build(folder, clock="clk")


def test_no_rate_without_a_profile(tmp_path):
    build = reports.read_build(samples.write_build(tmp_path))
    assert (build.achieved_mhz, build.speeds) == (125, [])
    assert "--profile" in build.notes[0]


@pytest.mark.parametrize("where", [".", "ooc"])
def test_a_foreign_design_keeps_its_clock_and_gets_no_rate(folder, where):
    samples.write_build(
        folder / where,
        utilization_hierarchical=samples.hierarchy().replace("aesha3", "fir"),
        timing=samples.timing(paths=samples.path("routed", cell="not_aesha3_0")),
        power=samples.power(ip=None),
    )
    build = reports.read_build(folder, "pynq-z2")
    assert (build.achieved_mhz, build.profile, build.speeds) == (125, None, [])
    assert "not known to be our design" in build.notes[0]


@pytest.mark.parametrize("witness", ["utilization_hierarchical", "timing", "power"])
def test_any_report_that_shows_our_instance_makes_the_design_ours(folder, witness):
    about = {"device": "xc7a200tfbg484-2"}
    files = {"utilization": None, "utilization_hierarchical": None, "power": None}
    files["timing"] = samples.timing(**about)
    files[witness] = {
        "utilization_hierarchical": samples.hierarchy(**about),
        "timing": samples.timing(state="", paths=samples.path("routed"), **about),
        "power": samples.power(**about),
    }[witness]
    assert reports.read_build(samples.write_build(folder, **files)).speeds[0].gbit_s == 6.4


def test_our_ip_under_another_name_is_known_by_its_module(folder):
    hierarchy = samples.hierarchy().replace("aesha3_0", "crypto")
    samples.write_build(
        folder,
        utilization_hierarchical=hierarchy.replace("aesha3_ip", "mine_crypto_0_aesha3_ip"),
        power=samples.power(ip=("    crypto", "0.320")),
    )
    build = reports.read_build(folder)
    assert (build.areas["ip"].lut, build.speeds[0].pj_per_bit) == (8000, 50)


def test_a_report_on_one_cell_is_not_the_designs(folder):
    one_cell = samples.utilization(7, state="Physopt postRoute").replace("-file", "-cells a -file")
    build = reports.read_build(samples.write_build(folder, one=one_cell))
    assert build.areas["design"].slices_or_clbs == 4000
    assert build.notes == ["Left out: one.rpt covers only a."]


def test_power_from_before_routing_is_marked(folder):
    samples.write_build(folder, power=samples.power(state="synthesized"))
    assert reports.read_build(folder).notes == ["The power report is from before routing."]


def test_no_costs_without_slices_and_the_ips_power(folder):
    files = {"power": samples.power(ip=None), "utilization": samples.utilization(None)}
    build = reports.read_build(samples.write_build(folder, **files))
    assert build.speeds[0] == reports.Speed("AES-128", 6.4, None, None, None)
    assert [note.partition(":")[0] for note in build.notes] == ["No energy a bit", "No slices"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("power.rpt", samples.power()[:-40], r"power\.rpt.*'By Hierarchy'.* is missing"),
        ("old.rpt", samples.power().replace("1.850", "2"), r"old\.rpt.*power\.rpt.*same stage"),
        ("ooc/power.rpt", samples.power()[:-40], r"ooc/power\.rpt.* is missing"),
        ("ooc/power.rpt", samples.power(), "ooc' mixes designs"),
    ],
    ids=["cut", "twice", "cut in ooc", "mixed in ooc"],
)
def test_a_bad_file_is_named_and_the_rest_of_its_folder_is_given(folder, capsys, name, text, cause):
    samples.write_core_alone(samples.write_build(folder) / "ooc")
    (folder / name).write_text(text)
    assert main(["report", "--json", str(folder)]) == 1
    out, err = capsys.readouterr()
    build = json.loads(out)
    assert build["speeds"][0]["gbit_s"] == 6.4
    assert (build["power"] is None) == ("ooc" not in name)
    assert re.fullmatch(f"aesha3: .*{cause}.*\n", err)


def test_a_bad_path_does_not_lose_the_others(folder, capsys):
    samples.write_build(folder, power=samples.power()[:-40])
    paths = [str(folder / name) for name in ("power.rpt", "absent", "timing.rpt")]
    assert main(["report", "--json", *paths]) == 1
    out, err = capsys.readouterr()
    assert (list(json.loads(out)), len(err.splitlines())) == (paths[2:], 2)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"power": samples.power(design="other")}, "mixes designs"),
        ({"power": samples.power(device="xc7z010clg400-1")}, "mixes designs or devices"),
        ({"power": samples.power(device="xc7z020clg484-1")}, "mixes designs or devices"),
    ],
    ids=["design", "device", "package"],
)
def test_a_bad_folder_gets_one_line(folder, capsys, files, cause):
    assert main(["report", str(samples.write_build(folder, **files))]) == 1
    out, err = capsys.readouterr()
    assert not out
    assert re.fullmatch(f"aesha3: .*{cause}.*\n", err)


def test_an_empty_folder_an_absent_file_and_an_unknown_profile(tmp_path, capsys):
    for args, cause in [
        ([tmp_path], "has no utilisation"),
        ([tmp_path / "absent"], "No such file"),
        ([tmp_path, "--profile", "z3"], "unknown profile 'z3'"),
    ]:
        assert main(["report", *map(str, args)]) == 1
        assert cause in capsys.readouterr().err


def test_the_text_labels_its_figures_and_has_the_papers(folder, capsys):
    samples.write_core_alone(samples.write_build(folder) / "ooc")
    assert main(["report", str(folder)]) == 0
    text = " ".join(capsys.readouterr().out.split())
    for expected in (
        "IP 8,000 9,000 - 16.00 0",
        "Timing met. Worst slack: setup 0.250 ns",
        "Achieved clock: 125 MHz",
        "Achieved clock: 200 MHz",
        "IP: 0.320 W dynamic",
        "Confidence level: Medium Default switching activity",
        "AES-128 6.40 1.60 1.01 50.00",
        "simulated cycles at Vivado's clock, not measured",
        "AE$HA-3 Virtex-6 1,380 16 0 328.15 1,070 SHA3-256 14.88 10.78 4.34 71.93",
        *(table.source for table in published.RESULT_TABLES),
    ):
        assert expected in text


def test_files_are_shown_each_by_its_kind(folder, capsys):
    samples.write_build(folder, timing=samples.timing(-0.1), power=samples.power(saif="a.saif"))
    assert main(["report", *map(str, folder.iterdir())]) == 0
    text = capsys.readouterr().out
    for expected in ("4,000", "aesha3_0/inst/u_core", "Timing MISSED", "is from a.saif"):
        assert expected in text
    assert "Default" not in text


def test_json_for_several_paths_needs_no_device_and_no_extra(folder):
    paths = [str(samples.write_build(folder)), str(folder / "power.rpt")]
    script = (
        "import sys; sys.modules.update(dict.fromkeys("
        "['pynq', 'rattler', 'Crypto', 'Cryptodome']));"
        "from aesha3.cli import main; sys.exit(main())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, "report", "--json", *paths])
    build, power = (json.loads(printed)[path] for path in paths)
    assert (build["speeds"][0]["gbit_s"], power["total_w"]) == (6.4, 1.85)
