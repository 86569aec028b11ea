"""aesha3_byte_packer against joined bytes."""

import random
from collections import deque

import cocotb
from unit import Unit, chance, number


async def clear(packer):
    await packer.step(clear_i=1, in_valid_i=0)
    await packer.step(clear_i=0)


async def check(packer, messages, pace):
    """Pack messages, each a list of pieces, and return the cycles that it took."""
    pieces, lanes = deque(), deque()
    for message in messages:
        pieces += [(piece, i == len(message) - 1) for i, piece in enumerate(message)]
        # A lane that was already full has gone, so an empty last piece then flushes zeros.
        data = b"".join(message)
        parts = [data[i : i + 8] for i in range(0, len(data) + (not message[-1]), 8)]
        lanes += [(number(part), len(part), i == len(parts)) for i, part in enumerate(parts, 1)]

    cycles = 0
    while lanes:
        offer = bool(pieces) and chance(pace)
        piece, last = pieces[0] if offer else (bytes(random.randrange(9)), chance(0.5))
        await packer.step(
            in_valid_i=offer,
            in_data_i=number(piece + random.randbytes(8 - len(piece))),
            in_count_i=len(piece),
            in_last_i=last,
            out_ready_i=chance(pace),
        )
        cycles += 1
        if offer and packer.in_ready_o:
            pieces.popleft()
        if packer.out_valid_o and packer.out_ready_i:
            assert (packer.out_data_o, packer.out_count_o, packer.out_last_o) == lanes.popleft()
    await packer.step(in_valid_i=0)
    assert not packer.out_valid_o
    return cycles


def any_pieces(count):
    return [random.randbytes(random.randrange(9)) for _ in range(count)]


@cocotb.test(timeout_time=100, timeout_unit="us")
async def flushes_every_piece_size_at_every_offset(dut):
    packer = Unit(dut)
    await clear(packer)
    pairs = [[random.randbytes(a), random.randbytes(b)] for a in range(9) for b in range(9)]
    for pace in (1, 0.5):
        await check(packer, pairs + [any_pieces(random.randint(1, 9)) for _ in range(60)], pace)


@cocotb.test(timeout_time=100, timeout_unit="us")
async def takes_a_piece_a_cycle(dut):
    packer = Unit(dut)
    await clear(packer)
    assert await check(packer, [any_pieces(100)], pace=1) <= 102


@cocotb.test(timeout_time=100, timeout_unit="us")
async def clear_forgets_waiting_bytes(dut):
    packer = Unit(dut)
    await clear(packer)
    for last in (0, 1):
        await packer.step(in_valid_i=1, in_data_i=2**64 - 1, in_count_i=7, in_last_i=0)
        await packer.step(in_last_i=last, out_ready_i=0)
        await clear(packer)
        await check(packer, [[b"abc"]], pace=1)
