"""The wrapping function of NIST SP 800-38F, and its inverse.

Each step needs the result of the one before, and the host XORs a count in between. So each is a
transfer: six for every 8 bytes.
"""

from __future__ import annotations

from typing import Final

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, stream
from aesha3.modes.ecb import Ecb

HALF: Final = UNIT // 2
_PASSES = 6


def wrap(transport: Transport, key: jobs.Key, text: bytes) -> bytes:
    """Wrap a check value of 8 bytes and what follows it. One block is simply encrypted."""
    lead, exchange = _lead(jobs.ECB_ENCRYPT, key), transport.exchange
    if len(text) == UNIT:
        return exchange(lead + text, UNIT)
    check, *halves = _halves(text)
    for step in range(_PASSES * len(halves)):
        block = exchange(lead + check + halves[step % len(halves)], UNIT)
        check, halves[step % len(halves)] = _counted(block[:HALF], step), block[HALF:]
    return check + b"".join(halves)


def unwrap(transport: Transport, key: jobs.Key, text: memoryview) -> None:
    """Unwrap in place. The result is still to be checked, so no copy of it is left behind."""
    mode, cursor = Ecb(key, True), stream.cursor_at(None)
    if len(text) == UNIT:
        stream.run(transport, mode, cursor, "", text, text)
        return
    lead, count = _lead(jobs.ECB_DECRYPT, key), len(text) // HALF - 1
    block = memoryview(bytearray(UNIT))
    try:
        for step in reversed(range(_PASSES * count)):
            half = text[HALF * (1 + step % count) :][:HALF]
            block[:HALF], block[HALF:] = _counted(text[:HALF], step), half
            if step < count:  # the last pass gives the key itself
                stream.run(transport, mode, cursor, "", block, block)
            else:
                block[:] = transport.exchange(lead + block, UNIT)
            text[:HALF], half[:] = block[:HALF], block[HALF:]
    finally:
        block[:] = bytes(UNIT)


def _lead(opcode: int, key: jobs.Key) -> bytes:
    return jobs.header(opcode | jobs.LAST | key[0], UNIT) + key[1]


def _halves(text: bytes) -> list[bytes]:
    return [text[at : at + HALF] for at in range(0, len(text), HALF)]


def _counted(check: Bytes, step: int) -> bytes:
    return (int.from_bytes(check, "big") ^ step + 1).to_bytes(HALF, "big")
