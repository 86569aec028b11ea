import subprocess

import pytest
from stand_in_board import HERE, LIBRARY, Board

from aesha3.board import lock

WRAPPED = ("aesha3_linux_read", "aesha3_linux_write", "geteuid", "fstat64", "inotify_init1")


@pytest.fixture(scope="session")
def port_build(tmp_path_factory):
    """program.c under sanitizers, with the current folder as its root; and the stand-in for XRT."""
    folder = tmp_path_factory.mktemp("port")

    def compile_to(path, *arguments):
        (folder / path).parent.mkdir(exist_ok=True)
        includes = ["-I", LIBRARY / "include", "-iquote", LIBRARY / "ports"]
        options = ["-std=c11", "-g", "-Wall", "-Wextra", "-Werror", *includes]
        subprocess.run(["cc", *options, *arguments, "-o", folder / path], check=True)

    compile_to("xrt/libxrt_coreutil.so.2", "-shared", "-fPIC", HERE / "stand_in_xrt.c")
    (folder / "not-xrt").mkdir()
    (folder / "not-xrt/libxrt_coreutil.so.2").touch()  # which also hides any that is installed
    parts = ("jobs/*.c", "driver/*.c", "ports/*.c")
    compile_to(
        "program",
        *('-DAESHA3_LINUX_ROOT="."', "-DAESHA3_LINUX_PATIENCE=2"),
        *("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-pthread"),
        *(f"-Wl,--wrap={name}" for name in WRAPPED),
        *(source for part in parts for source in LIBRARY.glob(part)),
        *(HERE / "program.c", HERE / "stand_in_system.c"),
    )
    return folder


@pytest.fixture
def board(request, port_build, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("pynq")  # a socket's path must be short
    monkeypatch.setattr(lock, "PATH", folder / "run/aesha3.lock")
    board = Board(folder, port_build, **getattr(request, "param", {}))
    yield board
    board.shut_down()
    assert board.violations == []
    for program in board.programs:
        assert program.process.returncode == program.expected_status
