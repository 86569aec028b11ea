import sys
from pathlib import Path

from pynq._cli import get_notebooks


def test_pynq_delivers_the_notebooks(monkeypatch, tmp_path):
    arguments = ["aesha3", "--ignore-overlays", "--path", str(tmp_path)]
    monkeypatch.setattr(sys, "argv", ["pynq-get-notebooks", *arguments])
    get_notebooks.main()
    ours = {path.name for path in (Path(__file__).parents[2] / "notebooks").glob("*.ipynb")}
    assert "getting_started.ipynb" in ours
    assert {path.name for path in (tmp_path / "aesha3").glob("*.ipynb")} == ours
