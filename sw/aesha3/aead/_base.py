"""What `CtrHmac` and `Gcm` share: their calls, their checks, and what they let out."""

from __future__ import annotations

import hmac
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Final, overload

import numpy as np

from aesha3.aead._batch import Batched, Fields
from aesha3.aead._suite import NONCE_SIZE
from aesha3.buffers import (
    Bytes,
    Readable,
    check_result_size,
    readable,
    releasing,
    result_file,
    string,
)
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.work import reuse
from aesha3.work.items import (
    Checked,
    Items,
    lengths_of,
    messages_of,
    one_each,
    rows_of,
    slabs,
    total_size,
)
from aesha3.work.rows import Rows
from aesha3.work.scheduling import Numbers

_FAILURES_SHOWN = 8


class Aead(ABC):
    __slots__ = ()

    nonce_size: Final = NONCE_SIZE
    _longest: ClassVar[int]

    @property
    @abstractmethod
    def tag_size(self) -> int: ...

    @releasing
    def encrypt(self, nonce: Readable, data: Readable, aad: Readable = b"") -> bytes:
        """Return the ciphertext and then the tag. Never use a nonce twice under one key."""
        data = readable(data)
        nonce, aad = self._checked_nonce(nonce, len(data)), readable(aad)
        sealed = result_file(len(data) + self.tag_size)
        with sealed.getbuffer() as output:
            output[len(data) :] = self._tag(True, nonce, data, aad, output[: len(data)])
        return sealed.getvalue()

    @releasing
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

    @releasing
    def encrypt_many(
        self, nonces: Items, messages: Items, aads: Items | None = None
    ) -> list[bytes] | Rows:
        """Encrypt each message. A list gives a list, and a 2-D uint8 array gives an array."""
        items = messages_of(messages, nonces, aads)
        sealed = _Results(items, self.tag_size)
        for span, fields in self._slabs(True, nonces, items, aads):
            if len(fields[1]) == 1:  # which may be too long to copy
                sealed.store(span, [self.encrypt(*(each[0] for each in fields))])
                continue
            packets = self._batched(True, fields, lengths_of(fields[1]))
            tags = packets.tags()
            sealed.store(span, list(map(b"".join, zip(packets.results(), tags, strict=True))))
        return sealed.finished

    @overload
    def decrypt_many(self, nonces: Items, sealed: Rows, aads: Items | None = None) -> Rows: ...

    @overload
    def decrypt_many(
        self, nonces: Items, sealed: Iterable[Readable], aads: Items | None = None
    ) -> list[bytes]: ...

    @releasing
    def decrypt_many(
        self, nonces: Items, sealed: Items, aads: Items | None = None
    ) -> list[bytes] | Rows:
        """Decrypt each packet. If any fails, the `AuthenticationError` carries the good ones."""
        items = messages_of(sealed, nonces, aads)
        plaintexts, failed = _Results(items, -self.tag_size), []
        for span, fields in self._slabs(False, nonces, items, aads):
            opened = self._opened(fields)
            if None in opened:
                failed += [index for index, each in enumerate(opened, span.start) if each is None]
            plaintexts.store(span, opened)
        if failed:
            raise _failure(list(_listed(plaintexts.finished)), failed)
        return plaintexts.finished

    @abstractmethod
    def _tag(
        self, encrypting: bool, nonce: bytes, data: Bytes, aad: Bytes, output: memoryview
    ) -> bytes:
        """Pass one message through AES into `output`, and return its tag."""

    @abstractmethod
    def _batched(self, encrypting: bool, fields: Fields, lengths: Numbers) -> Batched: ...

    def _checked_nonce(self, nonce: Readable, length: int) -> bytes:
        nonce = string(nonce, "nonce")
        _check(len(nonce), length, self._longest, "")
        return nonce

    def _opened(self, fields: Fields) -> list[bytes | None]:
        """Return each packet's plaintext, or None."""
        if len(fields[1]) == 1:
            try:
                return [self.decrypt(*(each[0] for each in fields))]
            except AuthenticationError:
                return [None]
        packets = self._batched(False, fields, np.maximum(lengths_of(fields[1]) - self.tag_size, 0))
        given = map(operator.itemgetter(slice(-self.tag_size, None)), fields[1])
        try:
            good = map(hmac.compare_digest, packets.tags(), given)
            results = zip(list(good), packets.results(), strict=True)
            return [bytes(result) if passed else None for passed, result in results]
        finally:
            packets.output.fill(0)

    def _slabs(
        self, encrypting: bool, nonces: Items, items: Checked, aads: Items | None
    ) -> Iterator[tuple[slice, Fields]]:
        """Check the whole batch, and then yield it a few MiB at a time."""
        count = len(items)
        each_nonce = one_each(nonces, count, "nonce")
        each_aad = (
            np.empty((count, 0), np.uint8)
            if aads is None
            else one_each(aads, count, "aad", is_data=True)
        )
        self._check_packets(encrypting, each_nonce, items)
        for span in slabs(items, each_aad):
            some_aads = [b""] * (span.stop - span.start) if aads is None else each_aad[span]
            yield span, (_listed(each_nonce[span]), _listed(items[span]), _listed(some_aads))

    def _check_packets(self, encrypting: bool, nonces: Checked, items: Checked) -> None:
        tag_size = 0 if encrypting else self.tag_size
        bad = (lengths_of(nonces) != NONCE_SIZE) | (lengths_of(items) > self._longest + tag_size)
        for index in np.flatnonzero(bad)[:1].tolist():
            length = len(items[index]) - tag_size
            _check(len(nonces[index]), length, self._longest, f"packet {index}: ")
        if encrypting and (pair := reuse.repeated(rows_of(nonces, NONCE_SIZE, "nonce"))):
            raise ValueError(f"packet {pair[1]} repeats the nonce of packet {pair[0]}")


class _Results:
    """A list, or an array if the items are one, whose items each have `growth` more bytes."""

    def __init__(self, items: Checked, growth: int) -> None:
        check_result_size(total_size(items) + len(items) * growth)
        self.finished: list[bytes] | Rows = []
        if isinstance(items, np.ndarray):
            self.finished = np.empty((len(items), max(items.shape[1] + growth, 0)), np.uint8)

    def store(self, span: slice, results: Sequence[Any]) -> None:
        if isinstance(self.finished, list):
            self.finished += results
        else:
            blank = bytes(self.finished.shape[1])
            joined = b"".join([blank if each is None else each for each in results])
            self.finished[span] = np.frombuffer(joined, np.uint8).reshape(len(results), len(blank))


def _check(nonce_size: int, length: int, longest: int, place: str) -> None:
    if nonce_size != NONCE_SIZE:
        raise ValueError(f"{place}the nonce has {nonce_size} bytes, not {NONCE_SIZE}")
    if length > longest:
        raise MessageTooLongError(f"{place}more than {longest:,} bytes would wrap the counter")


def _failure(plaintexts: list[Any], failed: list[int]) -> AuthenticationError:
    for index in failed:
        plaintexts[index] = None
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
