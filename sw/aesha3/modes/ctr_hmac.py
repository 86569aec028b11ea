"""AES-CTR whose ciphertext goes through the tap into HMAC's inner hash.

A hash's context can be saved only at the end of a hash block, and by a job with a payload. So each
chunk of a long message ends with a *joint*: the AES block in which a hash block ends. The joints go
through AES beforehand. A joint's ciphertext then ends one chunk's hash and starts the next one's.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

import numpy as np

from aesha3 import jobs, layout
from aesha3.algorithms import Algorithm
from aesha3.buffers import Bytes
from aesha3.driver.core import Capabilities
from aesha3.driver.transport import Transport
from aesha3.jobs import CONTEXT_SIZE, NONCE_SIZE, UNIT, batches, padded, slots, table
from aesha3.jobs.arguments import Checked, flat, lengths_of, rows_of
from aesha3.jobs.columns import (
    WHOLE_UNIT,
    Column,
    Fixed,
    Listed,
    Numbers,
    Rows,
    Strings,
    bounds_of,
    column_of,
    counter_blocks,
    headers,
    ranges,
    row_items,
    sizes_of,
)
from aesha3.jobs.mode import Jobs, Mode, Recovery
from aesha3.jobs.results import Deliver
from aesha3.modes import ctr, hmac, sponge

_TRAILER_SIZE: Final = 8
"""The bytes that end the authenticated message, and give the length of `aad` in bits."""

_CTR: Final = jobs.ctr(NONCE_SIZE, UNIT - 1, little_endian=False)
_LONGEST_PENDING = 1024


class Suite(NamedTuple):
    """One object's keys."""

    algorithm: Algorithm
    key: jobs.Key
    mac_key: hmac.Key

    def tapped(self, decrypts: bool) -> int:
        """Return the bits of a CTR job whose ciphertext also goes into the hash."""
        rate = self.algorithm.absorbing ^ layout.HEADER_OPCODE.put(layout.Opcode.SPONGE)
        tap = jobs.TAP_PAYLOAD if decrypts else jobs.TAP_RESULT
        return _CTR | rate | jobs.FROM_SLOT | jobs.KEEP | tap

    def closing(self) -> int:
        """Return the bits of the job that takes the trailer and gives the tag."""
        size = self.algorithm.digest_size
        return self.algorithm.closing | jobs.FROM_SLOT | jobs.OUTER | size << jobs.OUTPUT_SHIFT


