"""A running CBC-MAC or POLYVAL. Their jobs have one shape: a key, the value so far, and blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import SMALL, Transport
from aesha3.jobs import UNIT, batches
from aesha3.jobs.mode import chained_cycles

_GATHER = 16 * 1024
_JOB_LENGTH = jobs.MAX_LENGTH & -UNIT
_POLYVAL = jobs.POLYVAL | jobs.FROM_CONTEXT
_ZERO = bytes(UNIT)
_FASTEST = 1 / UNIT


class Chain(NamedTuple):
    bits: int
    key: bytes
    value: bytes
    waiting: bytes
    """Input that is not in `value` yet. It always has the last 16 bytes, which a mode may mask."""

    def absorb(self, transport: Transport, data: Bytes) -> Chain:
        """Add input. Short pieces wait, to share a transfer."""
        bits, key, value, waiting = self
        if len(waiting) + len(data) > _GATHER:
            data, capabilities = memoryview(data), transport.core.capabilities
            pace = _FASTEST if bits == _POLYVAL else chained_cycles(capabilities, bits)
            while whole := min(len(waiting) + len(data) - UNIT & -UNIT, _JOB_LENGTH):
                taken = max(whole - len(waiting), 0)
                lead = jobs.header(bits | jobs.LAST, whole) + key + value + waiting[:whole]
                value = batches.run_one(transport, (lead, data[:taken]), UNIT, pace)
                waiting, data = waiting[whole:], data[taken:]
        return Chain(bits, key, value, waiting + data)

    def filled(self) -> Chain:
        """Add zeros up to a block."""
        bits, key, value, waiting = self
        gap = -len(waiting) % UNIT
        return Chain(bits, key, value, waiting + bytes(gap)) if gap else self

    def job(self, blocks: bytes) -> bytes:
        """Return the job that gives the last value. `blocks` are what waits, in its final form."""
        return jobs.header(self.bits, len(blocks)) + self.key + self.value + blocks


def cbc_mac(key: jobs.Key, first: bytes = b"") -> Chain:
    return Chain(jobs.CBC_MAC | key[0], key[1], _ZERO, first)


def polyval(key: bytes) -> Chain:
    """Its value is POLYVAL's with the bytes reversed, as in Appendix A of RFC 8452."""
    number = int.from_bytes(key, "little")
    subkey = number >> 1 ^ (number & 1) * (0xE1 << 120)
    return Chain(_POLYVAL, subkey.to_bytes(UNIT, "big"), _ZERO, b"")


def ecb_job(key: jobs.Key, blocks: bytes, opcode: int = jobs.ECB_ENCRYPT) -> bytes:
    return jobs.header(opcode | key[0], len(blocks)) + key[1] + blocks


def encrypted(transport: Transport, key: jobs.Key, blocks: bytes) -> bytes:
    """Encrypt a few blocks, in a transfer of their own."""
    return transport.exchange(ecb_job(key, blocks, jobs.ECB_ENCRYPT | jobs.LAST), len(blocks))


def run(transport: Transport, batch: Sequence[bytes], result_size: int) -> bytes:
    """Run whole jobs as one batch."""
    joined = bytearray().join(batch)
    joined[-len(batch[-1])] |= jobs.LAST
    if len(joined) <= 2 * _GATHER and result_size <= SMALL:
        return transport.exchange(bytes(joined), result_size)
    return batches.run_one(transport, (joined,), result_size, _FASTEST)
