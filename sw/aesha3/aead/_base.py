"""What `CtrHmac` and `Gcm` share: their calls, their checks, and what they let out."""

from __future__ import annotations

import hmac
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Final, overload

import numpy as np

from aesha3.aead._batch import Batched, Fields, sizes
from aesha3.aead._suite import NONCE_SIZE
from aesha3.buffers import Bytes, Readable, readable, result_file
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.work.bulk import Items, one_each
from aesha3.work.rows import Rows, checked
from aesha3.work.scheduling import Numbers

_FAILURES_SHOWN = 8


class Aead(ABC):
    __slots__ = ()

    nonce_size: Final = NONCE_SIZE
    _longest: ClassVar[int]

    @property
    @abstractmethod
    def tag_size(self) -> int: ...

    def encrypt(self, nonce: Readable, data: Readable, aad: Readable = b"") -> bytes:
        """Return the ciphertext and then the tag. Never use a nonce twice under one key."""
        data = readable(data)
        nonce, aad = self._checked_nonce(nonce, len(data)), readable(aad)
        sealed = result_file(len(data) + self.tag_size)
        with sealed.getbuffer() as output:
            output[len(data) :] = self._tag(True, nonce, data, aad, output[: len(data)])
        return sealed.getvalue()

    def decrypt(self, nonce: Readable, sealed: Readable, aad: Readable = b"") -> bytes:
        """Return the plaintext, or raise `AuthenticationError`."""
        view = memoryview(readable(sealed))
        length = max(len(view) - self.tag_size, 0)
        nonce, aad = self._checked_nonce(nonce, length), readable(aad)
        plaintext = result_file(length)
        with plaintext.getbuffer() as output:
            try:
                tag = self._tag(False, nonce, view[:length], aad, output)
                if not hmac.compare_digest(tag, view[length:]):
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
        items = checked(messages)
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
        items = checked(sealed)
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

    @abstractmethod
    def _tag(
        self, encrypting: bool, nonce: bytes, data: Bytes, aad: Bytes, output: memoryview
    ) -> bytes:
        """Pass one message through AES into `output`, and return its tag."""

    @abstractmethod
    def _batched(self, encrypting: bool, fields: Fields, lengths: Numbers) -> Batched: ...

    def _checked_nonce(self, nonce: Readable, length: int) -> bytes:
        nonce = bytes(readable(nonce))
        _check(len(nonce), length, self._longest, "")
        return nonce

    def _packets(
        self, encrypting: bool, nonces: Items, items: Sequence[Bytes], aads: Items | None
    ) -> Batched:
        each_nonce = _listed(one_each(nonces, items, "nonce"))
        each_aad = [b""] * len(items) if aads is None else one_each(aads, items, "aad")
        lengths = np.maximum(sizes(items) - (0 if encrypting else self.tag_size), 0)
        bad = (sizes(each_nonce) != NONCE_SIZE) | (lengths > self._longest)
        for index in np.flatnonzero(bad).tolist():
            _check(len(each_nonce[index]), lengths[index], self._longest, f"packet {index}: ")
        if encrypting:
            each_nonce = _distinct(each_nonce)
        return self._batched(encrypting, (each_nonce, items, _listed(each_aad)), lengths)


def _check(nonce_size: int, length: int, longest: int, place: str) -> None:
    if nonce_size != NONCE_SIZE:
        raise ValueError(f"{place}the nonce has {nonce_size} bytes, not {NONCE_SIZE}")
    if length > longest:
        raise MessageTooLongError(f"{place}more than {longest:,} bytes would wrap the counter")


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
