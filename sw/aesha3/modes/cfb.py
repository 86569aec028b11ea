"""Cipher feedback, in segments of 1 to 16 bytes.

Its state is the shift register and the input of the unfinished segment, which goes through again.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.core import Capabilities
from aesha3.jobs import UNIT
from aesha3.jobs.columns import WHOLE_UNIT, strided
from aesha3.jobs.mode import Jobs, Mode, Recovery, chained_cycles

State = tuple[bytes, bytes]


def mode(key: jobs.Key, segment: int, decrypts: bool) -> Mode:
    if segment == UNIT:
        return _Decryption(key) if decrypts else _Encryption(key)
    return _ShortDecryption(key, segment) if decrypts else _ShortEncryption(key, segment)


class _Decryption(Mode):
    __slots__ = ()

    def __init__(self, key: jobs.Key) -> None:
        self._key_bits, self._key = key[0] | jobs.CFB_DECRYPT | jobs.LAST, key[1]

    def jobs(self, position: int, state: State, data: Bytes, closing: bool) -> Jobs:
        before, size = state[0] + state[1], len(state[1]) + len(data)
        last = (before + data[-2 * UNIT :])[-UNIT - size % UNIT :]
        lead = jobs.header(self._key_bits, size) + self._key + before
        return lead, len(data), b"", size, (last[:UNIT], last[UNIT:])


class _Encryption(Mode):
    __slots__ = ()

    recovery = Recovery.NEVER
    waits = True

    def __init__(self, key: jobs.Key, segment: int = UNIT) -> None:
        self._key_bits, self._key = key[0] | _ENCRYPTING[segment], key[1]

    def jobs(self, position: int, state: State, data: Bytes, closing: bool) -> Jobs:
        register, begun = state
        size = len(begun) + len(data)
        lead = jobs.header(self._key_bits, size) + self._key + register + begun
        unfinished = (begun + data[-UNIT:])[-(size % UNIT) :] if size % UNIT else b""
        return lead, len(data), b"", size, (register, unfinished, size & -UNIT)

    def complete(self, state: tuple[bytes, bytes, int], results: Bytes) -> tuple[State, bytes]:
        register, unfinished, end = state
        return (bytes(results[end - UNIT : end]) if end else register, unfinished), b""

    def cycles_a_byte(self, capabilities: Capabilities) -> float:
        return chained_cycles(capabilities, self._key_bits)


class _ShortEncryption(_Encryption):
    """Each segment travels at the start of a block of its own."""

    __slots__ = ("_segment", "spread")

    extra = UNIT

    def __init__(self, key: jobs.Key, segment: int) -> None:
        super().__init__(key, segment)
        self._segment, self.spread = segment, -(-UNIT // segment)

    def jobs(self, position: int, state: State, data: Bytes, closing: bool) -> Jobs:
        (register, begun), segment = state, self._segment
        text = begun + data
        count, whole = -(-len(text) // segment), len(text) - len(text) % segment
        blocks = bytearray(count * UNIT)
        filled = text.ljust(count * segment, b"\0")
        strided(blocks, count, 0, segment, UNIT)[:] = strided(filled, count, 0, segment, segment)
        lead = jobs.header(self._key_bits, len(blocks)) + self._key + register
        return lead, 0, blocks, len(blocks), (register, text[whole:], len(begun), whole)

    def complete(self, state: Any, results: Bytes) -> tuple[State, bytes]:
        register, unfinished, skipped, whole = state
        text = _segments(results, self._segment)
        register = (register + text[max(whole - UNIT, 0) : whole])[-UNIT:]
        return (register, unfinished), text[skipped : whole + len(unfinished)]


class _ShortDecryption(Mode):
    """The ciphertext holds every value of the register, so ECB gives all the keystream at once."""

    __slots__ = ("_segment", "spread")

    extra = UNIT
    waits = True

    def __init__(self, key: jobs.Key, segment: int) -> None:
        self._key_bits, self._key = key[0] | jobs.ECB_ENCRYPT | jobs.LAST, key[1]
        self._segment, self.spread = segment, -(-UNIT // segment)

    def jobs(self, position: int, state: State, data: Bytes, closing: bool) -> Jobs:
        text, segment = state[0] + state[1] + data, self._segment
        count = -((UNIT - len(text)) // segment)
        registers = np.ndarray(count, WHOLE_UNIT, text, 0, (segment,)).copy().tobytes()
        lead = jobs.header(self._key_bits, len(registers)) + self._key
        return lead, 0, registers, len(registers), (text, len(state[1]))

    def complete(self, state: tuple[bytes, int], results: Bytes) -> tuple[State, bytes]:
        text, skipped = state
        secret = np.frombuffer(text, np.uint8, -1, UNIT + skipped)
        keystream = np.frombuffer(_segments(results, self._segment), np.uint8, len(secret), skipped)
        last = text[-UNIT - (len(text) - UNIT) % self._segment :]
        return (last[:UNIT], last[UNIT:]), (secret ^ keystream).tobytes()


_ENCRYPTING = {size: jobs.cfb_encrypt(size) | jobs.LAST for size in range(1, UNIT + 1)}


def _segments(blocks: Bytes, size: int) -> bytes:
    """Join the first bytes of each block."""
    return strided(blocks, len(blocks) // UNIT, 0, size, UNIT).copy().tobytes()
