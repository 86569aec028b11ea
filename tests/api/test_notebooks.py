"""The notebooks on a board, in this process. tests/notebooks runs them in a kernel."""

import importlib.util
import json
import os
from pathlib import Path

import pytest

from aesha3 import notebooks, opening
from aesha3.bench import compare, offloads

NOTEBOOKS = sorted(Path(*notebooks.__path__).glob("*.ipynb"))


@pytest.mark.filterwarnings("ignore:.*non-interactive", "ignore:.*non-GUI")
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_stores_no_output_and_runs_on_a_board(device, monkeypatch, path):
    cells = [cell for cell in json.loads(path.read_text())["cells"] if cell["cell_type"] == "code"]
    assert all((cell["outputs"], cell["execution_count"]) == ([], None) for cell in cells)
    if device.backend.name == "sim":
        return
    code = "\n".join("".join(cell["source"]) for cell in cells)
    if 'backend="sim"' in code:
        pytest.skip("it needs the simulator")
    if "matplotlib" in code and not importlib.util.find_spec("matplotlib"):
        pytest.skip("it needs matplotlib")
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("AESHA3_BACKEND", device.backend.name)
    monkeypatch.setattr(opening, "_default", None)
    monkeypatch.setattr(compare, "SIZES", compare.QUICK_SIZES)
    monkeypatch.setattr(offloads, "BATCH_MESSAGES", 4)
    if device.profile and not os.environ.get("AESHA3_BITFILE"):
        monkeypatch.setenv("AESHA3_PROFILE", device.profile.name)
    before = device.cycles
    exec(code, {})
    assert (device.cycles > before) == ("aesha3.open(" in code)
