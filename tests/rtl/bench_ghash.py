"""aesha3_ghash against the bit-serial multiplication of SP 800-38D."""

import random

import cocotb
from unit import Unit, chance, number

KEY, LOAD, ABSORB, LAST, FINISH = range(5)
DIGEST_CYCLES = 4


def times(x, y):
    product = 0
    for bit in reversed(range(128)):
        product ^= y * (x >> bit & 1)
        y = y >> 1 ^ (0xE1 << 120) * (y & 1)
    return product


def digests_of(beats):
    subkey = state = 0
    for op, data, length in beats:
        block = int.from_bytes(data[:length].ljust(16, b"\0"), "big")
        if op == KEY:
            subkey = block
        elif op == LOAD:
            state = block
        elif op != FINISH:
            state = times(state ^ block, subkey)
        if op in (LAST, FINISH):
            yield number(state.to_bytes(16, "big"))
            state = 0


def beat(op, length=16):
    return op, random.choice([b"\xff" * 16, *(random.randbytes(16) for _ in range(7))]), length


def message():
    beats = [beat(op) for op in random.sample([KEY, LOAD], 2) if chance(0.5)]
    ops = [ABSORB] * random.randrange(6) + [random.choice([LAST, FINISH])]
    return beats + [beat(op, random.choice([16, random.randint(1, 16)])) for op in ops]


def ports(op, data, length):
    return {"op_i": op, "in_i": number(data) << 5 | length % 16 << 1 | chance(0.5)}


async def wipe(ghash):
    for _ in range(64):
        await ghash.step(wipe_i=1, in_valid_i=chance(0.5), **ports(*beat(random.randrange(5))))
    await ghash.step(wipe_i=0, in_valid_i=0, digest_ready_i=0)


async def hash_all(ghash, beats, pace=1):
    """Return the digests, and the cycles up to the last."""
    waiting, digests, cycles = list(beats), [], 0
    due = sum(op in (LAST, FINISH) for op, _, _ in beats)
    while len(digests) < due:
        valid = chance(pace) if waiting else 0
        offer = waiting[0] if valid else beat(random.randrange(5))
        await ghash.step(in_valid_i=valid, digest_ready_i=chance(pace), **ports(*offer))
        if valid and ghash.in_ready_o:
            waiting.pop(0)
        if ghash.digest_valid_o and ghash.digest_ready_i:
            digests.append(ghash.digest_o)
        cycles += 1
        assert cycles < 100 * len(beats)
    return digests, cycles


@cocotb.test
async def gives_the_published_digest(dut):
    """Test case 2 of McGrew and Viega's GCM specification."""
    ghash = Unit(dut)
    await wipe(ghash)
    beats = [
        (KEY, bytes.fromhex("66e94bd4ef8a2c3b884cfa59ca342b2e"), 16),
        (ABSORB, bytes.fromhex("0388dace60b6a392f328c2b971b2fe78"), 16),
        (LAST, (128).to_bytes(16, "big"), 16),
    ]
    digests, _ = await hash_all(ghash, beats)
    assert digests == [number(bytes.fromhex("f38cbb1ad69223dcc3457ae5b6b0f885"))]


@cocotb.test
async def hashes_any_messages_at_any_pace(dut):
    ghash = Unit(dut)
    await wipe(ghash)
    for pace in (1, 0.7, 0.3):
        beats = [beat(KEY), *(each for _ in range(150) for each in message())]
        digests, _ = await hash_all(ghash, beats, pace)
        assert digests == list(digests_of(beats))


@cocotb.test
async def keeps_its_rate(dut):
    ghash = Unit(dut)
    await wipe(ghash)
    period = 1 if cocotb.plusargs["unit"] == "ghash_full_rate" else 2
    for blocks in (0, 1, 2, 40):
        beats = [beat(op) for op in (KEY, LOAD, *[ABSORB] * blocks, LAST)]
        _, cycles = await hash_all(ghash, beats)
        assert cycles == 3 + period * blocks + DIGEST_CYCLES


@cocotb.test
async def a_wipe_at_any_moment_leaves_no_state_and_no_subkey(dut):
    ghash = Unit(dut)
    await wipe(ghash)
    ops = [KEY, LOAD, ABSORB, ABSORB, ABSORB, LAST, *[FINISH] * 6]
    for moment in range(1, len(ops) + 1):
        for op in ops[:moment]:
            await ghash.step(in_valid_i=1, digest_ready_i=0, **ports(*beat(op)))
        await wipe(ghash)
        assert (ghash.digest_valid_o, ghash.digest_o) == (0, 0)
        digests, _ = await hash_all(ghash, [beat(op) for op in (FINISH, ABSORB, ABSORB, LAST)])
        assert digests == [0, 0]
