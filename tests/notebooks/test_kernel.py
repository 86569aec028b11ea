"""The notebooks in a Jupyter kernel, away from the checkout, as a user runs them."""

import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from aesha3 import notebooks

FOLDER = Path(*notebooks.__path__)
REPORT_TESTS = Path(__file__).parents[1] / "reports"
NO_SIM_EXTRA = "import sys; sys.modules['rattler'] = None"


@pytest.fixture
def execute(device, monkeypatch, tmp_path):
    """Runs a notebook, and returns its text and how many pictures it drew."""
    monkeypatch.setenv("AESHA3_BACKEND", "sim")
    monkeypatch.setenv("AESHA3_PROFILE", device.profile.name)
    monkeypatch.setenv("AESHA3_BITFILE", str(tmp_path / "aesha3.bit"))  # where reports are sought
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.delenv("MPLBACKEND", raising=False)

    def run(name, first=""):
        notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
        nbformat.validate(notebook)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
        NotebookClient(notebook, timeout=900).execute(cwd=tmp_path)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        shown = [output.get("data", {}) for output in outputs]
        text = [output.get("text", "") for output in outputs]
        text += [data.get("text/html", "") for data in shown]
        return "".join(text), sum("image/png" in data for data in shown)

    return run


def test_every_notebook_has_a_test():
    for path in FOLDER.glob("*.ipynb"):
        assert f'execute("{path.stem}"' in Path(__file__).read_text()


def test_getting_started(execute):
    text, _ = execute("getting_started")
    assert "on sim>" in text
    assert "cycles a message" in text


def test_ecb_keeps_a_pictures_blocks_apart_and_ctr_hides_them(execute):
    text, pictures = execute("picture_ecb_ctr")
    blocks = dict(re.findall(r"(\w+): ([\d,]+) different blocks", text))
    assert blocks["ECB"] == blocks["Plain"] != blocks["CTR"] == "16,384"
    assert pictures == 2


def test_a_jobs_waveform_shows_every_beat_and_round(execute):
    text, pictures = execute("waveforms")
    assert "6 beats in, 10 rounds, 2 beats out" in text
    assert "4 beats in, 24 rounds, 4 beats out" in text
    assert pictures == 2


def test_the_offload_benchmark(execute):
    text, pictures = execute("offload_benchmark")
    assert "<h4>Projected break-even sizes, on this CPU</h4>" in text
    assert "bulk_hash" in text
    assert pictures == 1


def test_with_no_build_there_is_yosyss_area(execute):
    text, pictures = execute("area_timing_power")
    assert "There are no Vivado reports" in text
    assert re.search(r"Sharing (saves|costs) \d+ LUTs", text)
    assert pictures == 1


@pytest.mark.parametrize(("missing", "drawn"), [({}, 2), ({"timing": None, "power": None}, 1)])
def test_with_no_yosys_there_are_a_builds_reports(execute, monkeypatch, tmp_path, missing, drawn):
    monkeypatch.syspath_prepend(REPORT_TESTS)
    from sample_reports import write_build

    write_build(tmp_path, **missing)
    text, pictures = execute("area_timing_power", NO_SIM_EXTRA)
    assert ("The timing report is missing" if missing else "Achieved clock: 125 MHz") in text
    assert "There is no area from Yosys here: rattler is missing" in text
    assert pictures == drawn
