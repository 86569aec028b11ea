"""Options and fixtures for every suite. A board runs this with only pytest and pycryptodome."""

import importlib.util
import os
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


def pytest_addoption(parser):
    group = parser.getgroup("aesha3")
    group.addoption("--backend", choices=["sim", "pynq"], help="what the API tests run on")
    group.addoption("--profile", metavar="NAME", help="the profile that the API tests open")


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
