import pytest

from aesha3.bench import cycles, targets, workloads

pytestmark = pytest.mark.usefixtures("lent_device")


@pytest.fixture
def small(monkeypatch):
    """Shrinks a full run's data."""
    bulk, batches = workloads.bulk(1024), workloads.batches(10)
    monkeypatch.setattr(workloads, "bulk", lambda size: bulk)
    monkeypatch.setattr(workloads, "batches", lambda count: batches)


def test_a_quick_run_measures_everything_and_judges_nothing(report, device):
    before = device.cycles
    result = report("bench", "--quick")
    rows = {row["work"]: row for row in result["rows"]}
    assert len(rows) == 3 * 2 * 2 + 4 + 2 * 2 + 1
    assert sum(row["cycles"] for row in rows.values()) == device.cycles - before
    assert {row["met"] for row in rows.values()} == {None}

    aes, batch = rows["AES-128 ECB decrypt"], rows["SHA3-256 batch of 64 B"]
    assert (aes["measured"], aes["paper"], aes["best_open"]) == (2**19 / aes["cycles"], 25.6, 128)
    assert (batch["measured"], batch["paper"]) == (batch["cycles"] / batch["messages"], 24)
    mhz = device.profile.clock_mhz if device.backend.name == "sim" else result["clock_measured_mhz"]
    assert aes["projected_gbit_s"] == pytest.approx(aes["measured"] * mhz / 1e3)


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize(("target", "fast", "brief"), [(1, True, False), (1000, False, True)])
def test_rates_are_floors_and_cycles_ceilings(device, monkeypatch, target, fast, brief):
    for table in (targets.BITS_PER_CYCLE, targets.CYCLES_EACH):
        monkeypatch.setitem(table, device.profile.name, {"SHA3-256": target})
    verdicts = {row.unit: row.met for row in cycles.measure(device) if row.target}
    assert verdicts == {cycles.BITS_PER_CYCLE: fast, cycles.CYCLES_EACH: brief}


@pytest.mark.usefixtures("small")
def test_the_text_labels_projections_and_names_faster_cores(command):
    status, out, _ = command("bench")
    assert status == 0
    assert "* Projected, not measured" in out
    assert "Adams Bridge" in next(line for line in out.splitlines() if line.startswith("SHA3-256"))


@pytest.mark.usefixtures("small")
def test_a_wrong_result_fails(command, device, monkeypatch):
    right = type(device).hash_many
    monkeypatch.setattr(type(device), "hash_many", lambda *args: right(*args)[::-1])
    status, out, err = command("bench")
    assert (status, out) == (1, "")
    assert "SHA3-256 batch of 64 B: the device's result differs" in err
