"""Finds out whether a DMA on the coherent port really sees the CPU's caches, both ways."""

from __future__ import annotations

import os
from typing import Any

from aesha3 import layout
from aesha3.board.memory import Pool, Sync, no_upkeep, ranged, skip
from aesha3.device import Device

_LINE = 64
_PAYLOAD, _DIGEST = 2048, 16
_BEYOND_L1 = 64 * 1024  # a Cortex-A9's holds half of this, and the L2 cache eight times as much


def stop_syncing_if_coherent(device: Device, pool: Pool) -> None:
    """Hash with no syncs, and compare with the digests that syncs give.

    Each payload is then in dirty lines, over memory that holds something else. Each digest lands
    under a line that the wipe before it left dirty. A design can be coherent with one level of
    cache only, so those lines are in L1 in one round, and in L2 in the other.
    """
    algorithm = min(device.hashes, key=lambda each: each.name)
    header = algorithm.closing | layout.HEADER_LAST.put(1)
    header |= layout.HEADER_LENGTH.put(_PAYLOAD) | layout.HEADER_OUTPUT_LENGTH.put(_DIGEST)
    batches = [header.to_bytes(16, "little") + os.urandom(_PAYLOAD) for _ in range(2)]

    def digests() -> list[bytes]:
        return [device.transport.exchange(jobs, _DIGEST) for jobs in batches]

    def right_after_touching(size: int) -> bool:
        def header_only(buffer: Any) -> tuple[Sync, Sync]:
            # With its header in memory the job is valid, so an incoherent DMA causes no fault.
            flush_range, _ = ranged(buffer)

            def flush(offset: int, _size: int) -> None:
                if not offset:
                    flush_range(0, _LINE)
                bytes(bytearray(size))

            return flush, skip

        pool.change_upkeep(header_only)
        return digests() == expected

    expected, coherent = digests(), False
    try:
        coherent = right_after_touching(0) and right_after_touching(_BEYOND_L1)
    finally:
        pool.change_upkeep(no_upkeep if coherent else ranged)
