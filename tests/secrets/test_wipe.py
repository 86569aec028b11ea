"""A reset, or the end of a batch, leaves nothing behind.

No store is named here, so a new one is checked unasked.
"""

import pytest
from marks import Marked, as_queued, inverse_round_keys, traces, words
from rig import Rig

import aesha3
import groestl_model
import keccak_model
from aes_field import round_keys
from aesha3 import layout
from aesha3.layout import Fault, Finish, Start
from aesha3.sim import SimBackend
from batches import Batch, Message, status_record, tweaks_from, xor

each_reset = pytest.mark.parametrize("reset", ["hard", "soft"])
each_moment = pytest.mark.parametrize("collect", [True, False], ids=["idle", "mid-job"])

TO_THE_END = 3500


@each_reset
def test_runs_that_differ_only_in_secrets_end_in_the_same_state(profile, link, reset):
    """Whatever form a secret took inside, no bit depends on it after the wipe."""
    differed = 0
    # Uncollected results fill every queue. The last two runs end idle and jammed.
    for shape, cycles in enumerate([*range(20, 900, 11), TO_THE_END, TO_THE_END]):
        one, other = rigs = Rig(profile, link), Rig(profile, link)
        for secret, rig in enumerate(rigs):
            jobs, _ = rig.batch(Marked(shape, secret), 12).finished()
            rig.feed(jobs, cycles, collect=shape % 4 != 1)
        differed += bool(one.differences(other))
        for rig in rigs:
            rig.reset(reset)
        assert one.differences(other) == [], f"after {cycles} cycles of shape {shape}"
        assert not layout.STATUS_WIPING.get(one.sim.core[layout.STATUS])
    assert differed > 20  # the others had ended, and so wiped themselves


@pytest.mark.parametrize("refused", [False, True])
def test_a_batch_that_has_left_leaves_nothing(profile, link, refused):
    for shape in range(12):
        one, other = rigs = Rig(profile, link), Rig(profile, link)
        for secret, rig in enumerate(rigs):
            jobs, results = rig.batch(Marked(shape, secret), 1 + shape % 6).finished()
            if refused:  # what follows a bad header is dropped, and must be wiped too
                jobs = bytes(16) + jobs
                results = status_record(Fault.OPCODE)
            # Through the window a wipe follows each dropped word, so that takes longer.
            assert rig.feed(jobs, (1 + refused) * TO_THE_END) == results.rstrip(b"\0")
        assert one.differences(other) == [], f"shape {shape}"
        assert bool(one.fault()) == refused


def test_a_batch_may_come_at_any_moment_of_the_wipe_before_it(profile, link):
    with aesha3.Device(SimBackend(profile, dma=link == "dma")) as dev:
        for gap in range(80):
            jobs, results = Batch(Marked(gap, 0), dev.capabilities).any_jobs(1).finished()
            dev.backend.run(gap)
            assert dev.transport.exchange(jobs, len(results)) == results


def cipher_job(rng, key_bytes, decrypt, blocks):
    jobs, results = Batch(rng).ecb(16 * blocks, key_bytes, decrypt=decrypt).unfinished()
    key, data = rng.given[:2]
    schedule = inverse_round_keys(key) if decrypt else round_keys(key)
    marks = {"key": [key], "round keys": schedule, "data": [data], "results": [results]}
    return jobs, marks


def sponge_job(rng, capabilities, blocks):
    """Absorb one block into a context, and squeeze that many."""
    batch = Batch(rng, capabilities)
    rate = batch.usual_rate
    if rate == groestl_model.RATE:
        batch.sponge(rate, start=Start.CONTEXT, finish=Finish.KEEP)
        data, context = rng.given[:2]
        chain = groestl_model.absorb(context, data)[:rate]
        return batch.unfinished()[0], {"context": [context], "data": [data], "state": [chain]}
    batch.sponge(rate, start=Start.CONTEXT, domain=0, output=rate * blocks)
    data, context = rng.given[:2]
    states = [keccak_model.sponge(context, data, rate, 0, 0)[1]]
    while len(states) < blocks:
        states.append(keccak_model.sponge(states[-1], bytes(rate), rate, 0, 0)[1])
    # The capacity is never output, so only the state itself can show it.
    # The model may store a 16-bit lane in either half of a word.
    capacities = [state[rate + half :] for state in states for half in (0, 2)]
    return batch.unfinished()[0], {"context": [context], "data": [data], "state": capacities}


