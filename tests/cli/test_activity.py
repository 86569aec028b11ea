import json
import re

import pytest

pytest.importorskip("rattler", reason="the simulator needs the sim extra")

from aesha3 import cli, profiles
from aesha3.power import toggles, workloads


def toggle_counts(text):
    pattern = r"\((\S+) \(T0 \d+\) \(T1 \d+\).*?\(TC (\d+)\)"
    return [(name, int(count)) for name, count in re.findall(pattern, text)]


def test_each_workload_gets_a_file_of_its_own_activity(tmp_path, capsys):
    assert cli.main(["activity", "--saif-only", "--json", "--output", str(tmp_path / "new")]) == 0
    report = json.loads(capsys.readouterr().out)
    index = json.loads((tmp_path / "new/activity.json").read_text())
    assert report["saif"] == index["workloads"]
    assert list(index["workloads"]) == ["aes", "gcm", "sha3", "idle"]
    assert report["toggles"] is None

    busy = {}
    for name, work in index["workloads"].items():
        text = (tmp_path / f"new/{name}.saif").read_text()
        duration = re.search(r"\(DURATION (\d+)\)", text)
        assert int(duration[1]) == pytest.approx(work["cycles"] * 1e6 / index["mhz"], rel=1e-3)
        assert work["bits"] == (0 if name == "idle" else 8 * workloads.SIZE)
        busy[name] = {net.partition("\\")[0] for net, count in toggle_counts(text) if count > 50}
        ghash = toggle_counts(text.partition("u_ghash")[2])
        absorbing = next(count for net, count in ghash if net == "absorb_q")
        assert (absorbing > 1000) if name == "gcm" else absorbing == 0
    assert "s_axis_tdata" in busy["aes"] - busy["idle"]


def test_an_interrupted_run_leaves_no_index(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "activity.json").write_text("{}")
    monkeypatch.setattr(workloads, "record_saif", interrupt)
    assert cli.main(["activity", "--output", str(tmp_path)]) == 130
    assert not (tmp_path / "activity.json").exists()


def test_the_tables_give_toggles_a_bit_and_what_sharing_costs(tmp_path, monkeypatch, capsys):
    def measure(profile):
        core = 300 if profile.parameters.get("SHARED_XOR", 1) else 200
        parts = {"AES lanes": core, "Unified XOR": 0, "Hash core": 0, "Bus and parser": 50}
        idle = dict.fromkeys(parts, 0) | {"Bus and parser": 14}
        return {
            "aes": toggles.Toggles("AES", 5, 100, 25, parts, {"lanes": core, "bus": 50}),
            "idle": toggles.Toggles("Idle", 2, 0, 0, idle, {"counter": 14}),
        }

    monkeypatch.setattr(workloads, "record_saif", lambda *_: {})
    monkeypatch.setattr(toggles, "measure", measure)
    assert cli.main(["activity", "--output", str(tmp_path), "--top", "1"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Whole", "IP", "3.50", "7.00"] in rows
    assert ["Block", "RAM", "reads", "0.25", "0.00"] in rows
    assert ["3.00", "lanes"] in rows
    assert ["0.50", "bus"] not in rows
    assert ["AES", "3.00", "2.00", "+50%"] in rows


@pytest.mark.parametrize(
    ("profile", "names"),
    [
        ("base", ["aes", "keccak400", "idle"]),
        ("groestl", ["aes", "groestl", "idle"]),
        ("keccak-x2", ["sha3", "idle"]),
    ],
)
def test_a_profile_has_only_the_workloads_that_it_can_run(profile, names):
    assert workloads.names(profiles.load(profile)) == names
