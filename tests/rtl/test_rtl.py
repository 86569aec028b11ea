"""Runs each cocotb bench. ``COCOTB_RANDOM_SEED`` picks other stimulus."""

import hashlib

import pytest
import runner
from permutation import CORES

import keccak_model
from aesha3 import profiles, sources

DESIGNS = {name: profiles.load(name).parameters for name in ("pynq-z2", "zcu104")}
DESIGNS["odd"] = {"STREAM_BITS": 32, "AES_LANES": 3, "SHARED_XOR": 0, "SERIAL_AES": 0}

UNITS = {name: name for name in ("fifo", "byte_packer", "counter_block", "event_counter")}
UNITS["serial_aes"] = "serial_aes"
UNITS |= dict.fromkeys(("short_fifo", "skid"), "fifo")
UNITS |= dict.fromkeys(("ghash_full_rate", "ghash_half_rate"), "ghash")
UNITS |= dict.fromkeys(("shared_1600", "shared_400", "apart_400", "fast_keys"), "core")


@pytest.mark.parametrize("bench", ["jobs", "faults", "registers"])
@pytest.mark.parametrize("design", DESIGNS)
def test_packaged_top(design, bench, tmp_path):
    runner.run(f"bench_{bench}", sources.TOP, tmp_path, parameters=DESIGNS[design])


@pytest.mark.parametrize("unit", UNITS)
def test_unit(unit, tmp_path):
    runner.run(f"bench_{UNITS[unit]}", "units", tmp_path, plusargs=[f"+unit={unit}"])


@pytest.mark.parametrize("core", CORES)
def test_keccak_core(core, tmp_path):
    runner.run("bench_keccak", "keccak_cores", tmp_path, plusargs=[f"+unit={core}"])


@pytest.mark.parametrize("length", [0, 135, 136, 200])
def test_the_model_agrees_with_hashlib(length):
    message = bytes(range(length))
    output, _ = keccak_model.sponge(bytes(200), message, 136, 0x1F, 300)
    assert output == hashlib.shake_256(message).digest(300)


def test_twelve_rounds_of_the_model_give_rfc_9861_s_first_answer():
    output, _ = keccak_model.sponge(bytes(200), b"", 168, 0x1F, 16, twelve=True)
    assert output.hex() == "1e415f1c5983aff2169217277d17bb53"


@pytest.mark.parametrize("lane_bits", [16, 64])
def test_the_model_agrees_with_the_keccak_team(lane_bits, test_data):
    text = (test_data / f"vectors/KeccakF-{25 * lane_bits}-IntermediateValues.txt").read_text()
    published = text.split("State after permutation:")[1].strip().splitlines()[0]
    lanes = keccak_model.permute([0] * 25, lane_bits)
    state = b"".join(lane.to_bytes(lane_bits // 8, "little") for lane in lanes)
    assert state == bytes.fromhex(published)
