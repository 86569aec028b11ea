"""aesha3_core: the block engine against pycryptodome and the permutation against its model."""

import random
from collections import deque
from itertools import product

import cocotb
from permutation import EMIT, LOAD, PERMUTE, Permutation, any_commands
from unit import Unit, chance, number, run

from aesha3.layout import KeySize
from reference import AES

TIMEOUT = {"timeout_time": 100, "timeout_unit": "us"}


class BlockEngine:
    """Gives every pair of key kinds in turn, each with a few blocks, and checks the results."""

    def __init__(self, pace):
        self.pace = pace
        self.offers, self.due = deque(), deque()
        kinds = list(product((16, 24, 32), (0, 1)))
        for size, decrypt in (kind for pair in product(kinds, kinds) for kind in pair):
            key = random.randbytes(size)
            about = {"key_size_i": KeySize[f"AES{8 * size}"].value, "key_decrypt_i": decrypt}
            for i in range(0, size, 8):
                part = {"key_valid_i": 1, "key_i": number(key[i : i + 8]), **about}
                self.offers.append((part, None))
            cipher = AES.new(key, AES.MODE_ECB)
            for _ in range(random.choice([0, 1, 1, 2, 9])):
                block = random.randbytes(16)
                result = cipher.decrypt(block) if decrypt else cipher.encrypt(block)
                latency = 2 * (size // 4 + 6) + 1
                offer = {"aes_valid_i": 1, "aes_block_i": number(block)}
                self.offers.append((offer, (latency, number(result))))

    def inputs(self):
        idle = {"key_valid_i": 0, "aes_valid_i": 0}
        idle |= {"key_i": random.getrandbits(64), "aes_block_i": random.getrandbits(128)}
        return idle | self.offers[0][0] if self.offers and chance(self.pace) else idle

    def observe(self, core, cycle):
        if core.aes_result_valid_o:
            assert (cycle, core.aes_result_o) == self.due.popleft()
        if core.key_valid_i and core.key_ready_o:
            self.offers.popleft()
        if core.aes_valid_i and core.aes_ready_o:
            _, (latency, result) = self.offers.popleft()
            self.due.append((cycle + latency, result))


async def start(dut):
    core = Unit(dut)
    await core.wipe(
        key_valid_i=0,
        key_i=0,
        aes_valid_i=0,
        aes_block_i=0,
        keccak_valid_i=0,
        keccak_block_i=[0] * 25,
    )
    return core


@cocotb.test(**TIMEOUT)
async def any_key_may_follow_any_other(dut):
    await run(await start(dut), BlockEngine(pace=1))


@cocotb.test(**TIMEOUT)
async def commands_come_in_any_order(dut):
    for pace in (1, 0.3):
        core = await start(dut)
        await run(core, Permutation(core, any_commands(40), pace))


@cocotb.test(**TIMEOUT)
async def blocks_follow_each_other_with_no_gap(dut):
    core = await start(dut)
    permutation = Permutation(core, [LOAD | PERMUTE, PERMUTE, PERMUTE | EMIT], pace=1)
    await run(core, permutation)
    rounds = {64: 24, 16: 20}[core.LANE_BITS]
    assert permutation.taken == [1, 1 + rounds, 1 + 2 * rounds]


@cocotb.test(**TIMEOUT)
async def both_sides_work_at_once(dut):
    core = await start(dut)
    await run(core, BlockEngine(pace=0.6), Permutation(core, any_commands(60), pace=0.6))
