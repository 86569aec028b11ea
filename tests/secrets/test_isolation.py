"""A batch can neither use nor be affected by the key, context or slot of the one before."""

import pytest
from marks import Marked
from rig import Rig

from aesha3.layout import Fault, Finish, Start
from batches import Batch, status_record

# What one batch leaves, the job that would use it, the refusal, and the bit of ALGORITHMS needed.
BORROWINGS = {
    "key": (lambda b: b.ecb(16), lambda b: b.ecb(16, 0), Fault.NO_KEY, "ecb"),
    "key for CTR": (lambda b: b.ctr(16, 32), lambda b: b.ctr(16, 0), Fault.NO_KEY, "ctr"),
    "key for OFB": (lambda b: b.ofb(16, 24), lambda b: b.ofb(16, 0), Fault.NO_KEY, "ofb"),
    "decryption key": (
        lambda b: b.ecb(16, decrypt=True),
        lambda b: b.ecb(16, 0, decrypt=True),
        Fault.NO_KEY,
        "inverse_cipher",
    ),
    "context": (
        lambda b: b.sponge(5, start=Start.CONTEXT),
        lambda b: b.sponge(5, start=Start.LAST_CONTEXT),
        Fault.NO_CONTEXT,
        None,
    ),
    "stored context": (
        lambda b: b.sponge(b.usual_rate, finish=Finish.STORE).sponge(5),
        lambda b: b.sponge(5, start=Start.LAST_CONTEXT),
        Fault.NO_CONTEXT,
        "outer_hash",
    ),
    "outer context": (
        lambda b: b.hmacs(5),
        lambda b: b.sponge(5, outer=True),
        Fault.NO_CONTEXT,
        "outer_hash",
    ),
    "slot": (
        lambda b: b.sponge(5, finish=Finish.KEEP),
        lambda b: b.sponge(5, start=Start.SLOT),
        Fault.SLOT,
        None,
    ),
}


@pytest.mark.parametrize("kind", BORROWINGS)
@pytest.mark.parametrize("between", ["nothing", "a pause", "a reset in mid-batch"])
def test_a_batch_cannot_borrow(profile, link, kind, between):
    leave, use, fault, bit = BORROWINGS[kind]
    rig = Rig(profile, link)
    if bit and bit not in rig.capabilities.algorithms:
        pytest.skip(f"the profile has no {bit}")
    batch = leave(Batch(Marked(0, 0), rig.capabilities))
    (first, results), (unfinished, _) = batch.finished(), batch.unfinished()
    both, both_results = use(batch).finished()
    second, refusal = both[len(first) :], status_record(fault).rstrip(b"\0")

    assert rig.feed(both, 500) == both_results.rstrip(b"\0"), "within one batch it is allowed"
    if between == "nothing":
        # The DMA stops at the first batch's TLAST.
        got = rig.feed(first + second, 500)
        assert got == (results + refusal if link == "window" else results.rstrip(b"\0"))
        assert rig.fault() == fault
        return
    if between == "a pause":
        rig.feed(first, 500)
    else:
        rig.feed(unfinished, 500)
        rig.reset("soft")
    assert rig.feed(second, 500) == refusal


def test_results_owe_nothing_to_earlier_batches(profile, link):
    rig = Rig(profile, link)
    for shape in range(20):
        jobs, results = rig.batch(Marked(shape, shape), 3).finished()
        assert rig.feed(jobs, 4000) == results.rstrip(b"\0")
