"""Runs one message through any mode.

It alone owns the choice of the short path, chunking, zero-copy and what a failed call leaves:

- The error's `completed` bytes of the output are right, and `consumed` may have been written.
- If `consumed` is 0 the cursor is as it was. Otherwise it follows the mode's `Recovery`.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from typing import Any, Final

import numpy as np

from aesha3.backend import Memory
from aesha3.buffers import Bytes, result_file, shift
from aesha3.driver.transport import HEADROOM, Transport
from aesha3.driver.user_memory import LINE
from aesha3.jobs.mode import Jobs, Mode, Recovery

SHORT = 4096
"""Up to this many bytes, two more copies cost less than the means to avoid them."""

SPENT: Final = "a call that failed part-way"

# Where a chunk's data goes in its buffer before the length of its lead is known.
_LEAD_ROOM = HEADROOM // 4

Place = tuple[str, int, Any]
"""The last call's name, the position in the message, and the mode's state."""

_Running = tuple[int, int, int, memoryview, bool]
"""A chunk's bounds, its body's size, its results, and whether those are in the user's memory."""


class Cursor:
    """Where a message stands. That is one value, so it changes whole or not at all."""

    __slots__ = ("_place",)

    _place: Place


def run(
    transport: Transport,
    mode: Mode,
    cursor: Cursor,
    call: str,
    data: Bytes,
    output: memoryview | None,
    closing: bool = False,
) -> bytes | None:
    """Pass the message's next bytes through, into `output` or else into the result."""
    size = len(data)
    if size > SHORT:
        return _Pass(transport, mode, cursor, call, data, output, closing).run()
    _, position, state = cursor._place
    text = b""
    if size or closing:
        lead, body, trailer, result_size, state = mode.jobs(position, state, data, closing)
        results = transport.exchange(lead + data[:body] + trailer, result_size)
        text = results[position & 15 : (position & 15) + body]
        if mode.waits:
            state, rest = mode.complete(state, results)
            text += rest
    # Each is the last step, so that an interrupt before it finds nothing changed.
    if output is None:
        cursor._place = call, position + size, state
        return text
    cursor._place, output[:] = (call, position + size, state), text
    return None


def whole(transport: Transport, mode: Mode, state: Any, data: Bytes) -> bytes:
    """Pass through a message that nothing follows."""
    return run(transport, mode, cursor_at(state), "", data, None) or b""


def cursor_at(state: Any) -> Cursor:
    cursor = Cursor()
    cursor._place = "", 0, state
    return cursor


def run_checked(
    transport: Transport,
    mode: Mode,
    cursor: Cursor,
    call: str,
    data: Bytes,
    output: memoryview | None,
    check: Callable[[Any], None],
) -> bytes | None:
    """Pass the message's last bytes through, and release none unless `check` passes its state.

    Any failure zeroes a separate output. One that overlaps the data takes a second pass instead,
    since the first would destroy the only copy.
    """
    trial = Cursor()
    trial._place = before = cursor._place
    if output is not None and shift(output, data) is not None:
        _Pass(transport, mode, trial, call, data, None, closing=True).only_state()
        _commit_if_refused(cursor, trial, check)
        return run(transport, mode, cursor, call, data, output, closing=True)
    file = result_file(len(data) if output is None else 0)
    written = file.getbuffer() if output is None else output
    try:
        run(transport, mode, trial, call, data, written, closing=True)
        _commit_if_refused(cursor, trial, check)
        if output is None:
            written.release()  # or `getvalue` would copy
        cursor._place, text = trial._place, file.getvalue() if output is None else None
    except BaseException as error:
        _erase(transport, file.getbuffer() if output is None else output)
        consumed = 0 if output is None else getattr(error, "consumed", 0)
        vars(error).update(completed=0, consumed=consumed)
        if consumed:
            cursor._place = SPENT, *before[1:]
        raise
    return text


def _commit_if_refused(cursor: Cursor, trial: Cursor, check: Callable[[Any], None]) -> None:
    try:
        check(trial._place[2])
    except ValueError:
        cursor._place = trial._place
        raise


