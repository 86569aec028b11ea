"""Galois/counter mode: its checks, and the order of its calls."""

from __future__ import annotations

import binascii
import functools
import os
from typing import NoReturn, overload

from aesha3 import jobs
from aesha3.buffers import Readable, Writable, readable, releasing, string
from aesha3.Cipher._base import Cipher, check_threads
from aesha3.device import Device
from aesha3.errors import MessageTooLongError
from aesha3.jobs import stream
from aesha3.modes import gcm
from aesha3.tags import check_tag


class GcmMode(Cipher):
    """Do not trust what `decrypt` returns until `verify` has passed."""

    __slots__ = ("_j0", "_key", "_mac_len", "nonce")

    _may_follow = {  # noqa: RUF012
        "update()": ("update()",),
        "encrypt()": ("update()", "encrypt()"),
        "decrypt()": ("update()", "decrypt()"),
        "digest()": ("update()", "encrypt()", "digest()"),
        "verify()": ("update()", "decrypt()", "verify()"),
    }

    def __init__(
        self,
        device: Device,
        key: jobs.Key,
        nonce: Readable | None = None,
        *,
        mac_len: int = 16,
        threads: int = 1,
        use_clmul: bool = True,  # pycryptodome's; the device has no use for it
    ) -> None:
        device.require_gcm()
        check_threads(threads)
        self.nonce = os.urandom(16) if nonce is None else string(nonce, "nonce")
        if not self.nonce:
            raise ValueError("Nonce cannot be empty")
        self._mac_len = gcm.checked_tag_size(mac_len, "mac_len")
        self._device, self._key, self._place = device, key, ("update()", 0, gcm.START)
        self._j0 = gcm.first_block(device.transport, key, self.nonce)

    @releasing
    def update(self, assoc_data: Readable) -> GcmMode:
        """Authenticate more data that is not encrypted. All of it comes before the text."""
        with self._device.turn():
            progress, aad = self._before("update()"), readable(assoc_data)
            if progress.aad_length + len(aad) > gcm.LONGEST_AAD:
                raise MessageTooLongError(f"GCM takes at most {gcm.LONGEST_AAD:,} associated bytes")
            progress = gcm.absorb(self._device.transport, self._key, progress, aad)
            self._place = "update()", 0, progress
            return self

    def digest(self) -> bytes:
        return self._tag("digest()")

    def hexdigest(self) -> str:
        return self.digest().hex()

    def verify(self, received_mac_tag: Readable) -> None:
        """Raise `ValueError` unless this is the whole tag. The comparison takes constant time."""
        given = string(received_mac_tag, "tag")
        check_tag(self._tag("verify()"), given)

    def hexverify(self, hex_mac_tag: str) -> None:
        self.verify(binascii.unhexlify(hex_mac_tag))

    @overload
    def encrypt_and_digest(
        self, plaintext: Readable, output: None = None
    ) -> tuple[bytes, bytes]: ...

    @overload
    def encrypt_and_digest(self, plaintext: Readable, output: Writable) -> tuple[None, bytes]: ...

    @releasing
    def encrypt_and_digest(
        self, plaintext: Readable, output: Writable | None = None
    ) -> tuple[bytes | None, bytes]:
        """Encrypt the message's last bytes, and return them with the tag."""
        device = self._device
        with device.turn():
            mode, data, target = self._begin("encrypt()", plaintext, output)
            text = stream.run(device.transport, mode, self, "digest()", data, target, closing=True)
            return text, self._place[2].tag[: self._mac_len]

    @overload
    def decrypt_and_verify(
        self, ciphertext: Readable, received_mac_tag: Readable, output: None = None
    ) -> bytes: ...

    @overload
    def decrypt_and_verify(
        self, ciphertext: Readable, received_mac_tag: Readable, output: Writable
    ) -> None: ...

    @releasing
    def decrypt_and_verify(
        self, ciphertext: Readable, received_mac_tag: Readable, output: Writable | None = None
    ) -> bytes | None:
        """Decrypt the message's last bytes. A bad tag raises `ValueError`.

        Any failure zeroes `output`, unless that overlaps the input: then the tag is checked first.
        """
        device = self._device
        with device.turn():
            mode, data, target = self._begin("decrypt()", ciphertext, output)
            try:
                # A copy, as the tag may lie in the output.
                check = functools.partial(_check, self._mac_len, string(received_mac_tag, "tag"))
            except TypeError:
                stream.erase_separate(device.transport, target, data)
                raise
            return stream.run_checked(device.transport, mode, self, "verify()", data, target, check)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a GCM cipher cannot be copied or pickled: its keystream would repeat")

    def _mode_for(self, decrypts: bool, size: int) -> gcm.Gcm:
        last, position, progress = self._place
        if position + size > gcm.LONGEST_TEXT:
            raise MessageTooLongError(f"a GCM message has at most {gcm.LONGEST_TEXT:,} bytes")
        if progress.aad:
            progress = gcm.before_text(self._device.transport, self._key, progress, size)
            self._place = last, position, progress
        return gcm.Gcm(self._key, self._j0, decrypts)

    def _before(self, call: str) -> gcm.Progress:
        last, _, progress = self._place
        if last not in self._may_follow[call]:
            raise TypeError(f"{call} cannot be called after {last}")
        return progress  # type: ignore[no-any-return]

    def _tag(self, call: str) -> bytes:
        with self._device.turn():
            if not self._before(call).tag:
                mode = self._mode_for(call == "verify()", 0)
                stream.run(self._device.transport, mode, self, call, b"", None, closing=True)
            return self._place[2].tag[: self._mac_len]  # type: ignore[no-any-return]


def _check(size: int, given: bytes, progress: gcm.Progress) -> None:
    check_tag(progress.tag[:size], given)