class CtrHmac(Mode):
    """One whole message. Its state is a context and the bytes that wait, and at last the tag."""

    __slots__ = ("_aad_size", "_cut", "_joints", "_nonce", "_period", "_phase", "_suite", "_tapped")

    recovery, extra, waits = Recovery.NEVER, CONTEXT_SIZE, True

    def __init__(
        self,
        transport: Transport,
        suite: Suite,
        decrypts: bool,
        nonce: bytes,
        data: Bytes,
        aad_size: int,
    ) -> None:
        self._key_bits, self._key = suite.key
        self._suite, self._nonce, self._aad_size = suite, nonce, aad_size
        self._tapped = suite.tapped(decrypts)
        if len(data) <= transport.capacity:
            return
        # With a period of whole blocks of both kinds, every joint is cut at the same byte.
        rate = suite.algorithm.rate
        common = math.lcm(rate, UNIT)
        self._period = transport.capacity // common * common
        boundary = self._period - (aad_size + NONCE_SIZE + self._period) % rate
        self._phase, self._cut = padded(boundary), (boundary - 1) % UNIT + 1
        starts = range(self._phase - UNIT, len(data) - UNIT, self._period)
        given = [bytes(data[start : start + UNIT]) for start in starts]
        counters = np.frombuffer(b"".join(map(self._counter, starts)), np.uint8).reshape(-1, UNIT)
        passed = list(map(bytes, ctr.run(transport, suite.key, counters, given)))
        self._joints = list(zip(given if decrypts else passed, passed, strict=True))
        """Each one's ciphertext and output."""

    def jobs(self, position: int, state: tuple[bytes, bytes], data: Bytes, closing: bool) -> Jobs:
        (context, pending), algorithm = state, self._suite.algorithm
        body = len(data) if closing else len(data) - UNIT
        start = jobs.FROM_CONTEXT if context else 0
        opening = jobs.job(algorithm.absorbing | start | jobs.KEEP, pending, context)
        if closing:
            opening = self._suite.mac_key.outer_job + opening
        header = jobs.header(self._tapped | self._key_bits, body)
        lead = b"".join((opening, header, self._key, self._counter(position)))
        if closing:
            length = (8 * self._aad_size).to_bytes(_TRAILER_SIZE, "big")
            trailer = bytes(-body % UNIT) + jobs.job(self._suite.closing() | jobs.LAST, length)
            return (
                lead,
                body,
                trailer,
                padded(body) + algorithm.digest_size,
                (padded(body), None, b""),
            )
        secret, output = self._joints[(position + len(data) - self._phase) // self._period]
        bits = algorithm.absorbing | jobs.FROM_SLOT | jobs.SAVE | jobs.LAST
        trailer = jobs.job(bits, secret[: self._cut])
        return lead, body, trailer, body + CONTEXT_SIZE, (body, secret[self._cut :], output)

    def complete(self, state: Any, results: Bytes) -> tuple[Any, bytes]:
        start, pending, output = state
        if pending is None:
            return bytes(results[start : start + self._suite.algorithm.digest_size]), b""
        return (bytes(results[start:]), pending), output

    def chunk_sizes(self, position: int, most: int) -> tuple[int, int]:
        return self._phase, self._period

    def cycles_a_byte(self, capabilities: Capabilities) -> float:
        return sponge.cycles_a_byte(self._suite.algorithm, capabilities)

    def _counter(self, position: int) -> bytes:
        return self._nonce + (1 + position // UNIT).to_bytes(UNIT - NONCE_SIZE, "big")


def start(transport: Transport, suite: Suite, nonce: bytes, aad: Bytes) -> tuple[bytes, bytes]:
    """Return a message's first state."""
    block = suite.mac_key.inner_block
    if len(aad) <= _LONGEST_PENDING:
        return b"", b"".join((block, aad, nonce))
    context, pending = sponge.absorb(transport, suite.algorithm, b"", block, aad)
    return context, pending + nonce


def many(
    transport: Transport,
    suite: Suite,
    decrypts: bool,
    packets: tuple[Rows, Checked, Checked],
    deliver: Deliver,
) -> list[int]:
    """Run the packets' nonces, texts and associated data. Return those that fit no buffer.

    Each result is the text, padded, and then the tag. `deliver` may write on them. A packet's jobs
    are an opening, which hashes `aad` and the nonce, tapped CTR jobs, and a closing.
    """
    nonces, texts, aads = packets
    algorithm, capabilities = suite.algorithm, transport.core.capabilities
    leads: Checked
    if type(aad_size := sizes_of(aads)) is not int:
        leads = Strings(map(b"".join, zip(aads, row_items(nonces).tolist(), strict=True)))
    else:
        leads = np.concatenate((rows_of(aads, aad_size, "aad"), nonces), 1) if aad_size else nonces
    opening = jobs.ecb_job(suite.key) + suite.mac_key.opening()
    pace = sponge.cycles_a_byte(algorithm, capabilities, together=True)
    if capabilities.slots > 1:
        packets = nonces, texts, leads
        cut_up, oversize = _interleaved(transport, suite, decrypts, opening, packets, deliver)
        batches.run(transport, cut_up, pace)
        return oversize
    text = column_of(texts)
    rows = _table(suite, decrypts, nonces, column_of(leads), text, aad_size)
    sizes = padded(text.size) + padded(algorithm.digest_size)
    return rows.run(transport, opening, sizes, deliver, pace, over_jobs=True)


def _table(
    suite: Suite,
    decrypts: bool,
    nonces: Rows,
    lead: Column,
    text: Column,
    aad_size: Any,
    block: Any = 0,
    slot: Any = 0,
    kinds: tuple[Any, Any, Any] = (None, None, None),
) -> table.Table:
    """Return rows of an opening, a piece from that `block` and a closing, or `kinds` of those."""
    opens, taps, closes = kinds
    trailers: Any = np.asarray(8 * aad_size, ">u8")
    slot = slot << jobs.SLOT_SHIFT
    opening = suite.algorithm.absorbing | jobs.FROM_LAST_CONTEXT | jobs.KEEP
    columns = [
        headers(opening, lead.size & jobs.MAX_LENGTH, slot, present=opens),
        lead,
        headers(suite.tapped(decrypts), text.size & jobs.MAX_LENGTH, slot, present=taps),
        counter_blocks(nonces, block + 1, taps),
        text,
        headers(suite.closing(), _TRAILER_SIZE, slot, present=closes),
        Fixed(trailers if trailers.ndim else trailers.tobytes(), closes),
    ]
    return table.Table(len(nonces), columns)


def _interleaved(
    transport: Transport,
    suite: Suite,
    decrypts: bool,
    opening: bytes,
    packets: tuple[Rows, Checked, Checked],
    deliver: Deliver,
) -> tuple[Iterator[batches.Batch], list[int]]:
    """Share the slots. Results leave in order, so a closing waits a round for its slot to drain."""
    nonces, texts, leads = packets
    width, digest_room = slots.piece_size(suite.algorithm.rate), padded(suite.algorithm.digest_size)
    lengths, lead_sizes = lengths_of(texts), lengths_of(leads)
    sizes = padded(lengths) + digest_room

    def batch(span: slice) -> batches.Batch:
        views, some_leads = list(map(flat, texts[span])), list(map(flat, leads[span]))
        counts = np.maximum(-(-lengths[span] // width), 1) + 1
        schedule = slots.Schedule(counts, transport.core.capabilities.slots)
        bounds = bounds_of(sizes[span])
        fillers: list[batches.Filler] = []
        places: list[Numbers] = []
        for turns in schedule:
            packet, opens = turns.message + span.start, turns.step == 0
            closes = turns.step == counts[turns.message] - 1
            pieces = slots.Pieces(views, lengths[span], turns, width)
            chosen = zip(turns.message.tolist(), opens.tolist(), strict=True)
            lead = Listed([some_leads[index] if first else b"" for index, first in chosen])
            aad_size, block = lead_sizes[packet] - NONCE_SIZE, turns.step * (width // UNIT)
            kinds = opens, ~closes, closes
            rows = _table(
                suite, decrypts, nonces[packet], lead, pieces, aad_size, block, turns.slot, kinds
            )
            fillers += rows.fillers(transport)
            starts = np.where(
                closes,
                bounds[turns.message + 1] - digest_room,
                bounds[turns.message] + block * UNIT,
            )
            places.append(ranges(starts >> 4, (padded(pieces.size) + closes * digest_room) >> 4))
        take = functools.partial(_deliver_in_order, deliver, span, np.concatenate(places))
        return table.batch(transport, opening, fillers, int(bounds[-1]), take)

    # A lead too long to share a buffer with a piece counts as too long for the batch.
    room = transport.most_results - UNIT
    costs = table.Ruler(
        len(nonces), np.where(lead_sizes > transport.capacity - width, room + 1, sizes)
    )
    oversize = costs.too_large(room)
    return map(batch, costs.spans(room, oversize)), oversize


def _deliver_in_order(deliver: Deliver, span: slice, places: Any, view: memoryview) -> None:
    ordered = np.empty(len(view), np.uint8)
    try:
        ordered.view(WHOLE_UNIT)[places] = np.frombuffer(view, WHOLE_UNIT)
        deliver(span, ordered.data)
    finally:
        ordered.fill(0)  # no tag has been checked yet
