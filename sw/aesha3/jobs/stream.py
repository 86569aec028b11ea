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
"""Up to this many bytes are not worth a sleep, or a search among the user's DMA buffers."""

SPENT: Final = "a call that failed part-way"

# Where a chunk's data goes in its buffer before the length of its lead is known.
_LEAD_ROOM = HEADROOM // 4

Place = tuple[str, int, Any]
"""The last call's name, the position in the message, and the mode's state."""

_Running = tuple[int, int, memoryview | None, tuple[Memory, int, int]]
"""A chunk's bounds, its text unless that goes straight to the user, and where its results are."""

_RESUME, _SKIP = Recovery.RESUME, Recovery.SKIP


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
    _, position, state = before = cursor._place
    if size * mode.spread > SHORT:
        locate, room = transport.user_memory.locate, transport.capacity // mode.spread
        if (
            size + position % 16 > room
            or (type(data) is not bytes and locate(data))  # cheaper than the call
            or (output and locate(output))
        ):
            return _Pass(transport, mode, cursor, call, data, output, closing).run()
    elif not (size or closing):
        cursor._place = call, position, state
        return b"" if output is None else None
    jobs = mode.jobs(position, state, data, closing)
    try:
        text, cursor._place = transport.call(
            _one_chunk, transport, mode, cursor, call, position + size, data, output, jobs
        )
    except BaseException as error:
        done = 0 if cursor._place is before else size
        vars(error).update(completed=done, consumed=done)
        raise
    return text


def _one_chunk(
    transport: Transport,
    mode: Mode,
    cursor: Cursor,
    call: str,
    end: int,
    data: Bytes,
    output: memoryview | None,
    jobs: Jobs,
) -> tuple[bytes | None, Place]:
    """What `_Pass` does, for the commonest call: there is nothing to overlap or to locate."""
    lead, body, trailer, result_size, state = jobs
    link, buffer = transport.link, transport.buffers[0]
    at, view = len(lead), buffer.view
    buffer.used = last = at + body + len(trailer) + 15 & -16
    buffer.results_at = offset = at & -16
    view[:at] = lead
    view[at : at + len(data)] = data
    if trailer:
        view[at + body : at + body + len(trailer)] = trailer
    holder, received = buffer, result_size + 15 & -16
    if mode.extra:
        buffer.used += mode.extra
        if body != len(data):
            holder, offset, at = transport.for_results[0], 0, at & 15
            holder.used = received
    if body > SHORT or len(trailer) > SHORT:
        transport.expect(mode.cycles_a_byte(transport.core.capabilities))
    else:
        link.pace = 0
    link.start(buffer.memory, 0, last, (holder.memory, offset, received))
    link.finish()
    text: Bytes = holder.view[at : at + body]
    if mode.waits:
        state, rest = mode.complete(state, holder.view[offset : offset + received])
        text = b"".join((text, rest)) if rest else text
    if output is None:
        return bytes(text), (call, end, state)
    cursor._place, output[:] = (call, end, state), text
    return None, cursor._place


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


