"""aesha3_counter_block against integer arithmetic."""

import random
from itertools import combinations_with_replacement, product

import cocotb
from unit import Unit, chance, number

from batches import block_near_carry, count


@cocotb.test
async def counts_and_wraps_in_every_run_of_bytes(dut):
    counter = Unit(dut)
    runs = combinations_with_replacement(range(16), 2)
    for (first, last), little_endian in product(runs, (0, 1)):
        shape = first, last, little_endian
        before_wrap = count(bytes(16), -2, *shape)
        for block in (before_wrap, b"\xff" * 16, block_near_carry(random)):
            await counter.step(
                load_i=1,
                count_i=chance(0.5),
                block_i=number(block),
                first_byte_i=first,
                last_byte_i=last,
                little_endian_i=little_endian,
            )
            await counter.step(load_i=0, count_i=0)
            steps = 0
            while steps < 4:
                await counter.step(
                    load_i=0,
                    count_i=chance(0.9),
                    block_i=random.getrandbits(128),
                    first_byte_i=random.getrandbits(4),
                    last_byte_i=random.getrandbits(4),
                    little_endian_i=chance(0.5),
                )
                assert counter.block_o == number(count(block, steps, *shape)), shape
                steps += counter.count_i
