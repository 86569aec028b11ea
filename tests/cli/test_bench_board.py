"""``aesha3 bench --board``, and the driver's exact counts on a board. No test here is timed."""

import dataclasses
import functools

import pytest

from aesha3 import profiles
from aesha3.bench import libraries
from aesha3.bench.board import calls, chart, evp, model, real, recorded
from aesha3.bench.board.model import MIB
from aesha3.errors import ToolError

pytest.importorskip("rattler", reason="a projection needs the sim extra")

from aesha3.bench.board import counting, probe, projection, targets

Z2 = profiles.load("pynq-z2")
ACP = dataclasses.replace(model.BOARDS["pynq-z2"], releases=("3.1",))
needs_valgrind = pytest.mark.skipif(not probe.find_valgrind(), reason="it needs valgrind")


@pytest.fixture(autouse=True)
def _not_on_a_board(device):
    if device.backend.name != "sim":
        pytest.skip("a board makes no projection")


@pytest.fixture
def no_valgrind(monkeypatch):
    monkeypatch.setattr(probe, "find_valgrind", lambda: None)


@functools.cache
def counts(*names, coherent=True, release="3.1", valgrind=None):
    board = dataclasses.replace(ACP, coherent=coherent)
    return counting.count(Z2, board, release, names, valgrind)


def test_a_mebibyte_is_copied_in_and_out_and_little_is_zeroed():
    run = counts("ctr_1m", "ctr_1m_bytes", "ctr_1m_zero_copy")
    assert 2 * MIB <= run.calls["ctr_1m"].copied <= 2.3 * MIB
    assert 2 * MIB <= run.calls["ctr_1m_bytes"].copied <= 2.3 * MIB
    assert run.calls["ctr_1m_zero_copy"].copied < 4096
    assert 0 < run.buffers < 16 * MIB


def test_only_a_fresh_result_takes_page_faults():
    found = counts("ctr_1m", "ctr_1m_bytes", "ctr_1m_zero_copy").calls
    assert found["ctr_1m"].faults < 32
    assert 256 <= found["ctr_1m_bytes"].faults < 256 + 32


@pytest.mark.parametrize("release", model.BOARDS["pynq-z2"].releases)
def test_the_coherent_port_needs_no_sync(release):
    found = counts(*targets.SYNCED, release=release).calls
    assert [found[name].synced for name in targets.SYNCED] == [0, 0]


@pytest.mark.parametrize("release", model.BOARDS["zcu104"].releases)
def test_another_port_syncs_only_the_range_in_use(release):
    found = counts(*targets.SYNCED, coherent=False, release=release).calls
    for name in targets.SYNCED:
        assert 2 * 2**16 <= found[name].synced <= 3.1 * 2**16, name


@needs_valgrind
def test_callgrind_counts_a_known_loop_and_the_same_bytes():
    found = counts("ctr_64k", valgrind=probe.find_valgrind()).calls
    assert found["ctr_64k"].copied == counts(*targets.SYNCED).calls["ctr_64k"].copied
    assert found["nothing"].instructions < 10_000
    # Builds of Python differ.
    assert 1 / 3 < found["yardstick"].instructions / real.yardstick.INSTRUCTIONS < 3


@needs_valgrind
def test_the_provider_copies_a_call_in_and_out_and_syncs_only_off_the_coherent_port():
    names, valgrind = ("evp_ctr_64", "evp_ctr_64k"), probe.find_valgrind()
    short, long = map(counts(*names, coherent=False, valgrind=valgrind).calls.get, names)
    assert 300 < short.instructions < 10_000  # compilers differ
    assert short.system_calls >= 3  # the port's lock and its watch on the overlay are real
    assert 2 * 2**16 <= long.copied <= 4.1 * 2**16
    assert 2 * 2**16 <= long.synced <= 4.1 * 2**16
    assert long.cycles >= 2**16 / 8


def test_the_size_at_which_the_cpu_stops_winning():
    def below(cpu_mb_s):  # against 20 us a call and 100 MB/s
        rates = {f"evp_ecb_{name}": size / (20 + size / 100) for name, size in evp.SIZES.items()}
        return evp.break_even(rates | {"evp_ctr_16": 1}, {"cpu_aes_mb_s": cpu_mb_s})

    assert [below(mb_s) for mb_s in (0.1, 20, 900)] == [{"AES-128-ECB": n} for n in (0, 500, None)]


@pytest.mark.usefixtures("no_valgrind")
def test_a_wrong_result_is_not_projected(monkeypatch):
    monkeypatch.setattr(calls, "KEY", bytes(16))  # but not in the measured process
    with pytest.raises(libraries.MismatchError, match="CTR, 64 B"):
        projection.project(Z2, ["ctr_64"], ACP)


