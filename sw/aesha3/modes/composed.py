"""Runs authenticated modes that take several kinds of job, and keeps the stream's promises.

Such a mode has a `Step` for each direction, which changes nothing: it turns a state and a `Text`
into the next state. Only `run` moves the cursor.

Until its tag has passed, plaintext lies only in memory that a failure zeroes: never in `bytes` or
in an integer, which Python would free as they are.
"""

from __future__ import annotations

import hmac
import io
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from aesha3.buffers import Bytes, result_file, shift
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches, stream
from aesha3.modes.chain import MASKED, Chain
from aesha3.modes.ctr import Ctr
from aesha3.tags import check_tag

_PIECE = 512 * 1024


class Text:
    """One call's bytes on their way through a keystream."""

    __slots__ = (
        "_cursor", "_file", "_held", "_holds", "_output", "data", "given_tag", "position",
        "result", "transport",
    )  # fmt: skip

    def __init__(
        self,
        transport: Transport,
        position: int,
        data: Bytes,
        output: memoryview | None,
        given_tag: bytes | None,
    ) -> None:
        self.transport, self.position, self.data = transport, position, data
        self.given_tag, self._output = given_tag, output
        self.result: Bytes = b""
        self._cursor: stream.Cursor | None = None
        # The only copy of a message is not overwritten before its tag has passed.
        self._holds = (
            given_tag is not None and output is not None and shift(output, data) is not None
        )
        self._held: Ctr | None = None
        self._file: io.BytesIO | None = None

    @property
    def written(self) -> int:
        """How many bytes of the output may have changed."""
        return self._cursor._place[1] - self.position if self._cursor else 0

    def is_forged(self, tag: bytes) -> bool:
        """Tell whether `run` will refuse the message, for a mode that knows its tag early."""
        return self.given_tag is not None and not hmac.compare_digest(tag, self.given_tag)

    def reserve(self, size: int) -> memoryview:
        """Return the call's one private buffer, which a failure zeroes."""
        self._file = result_file(size)
        return self._file.getbuffer()

    def erase(self) -> None:
        if self._file:
            np.asarray(self._file.getbuffer()).fill(0)

    def take(self) -> bytes:
        """Hand over the result, with no copy of a long one."""
        if self._file is None:
            return bytes(self.result)
        self.result = b""  # or `getvalue` would copy
        return self._file.getvalue()

    def apply(self, keystream: Ctr, others: Sequence[bytes] = ()) -> bytes:
        """Make the result, and return that of `others`: jobs that give a block each.

        They go first, and share the batch of a short text, unless that is still to be checked.
        """
        transport, data, size = self.transport, self.data, UNIT * len(others)
        if self.given_tag is None and 0 < len(data) <= stream.SHORT:
            lead, _, _, text_size, _ = keystream.jobs(self.position, None, data, False)
            results = batches.run_whole(transport, (*others, lead + data), size + text_size)
            self.result = results[-len(data) :]
            return results[:size]
        results = batches.run_whole(transport, others, size) if others else b""
        if self._holds:
            self._held = keystream
        elif data:
            self._stream(keystream)
        return results

    def result_for(self, mac: Chain) -> tuple[Chain, Bytes]:
        """Return a MAC, and as much of the result as it must still be closed with.

        A result that is held back is made a piece at a time, and all but the last are absorbed.
        """
        if self._held is None:
            return mac, self.result
        cursor, rest = self._new_cursor(), memoryview(self.data)
        room = self.reserve(min(len(rest), _PIECE + MASKED))
        while True:
            size = len(rest) if len(rest) <= len(room) else _PIECE - len(mac.waiting) % UNIT
            stream.run(self.transport, self._held, cursor, "", rest[:size], room[:size])
            if not (rest := rest[size:]):
                return mac, room[:size]
            mac, _ = mac.advance(self.transport, room[:size], len(mac.waiting) + size)

    def release(self) -> None:
        if self._held:
            self._stream(self._held)

    def _stream(self, keystream: Ctr) -> None:
        cursor, output = self._new_cursor(), self._output
        self._cursor = None if output is None else cursor
        if output is None and self.given_tag is not None:
            output = self.reserve(len(self.data))
        made = stream.run(self.transport, keystream, cursor, "", self.data, output)
        self.result = made or output or b""

    def _new_cursor(self) -> stream.Cursor:
        cursor = stream.Cursor()
        cursor._place = "", self.position, None
        return cursor


Step = Callable[[Any, Text, bool], Any]
"""Takes a state, the text and whether it ends the message. If so, the next state has the `tag`."""


class Scheme(Protocol):
    """A key and its parameters. A message's state is a value beside it, from `start`."""

    start: Any

    def absorb(self, transport: Transport, state: Any, aad: Bytes) -> Any: ...

    def encrypt(self, state: Any, text: Text, closing: bool) -> Any: ...

    def decrypt(self, state: Any, text: Text, closing: bool) -> Any: ...


def run(
    transport: Transport,
    step: Step,
    cursor: stream.Cursor,
    call: str,
    data: Bytes,
    output: memoryview | None,
    closing: bool = False,
    given_tag: bytes | None = None,
) -> bytes | None:
    """As `stream.run` with `Recovery.NEVER`, or with a `given_tag` as `stream.run_checked`."""
    _, position, state = before = cursor._place
    direct = output if len(data) > stream.SHORT else None
    text, place, refused = Text(transport, position, data, direct, given_tag), None, None
    spent = stream.SPENT, position, state
    try:
        if direct is not None:  # the worst is taken first, in case the recovery is interrupted
            cursor._place = spent
        place = call, position + len(data), step(state, text, closing)
        if given_tag is not None:
            try:
                check_tag(place[2].tag, given_tag)
            except ValueError:
                refused = place
                raise
            text.release()
        if output is None:
            cursor._place, result = place, text.take()
            return result
        if direct is None:
            cursor._place, output[:] = place, text.result
        else:
            cursor._place = place
    except BaseException as error:
        text.erase()
        finished = output is not None and cursor._place is place
        consumed = len(data) if finished else 0 if refused else text.written
        completed = vars(error).get("completed", consumed) if consumed else 0
        if given_tag is not None and output is not None and shift(output, data) is None:
            stream.erase_separate(transport, output, data)
            completed, finished = 0, False
        if not finished:
            cursor._place = refused or (spent if consumed else before)
        vars(error).update(completed=completed, consumed=consumed)
        raise
    return None