def erase_separate(transport: Transport, output: memoryview | None, data: Bytes) -> None:
    if output is not None and shift(output, data) is None:
        _erase(transport, output)


def _erase(transport: Transport, output: memoryview) -> None:
    """Zero a buffer, behind the CPU's cache too if the DMA may have written it."""
    np.asarray(output).fill(0)
    if found := transport.user_memory.locate(output):
        found[0].flush(found[1], len(output))


class _Pass:
    """One long call. While the device has a chunk, the last is copied out and the next in."""

    def __init__(
        self,
        transport: Transport,
        mode: Mode,
        cursor: Cursor,
        call: str,
        data: Bytes,
        output: memoryview | None,
        closing: bool,
    ) -> None:
        self._transport, self._mode, self._cursor = transport, mode, cursor
        self._call, self._closing, self._output = call, closing, output
        self._before = cursor._place
        self._done = 0, self._before[2]
        """How much output is right, and the state after it."""
        self._consumed = 0
        self._pieces: io.BytesIO | bytes | None = b"" if output is None else None
        self._borrowed: tuple[int, bytes] | None = None

        target = None
        if output is not None:
            if (shift(output, data) or 0) > 0:
                data = bytes(data)  # early results would land on what is still unread
            target = transport.user_memory.locate(output)
        source = transport.user_memory.locate(data)
        # The DMA moves whole units, which must be the message's blocks.
        position = self._before[1]
        self._source = source if source and (source[1] - position) % 16 == 0 else None
        self._target = target if target and (target[1] - position) % 16 == 0 else None
        self._data = memoryview(data)

    def run(self) -> bytes | None:
        cursor, (_, position, state), size = self._cursor, self._before, len(self._data)
        try:
            if self._output is None:
                if size > self._transport.capacity - position % 16 or self._mode.extra:
                    self._pieces = result_file(size)
            else:
                # The worst is taken first, in case the recovery is itself interrupted.
                cursor._place = self._after_failure(0, state, size)
            self._transport.call(self._stream)
            pieces, place = self._pieces, (self._call, position + size, self._done[1])
            cursor._place, text = place, pieces.getvalue() if type(pieces) is io.BytesIO else pieces
        except BaseException as error:
            self._give_back()
            completed, consumed = (0 if self._output is None else self._done[0]), self._consumed
            cursor._place = self._after_failure(completed, self._done[1], consumed)
            vars(error).update(completed=completed, consumed=consumed)
            raise
        return text  # type: ignore[return-value]

    def only_state(self) -> None:
        """Run it, and drop the text."""
        self._pieces = None
        self._transport.call(self._stream)
        self._cursor._place = self._call, self._before[1] + len(self._data), self._done[1]

    def _after_failure(self, completed: int, state: Any, consumed: int) -> Place:
        if not consumed:
            return self._before
        position, recovery = self._before[1], self._mode.recovery
        if recovery is Recovery.RESUME:
            return self._call, position + completed, state
        return self._call if recovery is Recovery.SKIP else SPENT, position + consumed, state

    def _chunks(self) -> Iterator[tuple[int, int, bool]]:
        """Yield each chunk's bounds, and whether its results go straight to the user's memory."""
        transport, mode, size = self._transport, self._mode, len(self._data)
        start, position, capacity = 0, self._before[1], transport.capacity
        if self._target:
            # The DMA gets whole cache lines, so it cannot touch the bytes beside the output.
            extra = LINE if mode.extra else 0
            if start := -self._target[1] % LINE:
                yield 0, start, False
            end = start + (size - start - extra & -LINE)
            step = transport.link.max_transfer - extra if self._source else capacity
            while start < end:
                yield start, (start := min(start + step, end)), True
        while size - start > capacity - (position + start) % 16:
            yield start, (start := start + mode.chunk_size(position + start, capacity)), False
        if start < size or size == 0:
            yield start, size, False

    def _stream(self) -> None:
        transport, mode, data, source = self._transport, self._mode, self._data, self._source
        (_, position, state), end, turn = self._before, len(data), 0
        transport.expect(mode.cycles_a_byte(transport.core.capabilities))
        running: _Running | None = None
        for start, stop, direct in self._chunks():
            chunk, size, buffer = data[start:stop], stop - start, transport.for_jobs[turn]
            copies = not source or (position + start | size) & 15 != 0
            at, waiting, rest = 0, None, b""
            if running:
                # Results in the user's memory may have borrowed this chunk's first line.
                if copies and not running[4]:
                    at = _LEAD_ROOM
                    buffer.claim(at, at + size)[:] = chunk
                transport.link.finish()
                if mode.waits:
                    state, rest = mode.complete(state, running[3])
                if running[4]:
                    self._deliver(running, rest, state)
                else:
                    waiting = running
            jobs = mode.jobs(position + start, state, chunk, self._closing and stop == end)
            if not at:
                at = len(jobs[0])
                if copies:
                    buffer.claim(at, at + size)[:] = chunk
            results = self._send(turn, start, stop, jobs, at, copies, direct)
            if waiting:
                self._deliver(waiting, rest, state)
            running, state, turn = (start, stop, jobs[1], results, direct), jobs[4], 1 - turn
        assert running
        transport.link.finish()
        state, rest = mode.complete(state, running[3]) if mode.waits else (state, b"")
        self._deliver(running, rest, state)

    def _send(
        self, turn: int, start: int, stop: int, jobs: Jobs, at: int, copied: bool, direct: bool
    ) -> memoryview:
        """Start a chunk whose lead ends `at` a place in its buffer. Return its results' place."""
        lead, body, trailer, result_size, _ = jobs
        link, source = self._transport.link, self._source
        holder = buffer = self._transport.for_jobs[turn]
        begin, tail = at - len(lead), at + body if copied else at
        last, received = tail + len(trailer) + 15 & -16, result_size + 15 & -16
        buffer.results_at = at & -16
        buffer.claim(begin, last)[: at - begin] = lead
        if trailer:
            buffer.view[tail : tail + len(trailer)] = trailer

        if direct:
            memory, offset, results = self._expose(start, stop, received)
        else:
            # A block's result follows the block, so results may land on their own input. A trailer
            # with data in it could be overtaken, though.
            offset = buffer.results_at
            if not copied or body != stop - start:
                holder, offset = self._transport.for_results[turn], 0
            memory, results = holder.memory, holder.claim(offset, offset + received)
        link.receive(memory, offset, received)

        if copied or not source:
            link.send(buffer.memory, begin, last - begin)
        else:
            link.send(buffer.memory, begin, at - begin)
            link.send(source[0], source[1] + start, body)
            if trailer:
                link.send(buffer.memory, at, last - at)
        return results

    def _expose(self, start: int, stop: int, size: int) -> tuple[Memory, int, memoryview]:
        """Make the user's memory ready for results. What follows the text borrows the next line."""
        assert self._target
        assert self._output is not None
        memory, offset = self._target[0], self._target[1] + start
        if size > stop - start:
            self._borrowed = stop, bytes(self._output[stop : stop + LINE])
            memory.flush(offset + stop - start, LINE)
        # No dirty line may fall on a result. In place, sending the data sees to that.
        if not self._source or self._source[0].address + self._source[1] != (
            memory.address + self._target[1]
        ):
            memory.flush(offset, stop - start)
        self._consumed = stop
        return memory, offset, self._output[start : start + size]

    def _give_back(self) -> None:
        if self._borrowed and self._target and self._output is not None:
            at, line = self._borrowed
            self._output[at : at + LINE] = line
            self._target[0].flush(self._target[1] + at, LINE)
            self._borrowed = None

    def _deliver(self, chunk: _Running, rest: bytes, state: Any) -> None:
        start, stop, body, results, direct = chunk
        skip, output, pieces = self._before[1] + start & 15, self._output, self._pieces
        if direct:
            self._give_back()
        elif output is not None:
            if stop > self._consumed:
                self._consumed = stop
            if rest:
                output[start + body : stop] = rest
            output[start : start + body], self._done = results[skip : skip + body], (stop, state)
        elif type(pieces) is io.BytesIO:
            pieces.write(results[skip : skip + body])
            pieces.write(rest)
        elif pieces is not None:
            self._pieces = results[skip : skip + body].tobytes()
        self._done = stop, state
