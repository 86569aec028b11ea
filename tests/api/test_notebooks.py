import json
import os
from pathlib import Path

import pytest

from aesha3 import opening

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_stores_no_output(device, monkeypatch, path):
    monkeypatch.setenv("AESHA3_BACKEND", device.backend.name)
    monkeypatch.setattr(opening, "_default", None)
    if device.profile and not os.environ.get("AESHA3_BITFILE"):
        monkeypatch.setenv("AESHA3_PROFILE", device.profile.name)
    cells = [cell for cell in json.loads(path.read_text())["cells"] if cell["cell_type"] == "code"]
    names = {}
    for cell in cells:
        assert (cell["outputs"], cell["execution_count"]) == ([], None)
        exec("".join(cell["source"]), names)
    assert names["dev"].backend.name == device.backend.name
