"""A board that has just booted, and overlays for it."""

import shutil
from xml.etree import ElementTree

import pytest
import simulated_board

from aesha3 import device as devices
from aesha3 import opening, profiles
from vivado.handoff import write_hwh


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    """The overlays' folder after two builds, whose bitstreams differ."""
    folder = tmp_path_factory.mktemp("builds")
    for file in profiles.FOLDER.glob("*.ini"):
        shutil.copy(file, folder)
    for name in ("pynq-z2", "zcu104"):
        write_hwh(name, folder / name).with_suffix(".bit").write_text(name)
    return folder


@pytest.fixture(autouse=True)
def board(builds, tmp_path, monkeypatch):
    device = simulated_board.power_on(monkeypatch, tmp_path)
    monkeypatch.setattr(profiles, "FOLDER", shutil.copytree(builds, tmp_path / "overlays"))
    monkeypatch.setattr(opening, "_default", None)
    yield device
    for opened in list(devices._open_devices):
        opened.close()
    assert not device.sim or device.sim.violations == []


@pytest.fixture
def design(builds, tmp_path):
    """Makes a user's overlay: ours, with pieces of its .hwh's text replaced."""

    def make(name, *replacements, dma_settings=()):
        text = (builds / "pynq-z2/aesha3.hwh").read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        root = ElementTree.fromstring(text)
        for key, value in dma_settings:
            settings = root.find(".//MODULE[@MODTYPE='axi_dma']/PARAMETERS")
            for old in settings.findall(f"*[@NAME='{key}']"):
                settings.remove(old)
            ElementTree.SubElement(settings, "PARAMETER", NAME=key, VALUE=value)
        bitfile = tmp_path / f"{name}.bit"
        bitfile.parent.mkdir(parents=True, exist_ok=True)
        bitfile.write_text(name)
        ElementTree.ElementTree(root).write(bitfile.with_suffix(".hwh"))
        return bitfile

    return make


@pytest.fixture
def foreign(design):
    """Makes an overlay that lacks our IP."""
    return lambda name: design(name, ("aesha3:ip:aesha3:1.0", "someone:ip:filter:1.0"))
