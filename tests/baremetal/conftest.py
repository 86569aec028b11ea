import ctypes

import pytest


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """The driver without its Zynq platform. Undefined behaviour stops the process."""
    import toolchain

    path = tmp_path_factory.mktemp("driver") / "driver.so"
    sources = [s for s in toolchain.SOURCES if s.parent.name == "driver" and "zynq" not in s.name]
    checks = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    options = [*toolchain.OPTIONS, *checks, "-shared", "-fPIC", "-o", path]
    toolchain.beside_verilator("cc").run([*options, *sources, toolchain.HERE / "hooks.c"])
    return ctypes.PyDLL(str(path))
