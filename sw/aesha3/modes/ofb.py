"""Output feedback. Its state is the block whose encryption is the present block's keystream."""

from __future__ import annotations

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.core import Capabilities
from aesha3.jobs import UNIT
from aesha3.jobs.mode import Jobs, Mode, Recovery, chained_cycles


class Ofb(Mode):
    __slots__ = ()

    recovery = Recovery.NEVER
    waits = True

    def __init__(self, key: jobs.Key) -> None:
        self._key_bits, self._key = key[0] | jobs.OFB | jobs.LAST, key[1]

    def jobs(self, position: int, state: bytes, data: Bytes, closing: bool) -> Jobs:
        skipped = position % UNIT
        size = skipped + len(data)
        lead = jobs.header(self._key_bits, size) + self._key + state + bytes(skipped)
        # The last whole block's keystream is its result XOR its input, which may be gone by then.
        end = size & -UNIT
        last = data[max(end - UNIT - skipped, 0) : end - skipped] if end else state
        return lead, len(data), b"", size, (end, int.from_bytes(last, "big"))

    def complete(self, state: tuple[int, int], results: Bytes) -> tuple[bytes, bytes]:
        end, block = state
        if end:
            block ^= int.from_bytes(results[end - UNIT : end], "big")
        return block.to_bytes(UNIT, "big"), b""

    def cycles_a_byte(self, capabilities: Capabilities) -> float:
        return chained_cycles(capabilities, self._key_bits)
