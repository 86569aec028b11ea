"""Any Keccak core at the permutation interface: its results against the model, and its cycles."""

import random

import cocotb
from permutation import CORES, EMIT, LOAD, PERMUTE, SLOT, TWELVE, Permutation, any_commands
from unit import Unit, run

TIMEOUT = {"timeout_time": 200, "timeout_unit": "us"}


def stated():
    return CORES[cocotb.plusargs["unit"]]


async def start(dut):
    core = Unit(dut)
    await core.wipe(keccak_valid_i=0, keccak_block_i=[0] * 25)
    return core


async def cycles_for(dut, commands):
    core = await start(dut)
    return await run(core, Permutation(core, commands, pace=1))


async def cycles_a_block(dut, messages, rounds=0):
    """Time the messages side by side at two lengths, so that filling and draining cancel."""
    times = []
    for middle in (2, 6):
        kinds = [LOAD | PERMUTE, *[PERMUTE] * middle, PERMUTE | EMIT]
        commands = [SLOT * slot | kind | rounds for kind in kinds for slot in range(messages)]
        times.append(await cycles_for(dut, commands))
    return (times[1] - times[0]) / (4 * messages)


@cocotb.test(**TIMEOUT)
async def commands_come_in_any_order(dut):
    slots, at_once = Unit(dut).SLOTS, stated().messages
    for messages in sorted({max(at_once - 1, 1), at_once, min(at_once + 1, slots), slots}):
        for pace in (1, 0.3):
            core = await start(dut)
            commands = any_commands(core, 60, random.sample(range(slots), messages))
            await run(core, Permutation(core, commands, pace))


@cocotb.test(**TIMEOUT)
async def a_wipe_in_mid_work_leaves_every_state_zero(dut):
    core = await start(dut)
    slots = range(core.SLOTS)
    for kind in (LOAD, LOAD | PERMUTE, PERMUTE | EMIT):
        block = [random.getrandbits(64) for _ in range(25)]
        await core.step(keccak_valid_i=1, keccak_block_i=block, keccak_command_i=kind)
        for _ in range(random.randrange(10, 120)):
            await core.step(keccak_result_ready_i=0)
        core = await start(dut)
        await run(core, Permutation(core, any_commands(core, 0, slots), pace=1))


@cocotb.test(**TIMEOUT)
async def a_block_takes_the_stated_cycles(dut):
    assert await cycles_a_block(dut, stated().messages) == stated().cycles
    assert await cycles_a_block(dut, 1) == stated().alone
    assert await cycles_a_block(dut, 1, TWELVE) == stated().twelve
    if Unit(dut).SLOTS == 1:
        one, two = [await cycles_for(dut, [LOAD | PERMUTE | EMIT] * count) for count in (1, 2)]
        assert two - one == stated().last


@cocotb.test(**TIMEOUT)
async def messages_squeeze_side_by_side(dut):
    """Their results leave one message after another, yet no message waits for the one before."""

    async def cycles(blocks):
        kinds = [LOAD | PERMUTE | EMIT, *[PERMUTE | EMIT] * (blocks - 1)]
        slots = range(stated().messages)
        return await cycles_for(dut, [SLOT * slot | kind for slot in slots for kind in kinds])

    # Each further result also takes a few cycles to go in and to come out.
    assert await cycles(4) - await cycles(2) <= 2 * (stated().alone + 5 * stated().messages)
