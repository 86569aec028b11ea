import ctypes

import pytest
from c_driver import Board


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """The driver without its Zynq platform. Undefined behaviour stops the process."""
    import toolchain

    path = tmp_path_factory.mktemp("driver") / "driver.so"
    sources = [*toolchain.PORTABLE, toolchain.LIBRARY / "ports/baremetal/aesha3_platform.c"]
    checks = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    options = [*toolchain.OPTIONS, *checks, "-shared", "-fPIC", "-o", path]
    toolchain.beside_verilator("cc").run([*options, *sources, toolchain.HERE / "hooks.c"])
    return ctypes.PyDLL(str(path))


SETUPS = {
    "dma": {},
    "window": {"dma": False},
    "zcu104": {"profile": "zcu104"},
    "smallest": {"length_bits": 10, "buffer_size": 1536},
}


@pytest.fixture(params=SETUPS)
def board(request, library):
    board = Board(library, **SETUPS[request.param]).open()
    board.sim.stall(0.2, 0.2, longest=5)
    yield board
    assert board.buffer_is_wiped()


@pytest.fixture
def plain(library):
    return Board(library).open()
