"""The packaged top level refuses bad jobs, and comes back from a reset in any state."""

import random

import cocotb
from harness import TIMEOUT, Harness

from aesha3 import layout
from aesha3.layout import Fault, Finish, Opcode, Rate, Start
from batches import BAD_HEADERS, Batch, header, status_record

SQUEEZE = {"opcode": Opcode.SPONGE, "rate": Rate.BYTES_136, "output_length": 32}
NEEDS = {
    Fault.NO_KEY: header(opcode=Opcode.ECB_ENCRYPT, length=16),
    Fault.NO_CONTEXT: header(**SQUEEZE, start=Start.LAST_CONTEXT),
    Fault.SLOT: header(**SQUEEZE, start=Start.SLOT),
}


async def check_refusal(ip, bad, fault, before=(b"", b"")):
    jobs, results = before
    ip.send(jobs + bad + random.randbytes(32))
    await ip.expect(results + status_record(fault))
    assert layout.STATUS_FAULT.get(await ip.read(layout.STATUS)) == fault
    await ip.reset()


def loads_everything():
    return Batch(random).ecb(16).sponge(5, start=Start.CONTEXT, finish=Finish.KEEP)


@cocotb.test(**TIMEOUT)
async def each_bad_header_has_its_fault(dut):
    ip = await Harness.start(dut)
    assert set(BAD_HEADERS) == set(Fault) - {Fault.NONE}
    for fault, headers in BAD_HEADERS.items():
        for bad in headers:
            await check_refusal(ip, bad, fault)
    await ip.check(Batch(random).any_jobs(4))


@cocotb.test(**TIMEOUT)
async def earlier_results_come_before_the_status_record(dut):
    ip = await Harness.start(dut)
    ip.stall(0.2, 0.5, longest=20)
    for size in (1, 1, 2, 2, 3, 8):
        await check_refusal(ip, bytes(16), Fault.OPCODE, Batch(random).any_jobs(size).unfinished())


@cocotb.test(**TIMEOUT)
async def reuse_must_match_what_was_loaded(dut):
    ip = await Harness.start(dut)
    kept = Batch(random).sponge(9, finish=Finish.KEEP)
    stored = Batch(random).sponge(9, finish=Finish.KEEP).sponge(0, finish=Finish.STORE)
    stored_outer = Batch(random).sponge(9, finish=Finish.STORE, outer=True)
    reused_gcm = header(opcode=Opcode.GCM_ENCRYPT)
    for batch, bad, fault in [
        (Batch(random).ecb(16, decrypt=True), NEEDS[Fault.NO_KEY], Fault.NO_KEY),
        (Batch(random).ecb(16, decrypt=True), header(opcode=Opcode.CTR), Fault.NO_KEY),
        (Batch(random).ctr(5), header(opcode=Opcode.ECB_DECRYPT), Fault.NO_KEY),
        (Batch(random).sponge(9, finish=Finish.SAVE), NEEDS[Fault.NO_CONTEXT], Fault.NO_CONTEXT),
        (Batch(random).sponge(9, rate=72, finish=Finish.KEEP), NEEDS[Fault.SLOT], Fault.SLOT),
        (kept.sponge(0, start=Start.SLOT), NEEDS[Fault.SLOT], Fault.SLOT),
        (Batch(random).sponge(9, twelve=True, finish=Finish.KEEP), NEEDS[Fault.SLOT], Fault.SLOT),
        (stored, NEEDS[Fault.SLOT], Fault.SLOT),
        (stored, header(**SQUEEZE, outer=1), Fault.NO_CONTEXT),
        (stored_outer, NEEDS[Fault.NO_CONTEXT], Fault.NO_CONTEXT),
        (Batch(random).xts(1, decrypt=True), NEEDS[Fault.NO_KEY], Fault.NO_KEY),
        (Batch(random).polyval(1), NEEDS[Fault.NO_KEY], Fault.NO_KEY),
        (Batch(random).gcm(1).polyval(1), reused_gcm, Fault.NO_KEY),
    ]:
        await check_refusal(ip, bad, fault, batch.unfinished())


@cocotb.test(**TIMEOUT)
async def nothing_loaded_outlives_its_batch_or_a_reset(dut):
    ip = await Harness.start(dut)
    for fault, needy in NEEDS.items():
        await ip.check(loads_everything())
        await check_refusal(ip, needy, fault)

        ip.send(loads_everything().unfinished()[0])
        await ip.source.wait()
        await ip.wait(100)
        await ip.reset()
        await check_refusal(ip, needy, fault)


@cocotb.test(**TIMEOUT)
async def input_is_dropped_from_a_fault_until_reset(dut):
    ip = await Harness.start(dut)
    good, _ = Batch(random).ctr(3000).finished()
    ip.sink.pause = True
    ip.send(bytes(16) + good)
    await ip.source.wait()
    ip.sink.pause = False
    await ip.expect(status_record(Fault.OPCODE))
    await ip.expect_silence()
    assert await ip.read(layout.STATUS) == layout.STATUS_FAULT.put(Fault.OPCODE)
    assert await ip.read(layout.JOBS) == 0

    await ip.reset()
    await ip.check(Batch(random).any_jobs(4))
    assert await ip.read(layout.STATUS) == 0


async def reset_at_every_cycle(dut, *, hard):
    ip = await Harness.start(dut)
    interrupted = Batch(random).ctr(20, 24).sponge(75, rate=72, start=Start.CONTEXT)
    jobs, _ = interrupted.finished()
    # Sent during the wipe, so it is taken in the first cycle that allows it.
    probe_jobs, probe_results = Batch(random).sponge(3, output=16).ctr(5).finished()
    await ip.check(interrupted)
    for cycle in range(ip.last_out - ip.first_in + 4):
        ip.send(jobs)
        await ip.wait(cycle)
        await ip.reset(hard=hard)
        ip.send(probe_jobs)
        await ip.expect(probe_results)
    await ip.expect_silence()
    assert await ip.read(layout.STATUS) == 0


@cocotb.test(**TIMEOUT)
async def hard_reset_at_every_cycle(dut):
    await reset_at_every_cycle(dut, hard=True)


@cocotb.test(**TIMEOUT)
async def soft_reset_at_every_cycle(dut):
    await reset_at_every_cycle(dut, hard=False)


@cocotb.test(**TIMEOUT)
async def soft_reset_withdraws_stalled_output(dut):
    ip = await Harness.start(dut)
    ip.sink.pause = True
    ip.send(Batch(random).ctr(3000).finished()[0])
    await ip.wait(800)
    assert dut.m_axis_tvalid.value
    await ip.reset()
    ip.sink.pause = False
    await ip.expect_silence()
    await ip.check(Batch(random).any_jobs(4))
