"""Profiles as people write them, right and wrong."""

import dataclasses
import re
import shutil
from pathlib import Path

import pytest

import aesha3
from aesha3 import cores, profiles, sources
from aesha3.bench import family

CLEAN = (profiles.FOLDER / "pynq-z2.ini").read_text("utf-8")


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """The path of a new profile, beside a good one."""
    shutil.copy(profiles.FOLDER / "pynq-z2.ini", tmp_path)
    monkeypatch.setattr(profiles, "FOLDER", tmp_path)
    return tmp_path / "mine.ini"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.upper(),
        CLEAN.lower(),
        CLEAN.replace("\n", " \n\n\t\n; note\n"),
        CLEAN.replace("AES_LANES", "    AES_LANES"),
        CLEAN.replace("AES_LANES = 4", ""),
        CLEAN.replace("= 4", "= 4  # lanes").replace("[parameters]", "[ Parameters ] ; RTL"),
        CLEAN.replace("= pynq-z2", ': "PYNQ-Z2"'),
    ],
    ids=["CRLF", "CR", "BOM", "upper", "lower", "blanks", "indented", "default", "notes", "quotes"],
)
def test_a_file_reads_as_the_clean_one(mine, text):
    mine.write_bytes(text.encode())
    found, clean = profiles.load("mine"), profiles.load("pynq-z2")
    assert found.description.lower() == clean.description.lower()
    assert dataclasses.replace(found, name=clean.name, description=clean.description) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("LANES = 4", "LANES = 12", "AES_LANES must be 0 to 10, not 12"),
        ("LANES = 4", "LANES = -1", "AES_LANES must be 0 to 10, not '-1'"),
        ("LANES = 4", "LANES = four", "AES_LANES must be 0 to 10, not 'four'"),
        ("LANES = 4", "LANES =", "AES_LANES must be 0 to 10, not ''"),
        ("BITS = 64", "BITS = 48", "STREAM_BITS must be 32, 64 or 128, not 48"),
        ("AES_LANES = 4", "SHARED_XOR = 2", "SHARED_XOR must be 0 or 1, not 2"),
        ("AES_LANES = 4", "GHASH = 2", "GHASH must be 0 or 1, not 2"),
        ("AES_LANES = 4", "HASH_CORE = 12", "HASH_CORE must be 0 to 11, not 12"),
        ("LANES = 4", "LANES = 2\nHASH_CORE = 10", "AES_LANES must be 4 with HASH_CORE 10, not 2"),
        ("AES_LANES", "AES_LANE", "unknown parameter AES_LANE; there are STREAM_BITS, AES_LANES"),
        ("LANES = 4", "LANES = 4\naes_lanes = 2", "'aes_lanes' .* already exists"),
        ("LANES = 4", "LANES 4", "line 8"),
        ("[profile]", "", "no section headers"),
        ("[parameters]", "[parameter]", "unknown section parameter; there are profile, param"),
        ("[parameters]", "[DEFAULT]", "unknown section default"),
        ("[parameters]", "", r"unknown key stream_bits in \[profile\]; there are description"),
        ("AES_LANES = 4", "HASH_CORE = fast", "HASH_CORE must be 0 to 11, or basic, pipelined, "),
        ("LANES = 4", "LANES = yes", "AES_LANES must be 0 to 10, not 'yes'"),
        ("board = pynq-z2", "", "board in .* must be .* or zcu104, not ''"),
        ("= 125", "= 125 MHz", "clock_mhz must be a number"),
        ("= 125", "= nan", "clock_mhz must be a number"),
        ("= 125", "= 0", "clock_mhz must be above 0"),
        ("bram36", "bram", "unknown resource bram; there are bram36, dsp"),
        ("paper", "pap\udce9r", "not UTF-8"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(mine, old, new, cause):
    mine.write_text(CLEAN.replace(old, new), "utf-8", "surrogateescape")
    with pytest.raises(ValueError, match=rf"\A{re.escape(str(mine))}: .*{cause}.*\Z"):
        aesha3.open("mine")
    assert [profile.name for profile in profiles.usable()] == ["pynq-z2"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("= pynq-z2", "= zybo", "board in .* must be .*pynq-z2.* or zcu104, not 'zybo'"),
        ("[parameters]", "author = me\n[parameters]", "unknown key author"),
        ("[parameters]", "[notes]\nwhy = a trial\n[parameters]", "unknown section notes"),
    ],
)
def test_only_a_file_of_format_version_1_may_hold_what_is_unknown(mine, old, new, cause):
    (elsewhere := mine.parent / "elsewhere/mine.ini").parent.mkdir()
    for file in mine, elsewhere:
        file.write_text(CLEAN.replace(old, new), "utf-8")
    assert profiles.load("mine").parameters == profiles.load("pynq-z2").parameters
    with pytest.raises(ValueError, match=cause):
        profiles.load(elsewhere)


