"""aesha3_serial_aes against pycryptodome, with the times that its header gives."""

import random
from collections import deque
from itertools import pairwise

import cocotb
from unit import Unit, chance, number, run

from aes_field import round_keys
from batches import blocks_of, xor
from reference import AES

TIMEOUT = {"timeout_time": 100, "timeout_unit": "us"}
KEY_SIZES = (32, 16, 24)


class Blocks:
    """Gives a block for each item of `recycles`, and checks each result and its cycle."""

    def __init__(self, key, recycles, pace):
        self.pace, self.offered, self.latency = pace, False, len(key) // 4 + 7
        self.offers, self.due, self.taken = deque(), deque(), []
        cipher, result = AES.new(key, AES.MODE_ECB), None
        for recycled in recycles:
            block = random.randbytes(16)
            result = cipher.encrypt(xor(block, result) if recycled else block)
            self.offers.append(({"block_i": number(block), "recycles_i": recycled}, number(result)))

    def inputs(self):
        self.offered = self.offered or bool(self.offers and chance(self.pace))
        junk = {"block_i": random.getrandbits(128), "recycles_i": chance(0.5)}
        return (self.offers[0][0] if self.offered else junk) | {"valid_i": self.offered}

    def observe(self, serial, cycle):
        if serial.result_valid_o:
            assert (cycle, serial.result_o) == self.due.popleft()
        else:
            assert serial.result_o == 0
        if serial.ready_o:
            assert self.offered
            self.offered = False
            self.due.append((cycle + self.latency, self.offers.popleft()[1]))
            self.taken.append(cycle)


async def start(dut):
    serial = Unit(dut)
    await serial.wipe(valid_i=0, recycles_i=0, block_i=0, key_valid_i=0, key_i=0)
    return serial


async def give_key(serial, size):
    key = random.randbytes(size)
    for index, round_key in enumerate(blocks_of(key + b"".join(round_keys(key)))):
        await serial.step(valid_i=0, key_valid_i=1, key_round_i=index, key_i=number(round_key))
        for _ in range(random.randrange(3)):
            await serial.step(key_valid_i=0, key_i=random.getrandbits(128))
    await serial.step(key_valid_i=0)
    return key


@cocotb.test(**TIMEOUT)
async def any_blocks_at_any_pace(dut):
    serial = await start(dut)
    for pace in (1, 0.2, 0.05):
        for size in KEY_SIZES:
            recycles = [0, *(chance(0.6) for _ in range(30))]
            await run(serial, Blocks(await give_key(serial, size), recycles, pace))


@cocotb.test(**TIMEOUT)
async def a_recycled_block_takes_a_cycle_a_round(dut):
    serial = await start(dut)
    for size in KEY_SIZES:
        blocks, rounds = Blocks(await give_key(serial, size), [0, 1, 1, 0], pace=1), size // 4 + 6
        await run(serial, blocks)
        assert [b - a for a, b in pairwise(blocks.taken)] == [rounds, rounds, rounds + 1]


@cocotb.test(**TIMEOUT)
async def a_wipe_in_any_round_leaves_nothing_to_recycle(dut):
    serial = await start(dut)
    for cycles in range(2, 15):
        await give_key(serial, 16)
        for _ in range(cycles):
            await serial.step(valid_i=1, recycles_i=0, block_i=1)
        serial = await start(dut)
        blocks = Blocks(await give_key(serial, 16), [0], pace=1)
        blocks.offers[0][0]["recycles_i"] = 1
        await run(serial, blocks)
