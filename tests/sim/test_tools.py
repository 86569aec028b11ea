"""Finding, installing and running tools, with scripts for the tools and a mock of the installer."""

import asyncio
import re
import shutil
from pathlib import Path

import pytest
import rattler

from aesha3 import tools
from aesha3.errors import ToolError

VERILATOR = f"echo Verilator {tools.VERSIONS['verilator']} 2026-01-01"
YOSYS = f"echo Yosys {tools.VERSIONS['yosys']}+"


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(autouse=True)
def installs(tmp_path, monkeypatch):
    """Empty the cache and PATH, and return the list of what gets installed."""
    installed = []

    async def solve(channels, specs, **_):
        return specs

    async def install(records, prefix, **_):
        installed.extend(records)
        write_script(prefix / "bin" / records[0].split("==")[0], "echo installed")

    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "my bin"))
    monkeypatch.setattr(rattler, "solve", solve)
    monkeypatch.setattr(rattler, "install", install)
    return installed


@pytest.mark.parametrize(
    ("name", "body"), [("verilator", VERILATOR), ("yosys", f"{YOSYS}; echo read_slang [filename]")]
)
def test_a_suitable_tool_on_path_is_used(tmp_path, installs, name, body):
    path = write_script(tmp_path / "my bin" / name, body)
    assert tools.find(name).path == path
    assert installs == []


@pytest.mark.parametrize(
    ("name", "body"),
    [("verilator", "echo Verilator 5.006"), ("verilator", "exit 1"), ("yosys", YOSYS)],
    ids=["old", "broken", "without slang"],
)
def test_an_unsuitable_tool_is_passed_over_for_one_install(tmp_path, installs, capsys, name, body):
    write_script(tmp_path / "my bin" / name, body)
    tool = tools.find(name)
    assert tools.find(name) == tool
    assert installs == [f"{name}=={tools.VERSIONS[name]}"]
    assert tool.run([]) == "installed\n"
    assert shutil.which(name, path=tool.environment["PATH"]) == str(tool.path)
    assert capsys.readouterr().err.count(f"installing {name}") == 1


def test_installing_works_inside_an_event_loop():
    async def notebook_cell():
        return tools.find("yosys")

    assert asyncio.run(notebook_cell()).run([]) == "installed\n"


def test_a_failed_install_is_one_line_and_is_tried_again(monkeypatch, capsys):
    async def offline(*_, **__):
        assert "installing yosys" in capsys.readouterr().err
        raise RuntimeError("request failed\n\nCaused by:\n    no route")

    with monkeypatch.context() as patch:
        patch.setattr(rattler, "solve", offline)
        with pytest.raises(ToolError, match=r"\Acannot install yosys .*request failed.*no route"):
            tools.find("yosys")
    assert tools.find("yosys").run([]) == "installed\n"


def test_a_cache_with_a_space_is_refused_before_installing(tmp_path, monkeypatch, installs):
    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path / "my cache"))
    with pytest.raises(ToolError, match="AESHA3_CACHE"):
        tools.find("verilator")
    assert installs == []


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("%Warning-A: a\n%Error: b\n%Error: c", "%Error: b"),
        ("%Warning-A: a\n%Error: Exiting due to 1 warning(s)", "%Warning-A: a"),
        ("Reading\nERROR: b", "ERROR: b"),
        ("Reading", "exit status 3"),
    ],
)
def test_a_failed_run_is_one_line_that_names_the_log(tmp_path, output, cause):
    tool = tools.Tool("yosys", write_script(tmp_path / "yosys", 'echo "$1" >&2; exit 3'))
    with pytest.raises(ToolError) as raised:
        tool.run([output])
    message = re.fullmatch(r"yosys failed: (.*) \(see (.*)\)", str(raised.value))
    assert message[1] == cause
    assert Path(message[2]).read_text() == output + "\n"


def test_a_vanished_tool_is_a_tool_error(tmp_path):
    with pytest.raises(ToolError, match="cannot run yosys"):
        tools.Tool("yosys", tmp_path / "yosys").run([])
