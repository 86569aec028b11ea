"""EAX: CTR from the nonce's CMAC. The tag adds those of the associated data and the ciphertext."""

from __future__ import annotations

from typing import NamedTuple

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.driver.transport import Transport
from aesha3.jobs import UNIT, batches
from aesha3.modes import chain, cmac
from aesha3.modes.chain import Chain
from aesha3.modes.composed import Text
from aesha3.modes.ctr import WHOLE_BLOCK, Ctr

_OF_NONCE, _OF_AAD, _OF_TEXT = (index.to_bytes(UNIT, "big") for index in range(3))


class Progress(NamedTuple):
    aad: Chain
    ciphertext: Chain
    first: int | None = None
    """The first counter block, once it is known."""

    tag: bytes = b""


class Eax:
    __slots__ = ("_key", "_nonce_job", "_subkey", "_tag_size", "start")

    def __init__(self, transport: Transport, key: jobs.Key, nonce: bytes, tag_size: int) -> None:
        self._key, self._tag_size, self._subkey = key, tag_size, cmac.subkey(transport, key)
        self._nonce_job = cmac.job(
            chain.cbc_mac(key, _OF_NONCE).absorb(transport, nonce), self._subkey
        )
        self.start = Progress(chain.cbc_mac(key, _OF_AAD), chain.cbc_mac(key, _OF_TEXT))

    def absorb(self, transport: Transport, state: Progress, aad: Bytes) -> Progress:
        return Progress(state.aad.absorb(transport, aad), state.ciphertext)

    def encrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        aad, mac, first, _ = state
        if text.data:
            first = self._apply(first, text)
            mac = mac.absorb(text.transport, text.result)
        return self._closed(text.transport, aad, mac) if closing else Progress(aad, mac, first)

    def decrypt(self, state: Progress, text: Text, closing: bool) -> Progress:
        aad, mac, first, tag = state
        mac = mac.absorb(text.transport, text.data)
        if closing:
            _, _, first, tag = self._closed(text.transport, aad, mac)
        if text.data and not text.is_forged(tag):
            first = self._apply(first, text)
        return Progress(aad, mac, first, tag)

    def _apply(self, first: int | None, text: Text) -> int:
        if first is None:
            first = int.from_bytes(
                batches.run_whole(text.transport, (self._nonce_job,), UNIT), "big"
            )
        text.apply(Ctr(self._key, b"", WHOLE_BLOCK, first, b""))
        return first

    def _closed(self, transport: Transport, aad: Chain, mac: Chain) -> Progress:
        batch = self._nonce_job, cmac.job(aad, self._subkey), cmac.job(mac, self._subkey)
        first, of_aad, of_text = cmac.numbers(batches.run_whole(transport, batch, 3 * UNIT))
        tag = (first ^ of_aad ^ of_text).to_bytes(UNIT, "big")
        return Progress(aad, mac, first, tag[: self._tag_size])
