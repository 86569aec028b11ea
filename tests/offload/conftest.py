import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("aesha3")


@pytest.fixture
def script(tmp_path):
    """Writes a program, and returns its path."""

    def write(source, name="program.py"):
        (tmp_path / name).write_text(textwrap.dedent(source))
        return tmp_path / name

    return write


@pytest.fixture
def python(tmp_path):
    """Runs Python by itself."""

    def start(*args, **options):
        command = [sys.executable, *map(str, args)]
        options |= {"capture_output": True, "text": True, "cwd": tmp_path}
        return subprocess.run(command, check=False, **options)

    return start


@pytest.fixture
def run(python, tmp_path):
    """Runs `aesha3 run`. The result also has the JSON `report`."""

    def start(*args, command="run", **options):
        path = tmp_path / "report.json"
        done = python(COMMAND, command, "--report", path, *args, **options)
        assert path.exists(), done.stderr
        done.report = json.loads(path.read_text())
        return done

    return start


@pytest.fixture
def execute(run):
    """Runs `aesha3 exec`. The result also has the `bytes` of each algorithm that spent cycles."""

    def start(*words, profile=None, **options):
        chosen = ["--profile", profile] if profile else []
        done = run(*chosen, "--", *words, command="exec", **options)
        algorithms = done.report["algorithms"]
        done.bytes = {name: each["bytes"] for name, each in algorithms.items() if each["cycles"]}
        return done

    return start
