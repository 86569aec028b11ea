import dataclasses
import json
import shutil
from pathlib import Path

import pytest

from aesha3.errors import ToolError

pytest.importorskip("rattler", reason="synthesis needs the sim extra")

from aesha3 import tools
from aesha3.synthesis import area, depth

TINY = [Path(__file__).with_name("tiny.sv")]
STATE = "u_top.u_core.g_single.u_keccak.state_q"
SMALL = area.Area(1, 1, 0, 0, 1, 0, 0, 0, [], [], "log")


def test_kept_modules_are_counted_and_timed_through():
    short, long = (area.synthesise("chain", {"GATES": gates}, TINY) for gates in (1, 4))
    assert (short.lut, short.ff) == (1, 3)
    assert (long.lut, long.ff, long.bram36, long.dsp) == (4, 6, 0, 0)
    assert long.arrival_ps - short.arrival_ps == 3 * 127  # a LUT2's faster input


def test_lut_ram_counts_as_luts_and_a_ramb18_as_half():
    memories = area.synthesise("memories", {}, TINY)
    assert (memories.lut, memories.ff, memories.bram36) == (4, 0, 0.5)


def test_a_lut_rams_read_is_a_level():
    worst = area.synthesise("memories", {}, TINY).paths[0]
    assert (worst.levels, worst.pins) == (1, 6)
    assert (worst.start, worst.end, worst.pin) == ("read_address_i", "entries", "ADDRARDADDR")


def test_the_deepest_path_is_named_from_end_to_end():
    chain = area.synthesise("chain", {"GATES": 4}, TINY)
    worst = chain.paths[0]
    assert (chain.levels, worst.start, worst.end, worst.pin) == (4, "bits_q", "sum_o", "data")
    assert worst.through[1:4] == ["sums[1]", "sums[2]", "sums[3]"]
    assert (chain.big_net_levels, chain.big_nets) == (0, [])


@pytest.mark.parametrize(("loads", "is_big"), [(500, False), (501, True)])
def test_a_big_net_is_listed_with_the_luts_before_it(loads, is_big):
    fan = area.synthesise("fan", {"LOADS": loads}, TINY)
    nets = [(net.loads, net.levels, net.feeds) for net in fan.big_nets]
    assert nets == [(501, 2, "wide_q (enable)")] * is_big  # and never the clock
    assert fan.big_net_levels == 2 * is_big
    worst = fan.paths[0]
    assert (worst.levels, worst.pins, worst.end, worst.pin) == (2, loads, "wide_q", "enable")


def test_a_register_that_yosys_made_is_named_for_what_it_leads_to():
    worst = area.synthesise("queue", {}, TINY).paths[0]
    assert (worst.start, worst.end, worst.pin) == ("(before) words", "data_o", "output")


def test_carries_and_inverters_are_no_levels():
    counter = area.synthesise("counter", {}, TINY)
    assert (counter.levels, counter.inverters) == (0, 1)
    assert {path.start for path in counter.paths} == {"count_o"}


def test_a_result_is_reused_until_a_source_changes(tmp_path, monkeypatch):
    first = area.synthesise("chain", {"GATES": 1}, TINY)
    copy = Path(shutil.copy(TINY[0], tmp_path))

    def no_yosys(name):
        raise ToolError("asked for Yosys")

    monkeypatch.setattr(tools, "find", no_yosys)
    assert area.synthesise("chain", {"GATES": 1}, [copy]) == first
    copy.write_text(copy.read_text() + "\n")
    with pytest.raises(ToolError, match="asked for Yosys"):
        area.synthesise("chain", {"GATES": 1}, [copy])


def test_an_unknown_cell_is_an_error():
    with pytest.raises(ToolError, match="cannot count cells of type LDCE"):
        area.synthesise("latch", {}, TINY)


def test_an_untimed_cell_is_an_error(tmp_path):
    folder = Path(area.synthesise("chain", {"GATES": 1}, TINY).log).parent
    shutil.copy(folder / "cells.json", tmp_path)
    warning = "Warning: Module 'MUXF7' has no timing arcs!\n"
    (tmp_path / "yosys.log").write_text((folder / "yosys.log").read_text() + warning)
    with pytest.raises(ToolError, match="untimed: Module 'MUXF7'"):
        area._read(tmp_path)


