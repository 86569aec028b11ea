"""The packaged top level gives the right results for good jobs, at any pace."""

import random
from itertools import product

import cocotb
from harness import TIMEOUT, Harness

from aesha3 import layout
from aesha3.layout import Finish, Start
from batches import Batch


@cocotb.test(**TIMEOUT)
async def bus_words_are_as_documented(dut):
    ip = await Harness.start(dut)
    # Ports are driven by hand, so that no bus model's idea of byte order is involved.
    job = [0x00000010_00000031, 0, 0x07060504_03020100, 0x0F0E0D0C_0B0A0908]
    job += [0x77665544_33221100, 0xFFEEDDCC_BBAA9988]
    bits = 8 * ip.beat_bytes
    stream = sum(word << 64 * i for i, word in enumerate(job))
    for shift in range(0, 64 * len(job), bits):
        dut.s_axis_tvalid.value = 1
        dut.s_axis_tdata.value = stream >> shift & 2**bits - 1
        await ip.wait(1)
        assert dut.s_axis_tready.value
    dut.s_axis_tvalid.value = 0

    result, shift = 0, 0
    while shift < 128:
        await ip.wait(1)
        if dut.m_axis_tvalid.value and dut.m_axis_tready.value:
            result |= int(dut.m_axis_tdata.value) << shift
            shift += bits
            assert dut.m_axis_tlast.value == (shift == 128)
    assert result == 0x5AC5B470_80B7CDD8_30047B6A_D8E0C469


@cocotb.test(**TIMEOUT)
async def mixed_batches_at_any_pace(dut):
    ip = await Harness.start(dut)
    for send, receive, longest in [(0, 0, 1), (0.5, 0, 1), (0, 0.5, 1), (0.3, 0.6, 60)]:
        ip.stall(send, receive, longest)
        await ip.check(*(Batch(random).any_jobs(size) for size in (1, 2, 5, 25)))
    await ip.expect_silence()
    assert await ip.read(layout.STATUS) == 0


@cocotb.test(**TIMEOUT)
async def every_sponge_start_with_every_finish(dut):
    ip = await Harness.start(dut)
    for share in (0, 0.3):
        ip.stall(share, share, longest=8)
        for start, finish in product(Start, Finish):
            batch = Batch(random).any_sponge_job(Start.CONTEXT, Finish.KEEP)
            batch.any_sponge_job(start, finish)
            if finish == Finish.STORE:
                batch.any_sponge_job(Start.LAST_CONTEXT, Finish.SQUEEZE)
            if finish == Finish.KEEP:
                batch.any_cipher_job().any_sponge_job(Start.SLOT, Finish.SAVE)
            await ip.check(batch)


@cocotb.test(**TIMEOUT)
async def open_message_may_be_cut_at_any_edge(dut):
    ip = await Harness.start(dut)
    batch = Batch(random)
    for kept, rest, domain in product((0, 5, 8, 71, 72, 73), (0, 1, 67, 72), (0, 6)):
        batch.sponge(kept, rate=72, finish=Finish.KEEP)
        batch.sponge(rest, start=Start.SLOT, domain=domain, output=16)
    await ip.check(batch)


@cocotb.test(**TIMEOUT)
async def open_message_ends_with_its_batch(dut):
    ip = await Harness.start(dut)
    for kept, start in product((0, 3, 72, 77), (Start.FRESH, Start.CONTEXT)):
        abandoned = Batch(random).sponge(kept, rate=72, finish=Finish.KEEP)
        await ip.check(abandoned, Batch(random).sponge(20, start=start))


@cocotb.test(**TIMEOUT)
async def each_batch_is_one_packet(dut):
    ip = await Harness.start(dut)
    await ip.check(
        *(Batch(random).ctr(length) for length in (1, 15, 16, 17, 0)),
        Batch(random).ecb(0),
        Batch(random).ecb(32).ecb(0, key_bytes=0),
        Batch(random).ecb(0, 32, decrypt=True).ecb(16, key_bytes=0, decrypt=True),
        Batch(random).sponge(0).sponge(9, finish=Finish.KEEP),
    )
    await ip.expect_silence()


@cocotb.test(**TIMEOUT)
async def short_key_right_behind_a_long_one(dut):
    ip = await Harness.start(dut)
    batch = Batch(random)
    for blocks, first, second in product((1, 2, 8, 21), (False, True), (False, True)):
        batch.ecb(16 * blocks, 32, decrypt=first).ecb(16, 16, decrypt=second)
        batch.ecb(16 * blocks, 32, decrypt=first).ecb(0, 16).ecb(16, 16, decrypt=second)
    await ip.check(batch)


@cocotb.test(**TIMEOUT)
async def feedback_follows_and_precedes_the_lanes(dut):
    ip = await Harness.start(dut)
    batch = Batch(random)
    for blocks, key_bytes in product((1, 3), (0, 16, 32)):
        batch.ecb(16 * blocks, 24).cbc(blocks, key_bytes).ctr(16 * blocks, key_bytes)
        batch.ofb(16 * blocks - 1, key_bytes).cbc_mac(blocks, key_bytes).xts(blocks, key_bytes)
    for segment in range(1, 17):
        batch.cfb(48 + segment, 0, segment=segment)
    await ip.check(batch)


@cocotb.test(**TIMEOUT)
async def gap_at_each_beat_around_a_long_key(dut):
    ip = await Harness.start(dut)
    for cut, gap in product(range(32, 64, ip.beat_bytes), (0, 1, 2, 30)):
        jobs, results = Batch(random).ecb(16, 32).finished()
        ip.send(jobs[:cut])
        await ip.source.wait()
        await ip.wait(gap)
        ip.send(jobs[cut:])
        await ip.expect(results)


@cocotb.test(**TIMEOUT)
async def finish_at_each_cycle_after_a_full_block(dut):
    ip = await Harness.start(dut)
    batch = Batch(random).sponge(72, rate=72, finish=Finish.KEEP).sponge(0, start=Start.SLOT)
    jobs, results = batch.finished()
    for gap in range(101):
        ip.send(jobs[:-16])
        await ip.source.wait()
        await ip.wait(gap)
        ip.send(jobs[-16:])
    for _ in range(101):
        await ip.expect(results)


@cocotb.test(**TIMEOUT)
async def every_output_beat_may_stall(dut):
    ip = await Harness.start(dut)

    def at_each_beat(cycles):
        while True:
            yield True
            if dut.m_axis_tvalid.value:
                yield from [True] * (cycles - 1) + [False]

    for cycles in (1, 2, 200):
        ip.sink.set_pause_generator(at_each_beat(cycles))
        await ip.check(Batch(random).ctr(17).sponge(3, output=16))
    await ip.expect_silence()


@cocotb.test(**TIMEOUT)
async def full_queues_lose_nothing(dut):
    ip = await Harness.start(dut)
    tiny_jobs = Batch(random).ecb(16)
    for _ in range(160):
        tiny_jobs.ecb(16, key_bytes=0)
    for batches in (
        [Batch(random).ctr(3200)],
        [Batch(random).sponge(0, output=1500).ecb(2304, decrypt=True)],
        [tiny_jobs],
        [Batch(random).sponge(0, finish=Finish.KEEP) for _ in range(130)],
    ):
        ip.sink.pause = True
        checked = cocotb.start_soon(ip.check(*batches))
        refused = 0
        while refused < 100:
            await ip.wait(1)
            assert not ip.source.idle(), "the queues did not fill"
            refused = 0 if dut.s_axis_tready.value else refused + 1
        ip.sink.pause = False
        await checked
