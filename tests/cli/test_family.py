import dataclasses
import json

import pytest

from aesha3 import algorithms, profiles
from aesha3.bench import family, targets

MEMBERS = {
    "keccak-basic": family.Member("keccak-basic", 0, 24.0, 43.0, 45.0, 3900, 0, 2000),
    "keccak-pipelined": family.Member("keccak-pipelined", 0, 24.0, 43.0, 22.0, 4001, 0, 1900),
    "keccak-x4": family.Member("keccak-x4", 0, 8.5, 120.0, 45.0, 10_900, 0, None),
}
CHOICE = [word for name in MEMBERS for word in ("--profile", name)]


@pytest.fixture
def measured(monkeypatch):
    monkeypatch.setattr(family, "measure", lambda profile: MEMBERS[profile.name])


def test_a_further_block_costs_what_the_core_takes(device):
    expected = (24, 24, 12, 12, 8, 6, 96, 175, 24, None, None, 12)[device.capabilities.hash_core]
    assert round(family.block_cycles(device)) == expected


def test_every_hash_only_profile_has_limits():
    names = [name for name in profiles.names() if name.startswith("keccak-")]
    assert set(names) <= targets.BLOCK_CYCLES.keys() & {*targets.AREA, *targets.BELOW}


def test_family_or_a_profile_with_rate_targets_covers_every_limit():
    """CI runs `family`, and `bench` and `area` on the profiles that have rate targets."""
    assert targets.CYCLES_EACH.keys() <= targets.BITS_PER_CYCLE.keys() <= set(profiles.names())
    for name in targets.AREA.keys() - targets.BITS_PER_CYCLE.keys():
        assert algorithms.SHA3_256 in profiles.load(name).hashes
        assert targets.AREA[name].keys() == {"core"}
        assert targets.AREA[name]["core"].keys() <= {"lut", "dsp"}


@pytest.mark.usefixtures("measured")
def test_misses_are_marked_and_fail(command):
    assert command("family", "--profile", "keccak-basic")[0] == 0
    status, out, err = command("family", *CHOICE, "--json")
    assert (status, err.count("missed the target")) == (1, 3)
    checks = json.loads(out)["checks"]
    assert [(check["profile"], check["figure"]) for check in checks if not check["met"]] == [
        ("keccak-pipelined", "lut"),
        ("keccak-pipelined", "arrival_ps"),
        ("keccak-x4", "block_cycles"),
    ]


@pytest.mark.parametrize(("lut", "met"), [(3899, True), (3900, False)])
def test_the_folded_core_must_be_the_smallest(lut, met):
    folded = dataclasses.replace(MEMBERS["keccak-basic"], profile="keccak-folded", lut=lut)
    assert family.checks([*MEMBERS.values(), folded])[-1].met == met


@pytest.mark.usefixtures("measured")
def test_markdown_and_the_plot(command, tmp_path):
    pytest.importorskip("matplotlib")
    status, out, _ = command("family", *CHOICE, "--markdown", "--plot", tmp_path / "family.svg")
    assert status == 1
    assert "| `keccak-x4` | 8.50 | 120.00 | 45.00 | 10,900 | 0 | - |" in out.splitlines()
    drawing = (tmp_path / "family.svg").read_text("utf-8")
    assert all(label in drawing for label in ("pipelined", "Adams Bridge", "Michail 2015"))


@pytest.mark.parametrize("mistake", [("--profile", "x9"), ("--plot", "family.txt")])
def test_a_mistake_is_refused_before_any_work(command, monkeypatch, mistake):
    monkeypatch.setattr(family, "measure", pytest.fail)
    status, out, err = command("family", *CHOICE, *mistake)
    assert (status, out, err.count("\n")) == (1, "", 1)