@pytest.mark.usefixtures("no_valgrind")
def test_the_json_has_each_row_and_estimates_are_not_judged(report):
    result = report("bench", "--board", "--profile", "pynq-z2", "--row", "ctr_64k")
    row = result["ctr_64k"]
    assert (result["projected"], result["instructions_by"]) == (True, "time")
    assert (row["copied"] >= 2 * 2**16, row["synced"]) == (True, 0)
    assert list(row["mb_s_by_release"]) == ["3.0.1", "3.1"]
    assert row["mb_s"] == min(row["mb_s_by_release"].values()) < row["hardware_mb_s"]
    verdicts = {check["figure"]: check["met"] for check in result["targets"]}
    assert verdicts == {"mb_s": None, "instructions": None, "buffers": True, "synced": True}


def projected(**rates):
    """Rows with these rates and hardware limits."""
    blank = dict.fromkeys(projection.Row.__annotations__, 0) | {"work": "", "cpu_mb_s": 30}
    rows = {
        name: projection.Row(**blank | {"mb_s": mb_s, "hardware_mb_s": most})
        for name, (mb_s, most) in rates.items()
    }
    return projection.Projection(Z2, ACP, True, MIB, rows)


@pytest.mark.parametrize(
    ("gcm", "met"), [((90, 600), True), ((89, 600), False), ((89, 90), False), ((60, 89), None)]
)
def test_a_mode_is_held_to_ctr_unless_the_hardware_is_the_limit(gcm, met):
    checks = targets.judge(projected(ctr_1m=(120, 600), gcm_1m=gcm))
    assert [check.met for check in checks if check.row == "gcm_1m"] == [met]


def test_a_missed_target_fails_and_the_text_says_what_it_is(command, monkeypatch):
    monkeypatch.setattr(projection, "project", lambda *_: projected(ctr_1m=(32, 600)))
    status, out, err = command("bench", "--board")
    assert (status, err) == (1, "aesha3: missed the target for ctr_1m (mb_s)\n")
    assert out.startswith("Projected, not measured")
    assert out.splitlines()[2].endswith("level")
    assert all(constant.source in out for constant in model.CONSTANTS.values())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--board", "--row", "ctr"], "no row 'ctr'; it has ctr_64, "),
        (["--board", "--host"], "--board takes none of"),
        (["--row", "ctr_64"], "--row needs --board"),
    ],
)
def test_bad_options(command, options, cause):
    status, out, err = command("bench", "--profile", "pynq-z2", *options)
    assert (status, out) == (1, "")
    assert cause in err


@pytest.mark.usefixtures("lent_device")
def test_a_board_shows_what_it_measures_beside_the_projection(report, command, device, monkeypatch):
    monkeypatch.setenv("AESHA3_BACKEND", "pynq")
    name = calls.possible(device.capabilities.algorithms)[0]
    result = report("bench", "--board", "--row", name)
    assert result["projected"] is False
    assert result[name]["mb_s"] > 0
    assert result[name]["projected_mb_s"] == recorded.mb_s(device.profile.name).get(name)
    assert list(result["constants"]) == list(result["assumed"]) == list(model.CONSTANTS)
    assert command("bench", "--board", "--row", name)[1].startswith("Measured by the wall clock")


def test_the_readmes_chart_is_current(pytestconfig):
    drawn = (pytestconfig.rootpath / "docs" / chart.PATH.name).read_text()
    assert drawn == chart.svg(recorded.mb_s(chart.PROFILE))


@pytest.mark.parametrize("profile", targets.MB_S)
def test_every_row_is_recorded_for_a_board(profile):
    assert list(recorded.mb_s(profile)) == calls.possible(
        profiles.load(profile).algorithms, projection.ROWS
    )


def test_renewing_writes_the_rates_and_prints_the_manuals_tables(monkeypatch, tmp_path, capsys):
    def project(profile):
        counts = {"3.1": counting.Counts(seconds=1e-3, instructions=12_345, cycles=1)}
        board = model.board(profile.board)
        rows = {name: projection._row(name, counts, profile, board) for name in projection.ROWS}
        return projection.Projection(profile, board, True, 0, rows)

    monkeypatch.setattr(projection, "project", project)
    monkeypatch.setattr(recorded, "PATH", tmp_path / "recorded.json")
    monkeypatch.setattr(chart, "PATH", tmp_path / "chart.svg")
    monkeypatch.setattr(probe, "find_valgrind", lambda: None)
    with pytest.raises(ToolError, match="install valgrind"):
        recorded.renew()
    monkeypatch.setattr(probe, "find_valgrind", lambda: tmp_path)
    recorded.renew()
    assert recorded.mb_s("zcu104")["ctr_64k"] == 65.5
    assert chart.PATH.read_text() == chart.svg(recorded.mb_s(chart.PROFILE))
    lines = capsys.readouterr().out.splitlines()
    assert "| `ctr_64k` | CTR, 64 KiB | 66 | 100% | 12,000 | 0 | 0 | 66 | 100% | 0.0 |" in lines
    rates = "| AES-128-CTR | 0.016 | 0.064 | 0.512 | 2.05 | 65.5 | 12,345 |"
    assert {f"{rates} below about 30,000 B |", f"{rates} at every size |"} <= set(lines)
