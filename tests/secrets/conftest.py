import pytest

import built_profiles
from aesha3 import profiles


def pytest_generate_tests(metafunc):
    """Run on the profile that ``--profile`` names, or else on the usual ones."""
    if "profile" in metafunc.fixturenames:
        chosen = metafunc.config.getoption("profile")
        names = [chosen] if chosen else built_profiles.NAMES
        metafunc.parametrize("profile", [profiles.load(name) for name in names], ids=names)


@pytest.fixture(params=["dma", "window"])
def link(request):
    return request.param
