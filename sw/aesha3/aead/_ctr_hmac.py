"""`CtrHmac`: its checks, and what it lets out."""

from __future__ import annotations

import hmac
import operator
from collections.abc import Iterable, Sequence
from typing import Final, overload

import numpy as np

from aesha3 import jobs, many
from aesha3.aead._message import Message
from aesha3.aead._packets import Packets, sizes
from aesha3.aead._suite import NONCE_SIZE, Suite
from aesha3.buffers import Bytes, Readable, readable, result_file
from aesha3.bulk import Items, one_each
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.Hash.HMAC import named_by
from aesha3.many import Rows
from aesha3.opening import default_device

_LONGEST = (2**32 - 1) * jobs.UNIT
_SHORTEST_MAC_KEY = 16
_FAILURES_SHOWN = 8


class AuthenticationError(ValueError):
    """A tag was wrong: the message, its nonce or its `aad` has changed, or the key is another."""

    failed: Sequence[int] = ()
    """From `decrypt_many`: the indices of the packets that failed."""

    plaintexts: Sequence[bytes | None] = ()
    """From `decrypt_many`: each packet's plaintext, or None if it failed."""


class CtrHmac:
    """AES-CTR, and an HMAC of ``aad + nonce + ciphertext + bits of aad as 8 big-endian bytes``.

    `digestmod` names the hash as in `HMAC.new`. The default is SHA3-256, or Grøstl-256 on a
    profile that has that instead. The object does not change, so threads may share it.
    """

    __slots__ = ("_suite",)

    nonce_size: Final = NONCE_SIZE

    def __init__(
        self,
        enc_key: Readable,
        mac_key: Readable,
        *,
        digestmod: object = None,
        device: Device | None = None,
    ) -> None:
        enc_key, mac_key = bytes(readable(enc_key)), bytes(readable(mac_key))
        if len(mac_key) < _SHORTEST_MAC_KEY:
            raise ValueError(f"mac_key has {len(mac_key)} bytes; it needs {_SHORTEST_MAC_KEY}")
        if hmac.compare_digest(enc_key, mac_key):
            raise ValueError("mac_key must differ from enc_key")
        device = device or default_device()
        device.require_aes()
        algorithm = device.default_hash if digestmod is None else named_by(digestmod)[0]
        self._suite = Suite(device, algorithm, enc_key, mac_key)

    @property
    def tag_size(self) -> int:
        return self._suite.algorithm.digest_size

    def encrypt(self, nonce: Readable, data: Readable, aad: Readable = b"") -> bytes:
        """Return the ciphertext and then the tag. Never use a nonce twice under one key."""
        data = readable(data)
        message = self._message(True, nonce, data, aad)
        sealed = result_file(len(data) + self.tag_size)
        with sealed.getbuffer() as output:
            output[len(data) :] = message.tag(output)
        return sealed.getvalue()

    def decrypt(self, nonce: Readable, sealed: Readable, aad: Readable = b"") -> bytes:
        """Return the plaintext, or raise `AuthenticationError`."""
        view = memoryview(readable(sealed))
        length = max(len(view) - self.tag_size, 0)
        message = self._message(False, nonce, view[:length], aad)
        plaintext = result_file(length)
        with plaintext.getbuffer() as output:
            try:
                if not hmac.compare_digest(message.tag(output), view[length:]):
                    raise AuthenticationError("MAC check failed")
            except BaseException:
                np.asarray(output).fill(0)
                raise
        return plaintext.getvalue()

    @overload
    def encrypt_many(self, nonces: Items, messages: Rows, aads: Items | None = None) -> Rows: ...

    @overload
    def encrypt_many(
        self, nonces: Items, messages: Iterable[Readable], aads: Items | None = None
    ) -> list[bytes]: ...

    def encrypt_many(
        self, nonces: Items, messages: Items, aads: Items | None = None
    ) -> list[bytes] | Rows:
        """Encrypt each message. A list gives a list, and a 2-D uint8 array gives an array."""
        items = many.checked(messages)
        packets = self._packets(True, nonces, _listed(items), aads)
        tags = packets.tags()
        sealed = list(map(b"".join, zip(packets.results(), tags, strict=True)))
        return _like(items, sealed, self.tag_size)

    @overload
    def decrypt_many(self, nonces: Items, sealed: Rows, aads: Items | None = None) -> Rows: ...

    @overload
    def decrypt_many(
        self, nonces: Items, sealed: Iterable[Readable], aads: Items | None = None
    ) -> list[bytes]: ...

    def decrypt_many(
        self, nonces: Items, sealed: Items, aads: Items | None = None
    ) -> list[bytes] | Rows:
        """Decrypt each packet. If any fails, the `AuthenticationError` carries the good ones."""
        items = many.checked(sealed)
        listed = _listed(items)
        packets = self._packets(False, nonces, listed, aads)
        given = map(operator.itemgetter(slice(-self.tag_size, None)), listed)
        try:
            good = list(map(hmac.compare_digest, packets.tags(), given))
            if all(good):
                return _like(items, list(map(bytes, packets.results())), -self.tag_size)
            results = zip(packets.results(), good, strict=True)
            raise _failure([bytes(result) if passed else None for result, passed in results])
        finally:
            packets.output.fill(0)

    def _message(self, encrypting: bool, nonce: Readable, data: Bytes, aad: Readable) -> Message:
        nonce = bytes(readable(nonce))
        _check(len(nonce), len(data), "")
        return Message(self._suite, encrypting, nonce, data, readable(aad))

    def _packets(
        self, encrypting: bool, nonces: Items, items: Sequence[Bytes], aads: Items | None
    ) -> Packets:
        each_nonce = _listed(one_each(nonces, items, "nonce"))
        each_aad = [b""] * len(items) if aads is None else one_each(aads, items, "aad")
        lengths = np.maximum(sizes(items) - (0 if encrypting else self.tag_size), 0)
        bad = (sizes(each_nonce) != NONCE_SIZE) | (lengths > _LONGEST)
        for index in np.flatnonzero(bad).tolist():
            _check(len(each_nonce[index]), lengths[index], f"packet {index}: ")
        if encrypting:
            each_nonce = _distinct(each_nonce)
        return Packets(self._suite, encrypting, (each_nonce, items, _listed(each_aad)), lengths)


