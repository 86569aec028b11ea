"""The self-test: its stored answers, its cost, and the faults that it finds."""

import io
import random
import zlib
from collections import defaultdict
from pathlib import Path

import pytest

import aesha3
import built_profiles
from aesha3 import DeviceError, cores, jobs, profiles, self_test
from aesha3.device import tested as opened_as_on_a_board
from aesha3.driver.core import Capabilities
from aesha3.driver.transport import SMALL
from aesha3.layout import Fault
from aesha3.sim import SimBackend, build
from job_model import Model

ADVICE = r".*lower one \(`--clock MHZ`\)"
LAST_ROUND = 0x100
BEFORE_THE_ENGINES = self_test.cipher_checks, self_test.serial_sweep, self_test.table_sweeps


def every_design():
    for number, core in enumerate(cores.CORES):
        for lanes in [core.aes_lanes] if core.aes_lanes else cores.LEGAL["AES_LANES"]:
            profile = profiles.Profile("", "", "", 1, {"HASH_CORE": number, "AES_LANES": lanes})
            aes, fast_keys, has = lanes > 0, lanes % 2 == 0, profile.algorithms
            yield Capabilities(64, lanes, core.slots, False, number, aes, aes, fast_keys, has)


def modelled(checks, capabilities):
    *most, last = [job for check in checks for job in check.jobs]
    model = Model(b"".join([*most, bytes([last[0] | jobs.LAST]), last[1:]]), capabilities)
    assert model.fault == Fault.NONE
    assert len(model.output) == sum(check.result_size for check in checks)
    for check in checks:
        yield check.part, zlib.crc32(model.output[: check.result_size])
        model.output = model.output[check.result_size :]


def reference_answers():
    answers = {}
    for design in every_design():
        engines = list(self_test.engine_checks(design))
        assert sum(len(job) for check in engines for job in check.jobs) <= SMALL
        alone = [check for kind in BEFORE_THE_ENGINES for check in kind(design)]
        for checks in (engines, *([check] for check in alone)):
            if any(check.part not in answers for check in checks):
                for part, crc in modelled(checks, design):
                    assert answers.setdefault(part, crc) == crc
    return answers


def test_the_stored_answers_are_the_references():
    answers = reference_answers()
    lines = (f'"{part}": 0x{crc:08X},' for part, crc in sorted(answers.items()))
    assert answers == self_test.ANSWERS, "\n".join(lines)


@pytest.mark.parametrize("dma", [True, False], ids=["dma", "window"])
@pytest.mark.parametrize("profile", built_profiles.NAMES)
def test_a_sound_design_passes_quickly(simulated, monkeypatch, profile, dma):
    dev = simulated(profile, dma=dma)
    assert dev.cycles == 0  # opening the simulator runs no self-test
    sizes, exchange = [], dev.transport.exchange

    def counted(stream, result_size):
        sizes.append(len(stream) + result_size)
        return exchange(stream, result_size)

    monkeypatch.setattr(dev.transport, "exchange", counted)
    dev.self_test()
    if dma:
        assert len(sizes) <= 2 + 6 * -(-dev.capabilities.aes_lanes * 2 // 5)
        assert dev.cycles < 125_000  # a millisecond on a PYNQ-Z2
    else:
        assert sum(sizes) < 20_000


def test_each_wrong_answer_names_its_part(simulated, monkeypatch):
    dev = simulated("zcu104-multi")
    kinds = *BEFORE_THE_ENGINES, self_test.engine_checks
    checks = [check for kind in kinds for check in kind(dev.capabilities)]
    assert sum("slot" in check.part for check in checks) == dev.capabilities.slots
    results, exchange = bytearray(), dev.transport.exchange

    def record(stream, result_size):
        results.extend(exchange(stream, result_size))
        return results[-result_size:]

    monkeypatch.setattr(dev.transport, "exchange", record)
    dev.self_test()
    end = 0
    for check in checks:
        end += check.result_size
        spoilt = io.BytesIO(results[: end - 1] + bytes([results[end - 1] ^ 1]) + results[end:])
        monkeypatch.setattr(dev.transport, "exchange", lambda _, size, each=spoilt: each.read(size))
        with pytest.raises(DeviceError, match=f"from {check.part}{ADVICE}"):
            dev.self_test()
    assert end == len(results)


def test_opening_leaves_its_own_work_out_of_the_counters(simulated):
    plain, dev = simulated(), opened_as_on_a_board(simulated())
    for _ in range(2):
        assert dev.counters() == plain.counters()
        for each in (plain, dev):
            each.hash_many("sha3_256", [b"abc"])
        assert (dev.cycles, dev.counters().jobs) == (plain.cycles, 2)  # one closes the batch
        for each in (plain, dev):
            each.backend.hard_reset()


def test_a_device_that_fails_on_opening_is_closed(dev, monkeypatch):
    monkeypatch.setitem(self_test.ANSWERS, "GHASH", 0)
    with pytest.raises(DeviceError, match=f"GHASH{ADVICE}"):
        opened_as_on_a_board(dev)
    assert dev.closed


@pytest.mark.parametrize("profile", ["pynq-z2", "zcu104"])
class TestTables:
    @pytest.fixture
    def probe(self, profile, tmp_path, monkeypatch):
        """Run the self-test with table_probe.sv, and return the entries that each table read."""
        monkeypatch.chdir(tmp_path)
        rtl = [*build.design_files(), Path(__file__).with_name("table_probe.sv")]

        def run(stalls=(0, 0)):
            Path("reads.txt").write_text("")
            sim = SimBackend(profiles.load(profile), rtl=rtl)
            sim.stall(*stalls, longest=3)
            with aesha3.Device(sim) as dev:
                dev.self_test()
            reads = defaultdict(set)
            for table, address in map(str.split, Path("reads.txt").read_text().splitlines()):
                reads[table].add(int(address))
            return reads

        return run

    @pytest.mark.parametrize("stalls", [(0, 0), (0.3, 0), (0.6, 0), (0, 0.3), (0.3, 0.3)], ids=str)
    def test_every_entry_that_a_lane_can_read_is_read(self, probe, profile, stalls):
        reads, lanes = probe(stalls), profiles.load(profile).parameters["AES_LANES"]
        inner = {address for address in range(1024) if not address & LAST_ROUND}
        assert len(reads) == 8 * lanes
        assert all(inner <= read for read in reads.values())
        # Every key size has an even number of rounds, so only a pair's second lane has the last.
        assert sum(len(read) == 1024 for read in reads.values()) == 4 * lanes

    def test_one_wrong_bit_is_found(self, probe):
        rng, reads = random.Random(0), probe()
        whole = sorted(table for table, read in reads.items() if len(read) == 1024)
        halves = sorted(reads.keys() - set(whole))
        quarters = [(table, quarter) for table in (whole[0], whole[-1]) for quarter in range(4)]
        quarters += [(table, quarter) for table in (halves[0], halves[-1]) for quarter in (0, 2)]
        for table, quarter in quarters:
            address, mask = 256 * quarter + rng.randrange(256), 1 << rng.randrange(8)
            Path("fault.txt").write_text(f"{table} {address} {mask}\n")
            with pytest.raises(DeviceError, match=f"from (an )?AES{ADVICE}"):
                probe()
