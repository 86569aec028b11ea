"""The rates that the report works from: ours against the device, the papers' against themselves."""

import pytest

import aesha3
import built_profiles
from aesha3 import algorithms, profiles, published, reports
from aesha3.Cipher import AES

# A block's bits over its cycles, from each paper's text.
BITS_PER_CYCLE = {
    ("Base Module", "Keccak-f[400]"): 144 / 20,
    ("Base Module", "AES-128"): 128 / 20,
    **{("AE$HA-3", name): rate.bits_per_cycle for name, rate in published.PAPER.rates.items()},
    ("Compact", "SHA3-256"): 1088 / 120,
    ("1600-bit", "SHA3-256"): 1088 / 24,
    ("Shared", "HMAC-Groestl + AES-CTR"): 512 / 31,
    ("Basic", "SHA3-512"): 576 / 24,
    ("Generic", "SHA3-512"): 576 / 24,
    ("Pipelined", "SHA3-512"): 2 * 576 / 48,
    ("Unrolled", "SHA3-512"): 576 / 12,
    ("Folded", "SHA3-512"): 576 / 96,
    **{(f"{stages}-stage", "SHA3-512"): stages * 576 / 24 for stages in range(1, 5)},
}


def cycles_for(device, algorithm, blocks):
    """Return the bits in so many blocks, and the cycles that they take."""
    start = device.cycles
    if algorithm.startswith("AES"):
        data = bytes(16 * blocks)
        AES.new(bytes(int(algorithm[4:]) // 8), AES.MODE_ECB, device=device).encrypt(data)
    else:
        data = bytes(algorithms.by_name(algorithm).rate * blocks)
        device.hash_many(algorithm, [data], length=algorithms.by_name(algorithm).digest_size or 16)
    return 8 * len(data), device.cycles - start


@pytest.mark.parametrize("name", built_profiles.NAMES)
def test_every_profiles_rates_are_the_simulators(name):
    rates = reports.bits_per_cycle(profiles.load(name))
    assert rates
    with aesha3.open(name, backend="sim") as device:
        for algorithm, rate in rates.items():
            cycles_for(device, algorithm, 1)  # its wipe sets the phase of Grøstl's three turns
            bits, cycles = cycles_for(device, algorithm, 200)
            _, twice = cycles_for(device, algorithm, 400)
            assert bits / (twice - cycles) == pytest.approx(rate), algorithm


def test_a_profile_with_no_lanes_has_no_aes_and_a_narrow_stream_is_the_limit():
    profile = profiles.Profile("hash", "", "pynq-z2", 100, {"STREAM_BITS": 32, "AES_LANES": 0})
    assert reports.bits_per_cycle(profile) == {"SHA3-256": 32, "SHA3-512": 24}


def test_the_papers_rates_follow_from_their_clocks_but_for_the_one_noted():
    odd = [
        row.design
        for table in published.RESULT_TABLES
        for row in table.results
        for name, mbit_s in row.mbit_s.items()
        if row.clock_mhz
        and mbit_s != pytest.approx(row.clock_mhz * BITS_PER_CYCLE[row.design, name], rel=0.002)
    ]
    assert odd == ["Pipelined"]
