"""An illegal parameter stops each tool that reads the RTL, and is named."""

import pytest

from aesha3 import ToolError, sources, tools
from aesha3.sim import build

ILLEGAL = [
    {"STREAM_BITS": 256},
    {"AES_LANES": 12},
    {"SHARED_XOR": 2},
    {"GHASH": 2},
    {"HASH_CORE": 15},
    {"AES_LANES": 2, "HASH_CORE": 10},
]
each_mistake = pytest.mark.parametrize("parameters", ILLEGAL, ids=str)


@each_mistake
def test_verilator(parameters):
    with pytest.raises(ToolError, match=f"{next(iter(parameters))} must be"):
        build.library(parameters)


@each_mistake
def test_yosys(parameters):
    settings = [f"-G {name}={value}" for name, value in parameters.items()]
    files = [file.relative_to(sources.ROOT) for file in sources.rtl_files()]
    command = " ".join(map(str, ["read_slang --top", sources.TOP, *settings, *files]))
    with pytest.raises(ToolError, match=f"{next(iter(parameters))} must be"):
        tools.find("yosys").run(["-p", command], cwd=sources.ROOT)
