"""What `CtrHmac` and `Gcm` share: their calls, their checks, and what they let out."""

from __future__ import annotations

import functools
import hmac
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Final, overload

import numpy as np

from aesha3.buffers import (
    Bytes,
    Readable,
    check_result_size,
    readable,
    releasing,
    result_file,
    string,
)
from aesha3.device import Device
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.jobs import NONCE_SIZE, reuse, stream
from aesha3.jobs.arguments import (
    Checked,
    Items,
    flat,
    lengths_of,
    messages_of,
    one_each,
    rows_of,
    slabs,
    total_size,
)
from aesha3.jobs.columns import Rows
from aesha3.jobs.mode import Mode
from aesha3.jobs.results import Held, Results
from aesha3.tags import check_tag

Packets = tuple[Rows, Checked, Checked]
"""Nonces, texts and associated data."""

_FAILURES_SHOWN = 8


class Aead(ABC):
    __slots__ = ("_device",)

    nonce_size: Final = NONCE_SIZE
    _device: Device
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
            output[len(data) :] = self._tag(
                self._pass(False, nonce, data, aad, output[: len(data)])
            )
        return sealed.getvalue()

    @releasing
    def decrypt(self, nonce: Readable, sealed: Readable, aad: Readable = b"") -> bytes:
        """Return the plaintext, or raise `AuthenticationError`."""
        view = memoryview(readable(sealed))
        length = max(len(view) - self.tag_size, 0)
        nonce, aad = self._checked_nonce(nonce, length), readable(aad)
        mode, state = self._message(True, nonce, view[:length], aad)
        check = functools.partial(self._verify, bytes(view[length:]))
        cursor, transport = stream.cursor_at(state), self._device.transport
        return stream.run_checked(transport, mode, cursor, "", view[:length], None, check) or b""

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
        sealed = self._results(items, self.tag_size)
        for span, packets in self._slabs(False, nonces, items, aads):
            self._serving(span)._seal(span.start, packets, sealed)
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
        plaintexts, failed = self._results(items, -self.tag_size), []
        for span, packets in self._slabs(True, nonces, items, aads):
            opened = self._serving(span)._open(packets)
            if None in opened:
                failed += [index for index, each in enumerate(opened, span.start) if each is None]
            plaintexts.extend(span.start, opened)
        if failed:
            raise _failure(list(map(bytes, plaintexts.finished)), failed)
        return plaintexts.finished

    @abstractmethod
    def _message(self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes) -> tuple[Mode, Any]:
        """Return the mode of one message, and its first state."""

    @abstractmethod
    def _tag(self, state: Any) -> bytes:
        """Return the tag of a message that has ended in that state."""

    @abstractmethod
    def _many(self, decrypts: bool, packets: Packets) -> tuple[Held, list[bytes]]:
        """Return the packets' texts after AES, and their tags."""

    def _serving(self, span: slice) -> Aead:
        """Return an object that has the keys of those packets of a batch."""
        return self

    def _check_count(self, count: int) -> None:  # noqa: B027
        """Refuse a batch of that many packets, if there are not the keys for it."""

    def _repeated(self, nonces: Rows) -> tuple[int, int] | None:
        """Return two packets that have the same key and the same nonce."""
        return reuse.repeated(nonces)

    def _pass(
        self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes, output: memoryview
    ) -> Any:
        """Pass one message through AES into `output`, and return its last state."""
        mode, state = self._message(decrypts, nonce, data, aad)
        cursor = stream.cursor_at(state)
        try:
            stream.run(self._device.transport, mode, cursor, "", data, output, closing=True)
        except BaseException as error:
            vars(error).update(completed=0, consumed=0)  # the output is not the user's
            raise
        return cursor._place[2]

    def _pass_alone(self, decrypts: bool, packets: Packets, index: int, held: Held) -> Any:
        nonce, data, aad = (flat(each[index]) for each in packets)
        return self._pass(decrypts, bytes(nonce), data, aad, held.text(index))

    def _verify(self, given: bytes, state: Any) -> None:
        check_tag(self._tag(state), given)

    def _checked_nonce(self, nonce: Readable, length: int) -> bytes:
        nonce = string(nonce, "nonce")
        _check(len(nonce), length, self._longest, "")
        return nonce

    def _seal(self, base: int, packets: Packets, sealed: Results) -> None:
        if len(packets[0]) == 1:  # which may be too long to copy
            sealed.store(base, self.encrypt(*(flat(each[0]) for each in packets)))
            return
        held, tags = self._many(False, packets)
        sealed.extend(base, list(map(b"".join, zip(held.texts(), tags, strict=True))))

    def _open(self, packets: Packets) -> list[bytes | None]:
        """Return each packet's plaintext, or None."""
        nonces, sealed, aads = packets
        if len(nonces) == 1:
            try:
                return [self.decrypt(*(flat(each[0]) for each in packets))]
            except AuthenticationError:
                return [None]
        size = self.tag_size
        texts: Checked
        if isinstance(sealed, np.ndarray):
            texts, given = sealed[:, :-size], [bytes(row) for row in sealed[:, -size:]]
        else:
            texts = [(each if len(each) < 256 else memoryview(each))[:-size] for each in sealed]
            given = [bytes(each[-size:]) for each in sealed]
        held, tags = self._many(True, (nonces, texts, aads))
        try:
            good = list(map(hmac.compare_digest, tags, given))
            results = zip(good, held.texts(), strict=True)
            return [bytes(result) if passed else None for passed, result in results]
        finally:
            held.memory.fill(0)

    def _results(self, items: Checked, growth: int) -> Results:
        check_result_size(total_size(items) + len(items) * growth)
        width = max(items.shape[1] + growth, 0) if isinstance(items, np.ndarray) else None
        return Results(len(items), width)

    def _slabs(
        self, decrypts: bool, nonces: Items, items: Checked, aads: Items | None
    ) -> Iterator[tuple[slice, Packets]]:
        """Check the whole batch, and then yield it a few MiB at a time."""
        count = len(items)
        self._check_count(count)
        each_nonce = one_each(nonces, count, "nonce")
        each_aad: Checked = np.empty((count, 0), np.uint8)
        if aads is not None:
            each_aad = one_each(aads, count, "aad", is_data=True)
        self._check_packets(decrypts, each_nonce, items)
        for span in slabs(items, each_aad):
            some_nonces = rows_of(each_nonce[span], NONCE_SIZE, "nonce", known=True)
            yield span, (some_nonces, items[span], each_aad[span])

    def _check_packets(self, decrypts: bool, nonces: Checked, items: Checked) -> None:
        tag_size = self.tag_size if decrypts else 0
        bad = (lengths_of(nonces) != NONCE_SIZE) | (lengths_of(items) > self._longest + tag_size)
        for index in np.flatnonzero(bad)[:1].tolist():
            length = len(items[index]) - tag_size
            _check(len(nonces[index]), length, self._longest, f"packet {index}: ")
        if not decrypts and (
            pair := self._repeated(rows_of(nonces, NONCE_SIZE, "nonce", known=True))
        ):
            raise ValueError(f"packet {pair[1]} repeats the nonce of packet {pair[0]}")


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
