"""Each tool reads the RTL as the manual says, and stops at an illegal parameter, which it names."""

import re
import shlex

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


@pytest.mark.parametrize("tool", ["verilator", "yosys"])
def test_the_manual_s_commands_compile_the_sources(tool):
    manual = (sources.ROOT / "docs/integration.md").read_text()
    (command,) = re.findall(rf"(?m)^{tool} (.*)", manual)
    assert "warning" not in tools.find(tool).run(
        shlex.split(command), cwd=sources.ROOT
    ).lower().replace("0 warnings", "")
