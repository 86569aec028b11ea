"""A loop of known length, which turns time into instructions where callgrind cannot."""

from __future__ import annotations

INSTRUCTIONS = 450_000
"""In one `run`, by callgrind, with Python 3.11 on x86-64."""


class _Cursor:
    def __init__(self) -> None:
        self.view, self.at = memoryview(bytearray(1024)), 0

    def put(self, data: bytes) -> None:
        stop = self.at + len(data)
        self.view[self.at : stop] = data
        self.at = min(stop + 15 & -16, 512)


def run() -> None:
    """Do what a driver does: calls, attributes, slices and small sums."""
    cursor = _Cursor()
    for index in range(100):
        cursor.put(index.to_bytes(8, "little") + b"job")
