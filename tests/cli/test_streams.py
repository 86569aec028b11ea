"""Commands in processes of their own, with streams that are closed, full or non-blocking."""

import hashlib
import os
import select
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path

import pytest

from aesha3.cli import COMMANDS

AESHA3 = [sys.executable, "-m", "aesha3"]
LINE = f"{hashlib.sha3_256(b'a').hexdigest()}  a\n"
PAUSE = 0.5


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch, device):  # with `device`, the simulator is compiled already
    monkeypatch.chdir(tmp_path)
    Path("a").write_text("a")


def shell(words):
    command = ["sh", "-c", f'"$@" {words}', "sh", *AESHA3]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    return done.returncode, done.stdout, done.stderr


def test_the_version():
    assert shell("--version") == (0, f"aesha3 {metadata.version('aesha3')}\n", "")


@pytest.mark.parametrize(
    "words", ["--version", "info", "demo a", "hash a", *(f"{name} --help" for name in COMMANDS)]
)
def test_closed_output_is_a_failure(words):
    assert shell(f"{words} >&-") == (1, "", "aesha3: write error: Bad file descriptor\n")


def test_a_full_disk_is_one_line():
    assert shell("hash a >/dev/full") == (1, "", "aesha3: write error: No space left on device\n")


def test_closed_input_is_an_unreadable_file():
    assert shell("hash - a <&-") == (1, LINE, "aesha3: -: Bad file descriptor\n")


def test_a_check_that_prints_nothing_needs_no_streams():
    Path("list").write_text(LINE)
    assert shell("hash -c --status list <&- >&- 2>&-") == (0, "", "")


@pytest.mark.parametrize("errors", ["2>&-", "2>/dev/full"])
def test_only_messages_are_lost_without_stderr(errors):
    assert shell(f"hash missing a {errors}") == (1, LINE, "")
    assert shell(f"nonsense {errors}") == (2, "", "")
    status, out, _ = shell(f"demo a {errors}")
    assert (status, LINE[:64] in out) == (0, True)


@pytest.mark.parametrize(
    ("flags", "halves", "expected"),
    [
        ([], [b"a", b"b"], (0, f"{hashlib.sha3_256(b'ab').hexdigest()}  -\n")),
        (["-c"], [LINE.encode(), b"0" * 64 + b"  a\n"], (1, "a: OK\na: FAILED\n")),
    ],
    ids=["data", "list"],
)
def test_a_pause_in_non_blocking_input_is_not_its_end(flags, halves, expected):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    command = [*AESHA3, "hash", *flags]
    with subprocess.Popen(command, stdin=reader, stdout=subprocess.PIPE, text=True) as process:
        for half in halves:
            os.write(writer, half)
            while process.poll() is None and select.select([reader], [], [], 0)[0]:
                time.sleep(0.01)
            time.sleep(PAUSE)
        os.close(writer)
        out = process.stdout.read()
    assert not os.get_blocking(reader)
    os.close(reader)
    assert (process.returncode, out) == expected


@pytest.mark.parametrize(
    ("stream", "name", "line"),
    [("stdout", "a", LINE), ("stderr", "no", "aesha3: no: No such file or directory\n")],
    ids=["stdout", "stderr"],
)
def test_a_full_non_blocking_pipe_loses_nothing(stream, name, line):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen([*AESHA3, "hash", *[name] * 3000], **{stream: writer}) as process:
        while process.poll() is None and select.select([], [writer], [], 0)[1]:
            time.sleep(0.01)
        time.sleep(PAUSE)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            text = pipe.read()
    assert (process.returncode, text) == (stream == "stderr", line * 3000)
