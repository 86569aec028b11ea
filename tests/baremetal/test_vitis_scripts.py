"""Both Vitis scripts, against stand-ins that refuse what they do not know."""

import os
import shutil
import subprocess
import sys

import pytest
import toolchain

from aesha3 import tools
from vivado.handoff import write_hwh

STAND_INS = toolchain.HERE / "vitis_stand_in"


class Checkout:
    def __init__(self, folder, flow, builds):
        self.root = folder
        self.script = folder / f"sw/baremetal/vitis_build.{flow}"
        shutil.copytree(toolchain.BAREMETAL, self.script.parent)
        shutil.copytree(toolchain.LIBRARY, folder / "sw/c")
        shutil.copytree(builds, folder / "overlays")

    def build(self, *arguments, fails=""):
        tool = [sys.executable]
        if self.script.suffix == ".tcl":
            tool = [tools.find("tclsh").path, STAND_INS / "xsct.tcl"]
        return subprocess.run(
            [*tool, self.script, *arguments],
            cwd=self.root.parent,
            env=os.environ | {"PYTHONPATH": str(STAND_INS), "VITIS_FAILS": fails},
            capture_output=True,
            text=True,
            check=False,
        )

    def refusal(self, *arguments, **options):
        done = self.build(*arguments, **options)
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr


@pytest.fixture(params=["tcl", "py"])
def flow(request):
    return request.param


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds")
    for name in ("pynq-z2", "zcu104"):
        write_hwh(name, folder / name).with_suffix(".xsa").touch()
    shutil.copytree(folder / "zcu104", folder / "pynq-z2/kv260")
    return folder


@pytest.fixture
def checkout(tmp_path, flow, builds):
    return Checkout(tmp_path / "checkout", flow, builds)


@pytest.mark.parametrize(
    ("name", "cpu"),
    [
        ("pynq-z2", "ps7_cortexa9_0"),
        ("zcu104", "psu_cortexa53_0"),
        ("pynq-z2/kv260", "psu_cortexa53_0"),
        ("checkout/overlays/pynq-z2", "ps7_cortexa9_0"),
    ],
)
def test_any_build_gets_its_processor_and_every_source(checkout, name, cpu):
    done = checkout.build(name)
    workspace = checkout.root / "build/vitis" / name.rpartition("/")[2]
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"Built {next(workspace.rglob('*.elf'))}\n"
    folders = {toolchain.LIBRARY / "include", *(path.parent for path in toolchain.SOURCES)}
    sources = [f"source {path.name}" for folder in folders for path in folder.glob("*.[ch]")]
    expected = [f"processor {cpu}", "optimisation -O2", *sources]
    assert sorted((workspace / "record").read_text().splitlines()) == sorted(expected)


def test_a_checkout_with_spaces_needs_a_workspace_without(tmp_path, flow, builds):
    checkout = Checkout(tmp_path / "my [work] $here", flow, builds)
    assert "no spaces" in checkout.refusal("zcu104")
    assert checkout.build("zcu104", "elsewhere").returncode == 0
    assert (tmp_path / "elsewhere/record").exists()


def test_bad_requests_stop_before_any_work(checkout):
    assert "usage" in checkout.refusal()
    assert "no build pynq has" in checkout.refusal("pynq")
    assert "exists" in checkout.refusal("zcu104", checkout.root)
    (checkout.root / "overlays/zcu104/aesha3.xsa").unlink()
    assert "run vivado_build.tcl" in checkout.refusal("zcu104")
    assert not (checkout.root / "build").exists()


def test_a_build_that_fails_silently_is_a_failure(checkout):
    assert "made no" in checkout.refusal("pynq-z2", fails="app")
    assert "aesha3: " in checkout.refusal("zcu104", fails="platform")


@pytest.mark.parametrize(
    ("flow", "right", "wrong"),
    [
        ("tcl", "importsources", "import_sources"),
        ("tcl", "platform generate", "platform build"),
        ("tcl", "-hw ", "-xsa "),
        ("tcl", "Application(C)", "Application"),
        ("py", "app.import_files", "app.add_files"),
        ("py", "cpu=", "proc="),
        ("py", "platform.build()", "pass"),
        ("py", "vitis.dispose()", "pass"),
    ],
)
def test_the_stand_ins_catch_mistakes(checkout, right, wrong):
    checkout.script.write_text(checkout.script.read_text().replace(right, wrong))
    assert checkout.build("pynq-z2").returncode != 0
