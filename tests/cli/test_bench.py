import math

import pytest

from aesha3.bench import compare, cycles, host, libraries, offloads, targets, workloads
from aesha3.cli import bench_board

pytestmark = pytest.mark.usefixtures("lent_device")


@pytest.fixture
def small(monkeypatch):
    """Shrinks a full run's data, to sizes at which no target holds."""
    monkeypatch.setattr(targets, "BITS_PER_CYCLE", {})
    monkeypatch.setattr(targets, "CYCLES_EACH", {})
    sizes = {"bulk": [1024], "batches": [10], "long_batches": [2], "sealing": ["SHA3-256", 1024, 2]}
    # These are a quick run's sizes, whose answers are stored for a board's old pycryptodome.
    sizes |= {"twelve_rounds": [2**16], "other_modes": [2**14], "sectors": [2**14]}
    for name, arguments in sizes.items():
        made = getattr(workloads, name)(*arguments)
        monkeypatch.setattr(workloads, name, lambda *_, made=made: made)
    monkeypatch.setattr(compare, "SIZES", (16, 1024))
    monkeypatch.setattr(bench_board, "_HEADLINE", ("ctr_64",))
    monkeypatch.setattr(offloads, "BATCH_MESSAGES", 4)


def test_a_quick_run_measures_everything_and_judges_nothing(report, device, monkeypatch):
    before = device.cycles
    monkeypatch.setattr(compare, "measure", lambda device, sizes: sizes)
    result = report("bench", "--quick")
    rows = {row["work"]: row for row in result["rows"]}
    assert len(rows) == 3 + 3 * 2 * 2 + 2 + 4 + 2 * 2 + 2 + 5 + 4 + 3 + 7 + 2
    assert result["comparison"] == list(compare.QUICK_SIZES)
    assert sum(row["cycles"] for row in rows.values()) == device.cycles - before
    assert {row["met"] for row in rows.values()} == {None}

    aes, batch = rows["AES-128 ECB decrypt"], rows["SHA3-256 batch of 64 B"]
    assert (aes["measured"], aes["paper"], aes["best_open"]) == (2**19 / aes["cycles"], 25.6, 128)
    assert (batch["measured"], batch["paper"]) == (batch["cycles"] / batch["messages"], 24)
    serial = rows[workloads.CBC_SERIAL]
    assert (serial["best_open_core"], serial["best_open"]) == ("OpenTitan AES", 128 / 12)
    mhz = device.profile.clock_mhz if device.backend.name == "sim" else result["clock_measured_mhz"]
    assert aes["projected_gbit_s"] == pytest.approx(aes["measured"] * mhz / 1e3)


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize(("target", "fast", "brief"), [(1, True, False), (1000, False, True)])
def test_rates_are_floors_and_cycles_ceilings(device, monkeypatch, target, fast, brief):
    monkeypatch.setitem(targets.BITS_PER_CYCLE, device.profile.name, {"SHA3-256": target})
    monkeypatch.setitem(targets.CYCLES_EACH, device.profile.name, {workloads.CTR_ONE_KEY: target})
    verdicts = {row.unit: row.met for row in cycles.measure(device) if row.target}
    assert verdicts == {cycles.BITS_PER_CYCLE: fast, cycles.CYCLES_EACH: brief}


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_missed_target_fails(command, device, monkeypatch, form):
    monkeypatch.setattr(compare, "measure", pytest.fail)
    monkeypatch.setitem(targets.BITS_PER_CYCLE, device.profile.name, {"SHA3-256": 1000})
    status, out, err = command("bench", "--cycles", *form)
    assert (status, err) == (1, "aesha3: missed the target for SHA3-256\n")
    assert "SHA3-512" in out


def test_every_target_names_a_workload():
    todo = workloads.bulk(16) + workloads.batches(1) + workloads.long_batches(1)
    todo += workloads.twelve_rounds(16) + workloads.other_modes(16) + workloads.sectors(4096)
    todo += workloads.other_hashes() + workloads.gcm(16, 1) + workloads.sealing("SHA3-256", 16, 1)
    for table, each_message in (targets.BITS_PER_CYCLE, False), (targets.CYCLES_EACH, True):
        keys = {
            work.name if work.messages else work.algorithm
            for work in todo
            if bool(work.messages and not work.by_rate) == each_message
        }
        assert set().union(*table.values()) <= keys


@pytest.mark.usefixtures("small")
def test_the_text_labels_projections_and_names_faster_cores(command, device):
    status, out, _ = command("bench")
    assert status == 0
    assert "* Projected, not measured" in out
    assert "break-even sizes" in out
    assert ("Board's CPU MB/s" in out.splitlines()[1]) == (device.backend.name == "sim")
    assert f"pycryptodome {libraries.reference().version} and hashlib of Python 3" in out
    assert "Adams Bridge" in next(line for line in out.splitlines() if line.startswith("SHA3-256"))


@pytest.mark.usefixtures("small")
def test_a_wrong_result_fails(command, device, monkeypatch):
    right = type(device).hash_many
    monkeypatch.setattr(type(device), "hash_many", lambda *a, **k: right(*a, **k)[::-1])
    status, out, err = command("bench")
    assert (status, out) == (1, "")
    assert "SHA3-256 batch of 64 B: the device's result differs" in err


@pytest.mark.usefixtures("small")
def test_the_comparison_is_in_the_json(report):
    series = report("bench")["comparison"]["series"]
    assert [(each["work"], each["style"], list(each["break_even"])) for each in series] == [
        (work, style, rivals)
        for work, rivals in [
            ("AES-128 CTR", ["pycryptodome", *["OpenSSL"] * bool(libraries.openssl_ciphers())]),
            ("SHA3-256", ["pycryptodome", "hashlib"]),
        ]
        for style in ("single", "batched", "zero-copy")
    ]
    assert [(point["size"], point["messages"]) for point in series[1]["points"]] == [
        (16, 4),
        (1024, 4),
    ]


def test_the_host_cost_is_one_object_of_ratios(report, monkeypatch):
    monkeypatch.setattr(host, "_MESSAGES", 100)
    monkeypatch.setattr(host, "_BULK", 2**16)
    monkeypatch.setattr(host, "_TURNS", 1)
    monkeypatch.setattr(host, "TARGETS", dict.fromkeys(host.TARGETS, math.inf))
    ratios = report("bench", "--host")
    assert list(ratios) == list(host.TARGETS)
    assert min(ratios.values()) > 0


def test_a_host_cost_over_its_target_is_marked(command, monkeypatch):
    monkeypatch.setattr(host, "measure", lambda _: host.TARGETS | {"ctr_list": 0.026})
    status, out, _ = command("bench", "--host")
    assert (status, out.count("met")) == (1, len(host.TARGETS) - 1)
    assert [line.split()[0] for line in out.splitlines() if "MISSED" in line] == ["ctr_list"]
    assert command("bench", "--host", "--json")[0] == 1


def test_host_refuses_options_that_it_would_ignore(command):
    status, out, err = command("bench", "--host", "--quick")
    assert (status, out) == (1, "")
    assert "--host takes none of --quick" in err
