"""Each Python block of the README and the docs runs as it stands, in an empty folder."""

import re

import pytest

from aesha3.sources import ROOT

NEED_HARDWARE = ("board.md", "reports.md")
"""Their blocks need a board, and a Vivado build."""

BLOCKS = {
    f"{page.name}-{number}": block
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    if page.name not in NEED_HARDWARE
    for number, block in enumerate(re.findall(r"(?s)```python\n(.*?)```", page.read_text()), 1)
}


def test_the_blocks_are_found():
    assert {"README.md-1", "api.md-2"} <= BLOCKS.keys()


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(BLOCKS[name], name, "exec"), {"__name__": "__main__"})
