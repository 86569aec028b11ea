"""aesha3_fifo and aesha3_skid against a list."""

import random

import cocotb
from unit import Unit, chance

IDLE = {"in_valid_i": 0, "in_i": 0, "out_ready_i": 0}


async def start(dut):
    fifo = Unit(dut)
    await fifo.wipe(**IDLE)
    return fifo


async def flow(fifo, cycles, offer, accept):
    """Return the (cycle, entry) pairs that went in, and those that came out."""
    pushed, popped = [], []
    for cycle in range(cycles):
        await fifo.step(
            in_valid_i=chance(offer), in_i=random.getrandbits(16), out_ready_i=chance(accept)
        )
        if fifo.in_valid_i and fifo.in_ready_o:
            pushed.append((cycle, fifo.in_i))
        if fifo.out_valid_o and fifo.out_ready_i:
            popped.append((cycle, fifo.out_o))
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
async def moves_an_entry_a_cycle_with_its_latency(dut):
    fifo = await start(dut)
    latency = 1 if fifo.DEPTH == 1 else 2
    pushed, popped = await flow(fifo, 100, offer=1, accept=1)
    assert len(pushed) == 100
    assert popped == [(cycle + latency, entry) for cycle, entry in pushed[:-latency]]


@cocotb.test
async def holds_one_more_than_its_depth_until_a_wipe(dut):
    fifo = await start(dut)
    pushed, _ = await flow(fifo, 50, offer=1, accept=0)
    assert len(pushed) == fifo.DEPTH + 1
    assert fifo.DEPTH == 1 or (fifo.queued_o, fifo.waiting_o) == (fifo.DEPTH, 1)
    await fifo.wipe(**IDLE)
    assert fifo.out_o == 0
    assert await flow(fifo, 10, offer=0, accept=1) == ([], [])
