"""aesha3_core: the block engine against pycryptodome and the permutation against its model."""

import random
from collections import deque
from itertools import product

import cocotb
from permutation import EMIT, LOAD, PERMUTE, Permutation, any_commands
from unit import Unit, chance, number, run

from aes_field import round_keys
from aesha3.layout import KeySize
from batches import blocks_of
from reference import AES

TIMEOUT = {"timeout_time": 100, "timeout_unit": "us"}


KINDS = list(product((16, 24, 32), (0, 1)))
EVERY_PAIR = [kind for pair in product(KINDS, KINDS) for kind in pair]


class BlockEngine:
    """Gives each kind of key in turn, with a few blocks. Checks the results and the round keys."""

    def __init__(self, pace, kinds=EVERY_PAIR, counts=(0, 1, 1, 2, 9)):
        self.pace, self.must_offer = pace, False
        self.offers, self.due, self.schedule, self.to_come = deque(), deque(), deque(), []
        for size, decrypt in kinds:
            key = random.randbytes(size)
            about = {"key_size_i": KeySize[f"AES{8 * size}"].value, "key_decrypt_i": decrypt}
            about["key_end_i"] = number(key[12:16])
            for i in range(0, size, 8):
                part = {"key_valid_i": 1, "key_i": number(key[i : i + 8]), **about}
                self.offers.append((part, i % 16 == 0 and i + 8 < size))
            # Only the lanes use those for decryption, and the results check them.
            expanded = blocks_of(key + b"".join(round_keys(key)))
            self.schedule += [
                None if decrypt else pair for pair in enumerate(map(number, expanded))
            ]
            cipher = AES.new(key, AES.MODE_ECB)
            for _ in range(random.choice(counts)):
                block = random.randbytes(16)
                result = cipher.decrypt(block) if decrypt else cipher.encrypt(block)
                latency = 2 * (size // 4 + 6) + 1
                offer = {"aes_valid_i": 1, "aes_block_i": number(block)}
                self.offers.append((offer, (latency, number(result))))

    def inputs(self):
        idle = {"key_valid_i": 0, "aes_valid_i": 0}
        idle |= {"key_i": random.getrandbits(64), "aes_block_i": random.getrandbits(128)}
        return (
            idle | self.offers[0][0]
            if self.offers and (self.must_offer or chance(self.pace))
            else idle
        )

    def observe(self, core, cycle):
        if core.aes_result_valid_o:
            assert (cycle, core.aes_result_o) == self.due.popleft()
        if core.round_key_valid_o:
            assert self.schedule.popleft() in (None, (core.round_o, core.round_key_o))
        # An offer of a key holds until all of its 16-byte word is taken.
        self.must_offer = core.key_valid_i and (not core.key_ready_o or self.offers.popleft()[1])
        if core.aes_valid_i and core.aes_ready_o:
            _, (latency, result) = self.offers.popleft()
            self.due.append((cycle + latency, result))
            self.to_come.append(len(self.schedule))


async def start(dut):
    core = Unit(dut)
    await core.wipe(
        key_valid_i=0,
        key_i=0,
        key_end_i=0,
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
async def like_keys_follow_each_other_closely(dut):
    for kind, pace in product(KINDS, (1, 0.5)):
        await run(await start(dut), BlockEngine(pace, [kind] * 12))


@cocotb.test(**TIMEOUT)
async def a_block_starts_while_its_key_expands(dut):
    for size in (16, 24, 32):
        engine = BlockEngine(1, [(size, 0)], counts=[1])
        core = await start(dut)
        await run(core, engine)
        # Up to two lanes are one ring, which lends its tables until the last step.
        assert (engine.to_come[0] > 2) == (core.AES_LANES > 2)


@cocotb.test(**TIMEOUT)
async def commands_come_in_any_order(dut):
    for pace in (1, 0.3):
        core = await start(dut)
        await run(core, Permutation(core, any_commands(core, 40), pace))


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
    await run(core, BlockEngine(pace=0.6), Permutation(core, any_commands(core, 60), pace=0.6))
