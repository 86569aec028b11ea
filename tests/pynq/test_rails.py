"""The choice of a power sensor, among pynq's own rails."""

import pytest
from pynq import pmbus

from aesha3 import DeviceError
from aesha3.bench import energy


def test_a_zcu104s_input_is_read_in_watts(tmp_path, monkeypatch):
    rails = {name: pmbus.Rail(name) for name in ("INT", "12V", "in1")}
    for name, microwatts in {"INT": 900_000, "12V": 10_500_000}.items():
        (tmp_path / name).write_text(f"{microwatts}\n")
        rails[name].power = pmbus.SysFSSensor(tmp_path / name, "W", f"{name}_power", 1e-6)
    monkeypatch.setattr(pmbus, "_enumerate_sensors", lambda config_file: rails)
    assert energy._window(energy._idle, energy.sensors(), 2).watts == pytest.approx(10.5)


def test_an_image_without_libsensors_is_told_so(monkeypatch):
    monkeypatch.setattr(pmbus, "_lib", None)
    with pytest.warns(UserWarning, match="libsensors"), pytest.raises(DeviceError, match="-dev"):
        energy.sensors()
