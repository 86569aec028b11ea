"""SIV of RFC 5297: the tag is S2V of the associated strings and the plaintext, and starts CTR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches
from aesha3.modes import chain, cmac
from aesha3.modes.chain import Chain
from aesha3.modes.composed import Text
from aesha3.modes.ctr import WHOLE_BLOCK, Ctr

MOST_STRINGS: Final = 127
"""With the nonce and the plaintext."""

_COUNTER_BITS = 2**128 - 1 ^ 1 << 63 ^ 1 << 31


class Progress(NamedTuple):
    strings: tuple[Chain, ...]
    """The unfinished CMAC of each. S2V's block of zeros comes first."""

    tag: bytes = b""


class Siv:
    __slots__ = ("_cipher_key", "_empty", "_nonce", "_subkey", "start")

    def __init__(
        self, transport: Transport, mac_key: jobs.Key, cipher_key: jobs.Key, nonce: bytes | None
    ) -> None:
        self._cipher_key, self._subkey = cipher_key, cmac.subkey(transport, mac_key)
        self._empty = chain.cbc_mac(mac_key)
        self._nonce = () if nonce is None else (self._empty.absorb(transport, nonce),)
        self.start = Progress((chain.cbc_mac(mac_key, bytes(UNIT)),))

    def absorb(self, transport: Transport, state: Progress, aad: Bytes) -> Progress:
        _check_room(state.strings)
        return Progress((*state.strings, self._empty.absorb(transport, aad)))

    def encrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        transport, batch = text.transport, self._jobs(state.strings + self._nonce)
        macs = batches.run_whole(transport, batch, UNIT * len(batch))
        tag = self._tag(transport, macs, self._empty, text.data)
        text.apply(self._keystream(tag))
        return Progress((), tag)

    def decrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        assert text.given_tag is not None
        macs = text.apply(self._keystream(text.given_tag), self._jobs(state.strings + self._nonce))
        return Progress((), self._tag(text.transport, macs, *text.result_for(self._empty)))

    def authenticate(self, state: Progress, text: Text, closing: bool) -> Progress:
        """End with no plaintext and no nonce: the tag is S2V of the associated strings."""
        batch = self._jobs(state.strings[:-1])
        macs = batches.run_whole(text.transport, batch, UNIT * len(batch)) if batch else b""
        return Progress((), self._tag(text.transport, macs, state.strings[-1], b""))

    def _jobs(self, strings: Sequence[Chain]) -> list[bytes]:
        _check_room(strings)
        return [cmac.job(each, self._subkey) for each in strings]

    def _tag(self, transport: Transport, macs: bytes, last: Chain, rest: Bytes) -> bytes:
        """Return the CMAC of the last string, with the sum of the others' XORed into its end."""
        total, size = 0, len(last.waiting) + len(rest)
        for mac in cmac.numbers(macs):
            total = cmac.double(total) ^ mac
        padding, subkey = cmac.ending(size, self._subkey)
        # S2V pads a string that is shorter than a block, so CMAC takes that for a whole one.
        mask = (
            cmac.double(total) ^ self._subkey if size < UNIT else total << 8 * len(padding) ^ subkey
        )
        return last.close(transport, rest, padding, mask)

    def _keystream(self, tag: bytes) -> Ctr:
        first = int.from_bytes(tag[-UNIT:], "big") & _COUNTER_BITS
        return Ctr(self._cipher_key, b"", WHOLE_BLOCK, first, b"")


def _check_room(strings: Sequence[Chain]) -> None:
    """Refuse unless one more can follow these, of which the first does not count."""
    if len(strings) > MOST_STRINGS:
        raise TypeError(f"SIV takes at most {MOST_STRINGS} strings, with the nonce and the message")
