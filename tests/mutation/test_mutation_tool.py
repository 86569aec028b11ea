"""The mutation tool's own parts: a wrong one would flatter the tests."""

import re
import runpy
import sys
from types import SimpleNamespace

import mutants
import pytest
from mutate import PASSES, ROOT, complaints

SOURCE = "def f(a, b):\n    return a + b * 2 if a < b else 0\n"


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "f.py").write_text(SOURCE)
    return tmp_path


def test_each_planted_mutant_makes_its_own_change_and_no_other(tree, monkeypatch):
    found = list(mutants.find(tree, ["f.py"]))
    mutants.plant(tree, found)
    function = runpy.run_path(str(tree / "f.py"))["f"]
    results = {}
    for chosen, new in enumerate([None, *(mutant.new for mutant in found)]):
        monkeypatch.setitem(sys.modules, "mutant_switch", SimpleNamespace(is_on=chosen.__eq__))
        results[new] = function(1, 5), function(5, 5)
    assert results == {
        None: (11, 0),
        "not a < b": (0, 15),
        "a <= b": (11, 15),
        "a - b * 2": (-9, 0),
        "b // 2": (3, 0),
        "3": (16, 0),
        "1": (11, 1),
    }


def test_names_do_not_depend_on_line_numbers(tree):
    before = [mutant.name for mutant in mutants.find(tree, ["f.py"])]
    (tree / "f.py").write_text("import os\n\n" + SOURCE)
    assert [mutant.name for mutant in mutants.find(tree, ["f.py"])] == before


def test_a_sample_fails_only_if_a_part_has_no_kill(tree):
    killed, *others = mutants.find(tree, ["f.py"])
    survivors = dict.fromkeys(others)
    assert not list(complaints({"rtl": {killed: "a test", **survivors}, "driver": {}}, None))
    (found,) = complaints({"rtl": {killed: "a test"}, "driver": survivors}, None)
    assert found.startswith("driver: none was killed")
    assert list(complaints({"rtl": {}, "driver": {}}, None)) == ["no mutant was tried"]


def test_named_mutants_must_exist_and_die(tree):
    killed, survivor, *_ = mutants.find(tree, ["f.py"])
    assert not list(complaints({"rtl": {killed: "a test"}}, [killed.name]))
    found = complaints({"rtl": {survivor: None}}, [survivor.name, "gone"])
    assert list(found) == ["there is no mutant gone", f"{survivor.name} survived"]


def test_a_pattern_that_matches_no_file_is_an_error(tree):
    with pytest.raises(FileNotFoundError, match="moved"):
        list(mutants.find(tree, ["f.py", "moved/*.py"]))


def test_assertions_are_not_mutated(tmp_path):
    (tmp_path / "m.sv").write_text(
        "module m (input logic a, b, output logic y, z);\n"
        "  assign y = a ^ b;\n"
        "`ifndef SYNTHESIS\n"
        "  aesha3_assert a_differ (.holds_i(a != b));\n"
        "`endif\n"
        "  assign z = a & b;\n"
        "endmodule\n"
    )
    found = [(mutant.line, mutant.old) for mutant in mutants.find(tmp_path, ["m.sv"])]
    assert found == [(2, "a ^ b"), (6, "a & b")]


def test_each_rtl_file_has_a_pass_and_each_pass_names_only_files_that_exist():
    files = {mutant.file for mutant in mutants.find(ROOT, mutants.RTL)}
    patterns = [pattern for pattern, _ in PASSES["rtl"].values()]
    assert [file for file in files if not any(re.search(each, file) for each in patterns)] == []
    names = {name for pattern in patterns for name in re.findall(r"[/\w]+", pattern)}
    assert [name for name in names if not any(name in file for file in files)] == []
