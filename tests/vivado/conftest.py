import json
import os
import warnings
from pathlib import Path

import pytest

from aesha3 import profiles
from vivado import standin


class Checkout:
    """A copy of the build's inputs, to run and to plant mistakes in."""

    def __init__(self, root, names):
        self.root, self.names = standin.copy_checkout(root), names

    def run(self, *arguments, script="vivado_build.tcl", **scenario):
        return standin.run(self.root / script, arguments, standin.Scenario(**scenario), self.names)

    def build(self, *options, profile="pynq-z2", **scenario):
        scenario.setdefault("resources", profiles.load(profile).resources)
        return self.run("--profile", profile, *options, **scenario)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new, 1))

    def call(self, commands, *arguments):
        """Run Tcl with the build's procedures at hand."""
        definitions = (self.root / "vivado_build.tcl").read_text().partition("if {[catch")[0]
        (self.root / "call.tcl").write_text(definitions + commands)
        return self.run(*arguments, script="call.tcl")

    def files(self, pattern="*"):
        return {path.relative_to(self.root).as_posix() for path in self.root.rglob(pattern)}


@pytest.fixture(scope="session")
def names(pytestconfig):
    """Names from real designs. Without the test data, the other checks run, with a warning."""
    folder = Path(os.environ.get("AESHA3_TEST_DATA") or pytestconfig.rootpath / "../shared/data")
    file = folder / "vivado-names.json"
    if file.is_file():
        return json.loads(file.read_bytes())
    message = (
        f"no {file}, so the Vivado scripts' CONFIG keys, pins and IP versions are not checked"
        " against real designs; see 'Public test data' in docs/verification.md"
    )
    if os.environ.get("AESHA3_REQUIRE_TEST_DATA") == "1":
        pytest.fail(message)
    warnings.warn(message, stacklevel=1)
    return None


@pytest.fixture
def checkout(tmp_path, names):
    return Checkout(tmp_path / "checkout", names)
