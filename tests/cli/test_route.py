import sys
from importlib import metadata
from pathlib import Path

import pytest

from aesha3.errors import ToolError

pytest.importorskip("rattler", reason="synthesis needs the sim extra")

from aesha3 import cache
from aesha3.bench import family
from aesha3.synthesis import nextpnr, route, yosys

HERE = Path(__file__).parent
STATE, STEP = "u_keccak.state_q", "u_keccak.step_q"


@pytest.fixture
def designs(monkeypatch, tmp_path):
    """Routes the toy core with a stand-in, whatever is asked for. Returns what was asked for."""
    asked, synthesise, folder = [], yosys.run, cache.folder

    def toy(kind, script, top, parameters, files):
        asked.append((top, parameters, files[-1].name))
        return synthesise(kind, script, "toy_core", {}, [HERE / "tiny.sv"])

    monkeypatch.setattr(yosys, "run", toy)
    monkeypatch.setattr(cache, "folder", lambda k: tmp_path if k == "routed" else folder(k))
    monkeypatch.setattr(nextpnr, "_COMMAND", (sys.executable, HERE / "fake_nextpnr.py"))
    monkeypatch.setattr(nextpnr, "version", lambda: "fake")
    return asked


@pytest.fixture
def routed(designs):
    return lambda *seeds, minutes=1: route.route("top", {}, seeds=seeds, minutes=minutes)


def test_paths_are_named_grouped_and_ranked(routed):
    (result,) = routed(1)
    assert result.mhz == 200  # not the placer's estimate
    assert [(p.ns, p.wire_ns, p.pins, p.start, p.end, p.pin) for p in result.paths] == [
        (5.0, 4.6, 2, STEP, STATE, "enable"),
        (4.0, 3.1, 2, STATE, STATE, "data"),
    ]
    assert result.paths[1].through == [f"{STATE}[1]", f"{STATE}[0]"]


def test_the_best_seed_is_first_and_each_is_set_beside_its_round(routed):
    results = routed(1, 2, 3)
    assert [(each.seed, each.round_ns) for each in results] == [(2, 4), (1, 4), (3, 4)]
    assert [each.over_round for each in results] == pytest.approx([0.05, 0.25, 1])


def test_a_seed_is_routed_once_for_each_release_of_nextpnr(routed, monkeypatch):
    first = routed(1)
    monkeypatch.setattr(nextpnr, "_COMMAND", (sys.executable, "-c", "exit(3)"))
    assert routed(1) == first
    monkeypatch.setattr(nextpnr, "version", lambda: "newer")
    with pytest.raises(ToolError, match="exit status 3"):
        routed(1)


def test_a_slow_seed_shows_progress_and_is_given_up(routed, monkeypatch, capsys):
    first = routed(1)
    monkeypatch.setattr(nextpnr, "_PROGRESS_SECONDS", 0.5)
    assert routed(4, 1, minutes=0.05) == first
    err = capsys.readouterr().err
    assert "routing, 12,345 connections left" in err
    assert "seed 4 was not routed within 0.05 min" in err
    with pytest.raises(ToolError, match="not routed in time"):
        routed(4, minutes=0.001)


@pytest.mark.parametrize(
    ("seed", "words"), [(5, "failed: Unable to place cell"), (6, "do not give its 300.0 MHz")]
)
def test_a_failed_or_inconsistent_run_is_an_error(routed, seed, words):
    with pytest.raises(ToolError, match=words):
        routed(seed)


@pytest.mark.usefixtures("designs")
def test_the_command_gives_the_best_clock_as_an_ecp5s(command, report):
    status, out, _ = command("area", "--route", "--seeds", 2, "--paths", 1)
    rows = [line.split() for line in out.splitlines()]
    assert status == 0
    assert ["2", "238.10", "4.20", "4.00", "5.00"] in rows
    assert [row for row in rows if STATE in row] == [["4.20", "3.80", "2", STEP, STATE, "enable"]]
    assert "not the clock of a Zynq" in out
    result = report("area", "--route", "--seeds", 2)
    assert (result["ecp5_mhz"], len(result["seeds"][0]["paths"])) == (238.1, 2)


def test_the_options_choose_the_design(report, designs):
    for options in ([], ["--no-ghash"], ["--core"]):
        report("area", "--profile", "pynq-z2", "--route", *options)
    ip = {"STREAM_BITS": 64, "AES_LANES": 4}
    assert designs == [
        ("aesha3_ip", ip, "aesha3_ip.v"),
        ("aesha3_ip", {**ip, "GHASH": 0}, "aesha3_ip.v"),
        ("aesha3_registered_core", {"AES_LANES": 4}, "aesha3_registered_core.sv"),
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("area --route --profile keccak-dsp", "needs Xilinx's DSP slices"),
        ("area --no-ghash", "--no-ghash needs --route"),
        ("family --seeds 3", "--seeds needs --route"),
    ],
)
def test_a_mistake_is_refused_before_any_work(command, designs, arguments, words):
    status, out, err = command(*arguments.split())
    assert (status, out, designs) == (1, "", [])
    assert words in err


@pytest.mark.parametrize("name", ["area", "family"])
def test_a_missing_extra_is_named_before_any_work(command, monkeypatch, name):
    def missing(package):
        raise metadata.PackageNotFoundError(package)

    monkeypatch.setattr(metadata, "version", missing)
    monkeypatch.setattr(yosys, "run", pytest.fail)
    monkeypatch.setattr(family, "measure", pytest.fail)
    message = "aesha3: nextpnr is missing; install aesha3 with its route extra\n"
    assert command(name, "--route") == (1, "", message)


def test_family_routes_each_core_without_dsp_slices(command, designs, monkeypatch):
    def measure(profile):
        return family.Member(profile.name, 0, 24.0, 43.0, 45.0, 9, int("dsp" in profile.name), 1)

    monkeypatch.setattr(family, "measure", measure)
    arguments = ["family", "--route", "--profile", "keccak-basic", "--profile", "keccak-dsp"]
    status, out, _ = command(*arguments)
    assert (status, [top for top, *_ in designs]) == (0, ["aesha3_registered_core"])
    assert [line.split()[-2:] for line in out.splitlines()[1:3]] == [["200.00", "9.07"], ["-", "-"]]
    assert "not the clock of a Zynq" in out

    monkeypatch.setattr(nextpnr, "_COMMAND", (sys.executable, "-c", "exit(3)"))
    status, out, err = command(*arguments, "--seeds", 2)
    assert (status, out.splitlines()[1].split()[-2:]) == (1, ["-", "-"])
    assert "keccak-basic: nextpnr failed" in err