@pytest.mark.parametrize(
    ("unshared", "words"), [(7000, "saves 500 LUTs"), (6400, "costs 100 LUTs")]
)
def test_the_command_reports_each_design(command, monkeypatch, unshared, words):
    luts = {
        ("aesha3_ip", (("AES_LANES", 4), ("STREAM_BITS", 64))): 8000,
        ("aesha3_core", (("AES_LANES", 4),)): 6500,
        ("aesha3_core", (("AES_LANES", 4), ("SHARED_XOR", 0))): unshared,
    }

    def synthesise(top, parameters):
        return dataclasses.replace(SMALL, lut=luts[top, tuple(sorted(parameters.items()))])

    monkeypatch.setattr(area, "synthesise", synthesise)
    status, out, err = command("area", "--profile", "pynq-z2", "--json")
    assert (status, err) == (1, "aesha3: missed the target for Core: LUTs\n")
    result = json.loads(out)
    assert result["core"].keys() >= {"lut", "ff", "bram36", "dsp", "arrival_ps"}
    assert (result["core"]["lut"], result["ip"]["lut"]) == (6500, 8000)
    assert result["sharing_saves_lut"] == unshared - 6500

    status, text, _ = command("area", "--profile", "pynq-z2")
    assert status == 1
    assert words in text
    assert [line.split()[:2] for line in text.splitlines() if "MISSED" in line] == [
        ["Core:", "LUTs"]
    ]


@pytest.mark.parametrize("profile", ["keccak-basic", "zcu104-multi"])
def test_a_profile_that_shares_nothing_has_no_unshared_run(command, report, monkeypatch, profile):
    monkeypatch.setattr(area, "synthesise", lambda *_: SMALL)
    result = report("area", "--profile", profile)
    assert ("unshared" in result, result["sharing_saves_lut"]) == (False, None)
    assert "shares no logic" in command("area", "--profile", profile)[1]


@pytest.mark.parametrize("profile", ["pynq-z2", "zcu104", "zcu104-multi"])
@pytest.mark.parametrize(
    ("figure", "limit"), [("arrival_ps", 3200), ("levels", 5), ("big_net_levels", 1)]
)
@pytest.mark.parametrize("status", [0, 1])
def test_a_target_is_met_at_its_limit(command, monkeypatch, profile, figure, limit, status):
    measured = dataclasses.replace(SMALL, **{figure: limit + status})
    monkeypatch.setattr(area, "synthesise", lambda *_: measured)
    assert command("area", "--profile", profile)[0] == status


@pytest.mark.parametrize(
    ("levels", "start", "end", "pin", "status"),
    [
        (8, STATE, STATE, "data", 0),
        (9, STATE, STATE, "data", 1),
        (6, STATE, STATE, "enable", 1),
        (6, "u_hash.block_q", STATE, "data", 1),
        (5, "u_hash.block_q", STATE, "data", 0),
        (8, STATE, "u_hash.result_q", "data", 0),
    ],
)
def test_only_the_double_round_may_be_deeper(command, monkeypatch, levels, start, end, pin, status):
    paths = [depth.Path(levels, start, end, pin, 1, [])]
    measured = dataclasses.replace(SMALL, levels=levels, paths=paths)
    monkeypatch.setattr(area, "synthesise", lambda *_: measured)
    assert command("area", "--profile", "zcu104-fast")[0] == status


def test_the_text_lists_as_many_paths_as_asked_and_json_all(command, report, monkeypatch):
    fan = area.synthesise("fan", {"LOADS": 501}, TINY)
    monkeypatch.setattr(area, "synthesise", lambda *_: fan)
    one, two = (command("area", "--profile", "groestl", "--paths", n)[1] for n in (1, 2))
    assert two.count("\n") == one.count("\n") + 1
    assert ["2", "501", "bits_q", "wide_q", "enable"] in map(str.split, one.splitlines())
    assert "wide_q (enable)" in one
    assert report("area", "--profile", "groestl", "--paths", 1)["ip"] == dataclasses.asdict(fan)