def _check(nonce_size: int, length: int, place: str) -> None:
    if nonce_size != NONCE_SIZE:
        raise ValueError(f"{place}the nonce has {nonce_size} bytes, not {NONCE_SIZE}")
    if length > _LONGEST:
        raise MessageTooLongError(f"{place}more than {_LONGEST:,} bytes would wrap the counter")


def _distinct(nonces: Sequence[Bytes]) -> list[bytes]:
    """Return copies of the nonces, if no two are equal."""
    copies = list(map(bytes, nonces))
    if len(set(copies)) < len(copies):
        seen: dict[bytes, int] = {}
        for index, nonce in enumerate(copies):
            if (first := seen.setdefault(nonce, index)) != index:
                raise ValueError(f"packet {index} repeats the nonce of packet {first}")
    return copies


def _failure(plaintexts: list[bytes | None]) -> AuthenticationError:
    failed = [index for index, plaintext in enumerate(plaintexts) if plaintext is None]
    shown = ", ".join(map(str, failed[:_FAILURES_SHOWN])) + ", ..." * (
        len(failed) > _FAILURES_SHOWN
    )
    error = AuthenticationError(
        f"MAC check failed for {len(failed)} of {len(plaintexts)} packets: {shown}"
    )
    error.failed, error.plaintexts = failed, plaintexts
    return error


def _listed(items: Sequence[Bytes] | Rows) -> Sequence[Bytes]:
    return [row.tobytes() for row in items] if isinstance(items, np.ndarray) else items


def _like(items: Sequence[Bytes] | Rows, results: list[bytes], growth: int) -> list[bytes] | Rows:
    """Return the results as an array if the items are one."""
    if not isinstance(items, np.ndarray):
        return results
    shape = len(items), max(items.shape[1] + growth, 0)
    return np.frombuffer(bytearray().join(results), np.uint8).reshape(shape)
