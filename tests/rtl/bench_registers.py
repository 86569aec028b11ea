"""The packaged top level's registers: identity, status, interrupt, counters and the window."""

import random

import cocotb
from harness import TIMEOUT, Harness, spells

from aesha3 import layout
from aesha3.layout import Fault
from batches import Batch, status_record

DONE, FAULT = layout.EVENTS_DONE.put(1), layout.EVENTS_FAULT.put(1)
WINDOW, WINDOW_FAULT = layout.STATUS_WINDOW.put(1), layout.STATUS_WINDOW_FAULT.put(1)
COUNTS = (layout.BUSY_LOW, layout.STARVED_LOW, layout.BLOCKED_LOW, layout.JOBS)


async def start_window(dut):
    ip = await Harness.start(dut)
    await ip.reset(window=1)
    await ip.until_wiped()
    return ip


@cocotb.test(**TIMEOUT)
async def identifies_itself(dut):
    ip = await Harness.start(dut)
    assert (await ip.read(0)).to_bytes(4, "big") == b"AES3"
    assert await ip.read(layout.VERSION) == layout.VERSION_FORMAT_VALUE
    built = await ip.read(layout.CAPABILITIES)
    assert 8 * layout.CAPABILITIES_STREAM_BYTES.get(built) == dut.STREAM_BITS.value
    assert layout.CAPABILITIES_AES_LANES.get(built) == dut.AES_LANES.value
    assert layout.CAPABILITIES_SHARED_XOR.get(built) == dut.SHARED_XOR.value
    assert layout.CAPABILITIES_SLOTS.get(built) >= 1


@cocotb.test(**TIMEOUT)
async def other_addresses_read_zero_and_ignore_writes(dut):
    ip = await Harness.start(dut)
    aliases = [word + 2**bit for word in (layout.IDENTITY, layout.RESET) for bit in range(5, 10)]
    for word in (11, 15, 24, 31, 1023, *aliases):
        await ip.write(word, 2**32 - 1)
        assert await ip.read(word) == 0, word
    for word in (layout.STATUS, layout.JOBS):
        await ip.write(word, 2**32 - 1)
        assert await ip.read(word) == 0, word


@cocotb.test(**TIMEOUT)
async def status_follows_batches_and_resets(dut):
    ip = await Harness.start(dut)
    await ip.reset(session=0xBEEF)
    session = layout.STATUS_SESSION.put(0xBEEF)
    assert await ip.read(layout.STATUS) == session | layout.STATUS_WIPING.put(1)
    assert not dut.s_axis_tready.value

    jobs, results = Batch(random).ecb(16).finished()
    ip.send(jobs[:-16])
    await ip.wait(200)
    assert await ip.read(layout.STATUS) == session | layout.STATUS_BUSY.put(1)
    ip.send(jobs[-16:])
    await ip.expect(results)
    assert await ip.read(layout.STATUS) == session

    await ip.reset(window=1, session=1)
    await ip.reset(hard=True)
    await ip.until_wiped()
    assert await ip.read(layout.STATUS) == 0


@cocotb.test(**TIMEOUT)
async def interrupt_follows_enabled_events(dut):
    ip = await Harness.start(dut)

    async def events_and_irq():
        await ip.wait(4)
        return await ip.read(layout.EVENTS), int(dut.irq.value)

    await ip.write(layout.EVENT_ENABLE, DONE)
    ip.sink.pause = True
    checked = cocotb.start_soon(ip.check(Batch(random).ecb(16)))
    await ip.wait(200)
    assert await events_and_irq() == (0, 0)
    ip.sink.pause = False
    await checked
    assert await events_and_irq() == (DONE, 1)
    await ip.write(layout.EVENT_ENABLE, FAULT)
    assert await events_and_irq() == (DONE, 0)
    await ip.write(layout.EVENTS, DONE)
    assert await events_and_irq() == (0, 0)

    ip.send(bytes(16))
    await ip.expect(status_record(Fault.OPCODE))
    assert await events_and_irq() == (DONE | FAULT, 1)
    await ip.write(layout.EVENTS, FAULT)
    assert await events_and_irq() == (DONE, 0)


