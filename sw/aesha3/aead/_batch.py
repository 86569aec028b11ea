"""What every batch of packets shares: one array for its results, and its split into transfers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from aesha3.buffers import Bytes
from aesha3.driver.batch import Batch
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT
from aesha3.work.scheduling import Numbers

Fields = tuple[Sequence[Bytes], Sequence[Bytes], Sequence[Bytes]]
"""The packets' nonces, items and associated data."""


class Batched(ABC):
    """Only the first `lengths` bytes of each item are its data."""

    def __init__(
        self, encrypting: bool, fields: Fields, lengths: Numbers, trailing_units: int
    ) -> None:
        self._encrypting = encrypting
        self._nonces, self._items, self._aads = fields
        self._lengths = lengths
        self._bounds = bounds_of(units(lengths) + trailing_units)
        self.output = np.empty(self._bounds[-1] * UNIT, np.uint8)
        """Each packet's data after AES and then its hash, both padded."""

    @abstractmethod
    def tags(self) -> list[bytes]:
        """Fill `output`, and return each packet's tag."""

    def results(self) -> Iterator[memoryview]:
        """Yield each packet's data after AES."""
        starts = self._bounds[:-1] * UNIT
        spans = map(slice, starts.tolist(), (starts + self._lengths).tolist())
        return map(self.output.data.__getitem__, spans)

    @abstractmethod
    def _batch(self, span: slice) -> Batch: ...

    def _run(self, transport: Transport, costs: Numbers) -> list[int]:
        """Run the packets whose jobs, of `costs` units, fit a buffer. Return the others."""
        # A packet's results are never longer than its jobs.
        bounds, room = bounds_of(costs), transport.capacity // UNIT
        oversize: list[int] = []

        def batches() -> Iterator[Batch]:
            start = 0
            while start < len(costs):
                stop = int(bounds.searchsorted(bounds[start] + room, "right")) - 1
                if stop > start:
                    yield self._batch(slice(start, stop))
                else:
                    oversize.append(start)
                start = max(stop, start + 1)

        transport.run(batches())
        return oversize

    def _alone(self, index: int) -> tuple[bytes, Bytes, Bytes, memoryview]:
        """Return one packet's nonce, data and associated data, and its place in `output`."""
        length = self._lengths[index]
        output = self.output.data[self._bounds[index] * UNIT :][:length]
        data = memoryview(self._items[index])[:length]
        return bytes(self._nonces[index]), data, self._aads[index], output


def units(lengths: Numbers) -> Numbers:
    return (lengths + (UNIT - 1)) // UNIT


def bounds_of(counts: Numbers) -> Numbers:
    """Return where each run starts, and then where the last one ends."""
    return np.concatenate(([0], counts.cumsum()))
