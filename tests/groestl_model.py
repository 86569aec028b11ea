"""Grøstl-256 as its specification has it, from any context. A state is indexed [column, row]."""

import numpy as np

from aes_field import multiply, substitute

RATE, DIGEST_BYTES = 64, 32
INITIAL = (256).to_bytes(64, "big") + bytes(136)
"""The context of a message that has not begun."""

_SHIFTS = {"P": range(8), "Q": (1, 3, 5, 7, 0, 2, 4, 6)}
_FIRST_ROW = (2, 2, 3, 4, 5, 3, 5, 7)

_SBOX = np.array([substitute(byte) for byte in range(256)], np.uint8)
_TIMES = np.array([[multiply(byte, n) for byte in range(256)] for n in range(8)], np.uint8)
_MATRIX = np.array([np.roll(_FIRST_ROW, row) for row in range(8)])
_EIGHT = np.arange(8, dtype=np.uint8)


def _permute(name, block):
    state = block.reshape(8, 8)
    for number in range(10):
        state = ~state if name == "Q" else state.copy()
        state[:, 7 if name == "Q" else 0] ^= 16 * _EIGHT + number
        state = _SBOX[state][np.add.outer(_EIGHT, _SHIFTS[name]) % 8, _EIGHT]
        state = np.bitwise_xor.reduce(_TIMES[_MATRIX, state[:, None, :]], axis=2)
    return state.ravel()


def absorb(context, message):
    """Return the context after the message's whole blocks."""
    chain, blocks = np.frombuffer(context, np.uint8, RATE), len(message) // RATE
    for block in np.frombuffer(message, np.uint8, blocks * RATE).reshape(-1, RATE):
        chain = chain ^ _permute("P", chain ^ block) ^ _permute("Q", block)
    return chain.tobytes() + _count(context, blocks).to_bytes(136, "little")


def digest(message, context=INITIAL):
    message += b"\x80" + bytes(-(len(message) + 9) % RATE)
    message += _count(context, len(message) // RATE + 1).to_bytes(8, "big")
    chain = np.frombuffer(absorb(context, message), np.uint8, RATE)
    return (chain ^ _permute("P", chain)).tobytes()[-DIGEST_BYTES:]


def result(context, message, domain, output_length):
    """Return the result of a job that does not keep its message open."""
    return digest(message, context)[:output_length] if domain else absorb(context, message)


def _count(context, more):
    return (int.from_bytes(context[RATE : RATE + 8], "little") + more) % 2**64
