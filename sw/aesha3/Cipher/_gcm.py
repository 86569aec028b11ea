"""Galois/counter mode: its checks, the order of its calls, and what it lets out."""

from __future__ import annotations

import binascii
import hmac
import os
from typing import Final, NoReturn, overload

from aesha3 import jobs
from aesha3.buffers import (
    Bytes,
    Readable,
    Writable,
    overlap,
    readable,
    releasing,
    result_file,
    string,
    writable,
)
from aesha3.Cipher._ctr import check_threads
from aesha3.device import Device
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.work import blocks, gcm

_FAILED: Final = "a call that failed part-way"
_MAY_FOLLOW: Final = {
    "update()": ("update()",),
    "encrypt()": ("update()", "encrypt()"),
    "decrypt()": ("update()", "decrypt()"),
    "digest()": ("update()", "encrypt()", "digest()"),
    "verify()": ("update()", "decrypt()", "verify()"),
}


class GcmMode:
    __slots__ = ("_mac_len", "_message", "_state", "nonce")

    block_size = 16

    def __init__(
        self,
        device: Device,
        key_bits: int,
        key: bytes,
        nonce: Readable | None = None,
        *,
        mac_len: int = 16,
        threads: int = 1,  # these two are pycryptodome's; the device has no use for them
        use_clmul: bool = True,
    ) -> None:
        device.require_gcm()
        check_threads(threads)
        self.nonce = os.urandom(16) if nonce is None else string(nonce, "nonce")
        if not self.nonce:
            raise ValueError("Nonce cannot be empty")
        self._mac_len = gcm.checked_tag_size(mac_len, "mac_len")
        self._message = gcm.Message(device, key_bits, key, self.nonce)
        self._state = "update()", gcm.START
        """The last call and the progress, which change together or not at all."""

    @releasing
    def update(self, assoc_data: Readable) -> GcmMode:
        """Authenticate more data that is not encrypted. All of it comes before the text."""
        with self._message.device.turn():
            progress, aad = self._before("update()"), readable(assoc_data)
            if progress.aad_length + len(aad) > gcm.LONGEST_AAD:
                raise MessageTooLongError(f"GCM takes at most {gcm.LONGEST_AAD:,} associated bytes")
            self._state = "update()", self._message.absorb(progress, aad)
            return self

    @overload
    def encrypt(self, plaintext: Readable, output: None = None) -> bytes: ...

    @overload
    def encrypt(self, plaintext: Readable, output: Writable) -> None: ...

    @releasing
    def encrypt(self, plaintext: Readable, output: Writable | None = None) -> bytes | None:
        """Encrypt the message's next bytes. With `output`, which may be the input, write there."""
        with self._message.device.turn():
            return self._apply("encrypt()", *self._checked("encrypt()", plaintext, output))

    @overload
    def decrypt(self, ciphertext: Readable, output: None = None) -> bytes: ...

    @overload
    def decrypt(self, ciphertext: Readable, output: Writable) -> None: ...

    @releasing
    def decrypt(self, ciphertext: Readable, output: Writable | None = None) -> bytes | None:
        """Decrypt the message's next bytes. Do not trust them until `verify` has passed."""
        with self._message.device.turn():
            return self._apply("decrypt()", *self._checked("decrypt()", ciphertext, output))

    def digest(self) -> bytes:
        return self._tag("digest()")

    def hexdigest(self) -> str:
        return self.digest().hex()

    def verify(self, received_mac_tag: Readable) -> None:
        """Raise `ValueError` unless this is the whole tag. The comparison takes constant time."""
        given = string(received_mac_tag, "tag")
        if not hmac.compare_digest(self._tag("verify()"), given):
            raise AuthenticationError("MAC check failed")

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
        with self._message.device.turn():
            ciphertext = self._apply("digest()", *self._checked("encrypt()", plaintext, output))
            return ciphertext, self._state[1].tag[: self._mac_len]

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
        device = self._message.device
        with device.turn():
            data, target = self._checked("decrypt()", ciphertext, output)
            if target is not None and overlap(target, data):
                return self._verify_then_decrypt(data, target, string(received_mac_tag, "tag"))
            try:
                return self._apply("verify()", data, target, string(received_mac_tag, "tag"))
            except BaseException:
                if target is not None:
                    gcm.erase(device, target)
                raise

    def __reduce__(self) -> NoReturn:
        raise TypeError("a GCM cipher cannot be copied or pickled: its keystream would repeat")

    def _before(self, call: str) -> gcm.Progress:
        last, progress = self._state
        if last not in _MAY_FOLLOW[call]:
            raise TypeError(f"{call} cannot be called after {last}")
        return progress

    def _checked(
        self, call: str, data: Readable, output: Writable | None
    ) -> tuple[Bytes, memoryview | None]:
        progress, data = self._before(call), readable(data)
        if progress.length + len(data) > gcm.LONGEST_TEXT:
            raise MessageTooLongError(f"a GCM message has at most {gcm.LONGEST_TEXT:,} bytes")
        return data, None if output is None else writable(output, len(data))

    def _tag(self, call: str) -> bytes:
        with self._message.device.turn():
            if not self._before(call).tag:
                self._apply(call, b"", None)
            return self._state[1].tag[: self._mac_len]

    def _apply(
        self, call: str, data: Bytes, target: memoryview | None, given: bytes | None = None
    ) -> bytes | None:
        """Pass the data through, and keep the result to ourselves if a `given` tag is wrong."""
        progress, closing = self._state[1], call in ("digest()", "verify()")
        opcode = jobs.GCM_ENCRYPT if call in ("encrypt()", "digest()") else jobs.GCM_DECRYPT
        result = b""
        if data or closing:
            if len(progress.aad) + len(data) > gcm.SMALL_TEXT:
                return self._stream(call, opcode, closing, data, target, given)
            result, progress = self._message.exchange(opcode, progress, data, closing)
        if self._differs(progress, given):
            del result  # a traceback keeps its frames' variables
            self._state = call, progress
            raise AuthenticationError("MAC check failed")
        # Each is the last step, so that an interrupt before it finds nothing changed.
        if target is None:
            self._state = call, progress
            return result
        self._state, target[:] = (call, progress), result
        return None

    def _verify_then_decrypt(self, data: Bytes, target: memoryview, given: bytes) -> bytes | None:
        """Take two passes, as the first would otherwise destroy the only copy of the ciphertext."""
        earlier, message = self._state, self._message
        if len(earlier[1].aad) + len(data) <= gcm.SMALL_TEXT:
            return self._apply("verify()", data, target, given)
        progress = gcm.Pass(message, jobs.GCM_DECRYPT, earlier[1], data, None).run(closing=True)
        if self._differs(progress, given):
            self._state = "verify()", progress
            raise AuthenticationError("MAC check failed")
        work = blocks.Pass(message.counting, earlier[1].length, data, target)
        try:
            self._state = "verify()", progress
            return work.run(message.device.transport)
        except BaseException as error:
            self._state = (_FAILED, gcm.START) if work.exposed else earlier
            vars(error).update(completed=work.completed, consumed=work.exposed)
            raise

    def _stream(
        self,
        call: str,
        opcode: int,
        closing: bool,
        data: Bytes,
        target: memoryview | None,
        given: bytes | None,
    ) -> bytes | None:
        earlier, file = self._state, result_file(len(data) if target is None else 0)
        output = file.getbuffer() if target is None else target
        work = gcm.Pass(self._message, opcode, earlier[1], data, output)
        try:
            # Keystream that the caller may have seen must never serve another plaintext, and no
            # tag could cover a gap. So only a failure that exposed nothing can be undone.
            self._state = _FAILED, gcm.START
            progress = work.run(closing)
            self._state = call, progress
            if self._differs(progress, given):
                raise AuthenticationError("MAC check failed")
            if target is not None:
                return None
            output.release()  # or `getvalue` would copy
            return file.getvalue()
        except BaseException as error:
            completed, consumed = (0, 0) if target is None else (work.completed, work.exposed)
            if given is not None:
                gcm.erase(self._message.device, file.getbuffer())
                completed = 0
            if not isinstance(error, AuthenticationError):
                self._state = (_FAILED, gcm.START) if consumed else earlier
                vars(error).update(completed=completed, consumed=consumed)
            raise

    def _differs(self, progress: gcm.Progress, given: bytes | None) -> bool:
        return given is not None and not hmac.compare_digest(progress.tag[: self._mac_len], given)
