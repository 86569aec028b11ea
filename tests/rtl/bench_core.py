"""aesha3_core: the block engine against pycryptodome and the permutation against its model."""

import random
from collections import deque
from itertools import product

import cocotb
from unit import Unit, chance, number

from aesha3.layout import KeySize
from keccak_model import permute
from reference import AES

LOAD, PERMUTE, EMIT = 4, 2, 1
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


class Permutation:
    """Gives blocks with the commands, and checks each result and its tag."""

    def __init__(self, core, commands, pace):
        self.pace, self.offered = pace, False
        self.offers, self.due, self.taken = deque(), deque(), []
        lane_bits, state = core.LANE_BITS, [0] * 25
        for tag, command in enumerate(commands):
            block = [random.getrandbits(lane_bits) for _ in range(25)]
            state = block if command & LOAD else [a ^ b for a, b in zip(state, block, strict=True)]
            if command & PERMUTE:
                state = permute(state, lane_bits)
            if command & EMIT:
                self.due.append((tag, state))
            self.offers.append(
                {"keccak_block_i": block, "keccak_command_i": command, "keccak_tag_i": tag}
            )

    def inputs(self):
        inputs = {}
        if not self.offered and self.offers and chance(self.pace**3):
            self.offered, inputs = True, self.offers[0]
        return inputs | {"keccak_valid_i": self.offered, "keccak_result_ready_i": chance(self.pace)}

    def observe(self, core, cycle):
        if core.keccak_result_valid_o and core.keccak_result_ready_i:
            lanes = [int(lane) for lane in core.ports.keccak_result_o.value]
            assert (core.keccak_tag_o, lanes) == self.due.popleft()
        if self.offered and core.keccak_ready_o:
            self.offered = False
            self.offers.popleft()
            self.taken.append(cycle)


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


async def run(core, *users):
    cycle = 0
    while any(user.offers or user.due for user in users):
        await core.step(**{name: value for user in users for name, value in user.inputs().items()})
        for user in users:
            user.observe(core, cycle)
        cycle += 1


def any_commands(count):
    """The first XORs into the wiped state and the last shows the final one."""
    kinds = [0, LOAD, PERMUTE, PERMUTE | EMIT, LOAD | PERMUTE, LOAD | PERMUTE | EMIT]
    return [PERMUTE | EMIT, *random.choices(kinds, k=count), PERMUTE | EMIT]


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
    assert permutation.taken == [0, rounds, 2 * rounds]


@cocotb.test(**TIMEOUT)
async def both_sides_work_at_once(dut):
    core = await start(dut)
    await run(core, BlockEngine(pace=0.6), Permutation(core, any_commands(60), pace=0.6))
