"""What `CtrHmac` and `Gcm` share: their calls, their checks, and what they let out."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Final, overload

import numpy as np

from aesha3 import jobs
from aesha3.aead._packets import Opener, sealer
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
from aesha3.jobs import NONCE_SIZE, keys, stream
from aesha3.jobs.arguments import (
    Checked,
    Items,
    among,
    flat,
    messages_of,
    one_each,
    rows_of,
    slabs,
    total_size,
)
from aesha3.jobs.columns import Rows, sizes_of
from aesha3.jobs.mode import Mode
from aesha3.jobs.results import Deliver, Finished, Results
from aesha3.tags import check_tag

Packets = tuple[Rows, Checked, Checked]
"""Nonces, texts and associated data."""

_FAILURES_SHOWN = 8
# Up to this many bytes, copying a ciphertext to add its tag costs less than making room first.
_JOINED = 8192


class Aead(ABC):
    __slots__ = ("_device", "_groups")

    nonce_size: Final = NONCE_SIZE
    _device: Device
    _groups: list[keys.Group]
    _longest: ClassVar[int]

    @property
    @abstractmethod
    def tag_size(self) -> int: ...

    @releasing
    def encrypt(self, nonce: Readable, data: Readable, aad: Readable = b"") -> bytes:
        """Return the ciphertext and then the tag. Never use a nonce twice under one key."""
        data = readable(data)
        nonce, aad = self._checked_nonce(nonce, len(data)), readable(aad)
        (mode, state), transport = self._message(False, nonce, data, aad), self._device.transport
        cursor = stream.cursor_at(state)
        try:
            if len(data) <= _JOINED:
                text = stream.run(transport, mode, cursor, "", data, None, closing=True) or b""
                return text + self._tag(cursor._place[2])
            sealed = result_file(len(data) + self.tag_size)
            with sealed.getbuffer() as output:
                stream.run(transport, mode, cursor, "", data, output[: len(data)], closing=True)
                output[len(data) :] = self._tag(cursor._place[2])
        except BaseException as error:
            vars(error).update(completed=0, consumed=0)  # the output is not the user's
            raise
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
        return self._batch(False, nonces, messages, aads)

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
        return self._batch(True, nonces, sealed, aads)

    @abstractmethod
    def _message(self, decrypts: bool, nonce: bytes, data: Bytes, aad: Bytes) -> tuple[Mode, Any]:
        """Return the mode of one message, and its first state."""

    @abstractmethod
    def _tag(self, state: Any) -> bytes:
        """Return the tag of a message that has ended in that state."""

    @abstractmethod
    def _many(
        self, key: jobs.Key | Rows, decrypts: bool, packets: Packets, deliver: Deliver
    ) -> list[int]:
        """Deliver each packet's padded text and padded tag. Return those that fit no buffer."""

    def _under(self, key: jobs.Key) -> Aead:
        """Return an object that takes single messages under one of its keys."""
        return self

    def _check_count(self, count: int) -> None:  # noqa: B027
        """Refuse a batch of that many packets, if there are not the keys for it."""

    def _verify(self, given: bytes, state: Any) -> None:
        check_tag(self._tag(state), given)

    def _checked_nonce(self, nonce: Readable, length: int) -> bytes:
        nonce = string(nonce, "nonce")
        if len(nonce) != NONCE_SIZE or length > self._longest:
            _check(len(nonce), length, self._longest, "")
        return nonce

    def _batch(self, decrypts: bool, nonces: Items, texts: Items, aads: Items | None) -> Finished:
        items = messages_of(texts, nonces, aads)
        growth = -self.tag_size if decrypts else self.tag_size
        check_result_size(total_size(items) + len(items) * growth)
        packets = self._checked(decrypts, nonces, items, aads)
        failed: list[int] = []
        width = max(items.shape[1] + growth, 0) if isinstance(items, np.ndarray) else None

        def run_group(group: keys.Group) -> Finished:
            own: Any = tuple(map(group.of, packets))
            results = Results(len(own[0]), width)
            failed.extend(map(group.place, self._run(group, decrypts, own, results)))
            return results.finished

        finished = keys.gather(self._groups, items, run_group, width)
        if failed:
            raise _failure(list(map(bytes, finished)), sorted(failed))
        return finished

    def _run(
        self, group: keys.Group, decrypts: bool, packets: Packets, results: Results
    ) -> list[int]:
        """Fill in the results, a few MiB at a time. Return the packets whose tags are wrong."""
        failed: list[int] = []
        for span in slabs(*packets[1:]):
            nonces, texts, aads = packets[0][span], among(packets[1], span), among(packets[2], span)
            base, key = span.start, group.within(span)
            if len(nonces) == 1:
                alone = [0]
            elif decrypts:
                opener = Opener(results, base, texts, self.tag_size, failed)
                alone = self._many(key, True, (nonces, opener.texts, aads), opener.take)
            else:
                deliver = sealer(results, base, sizes_of(texts), self.tag_size)
                alone = self._many(key, False, (nonces, texts, aads), deliver)
            for index in (base + each for each in alone):
                single = self._under(group.key(index))
                call = single.decrypt if decrypts else single.encrypt
                try:
                    results.store(index, call(*(flat(each[index]) for each in packets)))
                except AuthenticationError:
                    failed.append(index)
        return failed

    def _checked(
        self, decrypts: bool, nonces: Items, items: Checked, aads: Items | None
    ) -> Packets:
        count = len(items)
        self._check_count(count)
        each_nonce = one_each(nonces, count, "nonce")
        each_aad: Checked = np.empty((count, 0), np.uint8)
        if aads is not None:
            each_aad = one_each(aads, count, "aad", is_data=True)
        tag_size = self.tag_size if decrypts else 0
        bad = (sizes_of(each_nonce) != NONCE_SIZE) | (sizes_of(items) > self._longest + tag_size)
        if count and (bad if type(bad) is bool else bad.any()):
            index = int(np.argmax(bad))
            length = len(items[index]) - tag_size
            _check(len(each_nonce[index]), length, self._longest, f"packet {index}: ")
        nonce_rows = rows_of(each_nonce, NONCE_SIZE, "nonce")
        if not decrypts and (pair := keys.repeated(self._groups, nonce_rows)):
            raise ValueError(f"packet {pair[1]} repeats the nonce of packet {pair[0]}")
        return nonce_rows, items, each_aad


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
