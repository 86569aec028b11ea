"""CMAC of SP 800-38B: a CBC-MAC whose last block is masked with a subkey. Blocks are integers."""

from __future__ import annotations

from aesha3 import jobs
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches
from aesha3.modes.chain import Chain

_POLYNOMIAL = 1 << 128 | 0x87


def double(block: int) -> int:
    return block << 1 ^ (block >> 127) * _POLYNOMIAL


def padded(rest: bytes) -> bytes:
    """Add a one bit, and zeros up to a block."""
    return rest + b"\x80" + bytes(~len(rest) % UNIT)


def masked(data: bytes, mask: int) -> bytes:
    """XOR the last 16 bytes."""
    return data[:-UNIT] + (int.from_bytes(data[-UNIT:], "big") ^ mask).to_bytes(UNIT, "big")


def numbers(results: bytes) -> list[int]:
    return [int.from_bytes(results[at : at + UNIT], "big") for at in range(0, len(results), UNIT)]


def subkey(transport: Transport, key: jobs.Key) -> int:
    """Return K1."""
    return double(int.from_bytes(batches.encrypted(transport, key, bytes(UNIT)), "big"))


def ending(size: int, subkey: int) -> tuple[bytes, int]:
    """Return the padding of a message of that size, and the mask of its last block."""
    if size and not size % UNIT:
        return b"", subkey
    return b"\x80" + bytes(~size % UNIT), double(subkey)


def job(mac: Chain, subkey: int) -> bytes:
    """Return the job whose result is the CMAC of all that `mac` has absorbed."""
    padding, mask = ending(len(mac.waiting), subkey)
    return mac.job(masked(mac.waiting + padding, mask))


def tag(transport: Transport, mac: Chain, subkey: int) -> bytes:
    return batches.run_whole(transport, (job(mac, subkey),), UNIT)
