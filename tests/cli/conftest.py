import contextlib
import json

import pytest

from aesha3.cli import main


@pytest.fixture
def command(capsys):
    """Runs `aesha3` in this process, and returns its status, output and errors."""

    def run(*args):
        status = main([str(arg) for arg in args])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def report(command):
    """Runs a command that must succeed, and returns what it prints for --json."""

    def run(*args):
        status, out, err = command(*args, "--json")
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def lent_device(device, monkeypatch):
    """The device under test, which the commands are handed instead of opening their own."""
    for opener in ("aesha3.open", "aesha3.opening.open_beside_others"):
        monkeypatch.setattr(opener, lambda profile: contextlib.nullcontext(device))
    return device
