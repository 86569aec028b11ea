"""The made-up reports in cases/, each in a layout that Vivado writes, and their right values."""

import json
from pathlib import Path

import pytest

from aesha3.cli import main

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


def picked(printed, wanted):
    if not isinstance(wanted, dict):
        return printed
    return {key: picked(printed[key], value) for key, value in wanted.items()}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_figures(name, capsys):
    assert main(["report", "--json", str(CASES / name)]) == 0
    assert picked(json.loads(capsys.readouterr().out), EXPECTED[name]) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("synth_only", "from before routing", "Achieved clock"),
        ("synth_only/timing.rpt", "2022.1, synthesized", "Achieved clock"),
        ("synth_and_routed", "Achieved clock: 200 MHz", "Projected"),
        ("unconstrained", "has no timing constraints", "Timing met"),
        ("timing_na.rpt", "Timing not checked", "Timing met"),
        ("utilization_one_cell.rpt", "demo_i/one_block  1,200", "Whole design"),
    ],
)
def test_the_text(name, said, unsaid, capsys):
    assert main(["report", "--profile", "pynq-z2", str(CASES / name)]) == 0
    text = capsys.readouterr().out
    assert said in text
    assert unsaid not in text


def test_a_clock_with_no_timed_path_is_not_achieved(tmp_path, capsys):
    text = (CASES / "timing_na.rpt").read_text()
    (tmp_path / "t.rpt").write_text(text.replace("| Device", "| Design State : Routed\n| Device"))
    assert main(["report", "--json", str(tmp_path)]) == 0
    assert json.loads(capsys.readouterr().out)["achieved_mhz"] is None
