"""Many packets in few transfers. numpy plans their jobs, and moves their bytes in 16-byte units.

A packet's jobs are an *opening*, which hashes `aad` and the nonce, tapped CTR *pieces*, and a
*closing*, which returns the inner digest. With one hash slot there is one piece, and they go in
that order. With more, the packets are shared among lanes, and each round sends a piece of every
lane. Results leave in order, so a closing waits a round, for its slot to drain.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from aesha3 import jobs
from aesha3.aead._batch import Batched, Fields, bounds_of, units
from aesha3.aead._message import Message
from aesha3.aead._suite import NONCE_SIZE, TRAILER_SIZE, Suite
from aesha3.buffers import Bytes
from aesha3.driver.batch import Batch, Filler
from aesha3.jobs import UNIT
from aesha3.work import bulk, scheduling
from aesha3.work.items import lengths_of
from aesha3.work.rows import WHOLE_UNIT
from aesha3.work.scheduling import Numbers

_PADDING = np.array([bytes(size) for size in range(UNIT)], dtype=object)
_OPENING, _PIECE, _CLOSING = range(3)


class Packets(Batched):
    def __init__(self, suite: Suite, encrypting: bool, fields: Fields, lengths: Numbers) -> None:
        self._digest_units = jobs.padded(suite.algorithm.digest_size) // UNIT
        super().__init__(encrypting, fields, lengths, self._digest_units)
        self._suite = suite
        self._leads = lengths_of(self._aads) + NONCE_SIZE

        slots = suite.device.capabilities.slots
        self._lanes = max(min(slots // 2, scheduling.LANES), 1)
        self._turns = slots // self._lanes
        self._width = scheduling.cell_width(suite.algorithm.rate) if slots > 1 else 1 << 24
        self._pieces = -(-lengths // self._width)

    def tags(self) -> list[bytes]:
        suite, size = self._suite, self._suite.algorithm.digest_size
        ends = self._bounds[1:] - self._digest_units
        costs = units(self._leads) + units(self._lengths) + 2 * self._pieces + 3
        for index in self._run(suite.device.transport, costs):
            nonce, data, aad, output = self._alone(index)
            digest = Message(suite, self._encrypting, nonce, data, aad).inner_digest(output)
            self.output.data[ends[index] * UNIT :][:size] = digest
        digests = self.output.view(WHOLE_UNIT)[ends[:, None] + np.arange(self._digest_units)]
        inner = digests.view(np.uint8)[:, :size]
        tags = bulk.digests(suite.device, suite.algorithm, suite.outer, inner, size, as_array=False)
        assert isinstance(tags, list)
        return tags

    def _batch(self, span: slice) -> Batch:
        suite, leads, pieces = self._suite, self._leads[span], self._pieces[span]
        tape, lead_starts, data_starts = self._tape(span)

        # A row for each job, packet by packet. Sizes and places are in units.
        firsts = bounds_of(pieces + 2)
        openings, closings = firsts[:-1], firsts[1:] - 1
        packet = np.arange(len(pieces)).repeat((pieces + 2).astype(np.intp))
        step = np.arange(len(packet)) - firsts[packet] - 1
        kind = np.full(len(packet), _PIECE)
        kind[openings], kind[closings] = _OPENING, _CLOSING
        length = np.minimum(self._lengths[span][packet] - step * self._width, self._width)
        length[openings], length[closings] = leads, TRAILER_SIZE
        block = step * (self._width // UNIT)
        source = data_starts[packet] + block - 2
        source[openings] = lead_starts - 1
        tapped = kind == _PIECE
        size, result = units(length) + 1 + tapped, units(length) * tapped
        result[closings] = self._digest_units
        order, slot = self._schedule(pieces, packet, step, kind)
        place, result_place = _places(size, order), _places(result, order)

        opening = suite.algorithm.absorbing | jobs.FROM_LAST_CONTEXT | jobs.KEEP
        kinds = b"".join(map(jobs.header, (opening, suite.tapped(self._encrypting), suite.closing)))
        headers = np.frombuffer(kinds, "<u8").reshape(3, 2)[kind]
        headers[:, 0] |= (length << jobs.LENGTH_SHIFT | slot << jobs.SLOT_SHIFT).astype(np.uint64)
        headers[order[-1], 0] |= np.uint64(jobs.LAST)
        nonces = np.frombuffer(b"".join(self._nonces[span]), ">u4").reshape(-1, NONCE_SIZE // 4)
        counters = np.column_stack((nonces[packet[tapped]], block[tapped] + 1)).astype(">u4")

        def write(view: memoryview) -> None:
            stream = np.frombuffer(view, WHOLE_UNIT)
            # What this puts in the place of a header, counter or trailer is then replaced.
            tape.take(_ranges(source[order], size[order]), out=stream, mode="clip")
            stream[place] = headers.view(WHOLE_UNIT)[:, 0]
            stream[place[tapped] + 1] = counters.view(WHOLE_UNIT)[:, 0]
            stream.view(">u8")[2 * place[closings] + 2] = 8 * (leads - NONCE_SIZE)

        def deliver(view: memoryview) -> None:
            output = self.output.view(WHOLE_UNIT)[self._bounds[span.start] :][: len(view) // UNIT]
            indices = _ranges(result_place, result)
            np.frombuffer(view, WHOLE_UNIT).take(indices, out=output, mode="clip")

        context = jobs.header(suite.algorithm.absorbing | jobs.FROM_CONTEXT | jobs.KEEP)
        parts = suite.key_job, context, suite.inner, Filler(int(size.sum()) * UNIT, write)
        return Batch(parts, int(result.sum()) * UNIT, deliver)

    def _tape(self, span: slice) -> tuple[NDArray[np.void], Numbers, Numbers]:
        """Return the payloads end to end, and the units at which the leads and the data start."""
        leads, items = self._leads[span], self._items[span]
        lengths = lengths_of(items)
        parts: list[Bytes] = [b""] * (5 * len(items))
        parts[::5], parts[1::5], parts[3::5] = self._aads[span], self._nonces[span], items
        parts[2::5] = _PADDING[-leads % UNIT].tolist()
        parts[4::5] = _PADDING[-lengths % UNIT].tolist()
        starts = bounds_of(units(leads) + units(lengths))[:-1]
        return np.frombuffer(b"".join(parts), WHOLE_UNIT), starts, starts + units(leads)

    def _schedule(
        self, pieces: Numbers, packet: Numbers, step: Numbers, kind: Numbers
    ) -> tuple[NDArray[np.intp], Numbers]:
        """Return the order in which the jobs go, and each one's slot."""
        if self._turns == 1:
            return np.arange(len(packet)), np.zeros_like(packet)
        rounds = bounds_of(np.maximum(pieces, 1))
        lane = rounds[:-1] * self._lanes // rounds[-1]
        first_round = rounds[:-1] - rounds[lane.searchsorted(lane)]
        when = first_round[packet] + np.maximum(step, kind == _CLOSING)
        # A lane's next packet opens while the last one's digest is on its way, so in another slot.
        slot = lane + np.arange(len(pieces)) % self._turns * self._lanes
        return when.argsort(kind="stable"), slot[packet]


def _places(counts: Numbers, order: NDArray[np.intp]) -> Numbers:
    """Return where each run starts, if they stand in that order."""
    places = np.empty_like(counts)
    places[order] = bounds_of(counts[order])[:-1]
    return places


def _ranges(starts: Numbers, counts: Numbers) -> NDArray[np.intp]:
    """Return the ranges with those starts and lengths, joined."""
    bounds = bounds_of(counts)
    indices = (starts - bounds[:-1]).astype(np.intp).repeat(counts.astype(np.intp))
    indices += np.arange(len(indices))
    return indices
