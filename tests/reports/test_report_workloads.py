"""The power of each workload, in a build's folder."""

import json

import pytest
import sample_reports as samples

from aesha3 import reports
from aesha3.cli import main


@pytest.fixture
def folder(tmp_path):
    power = samples.write_build(tmp_path / "pynq-z2") / "power"
    power.mkdir()
    works = {}
    for name, watts, bits in (("aes", "0.250", 50_000), ("idle", "0.030", 0)):
        text = samples.power(f"{name}.saif", "25%   (9000/36000)", ip=("    aesha3_0", watts))
        (power / f"{name}.rpt").write_text(text)
        works[name] = {"title": name.upper(), "cycles": 1000, "bits": bits}
    index = {"mhz": 125, "registers": 50, "registers_matched": 48, "activity": {"workloads": works}}
    (power / "estimate.json").write_text(json.dumps(index))
    return power.parent


def test_energy_a_bit_and_idle_power(folder, capsys):
    assert reports.read_build(folder).workloads == {
        "aes": reports.Workload("AES", 0.25, 6.25, 40, 0.25, 0.96),
        "idle": reports.Workload("IDLE", 0.03, None, None, 0.25, 0.96),
    }
    assert main(["report", str(folder)]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["AES", "250", "6.25", "40.00", "96.00", "25.00"] in rows
    assert ["IDLE", "30", "-", "-", "96.00", "25.00"] in rows
    main(["report", "--json", str(folder)])
    assert json.loads(capsys.readouterr().out)["workloads"]["aes"]["pj_per_bit"] == 40


def test_one_report_says_how_much_of_it_was_simulated(folder, capsys):
    main(["report", str(folder / "power/aes.rpt")])
    assert "from aes.saif, which matched 25% of the nets" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("file", "old", "new", "message", "kept"),
    [
        ("estimate.json", "125", "100", "from a build at 100 MHz, not 125", []),
        ("estimate.json", "}}}", "", "is not as the build wrote it", []),
        ("estimate.json", '"mhz"', '"MHz"', "'mhz' is missing", []),
        ("estimate.json", "1000", "0", "division by zero", []),
        ("estimate.json", "50000", "NaN", "nan is not an amount", []),
        ("estimate.json", '"aes"', '"../power"', "name is not a word", []),
        ("estimate.json", '"aes"', '"gcm"', "gcm.rpt", ["idle"]),
        ("aes.rpt", "25%   (9000/36000)", "NA", "not a power report from recorded", ["idle"]),
    ],
)
def test_a_doubtful_file_is_left_out(folder, file, old, new, message, kept):
    path = folder / "power" / file
    path.write_text(path.read_text().replace(old, new))
    build = reports.read_build(folder)
    assert (list(build.workloads), message in build.errors[0]) == (kept, True)
    assert build.speeds
