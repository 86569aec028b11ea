"""Passes data of any length through an AES mode, a buffer at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from aesha3 import jobs
from aesha3.buffers import Bytes, Readable, result_file, safe_from, string
from aesha3.driver.batch import Batch, Region
from aesha3.driver.transport import SMALL, Transport

SMALL_PAYLOAD = SMALL - 5 * jobs.UNIT
"""The most data for which a job fits `Transport.exchange`."""

Lead = Callable[[int, int], bytes]
"""Gives a job's header and fields, from its payload's place in the stream and its length."""


def key_field(key: Readable) -> tuple[int, bytes]:
    """Return the header's bits and the field that bring this key."""
    key = string(key, "key")
    length = len(key)
    if length not in jobs.KEY_BITS:
        raise ValueError(f"Incorrect AES key length ({length} bytes)")
    return jobs.KEY_BITS[length], key + bytes(-length % jobs.UNIT)


class Pass:
    """One call's data, which starts at byte `position` of its stream."""

    def __init__(self, lead: Lead, position: int, data: Bytes, output: memoryview | None) -> None:
        self._lead = lead
        self._position = position
        self._data = memoryview(data) if output is None else safe_from(output, data)
        self._output = output
        self._file = result_file(len(data) if output is None else 0)
        self.completed = 0
        """How much of `output` is right, even if `run` fails."""
        self.exposed = 0
        """How much of it may have been written."""

    def run(self, transport: Transport) -> bytes | None:
        try:
            self._send(transport)
            return self._file.getvalue() if self._output is None else None
        except BaseException as error:
            vars(error).update(completed=self.completed, consumed=self.exposed)
            raise

    def _send(self, transport: Transport) -> None:
        transport.run(self._batches(transport))

    def _batches(self, transport: Transport) -> Iterator[Batch]:
        found = None if self._output is None else transport.user_memory.locate(self._output)
        start = 0
        if found and (self._position + found[0]) % jobs.UNIT == 0:
            start, (memory, offset, size) = found
            yield from self._copied(0, start, transport.capacity)
            for done in range(0, size, transport.max_transfer):
                step = min(transport.max_transfer, size - done)
                self.exposed = start + step
                yield self._batch(start, start + step, Region(memory, offset + done, step))
                start += step
        yield from self._copied(start, len(self._data), transport.capacity)

    def _copied(self, start: int, end: int, capacity: int) -> Iterator[Batch]:
        while start < end:
            stop = min(start + capacity - (self._position + start) % jobs.UNIT, end)
            yield self._batch(start, stop, None)
            start = stop

    def _batch(self, start: int, stop: int, into: Region | None) -> Batch:
        # A job starts at a block, so the part of it that earlier calls used is sent again.
        used = (self._position + start) % jobs.UNIT
        length = used + stop - start
        lead = self._lead(self._position + start - used, length) + bytes(used)

        def deliver(results: memoryview) -> None:
            if self._output is None:
                self._file.write(results[used:length])
                return
            if not into:
                self.exposed = max(self.exposed, stop)
                self._output[start:stop] = results[used:length]
            self.completed = stop

        return Batch((lead, self._data[start:stop]), jobs.padded(length), deliver, into)
