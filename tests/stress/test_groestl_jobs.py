"""The Grøstl core on raw jobs: known answers, random batches under stalls, and exact cycles."""

import re
from collections import Counter

import pytest
from test_fuzz_jobs import Rig, mutate

import groestl_model
from aesha3.layout import Fault, Finish, KeySize, Opcode, Rate, Start, Tap
from batches import header

HASH = {"opcode": Opcode.SPONGE, "rate": Rate.BYTES_64, "domain": 0x80, "output_length": 32}
SAVE = {**HASH, "finish": Finish.SAVE, "domain": 0, "output_length": 0}
PASS = 30


@pytest.fixture
def rig(request, rng):
    rig = Rig("groestl", rng, dma=getattr(request, "param", True))
    yield rig
    assert rig.backend.violations == []
    rig.backend.close()


def run(rig, jobs, size):
    """Return a batch's output with no stalls, and the cycles that it took."""
    rig.source.view[: len(jobs)] = jobs
    start = rig.backend.clock_cycles
    rig.link.start(rig.source, 0, len(jobs), (rig.sink, 0, size))
    rig.link.finish()
    rig.sink.invalidate(0, size)
    return bytes(rig.sink.view[:size]), rig.backend.clock_cycles - start


def known_answers(folder):
    text = (folder / "Groestl256_ShortMsgKAT_bytes.txt").read_text()
    for bits, message, digest in re.findall(r"Len = (\d+)\s+Msg = (\w+)\s+MD = (\w+)", text):
        yield bytes.fromhex(message)[: int(bits) // 8], bytes.fromhex(digest)
    text = (folder / "Groestl256_Long_derived.txt").read_text()
    for size, pattern, digest in re.findall(r"Bytes = (\d+)\s+Pattern = (\w+)\s+MD = (\w+)", text):
        if int(size) < 60000:  # the rig's buffer
            yield (bytes.fromhex(pattern) * int(size))[: int(size)], bytes.fromhex(digest)


def test_known_answers(rig, test_data):
    answers = list(known_answers(test_data / "vectors"))
    assert len(answers) > 256
    for message, digest in answers:
        job = header(**HASH, last=1, length=len(message)) + message + bytes(-len(message) % 16)
        assert run(rig, job, 32)[0] == groestl_model.digest(message) == digest


@pytest.mark.parametrize("rig", [True, False], ids=["dma", "window"], indirect=True)
def test_good_batches(rig, rng, effort):
    for _ in range(100 * effort):
        assert rig.check(rig.batch().any_jobs(rng.choice([1, 4, 20])).finished()[0]) == Fault.NONE


def test_mutated_batches(rig, rng, effort):
    outcomes = Counter(
        rig.check(mutate(rng, rig.batch().any_jobs(rng.randint(1, 4)))) for _ in range(400 * effort)
    )
    assert outcomes.keys() >= {None, Fault.NONE, Fault.OPCODE, Fault.RESERVED, Fault.VALUE}


@pytest.mark.parametrize("count", [2**8 - 1, 2**32 - 2, 2**56 - 1, 2**64 - 1])
def test_the_count_of_blocks_carries(rig, rng, count):
    context = rng.randbytes(64) + count.to_bytes(144, "little")
    saving = header(**SAVE, start=Start.CONTEXT, length=128) + context + rng.randbytes(128)
    closing = header(**HASH, start=Start.LAST_CONTEXT, length=64, last=1) + rng.randbytes(64)
    assert rig.check(saving + closing) == Fault.NONE


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"opcode": Opcode.ECB_DECRYPT, "key_size": KeySize.AES128}, Fault.OPCODE),
        (HASH | {"rate": Rate.BYTES_136}, Fault.VALUE),
        (HASH | {"domain": 0}, Fault.VALUE),
        (SAVE | {"domain": 0x80}, Fault.VALUE),
        (HASH | {"output_length": 0}, Fault.LENGTH),
        (HASH | {"output_length": 33}, Fault.LENGTH),
        (SAVE | {"output_length": 1}, Fault.LENGTH),
        (HASH | {"slot": 1}, Fault.SLOT),
    ],
)
def test_what_groestl_cannot_do_is_refused(rig, fields, fault):
    assert rig.check(header(**fields) + bytes(64)) == fault


def packets(batch, number, length, key_bytes=16):
    """Add the jobs that encrypt packets and give their inner hashes."""
    batch.ctr(0, key_bytes).sponge(0, start=Start.CONTEXT, finish=Finish.KEEP)
    for _ in range(number):
        batch.sponge(12, start=Start.LAST_CONTEXT, finish=Finish.KEEP)
        batch.ctr(length, 0, tap=Tap.RESULT).sponge(8, start=Start.SLOT, domain=0x80)


def outer_hashes(batch, number):
    for start in [Start.CONTEXT] + [Start.LAST_CONTEXT] * number:
        batch.sponge(32, start=start, domain=0x80)


@pytest.mark.parametrize(
    ("add", "cycles"),
    [
        pytest.param(lambda b, n: b.sponge(64 * n, domain=0x80), PASS, id="hash"),
        pytest.param(lambda b, n: b.ctr(64 * n), PASS, id="AES-128"),
        pytest.param(lambda b, n: packets(b, 1, 64 * n), PASS, id="both"),
        pytest.param(lambda b, n: packets(b, 1, 64 * n, 32), 42, id="both, AES-256"),
        pytest.param(lambda b, n: packets(b, n, 40), 3 * PASS, id="40-byte packet"),
        pytest.param(
            lambda b, n: packets(b, n // 10, 1536), 26 * PASS // 10, id="1536-byte packet"
        ),
        pytest.param(outer_hashes, 2 * PASS, id="outer hash"),
    ],
)
def test_the_pipeline_never_waits(rig, add, cycles):
    taken = []
    for number in (100, 300):
        add(batch := rig.batch(), number)
        jobs, expected = batch.finished()
        output, spent = run(rig, jobs, len(expected))
        assert output == expected
        taken.append(spent)
    assert round((taken[1] - taken[0]) / 200) == cycles
