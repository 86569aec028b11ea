"""Options and fixtures for every suite. A board runs this with only pytest and pycryptodome."""

import importlib.util
import os
import re
from pathlib import Path

import pytest

import aesha3

if importlib.util.find_spec("hypothesis"):
    import hypothesis

    # Simulation is slow and a board's timing is not ours, so no example has a deadline.
    hypothesis.settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=60,
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    hypothesis.settings.load_profile("seeded")

TESTS = Path(__file__).parent
BOARD_SUITE = (
    "api/*",
    "conformance/*",
    "cli/test_bench.py",
    "cli/test_demo.py",
    "cli/test_info.py",
)

deselected_on_board = {}
"""How many test functions each file holds. They cannot be imported there, to count their cases."""


def pytest_addoption(parser):
    group = parser.getgroup("aesha3")
    group.addoption("--backend", choices=["sim", "pynq"], help="what the API tests run on")
    group.addoption("--profile", metavar="NAME", help="the profile that the API tests open")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("backend") != "pynq":
        # Only tests/pynq/run.py's environments have pynq.
        no_pynq = not importlib.util.find_spec("pynqmetadata")
        return (no_pynq and collection_path == TESTS / "pynq") or None
    if TESTS not in collection_path.parents:
        return None
    files = [collection_path, *collection_path.rglob("*")]
    sources = {file: file.read_text("utf-8") for file in files if file.match("test_*.py")}
    if not sources or any(runs_on_board(*item) for item in sources.items()):
        return None
    for file, source in sources.items():
        deselected_on_board[file] = len(re.findall(r"(?m)^def test_", source))
    return True


def runs_on_board(file, source):
    needs = re.findall(r'importorskip\("(\w+)"', source)
    return any(map(file.match, BOARD_SUITE)) and all(map(importlib.util.find_spec, needs))


def pytest_terminal_summary(terminalreporter):
    if deselected_on_board:
        terminalreporter.line(
            f"{sum(deselected_on_board.values())} test functions in {len(deselected_on_board)} "
            "files deselected: they need the simulator, or tools or packages that are not here"
        )


@pytest.fixture(autouse=True)
def _skip_what_the_profile_lacks(request, monkeypatch):
    """On a profile without AES or SHA-3, a test is skipped when `device` would refuse it."""
    if "device" in request.fixturenames:
        device = request.getfixturevalue("device")
        if not device.capabilities.aes_lanes or not device.has_sha3:
            monkeypatch.setattr(device, "_refuse", lambda what, _: pytest.skip(f"it needs {what}"))


@pytest.fixture(scope="session")
def device(pytestconfig):
    """The device under test. An option left out has the default of `aesha3.open`."""
    profile, backend = pytestconfig.getoption("profile"), pytestconfig.getoption("backend")
    with aesha3.open(profile, backend=backend) as opened:
        yield opened


@pytest.fixture(scope="session")
def test_data(pytestconfig):
    """The folder of test data that is not part of the project."""
    folder = Path(os.environ.get("AESHA3_TEST_DATA") or pytestconfig.rootpath / "../shared/data")
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("AESHA3_REQUIRE_TEST_DATA") == "1" else pytest.skip
        stop(f"no test data in {folder}; set AESHA3_TEST_DATA to its folder")
    return folder