def feedback_job(batch, rng, blocks):
    """OFB's keystream is the serial core's state, and never leaves as it is."""
    results = batch.ofb(16 * blocks, 32).finished()[1]
    key, _, data = rng.given[:3]
    return {"round keys": round_keys(key), "data": [data], "keystream": [xor(data, results)]}


def xts_job(batch, rng, blocks):
    batch.xts(blocks, sectors=3)
    tweaks = rng.given[1:4]
    doubled = [mask for tweak in tweaks for mask in list(tweaks_from(tweak, blocks + 1))[1:]]
    return {"tweaks": tweaks, "doubled tweaks": doubled}


def polyval_job(batch, rng, blocks):
    batch.polyval(blocks)
    return {"data": [rng.given[2]]}


def hmac_jobs(batch, rng, blocks):
    """Neither context nor an inner digest ever leaves. Later hashes overwrite the state."""
    rate = batch.usual_rate
    batch.hmacs(*[40] * blocks).sponge(3 * rate).sponge(3 * rate)
    keys, texts = ([each for each in rng.given if len(each) == size] for size in (rate, 40))
    inner, outer = (Message.start(None, rate, False).close(key, 0, 0)[1] for key in keys)
    # Grøstl's count of blocks is no secret, and any counter might hold the same number.
    looped = outer[:64]
    if rate == groestl_model.RATE:  # its digests go round too, where Keccak's stay in the state
        looped = b"".join(groestl_model.digest(text, inner) for text in texts)
    return {"context": [inner[:64]], "outer context": [outer[:64]], "looped": as_queued(looped)}


def check_marks(rig, reset, jobs, marks, collect):
    constants = words(rig.sim.snapshot())

    def found():
        present = words(rig.sim.snapshot()) - constants
        return {kind for kind, secrets in marks.items() if traces(*secrets) & present}

    # The batch is left open, or it would wipe itself.
    rig.feed(jobs, 1000, collect=collect)
    assert found() == set(marks)
    rig.reset(reset)
    assert found() == set()


OPTIONAL_JOBS = {
    "ofb": feedback_job,
    "xts": xts_job,
    "polyval": polyval_job,
    "outer_hash": hmac_jobs,
}


@each_reset
@each_moment
@pytest.mark.parametrize("bit", OPTIONAL_JOBS)
def test_what_optional_jobs_derive_is_found_before_a_reset_and_not_after(
    profile, link, reset, bit, collect
):
    rig, rng = Rig(profile, link), Marked(0, 0)
    if bit not in rig.capabilities.algorithms:
        pytest.skip(f"the profile has no {bit}")
    batch = Batch(rng, rig.capabilities)
    marks = OPTIONAL_JOBS[bit](batch, rng, blocks=2 if collect else 100)
    check_marks(rig, reset, batch.unfinished()[0], marks, collect)


@each_reset
@each_moment
@pytest.mark.parametrize(
    "cipher", [None, *((size, way) for size in (16, 24, 32) for way in (False, True))], ids=str
)
def test_marked_secrets_are_found_before_a_reset_and_not_after(
    profile, link, reset, cipher, collect
):
    rig, rng = Rig(profile, link), Marked(0, 0)
    if cipher and not rig.has_aes:
        pytest.skip("the profile has no AES")
    if cipher and cipher[1] and not rig.decrypts:
        pytest.skip("the profile only encrypts")
    if cipher:
        jobs, marks = cipher_job(rng, *cipher, blocks=4 if collect else 200)
    else:
        jobs, marks = sponge_job(rng, rig.capabilities, blocks=2 if collect else 12)
    check_marks(rig, reset, jobs, marks, collect)


@each_reset
def test_the_last_words_read_through_the_window_are_gone(profile, reset):
    rig = Rig(profile, "window")
    jobs, digest = Batch(Marked(0, 0), rig.capabilities).sponge(16, output=16).finished()
    rig.feed(jobs, 100, collect=False)
    assert [rig.sim.core[layout.WINDOW_OUT] for _ in range(4)] == list(memoryview(digest).cast("I"))
    rig.reset(reset)
    assert not traces(digest) & words(rig.sim.snapshot())
