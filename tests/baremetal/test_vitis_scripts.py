"""Both Vitis scripts, against stand-ins that refuse what they do not know."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import toolchain

from aesha3 import profiles, tools

STAND_INS = toolchain.HERE / "vitis_stand_in"


class Checkout:
    def __init__(self, folder, flow):
        self.root = folder
        self.script = folder / f"sw/baremetal/vitis_build.{flow}"
        shutil.copytree(toolchain.BAREMETAL, self.script.parent)
        shutil.copytree(toolchain.LIBRARY, folder / "sw/c")
        for name in profiles.names():
            (folder / "overlays" / name).mkdir(parents=True)
            (folder / "overlays" / name / "aesha3.xsa").touch()
            shutil.copy(profiles.FOLDER / f"{name}.ini", folder / "overlays")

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


@pytest.fixture
def checkout(tmp_path, flow):
    return Checkout(tmp_path / "checkout", flow)


@pytest.mark.parametrize("profile", profiles.names())
def test_every_profile_builds_every_source(checkout, profile):
    done = checkout.build(profile)
    workspace = checkout.root / "build/vitis" / profile
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"Built {next(workspace.rglob('*.elf'))}\n"
    cpu = {"pynq-z2": "ps7_cortexa9_0", "zcu104": "psu_cortexa53_0"}[profiles.load(profile).board]
    folders = {toolchain.LIBRARY / "include", *(path.parent for path in toolchain.SOURCES)}
    sources = [f"source {path.name}" for folder in folders for path in folder.glob("*.[ch]")]
    expected = [f"processor {cpu}", "optimisation -O2", *sources]
    assert sorted((workspace / "record").read_text().splitlines()) == sorted(expected)


def test_a_checkout_with_spaces_needs_a_workspace_without(tmp_path, flow):
    checkout = Checkout(tmp_path / "my [work] $here", flow)
    assert "no spaces" in checkout.refusal("zcu104")
    assert checkout.build("zcu104", "elsewhere").returncode == 0
    assert (tmp_path / "elsewhere/record").exists()


def test_bad_requests_stop_before_any_work(checkout):
    assert "usage" in checkout.refusal()
    assert re.search("the profiles are .*pynq-z2, zcu104", checkout.refusal("pynq"))
    assert "exists" in checkout.refusal("zcu104", checkout.root)
    (checkout.root / "overlays/new.ini").write_text("[profile]\nboard = kv260\n")
    assert "no processor" in checkout.refusal("new")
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
