"""aesha3_fifo against a list."""

import random

import cocotb
from unit import Unit, chance

IDLE = {"in_valid_i": 0, "in_data_i": 0, "out_ready_i": 0}


async def start(dut):
    fifo = Unit(dut)
    await fifo.wipe(**IDLE)
    return fifo


async def flow(fifo, cycles, offer, accept):
    """Return the (cycle, entry) pairs that went in, and those that came out."""
    pushed, popped = [], []
    for cycle in range(cycles):
        await fifo.step(
            in_valid_i=chance(offer), in_data_i=random.getrandbits(16), out_ready_i=chance(accept)
        )
        if fifo.in_valid_i and fifo.in_ready_o:
            pushed.append((cycle, fifo.in_data_i))
        if fifo.out_valid_o and fifo.out_ready_i:
            popped.append((cycle, fifo.out_data_o))
    return pushed, popped


@cocotb.test
async def keeps_order_at_any_pace(dut):
    fifo = await start(dut)
    sent, received = [], []
    for offer, accept in [(0.9, 0.3), (0.5, 0.5), (0.3, 0.9), (1, 0.5), (0, 1)]:
        pushed, popped = await flow(fifo, 200, offer, accept)
        sent += [entry for _, entry in pushed]
        received += [entry for _, entry in popped]
    assert len(sent) > 200
    assert received == sent


@cocotb.test
async def moves_an_entry_a_cycle_with_a_latency_of_two(dut):
    pushed, popped = await flow(await start(dut), 100, offer=1, accept=1)
    assert len(pushed) == 100
    assert popped == [(cycle + 2, entry) for cycle, entry in pushed[:-2]]


@cocotb.test
async def holds_33_entries_until_a_wipe(dut):
    fifo = await start(dut)
    pushed, _ = await flow(fifo, 50, offer=1, accept=0)
    assert (len(pushed), fifo.queued_o) == (33, 32)
    await fifo.wipe(**IDLE)
    assert (fifo.queued_o, fifo.out_data_o) == (0, 0)
    assert await flow(fifo, 10, offer=0, accept=1) == ([], [])
