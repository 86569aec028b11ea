"""A pytest plugin that stands in for the board in ``pytest --backend pynq``."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def _simulated_board(tmp_path_factory):
    import simulated_board  # pytest 7 loads plugins before it puts the package on the path

    with pytest.MonkeyPatch.context() as patch:
        device = simulated_board.power_on(patch, tmp_path_factory.mktemp("board"))
        yield
    assert len(device.downloads) == 1
    assert device.sim.violations == []
