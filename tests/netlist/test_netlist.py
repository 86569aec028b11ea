"""Synthesis keeps the behaviour, and an idle IP is still.

`make test` runs the default profile's netlist. `make netlist` runs every one, or that of --profile.
"""

import dataclasses
import os
import random

import pytest

import aesha3
from aesha3 import layout, profiles
from aesha3.errors import DeviceError, ToolError
from aesha3.layout import KeySize, Opcode
from aesha3.power import toggles, workloads
from aesha3.synthesis import area
from aesha3.synthesis.cells import Circuit
from aesha3.synthesis.netlist import Cell
from aesha3.synthesis.simulation import Simulation
from batches import Batch, header

NAMES = profiles.names() if os.environ.get("AESHA3_NETLIST") == "profiles" else [profiles.DEFAULT]

# FIPS 197, appendix C.
PLAINTEXT = bytes.fromhex("00112233445566778899aabbccddeeff")
CIPHERTEXTS = {
    16: "69c4e0d86a7b0430d8cdb78070b4c55a",
    24: "dda97ca4864cdfe06eaf70a0ec0d7191",
    32: "8ea2b7ca516745bfeafc49904b496089",
}
IDENTIFYING = (layout.IDENTITY, layout.VERSION, layout.CAPABILITIES, layout.ALGORITHMS)


@pytest.fixture(scope="module", params=NAMES)
def profile(request, pytestconfig):
    if len(NAMES) > 1 and pytestconfig.getoption("profile") not in {None, request.param}:
        pytest.skip("another profile was asked for")
    return profiles.load(request.param)


@pytest.fixture(scope="module")
def rtl(profile):
    with aesha3.open(profile.name, backend="sim") as device:
        yield device


@pytest.fixture(scope="module")
def ip(profile):
    return Simulation(area.ip_netlist(profile.parameters))


@pytest.fixture(scope="module")
def measured(profile):
    return toggles.measure(profile)


def check(ip, batch):
    jobs, results = batch.finished()
    assert ip.exchange(jobs) == results


def read(ip, word):
    ip.drive(s_axi_araddr=4 * word, s_axi_arvalid=1)
    for _ in range(16):
        ip.run()
        if ip.sample("s_axi_arready"):
            ip.drive(s_axi_arvalid=0)
        if ip.sample("s_axi_rvalid"):
            return ip.sample("s_axi_rdata")
    raise AssertionError("the netlist did not answer")


def test_it_says_what_the_rtl_says_of_itself(ip, rtl):
    assert [read(ip, word) for word in IDENTIFYING] == [rtl.backend.core[w] for w in IDENTIFYING]


@pytest.mark.parametrize("size", CIPHERTEXTS)
def test_known_answers_in_every_lane(ip, profile, size):
    if "ecb" not in profile.algorithms:
        pytest.skip("no AES")

    def ecb(opcode, block):
        first = header(opcode=opcode, last=1, key_size=KeySize[f"AES{8 * size}"], length=16 * 24)
        return ip.exchange(first + bytes(range(size)) + bytes(-size % 16) + block * 24)

    ciphertext = bytes.fromhex(CIPHERTEXTS[size])
    assert ecb(Opcode.ECB_ENCRYPT, PLAINTEXT) == ciphertext * 24
    if "inverse_cipher" in profile.algorithms:
        assert ecb(Opcode.ECB_DECRYPT, ciphertext) == PLAINTEXT * 24


def test_every_hash(ip, rtl):
    batch = Batch(random.Random(0), rtl.capabilities)
    for algorithm in sorted(rtl.capabilities.hashes, key=lambda each: each.name):
        output = algorithm.digest_size or 200
        for length in (0, 3, 200):
            batch.sponge(length, rate=algorithm.rate, output=output, twelve=algorithm.rounds == 12)
    check(ip, batch)


def test_random_jobs(ip, rtl):
    for seed in range(12):
        batch = Batch(random.Random(seed), rtl.capabilities)
        for _ in range(2):
            batch.any_sponge_job()
            if rtl.capabilities.aes_lanes:
                batch.any_cipher_job()
        check(ip, batch)


def test_optional_jobs(ip, rtl):
    """The random jobs are too few to be sure of reaching each."""
    batch = Batch(random.Random(0), rtl.capabilities).sponge(0)
    for bit, add in {
        "xts": lambda: batch.xts(2, sectors=2),
        "cfb": lambda: batch.cfb(33, 24).cfb(33, 0, segment=3).cfb(33, 0, decrypt=True),
        "ofb": lambda: batch.ofb(33, 32),
        "cbc_mac": lambda: batch.cbc_mac(2),
        "polyval": lambda: batch.polyval(2),
        "twelve_rounds": lambda: batch.sponge(9, twelve=True),
        "outer_hash": lambda: batch.hmacs(9),
    }.items():
        if bit in rtl.capabilities.algorithms:
            add()
    check(ip, batch)


def test_a_batch_that_never_ends_is_an_error(profile, rtl):
    with pytest.raises(ToolError, match="stopped after 16 bytes"):
        Simulation(area.ip_netlist(profile.parameters)).exchange(
            Batch(random.Random(0), rtl.capabilities).sponge(99).finished()[0][:16]
        )


def test_an_idle_ip_toggles_only_its_clock_counter(measured):
    idle = measured[workloads.IDLE]
    # The register block's read multiplexer has the counter among its inputs.
    assert idle.by_owner.keys() - {"u_top.u_bus.u_registers"} == {
        "u_top.u_bus.u_control.g_counter[*].u_counter.low_o"
    }
    assert idle.bram_reads == 0


def test_hashing_leaves_the_cipher_unit_still(measured):
    for name in measured.keys() & {"sha3", "keccak400", "groestl"}:
        parts = measured[name].by_part
        # The wipe after the batch reaches every unit.
        cipher = parts["GHASH"] + parts["Serial AES"] + parts["Cipher unit"]
        assert cipher < measured[name].total / 500


def test_aes_does_not_reach_the_keccak_state(measured):
    if "aes" not in measured:
        pytest.skip("no AES")
    stirred = sum(n for name, n in measured["aes"].by_owner.items() if "u_absorb" in name)
    assert stirred < 7 * measured["aes"].cycles  # iota's XORs, seven at most, come before the gate


def test_a_wrong_netlist_gives_no_figure(monkeypatch):
    profile = profiles.load(profiles.DEFAULT)
    netlist = area.ip_netlist(profile.parameters)
    place, table = next((i, c) for i, c in enumerate(netlist.cells) if c.type == "RAMB18E1")
    netlist.cells[place] = dataclasses.replace(
        table, parameters={**table.parameters, "INIT_00": "0"}
    )
    monkeypatch.setattr(area, "ip_netlist", lambda _: netlist)
    with pytest.raises(DeviceError, match="different results for aes"):
        toggles.measure(profile)


def test_an_unknown_cell_is_refused():
    with pytest.raises(ToolError, match="cannot simulate delay, a SRL16E"):
        Circuit().add(Cell("delay", "SRL16E", {}, {}, {}))
