"""XTS on one sector (IEEE 1619). The hardware takes whole blocks, and an encrypted tweak."""

from __future__ import annotations

import hmac
from typing import Final

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes, Readable, string
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches
from aesha3.jobs.columns import Numbers, Rows
from aesha3.jobs.mode import Jobs, Mode

KEY_SIZES: Final = (32, 64)
LONGEST: Final = UNIT << 20
"""The standard's limit for a sector."""

EQUAL_HALVES: Final = "the halves of an XTS key must be different"

State = tuple[int, int]
"""An encrypted tweak, and how many blocks have passed since it applied."""

_ONE_SECTOR = 1 << jobs.CHAINS_SHIFT
# So many doublings carry out bits that, once reduced, still fit the low word.
_STEP = 57
# Beyond this many, Python's long integers beat numpy's steps.
_FAR = 16 * _STEP
# As they do for this few tweaks.
_FEW = 32


def key_fields(key: Readable) -> tuple[jobs.Key, jobs.Key]:
    """Return the data's key and the tweak's."""
    key = string(key, "key")
    if len(key) not in KEY_SIZES:
        raise ValueError(f"an XTS key has 32 or 64 bytes, not {len(key)}")
    first, second = key[: len(key) // 2], key[len(key) // 2 :]
    if hmac.compare_digest(first, second):
        raise ValueError(EQUAL_HALVES)
    return jobs.key_field(first), jobs.key_field(second)


def first_state(transport: Transport, key: jobs.Key, tweak: bytes) -> State:
    return state_of(batches.encrypted(transport, key, tweak))


def state_of(encrypted_tweak: bytes) -> State:
    return int.from_bytes(encrypted_tweak, "little"), 0


def opcode(decrypts: bool) -> int:
    return jobs.XTS_DECRYPT if decrypts else jobs.XTS_ENCRYPT


def doubled(tweak: int, times: int) -> int:
    """Return the tweak of a block that many further on."""
    tweak <<= times
    # x^128 is x^7 + x^2 + x + 1, and squaring both sides only doubles the exponents. So each fold
    # can about halve the length.
    while times > 0:
        scale = 1 << (times + 127 >> 7).bit_length() - 1
        high = tweak >> 128 * scale
        tweak ^= high << 128 * scale ^ high ^ high << scale ^ high << 2 * scale ^ high << 7 * scale
        times = max(times - 121 * scale, 128 * (scale - 1))
    return tweak


def each_doubled(tweaks: Rows, times: Numbers) -> Rows:
    """Return `doubled` of each row."""
    words = np.array(tweaks).view("<u8")
    is_far = times > (_FAR if len(times) > _FEW else 0)
    far = np.flatnonzero(is_far)
    for index, count in zip(far.tolist(), times[far].tolist(), strict=True):
        tweak = doubled(int.from_bytes(tweaks[index].tobytes(), "little"), count)
        words[index] = tweak & 2**64 - 1, tweak >> 64
    low, high, left = words[:, 0], words[:, 1], np.where(is_far, 0, times).astype(np.uint64)
    while (step := np.minimum(left, _STEP)).any():
        over = high >> 1 >> 63 - step
        high[:] = high << step | low >> 1 >> 63 - step
        low[:] = low << step ^ over ^ over << 1 ^ over << 2 ^ over << 7
        left -= step
    return words.view(np.uint8)


class Xts(Mode):
    """Whole blocks only. `stolen` gives the end of any other sector."""

    __slots__ = ("_decrypts",)

    def __init__(self, key: jobs.Key, decrypts: bool) -> None:
        self._key_bits = key[0] | _ONE_SECTOR | opcode(decrypts)
        self._key, self._decrypts = key[1], decrypts

    def jobs(self, position: int, state: State, data: Bytes, closing: bool) -> Jobs:
        tweak, size = doubled(*state) if state[1] else state[0], len(data)
        return self._lead(tweak, size, jobs.LAST), size, b"", size, (tweak, size // UNIT)

    def stolen(self, transport: Transport, state: State, skipped: int, end: bytes) -> bytes:
        """Pass through a sector's end, `skipped` bytes further on. It has a whole block or more."""
        cut, kept = (len(end) & -UNIT) - UNIT, len(end) % UNIT
        tweak = doubled(state[0], state[1] + skipped // UNIT)
        earlier, later = doubled(tweak, cut // UNIT), doubled(tweak, cut // UNIT + 1)
        if self._decrypts:
            earlier, later = later, earlier
        batch = [self._lead(tweak, cut) + end[:cut]] if cut else []
        batch.append(self._lead(earlier, UNIT) + end[cut:-kept])
        results = batches.run_whole(transport, batch, cut + UNIT)
        last = self._lead(later, UNIT, jobs.LAST) + end[-kept:] + results[cut + kept :]
        return results[:cut] + transport.exchange(last, UNIT) + results[cut : cut + kept]

    def _lead(self, tweak: int, size: int, last: int = 0) -> bytes:
        return jobs.header(self._key_bits | last, size) + self._key + tweak.to_bytes(UNIT, "little")
