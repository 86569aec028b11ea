"""The wrapping function of NIST SP 800-38F, and its inverse.

Each step needs the result of the one before, and the host XORs a count in between. So each is a
transfer: six for every 8 bytes.
"""

from __future__ import annotations

from typing import Final

from aesha3 import jobs
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT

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


def unwrap(transport: Transport, key: jobs.Key, text: bytes) -> bytes:
    lead, exchange = _lead(jobs.ECB_DECRYPT, key), transport.exchange
    if len(text) == UNIT:
        return exchange(lead + text, UNIT)
    check, *halves = _halves(text)
    for step in reversed(range(_PASSES * len(halves))):
        block = exchange(lead + _counted(check, step) + halves[step % len(halves)], UNIT)
        check, halves[step % len(halves)] = block[:HALF], block[HALF:]
    return check + b"".join(halves)


def _lead(opcode: int, key: jobs.Key) -> bytes:
    return jobs.header(opcode | jobs.LAST | key[0], UNIT) + key[1]


def _halves(text: bytes) -> list[bytes]:
    return [text[at : at + HALF] for at in range(0, len(text), HALF)]


def _counted(check: bytes, step: int) -> bytes:
    return (int.from_bytes(check, "big") ^ step + 1).to_bytes(HALF, "big")
