"""GCM-SIV of RFC 8452: the tag is the plaintext's POLYVAL, encrypted, and starts CTR."""

from __future__ import annotations

import struct
from typing import Final, NamedTuple

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.errors import MessageTooLongError
from aesha3.jobs import UNIT, batches
from aesha3.modes import chain
from aesha3.modes.chain import Chain
from aesha3.modes.composed import Text
from aesha3.modes.ctr import Ctr, shape

LONGEST: Final = 2**36
"""Bytes of text, and of associated data."""

_FIRST_WORD = shape(0, 4, True)
_TOP_BIT = 1 << 127
_COUNTS = [index.to_bytes(4, "little") for index in range(6)]


class Progress(NamedTuple):
    mac: Chain
    aad_length: int = 0
    tag: bytes = b""


class GcmSiv:
    __slots__ = ("_key", "_nonce", "start")

    def __init__(self, transport: Transport, key: jobs.Key, nonce: bytes) -> None:
        """Derive this nonce's two keys, from the first half of each of some blocks."""
        blocks = nonce.join(_COUNTS[: 2 + len(key[1]) // 8]) + nonce
        halves = memoryview(batches.encrypted(transport, key, blocks)).cast("Q")[::2].tobytes()
        self._key, self._nonce = (key[0], halves[UNIT:]), int.from_bytes(nonce, "little")
        self.start = Progress(chain.polyval(halves[:UNIT]))

    def absorb(self, transport: Transport, state: Progress, aad: Bytes) -> Progress:
        _check_size(length := state.aad_length + len(aad), "associated data")
        return Progress(state.mac.absorb(transport, aad), length)

    def encrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        _check_size(len(text.data), "text")
        state = self._closed(state, text, state.mac.filled(), text.data)
        text.apply(self._keystream(state.tag))
        return state

    def decrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        _check_size(len(text.data), "text")
        text.apply(self._keystream(text.given_tag or b""))
        return self._closed(state, text, *text.result_for(state.mac.filled()))

    def _closed(self, state: Progress, text: Text, mac: Chain, rest: Bytes) -> Progress:
        lengths = struct.pack("<QQ", 8 * state.aad_length, 8 * len(text.data))
        hashed = mac.close(text.transport, rest, bytes(-len(rest) % UNIT) + lengths)
        block = (int.from_bytes(hashed, "big") ^ self._nonce) & ~_TOP_BIT
        tag = batches.encrypted(text.transport, self._key, block.to_bytes(UNIT, "little"))
        return Progress(mac, state.aad_length, tag)

    def _keystream(self, tag: bytes) -> Ctr:
        block = (int.from_bytes(tag[:UNIT], "little") | _TOP_BIT).to_bytes(UNIT, "little")
        return Ctr(self._key, b"", _FIRST_WORD, int.from_bytes(block[:4], "little"), block[4:])


def _check_size(size: int, what: str) -> None:
    if size > LONGEST:
        raise MessageTooLongError(f"GCM-SIV takes at most {LONGEST:,} bytes of {what}")
