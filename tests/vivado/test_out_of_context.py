"""The search for the highest clock of the core or the IP alone."""

import pytest

from aesha3 import cores, profiles, reports
from vivado import roms
from vivado.results import DROPPED, REPORTS, contents, outputs, warnings

CORE_PARAMETERS = {"AES_LANES", "SHARED_XOR", "HASH_CORE", "FAST_KEYS"}
FOLDERS = {"core": "ooc", "ip": "ooc-ip"}


@pytest.mark.parametrize("path_ns", [2.1, 3.97, 7.3, 19.0])
@pytest.mark.parametrize("unit", FOLDERS)
def test_the_highest_clock_that_was_met_is_reported(checkout, unit, path_ns):
    vivado = checkout.build("--ooc", unit, path_ns=path_ns)
    folder = f"pynq-z2/{FOLDERS[unit]}"
    assert outputs(checkout, folder) == REPORTS
    build = reports.read_build(checkout.root / "overlays" / folder)
    (clock,) = build.timing.clocks
    assert path_ns <= clock.period_ns <= path_ns * 1.02
    assert f"highest met clock: {1000 / clock.period_ns:.1f} MHz" in vivado.log
    assert (build.design, build.profile) == (f"aesha3_registered_{unit}", "pynq-z2")
    assert build.speeds[0].gbit_s == pytest.approx(51.2 * clock.mhz / 1000)


@pytest.mark.parametrize("name", profiles.names())
@pytest.mark.parametrize("option", ["--ooc", "--ooc=ip"])
def test_the_top_level_gets_the_profiles_parameters(checkout, option, name):
    vivado = checkout.build(option, "--jobs", "2", profile=name, path_ns=4)
    assert (vivado.status, warnings(vivado)) == (0, [])
    assert {word for word in vivado.called("synth_design")[0] if "=" in word} == {
        f"{key}={value}"
        for key, value in (cores.DEFAULTS | profiles.load(name).parameters).items()
        if key in CORE_PARAMETERS or option == "--ooc=ip"
    }


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"hold_ns": -0.1}, "no clock was met"),
        ({"table": [roms.ram([0] * 1024)]}, "emptied the ROM"),
        ({"ip_log": DROPPED}, "8-6896"),
    ],
)
def test_a_bad_core_keeps_the_last_reports(checkout, scenario, message):
    checkout.build("--ooc", path_ns=8)
    before = contents(checkout, "pynq-z2/ooc")
    vivado = checkout.build("--ooc", **scenario)
    assert (vivado.status, message in vivado.log) == (1, True)
    assert (set(before), contents(checkout, "pynq-z2/ooc")) == (REPORTS, before)


def test_another_block_ram_count_is_a_warning(checkout):
    vivado = checkout.build("--ooc", resources={"bram36": 32}, path_ns=8)
    assert (vivado.status, "used 32 bram36" in warnings(vivado)[0]) == (0, True)
