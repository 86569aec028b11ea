"""A running CBC-MAC or POLYVAL. Their jobs have one shape: a key, the value so far, and blocks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches
from aesha3.jobs.mode import chained_cycles

_GATHER = 16 * 1024
_JOB_LENGTH = jobs.MAX_LENGTH & -UNIT
_POLYVAL = jobs.POLYVAL | jobs.FROM_CONTEXT
_ZERO = bytes(UNIT)
_FASTEST = 1 / UNIT

MASKED = 2 * UNIT
"""How much of the end of its data `Chain.close` needs, to mask it."""


class Chain(NamedTuple):
    bits: int
    key: bytes
    value: bytes
    waiting: bytes
    """Input that is not in `value` yet. It always has the last 16 bytes, which a mode may mask."""

    def absorb(self, transport: Transport, data: Bytes) -> Chain:
        """Add input. Short pieces wait, to share a transfer."""
        mac = self
        if len(mac.waiting) + len(data) > _GATHER:
            while size := len(mac.waiting) + len(data) - UNIT & -UNIT:
                mac, data = mac.advance(transport, data, size)
        bits, key, value, waiting = mac
        return Chain(bits, key, value, waiting + data)

    def advance(self, transport: Transport, data: Bytes, size: int) -> tuple[Chain, memoryview]:
        """Run up to `size` bytes of what waits and the data, in one job. Return the data left."""
        bits, key, value, waiting = self
        size, view = min(size, _JOB_LENGTH), memoryview(data)
        taken = max(size - len(waiting), 0)
        lead = jobs.header(bits | jobs.LAST, size) + key + value + waiting[:size]
        value = batches.run_one(transport, (lead, view[:taken]), UNIT, self._pace(transport))
        return Chain(bits, key, value, waiting[size:]), view[taken:]

    def close(
        self, transport: Transport, data: Bytes, padding: bytes, mask: int = 0, after: bytes = b""
    ) -> bytes:
        """Return the last value, and then the block that a job `after` gives.

        The input ends with the data and the padding, XOR the mask. No copy of the data is left
        behind, so it may be plaintext that is still to be checked.
        """
        mac = self
        while (size := len(mac.waiting) + len(data) + len(padding)) > _JOB_LENGTH:
            mac, data = mac.advance(transport, data, size - len(padding) - MASKED & -UNIT)
        bits, key, value, waiting = mac
        lead = jobs.header(bits if after else bits | jobs.LAST, size) + key + value + waiting
        result_size, is_short = 2 * UNIT if after else UNIT, len(data) <= _GATHER
        parts = (lead, data) if is_short else (memoryview(data)[-MASKED:],)
        end = bytearray().join((*parts, padding, after))
        try:
            if mask:
                # In bytes, since numpy would pass unaligned words through a buffer of its own.
                last = np.frombuffer(end, np.uint8, MASKED, len(end) - len(after) - MASKED)
                last ^= np.frombuffer(mask.to_bytes(MASKED, "big"), np.uint8)
            if is_short:
                return transport.exchange(end, result_size)  # type: ignore[arg-type]
            pieces = lead, memoryview(data)[:-MASKED], end
            return batches.run_one(transport, pieces, result_size, self._pace(transport))
        finally:
            end[:] = bytes(len(end))

    def filled(self) -> Chain:
        """Add zeros up to a block."""
        bits, key, value, waiting = self
        gap = -len(waiting) % UNIT
        return Chain(bits, key, value, waiting + bytes(gap)) if gap else self

    def job(self, blocks: bytes) -> bytes:
        """Return the job that gives the last value. `blocks` are what waits, in its final form."""
        return jobs.header(self.bits, len(blocks)) + self.key + self.value + blocks

    def _pace(self, transport: Transport) -> float:
        if self.bits == _POLYVAL:
            return _FASTEST
        return chained_cycles(transport.core.capabilities, self.bits)


def cbc_mac(key: jobs.Key, first: bytes = b"") -> Chain:
    return Chain(jobs.CBC_MAC | key[0], key[1], _ZERO, first)


def polyval(key: bytes) -> Chain:
    """Its value is POLYVAL's with the bytes reversed, as in Appendix A of RFC 8452."""
    number = int.from_bytes(key, "little")
    subkey = number >> 1 ^ (number & 1) * (0xE1 << 120)
    return Chain(_POLYVAL, subkey.to_bytes(UNIT, "big"), _ZERO, b"")