@pytest.mark.parametrize("name", ["demo", "info", "hash", "bench", "area", "family", "report ."])
def test_every_command_refuses_an_illegal_parameter(command, mine, name):
    mine.write_text(CLEAN.replace("LANES = 4", "LANES = 12"))
    refusal = f"aesha3: {mine}: AES_LANES must be 0 to 10, not 12\n"
    assert command(*name.split(), "--profile", "mine") == (1, "", refusal)


def test_a_profile_made_in_code_is_checked_too():
    with pytest.raises(ValueError, match="AES_LANES must be 0 to 10, not 12"):
        profiles.Profile("mine", "", "pynq-z2", 100, {"AES_LANES": 12})


def test_the_parameters_and_defaults_are_the_top_levels():
    top = sources.rtl_files()[-1].read_text("utf-8")
    found = {k: int(v) for k, v in re.findall(r"parameter integer (\w+) *= *(\d+)", top)}
    assert found == cores.DEFAULTS
    for name, rule in re.findall(r"parameter integer (\w+) .*// (.+?):", top):
        numbers = [int(number) for number in re.findall(r"\d+", rule)]
        values = range(numbers[0], numbers[1] + 1) if " to " in rule else numbers
        assert list(values) == list(cores.LEGAL[name]), name


def test_family_measures_the_others_and_fails(command, mine, monkeypatch):
    mine.write_text("nonsense")
    monkeypatch.setattr(family, "measure", lambda p: family.Member(p.name, 4, 24, 1, 1, 1, 0, 1))
    status, out, err = command("family")
    assert (status, "pynq-z2" in out, str(mine) in err) == (1, True, True)


@pytest.fixture
def own(tmp_path, monkeypatch):
    """A file outside the package, with no [resources], in the current folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my core.ini").write_text(CLEAN.partition("[resources]")[0])
    return tmp_path / "my core.ini"


def test_a_path_opens_a_device(own, monkeypatch):
    monkeypatch.setenv("AESHA3_PROFILE", own.name)
    for given in (own, own.name, None):
        with aesha3.open(given, backend="sim") as device:
            assert (device.profile.name, device.profile.source) == (own.name, str(own))
            assert device.profile.outputs == own.parent / "my core"


def test_the_commands_take_a_path(command, own):
    status, out, _ = command("info", "--profile", own.name)
    assert (status, "my core.ini" in out) == (0, True)
    missing = f"aesha3: {own.parent / 'lost.ini'}: No such file or directory\n"
    assert command("info", "--profile", "lost.ini") == (1, "", missing)


@pytest.mark.parametrize("number", range(len(cores.CORES)))
def test_a_core_may_be_named_in_words(own, number):
    text, core = own.read_text(), cores.CORES[number]
    for words in (core.name, core.name.lower().replace("_", "-"), core.words):
        own.write_text(f"{text}hash_core = {words}\nghash = no\nfast_keys = On")
        found = profiles.load(own).parameters
        assert (found["HASH_CORE"], found["GHASH"], found["FAST_KEYS"]) == (number, 0, 1)


def test_a_builds_folder_leads_back_to_its_profile(own):
    assert profiles.built_into(own.with_suffix("")) == str(own)
    assert profiles.built_into(own.with_suffix("") / "zcu104") == str(own)
    assert profiles.built_into(profiles.FOLDER / "groestl/zcu104") == "groestl"
    assert profiles.built_into(Path("copies/zcu104")) == "zcu104"
    assert profiles.built_into(Path("copies/other")) is None
