"""The RTL's constant tables, computed as the standards define them.

They reach the RTL as literals, so no tool has to evaluate a long constant function.
"""

from collections.abc import Iterator

CLMUL_BITS, CLMUL_GROUPS, CLMUL_LOOSE_TERMS = 16, 6, 3


def double(byte: int) -> int:
    return byte << 1 ^ (0x11B if byte & 0x80 else 0)


def s_box() -> list[int]:
    powers = [1]  # of the generator 3, which makes inversion a look-up
    while len(powers) < 255:
        powers.append(powers[-1] ^ double(powers[-1]))
    box = [0x63] * 256
    for exponent, byte in enumerate(powers):
        inverse = powers[-exponent]
        for turn in range(5):
            box[byte] ^= (inverse << turn | inverse >> 8 - turn) & 0xFF
    return box


def i_table() -> list[int]:
    """Return the entries that aesha3_aes_pkg describes."""
    forward = s_box()
    inverse = [forward.index(byte) for byte in range(256)]
    inner = [double(double(s)) << 8 | double(double(s)) ^ s for s in inverse]
    return forward + forward + inner + inverse


def round_constants() -> Iterator[int]:
    """Yield the seven bits of each of 32 rounds' constants (FIPS 202, Algorithm 5)."""
    lfsr = 1
    for _ in range(32):
        bits = 0
        for j in range(7):
            bits |= (lfsr & 1) << j
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        yield bits


def rho_offsets() -> list[int]:
    """Return each lane's rotation, before it is reduced to the lane's width (Algorithm 2)."""
    offsets, x, y = [0] * 25, 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def clmul_layout() -> list[int]:
    """Return a mask of the columns that have each loose term, and then each group of three."""
    loose, groups = [0] * CLMUL_LOOSE_TERMS, [0] * CLMUL_GROUPS
    for column in range(2 * CLMUL_BITS - 1):
        terms = min(column + 1, 2 * CLMUL_BITS - 1 - column)
        count = (2 * terms - 2) // 5  # each group takes six inputs off the last LUT, and adds one
        for i in range(count):
            groups[i] |= 1 << column
        for i in range(terms - 3 * count):
            loose[i] |= 1 << column
    return loose + groups
