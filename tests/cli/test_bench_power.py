"""``aesha3 bench --power``, on rails whose power the tests decide."""

import itertools
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from aesha3.bench import energy, libraries, offloads

ZCU104 = ("INT", "1V8", "5V0", "12V")
IDLE_W, DEVICE_W, CPU_W = 10.0, 10.5, 12.0


class Board:
    """Draws what its last call decides, and keeps a clock that only those calls move."""

    def __init__(self):
        self.watts, self.now, self.drift = IDLE_W, 0.0, 0.0

    @property
    def value(self):
        return self.watts + self.drift

    def call(self, watts, seconds):
        def run():
            self.watts = watts
            self.now += seconds
            return b""

        return run


@pytest.fixture
def rails(monkeypatch):
    """Fits pynq with rails of these names."""

    def fit(names, sensor=object):
        found = {name: SimpleNamespace(power=sensor) for name in names}
        found["in1"] = SimpleNamespace(power=None)
        monkeypatch.setitem(sys.modules, "pynq.pmbus", SimpleNamespace(get_rails=lambda: found))

    return fit


@pytest.fixture
def brief(lent_device, monkeypatch):
    monkeypatch.setattr(lent_device.backend, "name", "pynq")
    for name, value in {"SIZE": 1000, "INTERVAL": 0, "READINGS": 3, "ROUNDS": 2}.items():
        monkeypatch.setattr(energy, name, value)
    monkeypatch.setattr(energy, "SETTLING", 1e-9)


@pytest.fixture
def board(brief, rails, monkeypatch):
    board = Board()
    work = SimpleNamespace(
        on=lambda device: nullcontext(board.call(DEVICE_W, 1e-6)),
        in_software=lambda: {"slow": [board.call(99, 8e-6)], "fast": [board.call(CPU_W, 4e-6)]},
    )
    clock = SimpleNamespace(perf_counter=lambda: board.now, sleep=lambda seconds: None)
    monkeypatch.setattr(energy, "_WORKS", {"Work": ("sha3", lambda style, size: work)})
    monkeypatch.setattr(energy, "_idle", board.call(IDLE_W, 1e-3))
    monkeypatch.setattr(energy, "time", clock)
    monkeypatch.setattr(energy, "best_seconds", lambda call: -board.now + (call() or board.now))
    rails(ZCU104, board)
    return board


def test_energy_is_power_over_rate(board, report):
    result = report("bench", "--power")
    assert (result["rails"], result["idle_w"], result["readings"]) == (["12V"], IDLE_W, 6)
    rows = {row.pop("side"): [*row.values()][1:] for row in result["rows"]}
    on_device = pytest.approx([1000, DEVICE_W, 10.5, 0.5, 0], abs=1e-3)
    on_cpu = pytest.approx([250, CPU_W, 48, 8, 0], abs=1e-3)
    assert rows == {"device": on_device, "device, zero-copy": on_device, "CPU, fast": on_cpu}


@pytest.mark.parametrize(
    ("drifts", "above", "error"), [([0] * 4 + [3] * 4, 0.5, 0), ([0, 0, 0, 0, 0, 2, 0, 0], 1.5, 1)]
)
def test_warming_cancels_and_noise_shows(board, report, monkeypatch, drifts, above, error):
    window, drifts = energy._window, iter(drifts)

    def drifting(*args):
        board.drift = next(drifts)
        return window(*args)

    monkeypatch.setattr(energy, "_window", drifting)
    row = report("bench", "--power")["rows"][0]
    figures = row["nj_per_byte_above_idle"], row["standard_error"]
    assert figures == pytest.approx((above, error), abs=1e-3)


def test_named_rails_are_added(board, command):
    status, out, _ = command("bench", "--power", "--rail", "INT", "--rail", "1V8")
    assert status == 0
    assert "Measured on INT + 1V8" in out
    assert "loaded: 20.000 W" in out


@pytest.mark.usefixtures("brief")
def test_the_real_calls_run_and_are_checked(rails, report, command, monkeypatch):
    readings = itertools.count(1)
    rails(["power1"], type("Rising", (), {"value": property(lambda _: next(readings))})())
    rows = report("bench", "--power")["rows"]
    assert [row["work"] for row in rows[::3]] == ["AES-128 CTR", "AES-128 GCM", "SHA3-256"]
    assert all(row["side"].startswith("CPU, ") for row in rows[2::3])

    monkeypatch.setattr(offloads.Ctr, "_on", lambda *_: bytes)
    assert "result differs" in command("bench", "--power")[2]


def test_both_kinds_of_gcm_call_give_the_tag(device):
    for style in (offloads.SINGLE, offloads.ZERO_COPY):
        gcm = offloads.Gcm(style, 100)
        sealed = libraries.reference().gcm(gcm._key, gcm._nonce, gcm._messages[0])
        with gcm.on(device) as call:
            assert call() == call() == sealed[-16:]


@pytest.mark.parametrize(
    ("names", "chosen"),
    [(ZCU104, "12V"), (("INT", "PSINT_FP", "5V"), "5V"), (("power1",), "power1")],
)
def test_only_the_boards_input_is_read(rails, names, chosen):
    rails(names)
    assert list(energy.sensors()) == [chosen]


@pytest.mark.usefixtures("brief")
@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ((), "", "finds no power sensor"),
        (("A", "B"), "", "give --rail"),
        (ZCU104, "--rail in1", "there are INT, 1V8, 5V0, 12V"),
        (ZCU104, "--rail INT --rail 12V", "count them twice"),
        (ZCU104, "", "every reading of 12V was 0 W"),
        (ZCU104, "--plot a.png", "--power takes none of --plot"),
    ],
)
def test_no_figure_comes_from_a_doubtful_sensor(rails, command, names, options, message):
    rails(names, SimpleNamespace(value=0.0))
    status, out, err = command("bench", "--power", *options.split())
    assert (status, out, message in err) == (1, "", True), err


def test_the_simulator_gives_no_figure(rails, lent_device, command, monkeypatch):
    monkeypatch.setattr(lent_device.backend, "name", "sim")
    rails(ZCU104)
    assert "this device is the simulator" in command("bench", "--power")[2]
    monkeypatch.setitem(sys.modules, "pynq.pmbus", None)
    status, out, err = command("bench", "--power")
    assert (status, out, "only on a board" in err) == (1, "", True)
