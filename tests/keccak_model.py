"""Keccak-f from FIPS 202, for what hashlib does not show: whole states, and narrow lanes."""

from functools import reduce
from operator import xor


def _round_constants():
    lfsr = 1
    while True:
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << (2**j - 1)
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        yield constant


def permute(lanes, lane_bits=64):
    """Return the permutation of 25 lanes, of which lane (x, y) is number x + 5 * y."""
    mask = 2**lane_bits - 1

    def rotate(lane, bits):
        return (lane << bits % lane_bits | lane >> -bits % lane_bits) & mask

    constants = _round_constants()
    for _ in range(10 + 2 * lane_bits.bit_length()):
        parity = [reduce(xor, lanes[x::5]) for x in range(5)]
        lanes = [
            lane ^ parity[(i - 1) % 5] ^ rotate(parity[(i + 1) % 5], 1)
            for i, lane in enumerate(lanes)
        ]
        moved, x, y = list(lanes), 1, 0
        for t in range(24):
            lane = rotate(lanes[x + 5 * y], (t + 1) * (t + 2) // 2)
            x, y = y, (2 * x + 3 * y) % 5
            moved[x + 5 * y] = lane
        rows = [moved[y : y + 5] * 2 for y in range(0, 25, 5)]
        lanes = [row[x] ^ ~row[x + 1] & row[x + 2] for row in rows for x in range(5)]
        lanes[0] ^= next(constants) & mask
    return lanes


def _absorb(state, block):
    mixed = int.from_bytes(state, "little") ^ int.from_bytes(block, "little")
    lanes = permute([mixed >> 64 * i & 2**64 - 1 for i in range(25)])
    return b"".join(lane.to_bytes(8, "little") for lane in lanes)


def sponge(state, message, rate, domain, output_length):
    """Pad a message, with zeros alone if `domain` is zero. Return the output and the state."""
    padded = bytearray(message + (bytes([domain]) if domain else b""))
    padded += bytes(-len(padded) % rate)
    if domain:
        padded[-1] |= 0x80
    for start in range(0, len(padded), rate):
        state = _absorb(state, padded[start : start + rate])
    output = state[:rate]
    while len(output) < output_length:
        state = _absorb(state, b"")
        output += state[:rate]
    return output[:output_length], state
