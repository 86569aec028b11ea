"""The cache, and the simulators that are compiled into it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from aesha3 import cache, tools
from aesha3.errors import ToolError
from aesha3.sim import build

OPEN_SIMULATOR = """
import pathlib, sys
from aesha3.profiles import Profile
from aesha3.sim import SimBackend
sim = SimBackend(Profile("loopback", "", "", 100, {}), rtl=[pathlib.Path(sys.argv[1])])
sim.core[0] = 1 << 20
print(sim.core[0])
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Return a design. It and an empty cache have spaces in their paths."""
    monkeypatch.setenv("PATH", tools.find("verilator").environment["PATH"])
    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path / "my cache"))
    return shutil.copyfile(Path(__file__).with_name("loopback.sv"), tmp_path / "my design.sv")


def test_two_processes_compile_a_32_bit_design_once(source):
    source.write_text(source.read_text().replace("STREAM_BITS = 64", "STREAM_BITS = 32"))
    command = [sys.executable, "-c", OPEN_SIMULATOR, source]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **pipes) for _ in range(2)]
    outputs, notices = zip(*(process.communicate() for process in processes), strict=True)
    assert outputs == (f"{1 << 20}\n",) * 2, notices
    assert "".join(notices).count("compiling") == 1


def test_sources_parameters_and_flags_select_the_simulator(source, monkeypatch):
    monkeypatch.setattr(cache, "entry", lambda kind, name, fill: Path(name))
    first = build.library({"STREAM_BITS": 64}, [source])
    source.touch()
    assert build.library({"STREAM_BITS": 64}, [source]) == first
    libraries = {first, build.library({"STREAM_BITS": 32}, [source])}
    source.write_text(source.read_text() + "\n")
    libraries.add(build.library({"STREAM_BITS": 64}, [source]))
    monkeypatch.setattr(build, "_FLAGS", ("--trace",))
    libraries.add(build.library({"STREAM_BITS": 64}, [source]))
    assert len(libraries) == 4


def test_a_failed_build_names_the_source_line(source):
    source.write_text("module aesha3_ip;\n  wire wire;\nendmodule\n")
    with pytest.raises(ToolError, match=r"verilator failed: .*design\.sv:2:.*syntax error"):
        build.library({}, [source])


def test_an_interrupted_entry_is_made_afresh(tmp_path, monkeypatch):
    def interrupted(path):
        (path / "half").touch()
        raise KeyboardInterrupt

    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        cache.entry("kind", "name", interrupted)
    path = cache.entry("kind", "name", lambda path: (path / "whole").touch())
    assert cache.entry("kind", "name", interrupted) == path
    assert (path / "whole").exists()
    assert not (path / "half").exists()


def test_an_unusable_cache_names_the_setting(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path / "file"))
    with pytest.raises(ToolError, match="set AESHA3_CACHE"):
        cache.folder("sim")


@pytest.mark.parametrize("name", ["bin/tool", ".complete"])
@pytest.mark.parametrize("kept", [None, 0, 5], ids=["lost", "empty", "cut"])
def test_a_damaged_entry_is_made_afresh(tmp_path, monkeypatch, name, kept):
    fills = []

    def fill(path):
        fills.append(path)
        (path / "bin").mkdir()
        (path / "bin/tool").write_text("all of the tool")
        (path / "dangling").symlink_to("nowhere")

    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path))
    path = cache.entry("kind", "name", fill)
    if kept is None:
        (path / name).unlink()
    else:
        os.truncate(path / name, kept)
    assert [cache.entry("kind", "name", fill) for _ in range(2)] == fills == [path, path]
    assert (path / "bin/tool").read_text() == "all of the tool"


def test_a_cut_off_simulator_is_compiled_again_even_with_no_stderr(source):
    os.truncate(build.library({}, [source]), 20_000)
    command = ["sh", "-c", '"$@" 2>&-', "sh", sys.executable, "-c", OPEN_SIMULATOR, source]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, f"{1 << 20}\n")
