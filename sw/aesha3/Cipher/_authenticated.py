"""What the authenticated ciphers share: their calls, and the order of those."""

from __future__ import annotations

import binascii
from collections.abc import Callable
from typing import Any, ClassVar, Final, TypeVar, overload

from aesha3.buffers import Bytes, Readable, Writable, readable, releasing, string
from aesha3.Cipher._base import KeystreamCipher
from aesha3.device import Device
from aesha3.jobs import stream
from aesha3.modes import composed
from aesha3.tags import check_tag

Self = TypeVar("Self", bound="Authenticated")

LAST: Final = {"encrypt()": "the last encrypt()", "decrypt()": "the last decrypt()"}
"""The names of those calls when they end the text."""


class Authenticated(KeystreamCipher):
    """Do not trust what `decrypt` returns until `verify` has passed.

    Its state has a `tag`, which is empty until the message ends.
    """

    __slots__ = ("_mac_len", "nonce")

    nonce: bytes
    _mac_len: int
    _run: ClassVar[Callable[..., bytes | None]]
    """`stream.run`, or its like for whatever `_mode_for` returns."""

    _may_follow = {  # noqa: RUF012
        "update()": ("update()",),
        "encrypt()": ("update()", "encrypt()"),
        "decrypt()": ("update()", "decrypt()"),
        "digest()": ("update()", "encrypt()", "digest()", LAST["encrypt()"]),
        "verify()": ("update()", "decrypt()", "verify()", LAST["decrypt()"]),
    }

    @releasing
    def update(self: Self, assoc_data: Readable) -> Self:
        """Authenticate more data that is not encrypted. All of it comes before the text."""
        with self._device.turn():
            self._place = (
                "update()",
                0,
                self._absorb(self._before("update()"), readable(assoc_data)),
            )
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
            text = self._run(device.transport, mode, self, "digest()", data, target, True)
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
                given = string(received_mac_tag, "tag")  # a copy, as it may lie in the output
            except TypeError:
                stream.erase_separate(device.transport, target, data)
                raise
            return self._run_checked(mode, data, target, given)

    def _absorb(self, state: Any, aad: Bytes) -> Any:
        """Return the state after more associated data."""
        raise NotImplementedError

    def _run_checked(
        self, mode: Any, data: Bytes, output: memoryview | None, given: bytes
    ) -> bytes | None:
        """Decrypt the last bytes, and release none unless `given` is the tag."""
        raise NotImplementedError

    def _closing_mode(self, decrypts: bool) -> Any:
        """Return the mode that ends the message with no more text."""
        return self._mode_for(decrypts, 0)

    def _before(self, call: str) -> Any:
        last, _, state = self._place
        if last not in self._may_follow[call]:
            raise TypeError(f"{call} cannot be called after {last}")
        return state

    def _tag(self, call: str) -> bytes:
        with self._device.turn():
            if not self._before(call).tag:
                mode = self._closing_mode(call == "verify()")
                self._run(self._device.transport, mode, self, call, b"", None, True)
            return self._place[2].tag[: self._mac_len]  # type: ignore[no-any-return]


class Composed(Authenticated):
    """A mode that the host puts together from several kinds of job."""

    __slots__ = ("_scheme",)

    _run: ClassVar[Callable[..., bytes | None]] = staticmethod(composed.run)

    def _start(self, device: Device, scheme: composed.Scheme, mac_len: int) -> None:
        self._device, self._scheme, self._mac_len = device, scheme, mac_len
        self._place = "update()", 0, scheme.start

    def _apply(
        self, call: str, data: Readable, output: Writable | None, closing: bool = False
    ) -> bytes | None:
        device = self._device
        with device.turn():
            step: Any
            step, view, target = self._begin(call, data, output)
            name = LAST[call] if closing else call
            return self._run(device.transport, step, self, name, view, target, closing)

    def _mode_for(self, decrypts: bool, size: int) -> Any:
        return self._scheme.decrypt if decrypts else self._scheme.encrypt

    def _absorb(self, state: Any, aad: Bytes) -> Any:
        return self._scheme.absorb(self._device.transport, state, aad)

    def _run_checked(
        self, mode: Any, data: Bytes, output: memoryview | None, given: bytes
    ) -> bytes | None:
        transport = self._device.transport
        return composed.run(transport, mode, self, "verify()", data, output, True, given)