def _nowhere(data: Bytes) -> tuple[Memory, int] | None:
    return None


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
        self._file: io.BytesIO | None = None
        self._borrowed: tuple[int, bytes] | None = None

        # The DMA moves whole units, which must be the message's blocks.
        locate, position = transport.user_memory.locate, self._before[1]
        distance = None if output is None else shift(output, data)
        if distance and distance > 0:
            data = bytes(data)  # early results would land on what is still unread
        if mode.spread > 1:
            locate = _nowhere
        source = locate(data)
        self._target = self._source = (
            source if source and (source[1] - position) % 16 == 0 else None
        )
        if distance != 0:
            target = None if output is None else locate(output)
            self._target = target if target and (target[1] - position) % 16 == 0 else None
        self._data = memoryview(data)

    def run(self) -> bytes | None:
        cursor, (_, position, state), size = self._cursor, self._before, len(self._data)
        try:
            if self._output is None:
                self._file = result_file(size)
            else:
                # The worst is taken first, in case the recovery is itself interrupted.
                cursor._place = self._after_failure(0, state, size)
            self._transport.call(self._stream)
            place = self._call, position + size, self._done[1]
            cursor._place, text = place, self._file.getvalue() if self._file else None
        except BaseException as error:
            self._give_back()
            completed, consumed = (0 if self._output is None else self._done[0]), self._consumed
            cursor._place = self._after_failure(completed, self._done[1], consumed)
            vars(error).update(completed=completed, consumed=consumed)
            raise
        return text

    def only_state(self) -> None:
        """Run it, and drop the text."""
        self._transport.call(self._stream)
        self._cursor._place = self._call, self._before[1] + len(self._data), self._done[1]

    def _after_failure(self, completed: int, state: Any, consumed: int) -> Place:
        if not consumed:
            return self._before
        position, recovery = self._before[1], self._mode.recovery
        if recovery is _RESUME:
            return self._call, position + completed, state
        return self._call if recovery is _SKIP else SPENT, position + consumed, state

    def _chunks(self) -> Iterator[tuple[int, int, bool]]:
        """Yield each chunk's bounds, and whether its results go straight to the user's memory."""
        transport, mode, size = self._transport, self._mode, len(self._data)
        start, position, capacity = 0, self._before[1], transport.capacity // mode.spread & -16
        if self._target:
            # The DMA gets whole cache lines, so it cannot touch the bytes beside the output.
            extra = LINE if mode.extra else 0
            if start := -self._target[1] % LINE:
                yield 0, start, False
            end = start + (size - start - extra & -LINE)
            step = transport.link.max_transfer - extra if self._source else capacity
            while end - start > step:
                yield start, (start := start + step), True
            yield start, (start := end), True
        if size - start > capacity - (position + start) % 16:
            first, step = mode.chunk_sizes(position + start, capacity)
            yield start, (start := start + first), False
            while size - start > capacity:
                yield start, (start := start + step), False
        if start < size or size == 0:
            yield start, size, False

    def _stream(self) -> None:
        transport, mode, data, source = self._transport, self._mode, self._data, self._source
        (_, position, state), link, waits = self._before, transport.link, mode.waits
        closes_at = len(data) if self._closing else -1
        transport.expect(mode.cycles_a_byte(transport.core.capabilities))
        (buffer, other), rest = transport.for_jobs, b""
        running: _Running | None = None
        for start, stop, direct in self._chunks():
            chunk, size, view, at = data[start:stop], stop - start, buffer.view, 0
            copies = not source or (position + start | size) & 15
            if (reach := HEADROOM + size * mode.spread if copies else HEADROOM) > buffer.used:
                buffer.used = reach
            if running:
                # Results in the user's memory may have borrowed this chunk's first line.
                if copies and running[2] is not None:
                    at = _LEAD_ROOM
                    view[at : at + size] = chunk
                link.finish()
                if waits:
                    state, rest = self._complete(running, state)
                if running[2] is None:
                    self._done, running = (start, state), None
            lead, body, trailer, result_size, following = mode.jobs(
                position + start, state, chunk, stop == closes_at
            )
            if not at:
                at = len(lead)
                if copies:
                    view[at : at + size] = chunk

            begin, end = at - len(lead), at + body if copies else at
            buffer.results_at = at & -16
            view[begin:at] = lead
            if trailer:
                view[end : (end := end + len(trailer))] = trailer

            text: memoryview | None = None
            if direct:
                place = self._expose(start, stop, result_size)
            elif copies and body == size:
                # A block's result follows the block, so results may land on their own input.
                text, place = (
                    view[at : at + size],
                    (buffer.memory, at & -16, result_size + 15 & -16),
                )
            else:  # a trailer with data in it could be overtaken
                holder = transport.for_results[buffer is transport.buffers[1]]
                place = holder.memory, 0, result_size + 15 & -16
                text = holder.claim(0, place[2])[at & 15 : (at & 15) + body]
            if copies or not source:
                link.start(buffer.memory, begin, end - begin + 15 & -16, place)
            else:
                link.start(buffer.memory, begin, at - begin, place)
                link.send(source[0], source[1] + start, body)
                if trailer:
                    link.send(buffer.memory, at, end - at + 15 & -16)

            if running:
                self._deliver(running, rest, state)
            running, state = (start, stop, text, place), following
            buffer, other = other, buffer
        assert running
        link.finish()
        if waits:
            state, rest = self._complete(running, state)
        self._deliver(running, rest, state)

    def _complete(self, chunk: _Running, state: Any) -> tuple[Any, bytes]:
        memory, offset, size = chunk[3]
        completed = self._mode.complete(state, memory.view[offset : offset + size])
        self._give_back()
        return completed

    def _expose(self, start: int, stop: int, size: int) -> tuple[Memory, int, int]:
        """Make the user's memory ready for results. What follows the text borrows the next line."""
        target = self._target
        assert target
        memory, offset = target[0], target[1] + start
        if size > stop - start:
            self._borrowed = stop, bytes(memory.view[target[1] + stop :][:LINE])
            memory.flush(target[1] + stop, LINE)
        # No dirty line may fall on a result. In place, sending the data sees to that.
        if self._source is not target:
            memory.flush(offset, stop - start)
        self._consumed = stop
        return memory, offset, size

    def _give_back(self) -> None:
        if self._borrowed and self._target and self._output is not None:
            at, line = self._borrowed
            self._output[at : at + LINE] = line
            self._target[0].flush(self._target[1] + at, LINE)
            self._borrowed = None

    def _deliver(self, chunk: _Running, rest: bytes, state: Any) -> None:
        start, stop, text, _ = chunk
        output = self._output
        if output is not None and text is not None:
            if stop > self._consumed:
                self._consumed = stop
            if rest:
                output[stop - len(rest) : stop] = rest
            output[start : start + len(text)], self._done = text, (stop, state)
            return
        if self._file and text is not None:
            self._file.write(text)
            self._file.write(rest)
        self._done = stop, state
