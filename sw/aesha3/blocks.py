"""Passes data of any length through an AES mode, a buffer at a time."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from aesha3 import jobs
from aesha3.buffers import address, result_file
from aesha3.driver.batch import Batch
from aesha3.driver.transport import SMALL, Transport

SMALL_PAYLOAD = SMALL - 5 * jobs.UNIT
"""The most data for which a job fits `Transport.exchange`."""

Lead = Callable[[int, int], bytes]
"""Gives a job's header and fields, from its payload's place in the stream and its length."""


def key_field(key: bytes | memoryview) -> tuple[int, bytes]:
    """Return the header's bits and the field that bring this key."""
    length = len(key)
    if length not in jobs.KEY_BITS:
        raise ValueError(f"Incorrect AES key length ({length} bytes)")
    return jobs.KEY_BITS[length], bytes(key) + bytes(-length % jobs.UNIT)


class Pass:
    """One call's data, which starts at byte `position` of its stream."""

    def __init__(
        self, lead: Lead, position: int, data: bytes | memoryview, output: memoryview | None
    ) -> None:
        self._lead = lead
        self._position = position
        self._data = memoryview(data)
        if output is not None and 0 < address(output) - address(self._data) < len(data):
            # Early results would land on data that is still to be read.
            self._data = memoryview(bytes(data))
        self._output = output
        self._file = result_file(len(data) if output is None else 0)
        self.exposed = 0
        """How much of `output` may have been written, even if `run` fails."""

    def run(self, transport: Transport) -> bytes | None:
        transport.run(self._batches(transport.capacity))
        return self._file.getvalue() if self._output is None else None

    def _batches(self, capacity: int) -> Iterator[Batch]:
        start = 0
        while start < len(self._data):
            # A job starts at a block, so the part of it that earlier calls used is sent again.
            used = (self._position + start) % jobs.UNIT
            stop = min(start + capacity - used, len(self._data))
            length = used + stop - start
            lead = self._lead(self._position + start - used, length) + bytes(used)
            deliver = functools.partial(self._deliver, start, stop, used)
            yield Batch((lead, self._data[start:stop]), jobs.padded(length), deliver)
            start = stop

    def _deliver(self, start: int, stop: int, used: int, results: memoryview) -> None:
        results = results[used : used + stop - start]
        if self._output is None:
            self._file.write(results)
        else:
            self.exposed = stop
            self._output[start:stop] = results
