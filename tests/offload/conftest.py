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

    def start(*args, **options):
        path = tmp_path / "report.json"
        done = python(COMMAND, "run", "--report", path, *args, **options)
        assert path.exists(), done.stderr
        done.report = json.loads(path.read_text())
        return done

    return start
