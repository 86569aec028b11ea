"""The Linux port against the C libraries of both boards' CPUs, and against XRT's own files."""

import re
import shutil
import subprocess

import pytest
from stand_in_board import HERE, LIBRARY

from aesha3 import cache, tools

TARGETS = {"armhf": "arm-linux-gnueabihf", "arm64": "aarch64-linux-gnu"}
PACKAGES = [
    *("libxrt-dev", "libxrt1", "uuid-dev"),  # XRT's headers are the same for every CPU
    *(f"{name}-{cpu}-cross" for name in ("libc6-dev", "linux-libc-dev") for cpu in TARGETS),
]
WARNINGS = [
    *("-Wall", "-Wextra", "-Werror", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wcast-qual"),
    *("-Wvla", "-Wundef", "-Wstrict-prototypes", "-Wmissing-prototypes"),
]


@pytest.fixture(scope="module")
def debian():
    """The packages' /usr, unpacked in the cache. That needs no root, and installs nothing."""
    if not shutil.which("apt-get"):
        pytest.skip("XRT's headers come from Debian or Ubuntu")

    def unpack(folder):
        apt = folder / "apt"
        (apt / "partial").mkdir(parents=True)
        own = ["-o", f"Dir::State::Lists={apt}", "-o", f"Dir::Cache={apt}"]
        for action in (["update"], ["download", *PACKAGES]):
            subprocess.run(["apt-get", "--quiet", *own, *action], cwd=apt, check=True)
        for package in apt.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
        shutil.rmtree(apt)

    return cache.entry("xrt", cache.key([], PACKAGES), unpack) / "usr"


def compile_for(target, debian, folder, *arguments):
    cpu = target.replace("arm-", "armv7a-")  # as Debian's compiler has it
    system = [f"--target={cpu}", "-nostdlibinc", "-isystem", debian / target / "include"]
    tools.find("clang-21").run([*system, "-std=c11", "-O2", "-c", *arguments], cwd=folder)


@pytest.mark.parametrize("target", TARGETS.values())
def test_the_port_compiles_with_no_xrt(target, debian, tmp_path):
    sources = list(LIBRARY.glob("ports/linux*.c"))
    compile_for(target, debian, tmp_path, *WARNINGS, "-I", LIBRARY / "include", *sources)
    assert len(list(tmp_path.glob("*.o"))) == len(sources) > 0


@pytest.mark.parametrize("target", TARGETS.values())
def test_its_declarations_are_those_of_xrts_headers(target, debian, tmp_path):
    xrt = ["-isystem", debian / "include/xrt", "-isystem", debian / "include"]
    own = ["-D_GNU_SOURCE", "-iquote", LIBRARY / "ports"]
    compile_for(target, debian, tmp_path, *xrt, *own, HERE / "check_xrt.c")
    assert (tmp_path / "check_xrt.o").exists()


def test_the_library_that_it_loads_has_its_functions(debian):
    header = (LIBRARY / "ports/linux_xrt.h").read_text()
    (library,) = debian.glob("lib/*/" + re.search(r'LIBRARY "(.+)"', header)[1])
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    needed = set(re.findall(r", (xrt\w+),", header))
    assert len(needed) == 7
    assert needed <= set(symbols.split())