@cocotb.test(**TIMEOUT)
async def counters_agree_with_the_buses(dut):
    ip = await Harness.start(dut)
    ip.stall(0.3, 0.5, longest=10)
    await ip.check(Batch(random).any_jobs(10))
    await ip.wait(20)
    counts = busy, _, blocked, jobs = [await ip.read(word) for word in COUNTS]
    assert (busy, blocked, jobs) == (ip.last_out - ip.first_in + 1, ip.blocked, 10)
    for word in (layout.BUSY_HIGH, layout.STARVED_HIGH, layout.BLOCKED_HIGH):
        assert await ip.read(word) == 0

    offset = await ip.read(layout.CLOCK) - ip.cycle
    await ip.reset()
    await ip.until_wiped()
    assert await ip.read(layout.CLOCK) - ip.cycle == offset
    assert [await ip.read(word) for word in COUNTS] == counts
    await ip.reset(hard=True)
    assert [await ip.read(word) for word in COUNTS] == [0, 0, 0, 0]


@cocotb.test(**TIMEOUT)
async def starved_counts_gaps_within_a_batch(dut):
    ip = await Harness.start(dut)

    async def starved_by(gap):
        before = await ip.read(layout.STARVED_LOW)
        jobs, results = Batch(random).ecb(32).finished()
        ip.send(jobs[:-16])
        await ip.wait(gap)
        ip.send(jobs[-16:])
        await ip.expect(results)
        await ip.wait(gap)
        return await ip.read(layout.STARVED_LOW) - before

    assert await starved_by(350) - await starved_by(150) == 200


@cocotb.test(**TIMEOUT)
async def window_words_are_as_documented(dut):
    ip = await start_window(dut)
    for word in (
        *(0x00000031, 0x00000010, 0x00000000, 0x00000000),
        *(0x03020100, 0x07060504, 0x0B0A0908, 0x0F0E0D0C),
        *(0x33221100, 0x77665544, 0xBBAA9988, 0xFFEEDDCC),
    ):
        await ip.write(0x24 // 4, word)
    await ip.wait(200)
    assert layout.WINDOW_LEVEL_READY.get(await ip.read(0x20 // 4)) == 1
    result = [await ip.read(0x28 // 4) for _ in range(4)]
    assert result == [0xD8E0C469, 0x30047B6A, 0x80B7CDD8, 0x5AC5B470]
    assert await ip.read(layout.EVENTS) == DONE


@cocotb.test(**TIMEOUT)
async def window_runs_batches_on_a_slow_bus_and_shuts_the_streams(dut):
    ip = await start_window(dut)
    writes, reads = ip.bus.write_if, ip.bus.read_if
    for channel in (writes.aw_channel, writes.w_channel, writes.b_channel, reads.r_channel):
        channel.set_pause_generator(spells(0.3))
    ip.send(bytes(16))
    for batch in (Batch(random).any_jobs(4), Batch(random).sponge(0, output=700).ctr(600)):
        jobs, results = batch.finished()
        assert await ip.through_window(jobs, len(results)) == results
    assert await ip.through_window(bytes(16), 16) == status_record(Fault.OPCODE)
    assert await ip.read(layout.STATUS) == WINDOW | layout.STATUS_FAULT.put(Fault.OPCODE)
    assert (ip.first_in, ip.last_out) == (None, None)


@cocotb.test(**TIMEOUT)
async def window_misuse_is_flagged_until_reset(dut):
    ip = await start_window(dut)
    assert await ip.read(layout.WINDOW_OUT) == 0
    assert await ip.read(layout.STATUS) == WINDOW | WINDOW_FAULT
    await ip.reset(window=1)
    await ip.until_wiped()
    assert await ip.read(layout.STATUS) == WINDOW

    jobs, _ = Batch(random).ecb(2400).finished()
    for i in range(0, len(jobs), 4):
        await ip.write(layout.WINDOW_IN, int.from_bytes(jobs[i : i + 4], "little"))
    assert layout.WINDOW_LEVEL_ROOM.get(await ip.read(layout.WINDOW_LEVEL)) == 0
    assert await ip.read(layout.STATUS) & WINDOW_FAULT


@cocotb.test(**TIMEOUT)
async def window_never_shows_a_stream_result(dut):
    ip = await Harness.start(dut)
    jobs, results = Batch(random).ecb(64).finished()
    for switch in (False, True):
        ip.sink.pause = True
        ip.send(jobs)
        await ip.wait(200)
        assert dut.m_axis_tvalid.value
        assert await ip.read(layout.WINDOW_LEVEL) == 0
        if switch:
            await ip.reset(window=1)
        assert [await ip.read(layout.WINDOW_OUT) for _ in range(30)] == [0] * 30
        ip.sink.pause = False
        await (ip.expect_silence() if switch else ip.expect(results))
