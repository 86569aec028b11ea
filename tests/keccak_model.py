"""Keccak-f from FIPS 202, for what hashlib does not show: whole states, and narrow lanes."""

from functools import cache
from itertools import islice


def _round_constants():
    lfsr = 1
    while True:
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << (2**j - 1)
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        yield constant


@cache
def _tables(lane_bits):
    """Return each lane's source and rotation under rho and pi, and the round constants."""
    moves, x, y = [(0, 0)] * 25, 1, 0
    for t in range(24):
        source, (x, y) = x + 5 * y, (y, (2 * x + 3 * y) % 5)
        moves[x + 5 * y] = source, (t + 1) * (t + 2) // 2 % lane_bits
    return moves, list(islice(_round_constants(), 10 + 2 * lane_bits.bit_length()))


_CHI = [(y + x, y + (x + 1) % 5, y + (x + 2) % 5) for y in range(0, 25, 5) for x in range(5)]


def permute(lanes, lane_bits=64, twelve=False):
    """Return the permutation of 25 lanes, of which lane (x, y) is number x + 5 * y."""
    mask = 2**lane_bits - 1
    twice = mask + 2  # times this, a lane stands beside itself, and a shift is a rotation
    moves, constants = _tables(lane_bits)
    for constant in constants[-12:] if twelve else constants:
        a = lanes
        parity = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        effect = [parity[x - 1] ^ parity[x - 4] * twice >> lane_bits - 1 & mask for x in range(5)]
        b = [(a[i] ^ effect[i % 5]) * twice >> lane_bits - turn & mask for i, turn in moves]
        lanes = [b[i] ^ ~b[j] & b[k] for i, j, k in _CHI]
        lanes[0] ^= constant & mask
    return lanes


def _absorb(state, block, lane_bits, twelve):
    mixed = int.from_bytes(state, "little") ^ int.from_bytes(block, "little")
    lanes = [mixed >> lane_bits * i & 2**lane_bits - 1 for i in range(25)]
    lanes = permute(lanes, lane_bits, twelve)
    return b"".join(lane.to_bytes(lane_bits // 8, "little") for lane in lanes).ljust(200, b"\0")


def sponge(state, message, rate, domain, output_length, twelve=False):
    """Pad a message, with zeros alone if `domain` is zero. Return the output and the state."""
    lane_bits = 16 if rate == 18 else 64
    padded = bytearray(message + (bytes([domain]) if domain else b""))
    padded += bytes(-len(padded) % rate)
    if domain:
        padded[-1] |= 0x80
    for start in range(0, len(padded), rate):
        state = _absorb(state, padded[start : start + rate], lane_bits, twelve)
    output = state[:rate]
    while len(output) < output_length:
        state = _absorb(state, b"", lane_bits, twelve)
        output += state[:rate]
    return output[:output_length], state
