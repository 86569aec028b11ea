"""A failure is one line on standard error, and an interruption is silent."""

import os
import subprocess
import sys

import pytest

import aesha3
from aesha3.errors import ToolError


def run_after(prelude, *args, **streams):
    """Run ``python -m aesha3`` in a process of its own, after some statements."""
    program = f"import runpy, sys\n{prelude}\nrunpy.run_module('aesha3', run_name='__main__')"
    return subprocess.run(
        [sys.executable, "-c", program, *args],
        stderr=subprocess.PIPE,
        text=True,
        timeout=60,
        check=False,
        **streams,
    )


def fail_to_open(monkeypatch, error):
    def fail(profile):
        raise error

    monkeypatch.setattr(aesha3, "open", fail)
    monkeypatch.setattr(aesha3.opening, "open_beside_others", fail)


@pytest.mark.parametrize(
    ("name", "cause"), [("no\nfile", "No such file or directory"), (".", "Is a directory")]
)
def test_an_unreadable_file(command, tmp_path, name, cause):
    path = tmp_path / name
    assert command("demo", path) == (1, "", f"aesha3: {str(path)!r}: {cause}\n")


@pytest.mark.parametrize("name", ["demo", "info", "bench", "area"])
def test_an_unknown_profile_lists_the_known(command, name):
    status, out, err = command(name, "--profile", "zybo")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert all(word in err for word in ("'zybo'", "pynq-z2", "zcu104"))


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [("bench", "Crypto", "bench"), ("area", "rattler", "sim")],
)
def test_a_missing_extra_is_named(name, module, extra):
    done = run_after(f"sys.modules[{module!r}] = None", name)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"install aesha3 with its {extra} extra" in done.stderr


def test_a_failed_tool_install(command, monkeypatch):
    fail_to_open(monkeypatch, ToolError("cannot install verilator"))
    assert command("info") == (1, "", "aesha3: cannot install verilator\n")


def test_ctrl_c(command, monkeypatch):
    fail_to_open(monkeypatch, KeyboardInterrupt)
    assert command("info") == (130, "", "")


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        prelude = "from aesha3.cli import info; info.run = lambda args: print('figures') or 0"
        done = run_after(prelude, "info", stdout=closed)
    assert (done.returncode, done.stderr) == (141, "")
