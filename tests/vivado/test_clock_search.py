"""Which clocks a build tries, and that what it leaves is the one that it names."""

from xml.etree import ElementTree

import pytest

from aesha3 import profiles, reports
from vivado import catalogue
from vivado.results import OUTPUTS, contents, failure, outputs, warnings

BOOTED = {"pynq-z2": (catalogue.PS7, 1000), "zcu104": (catalogue.PS8, 1500)}


def assert_overlay_runs_at(checkout, vivado, profile, mhz):
    assert (vivado.status, outputs(checkout, profile)) == (0, OUTPUTS), vivado.log
    assert vivado.log.endswith(f"aesha3.bit, which runs at {mhz:g} MHz\n")
    assert contents(checkout, profile)["aesha3.bit"] == f"{mhz:.1f} MHz"

    # PYNQ divides the booted PLL by the handoff's divisors.
    folder = checkout.root / "overlays" / profile
    kind, clock = BOOTED[profile]
    handoff = ElementTree.parse(folder / "aesha3.hwh")
    for divisor in ("divisor0", "divisor1"):
        key = catalogue.CLOCK_KEYS[kind][divisor].format(0)
        clock /= int(handoff.find(f".//PARAMETER[@NAME='{key}']").get("VALUE"))
    assert clock == pytest.approx(mhz, abs=0.05)

    build = reports.read_build(folder)
    bits = reports.bits_per_cycle(profiles.load(profile))["AES-128"]
    assert build.speeds[0].gbit_s == pytest.approx(bits * mhz / 1000, rel=1e-3)
    noted = any(note.startswith(f"The rates are at {mhz:g} MHz") for note in build.notes)
    assert noted == (mhz != profiles.load(profile).clock_mhz)


@pytest.mark.parametrize(
    ("profile", "scenario", "tried"),
    [
        ("pynq-z2", {"path_ns": 8.001}, [125, 111.1]),
        ("pynq-z2", {"path_ns": 9.0}, [125, 111.1]),
        ("pynq-z2", {"path_ns": 9.001}, [125, 100]),
        ("pynq-z2", {"path_ns": 19.5}, [125, 50]),
        ("pynq-z2", {"path_ns": lambda period: min(period + 0.2, 10)}, [125, 111.1, 100]),
        ("zcu104", {"path_ns": 4.5}, [250, 214.3]),
        ("zcu104", {"shortest_period_ns": 5}, [250, 187.5]),
    ],
)
def test_a_miss_is_built_again_at_the_clock_that_the_slack_allows(
    checkout, profile, scenario, tried
):
    vivado = checkout.build(profile=profile, **scenario)
    assert vivado.synthesised == tried
    assert_overlay_runs_at(checkout, vivado, profile, tried[-1])
    (warning,) = warnings(vivado)
    assert f"runs at {tried[-1]} MHz, because {tried[0]} MHz was missed" in warning
    assert {(checkout.root / path).read_text() for path in checkout.files("*.bit")} == {
        f"{tried[-1]:.1f} MHz"
    }


def test_a_clock_that_was_asked_for_is_the_only_one_tried(checkout):
    vivado = checkout.build("--clock", "125", path_ns=9.5)
    assert failure(vivado).endswith("timing.rpt, or try --clock 100")
    assert (vivado.synthesised, checkout.files("*.bit")) == ([125], set())


def test_a_miss_that_no_clock_mends_ends_the_build(checkout):
    checkout.build()
    before = contents(checkout)
    vivado = checkout.build(hold_ns=-0.01)
    assert "timing is not met at 83.33 MHz" in failure(vivado)
    assert (len(vivado.synthesised), contents(checkout)) == (5, before)


def test_there_is_no_clock_below_the_lowest(checkout):
    vivado = checkout.build(path_ns=100)
    assert failure(vivado).endswith("timing.rpt")
    assert vivado.synthesised == [125, 15.9]


@pytest.mark.parametrize(
    ("profile", "path_ns", "tried", "kept"),
    [
        ("pynq-z2", 2, [125, 142.9], 142.9),
        ("pynq-z2", 7.5, [125, 142.9], 125),
        ("pynq-z2", lambda period: period - 0.01, [125, 142.9], 142.9),
        ("pynq-z2", 8.5, [125, 111.1], 111.1),
        ("zcu104", 2, [250, 300], 300),
        ("zcu104", lambda period: 5.9 if period < 4.1 else 4.6, [250, 166.7, 214.3], 214.3),
        ("zcu104", lambda period: 5.9 if period < 5 else 4.6, [250, 166.7, 214.3, 187.5], 187.5),
    ],
)
def test_max_keeps_the_highest_clock_that_is_met(checkout, profile, path_ns, tried, kept):
    vivado = checkout.build("--clock", "max", profile=profile, path_ns=path_ns)
    assert vivado.synthesised == tried
    assert_overlay_runs_at(checkout, vivado, profile, kept)


def test_max_stays_within_the_dmas_rating_whatever_the_profile_asks(checkout):
    checkout.edit("overlays/pynq-z2.ini", "clock_mhz = 125", "clock_mhz = 200")
    assert checkout.build("--clock=max").synthesised == [142.9]


def test_max_keeps_its_overlay_when_a_faster_run_fails(checkout):
    vivado = checkout.build("--clock", "max", failed_run="impl_1", fails_above_mhz=130)
    assert "the search ends at 142.9 MHz: impl_1 failed" in warnings(vivado)[0]
    assert_overlay_runs_at(checkout, vivado, "pynq-z2", 125)
