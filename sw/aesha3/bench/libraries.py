"""This package and pycryptodome behind one face, so that a workload is written once for both."""

from __future__ import annotations

import hashlib
import platform
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from aesha3 import Device
from aesha3.aead import CtrHmac, Gcm

GROESTL = "Groestl256"

_MODE_OPTIONS: dict[str, dict[str, object]] = {
    "CTR": {"nonce": b"aesha3"},
    "CFB": {"iv": bytes(16), "segment_size": 128},
    **{mode: {"iv": bytes(16)} for mode in ("CBC", "OFB")},
    **{mode: {"nonce": bytes(12)} for mode in ("GCM", "CCM", "OCB", "GCM_SIV")},
}


class MismatchError(Exception):
    """The device's result is not the reference's."""


def check(work: str, result: object, expected: object) -> None:
    if result != expected:
        raise MismatchError(f"{work}: the device's result differs from the reference's")


class Library:
    """A package that is laid out as pycryptodome is. `options` go to every constructor."""

    def __init__(self, package: str, **options: object) -> None:
        self._package = package
        self._options = options

    @property
    def version(self) -> str:
        return str(import_module(self._package).__version__)

    def module(self, name: str) -> Any:
        """Return a module such as ``"Cipher.AES"``."""
        return import_module(f"{self._package}.{name}")

    def allocate(self, size: int) -> Any:
        """Return memory that calls work on with no copy."""
        return memoryview(bytearray(size))

    def aes_maker(self, key: bytes, mode: str) -> Callable[[], Any]:
        """Return what makes a cipher in a mode such as ``"CTR"``, with a fixed nonce."""
        aes = self.module("Cipher.AES")
        options = _MODE_OPTIONS.get(mode, {}) | self._options
        return partial(aes.new, key, getattr(aes, f"MODE_{mode}"), **options)

    def aes(self, key: bytes, mode: str) -> Any:
        return self.aes_maker(key, mode)()

    def hash_maker(self, algorithm: str) -> Callable[[bytes], Any]:
        """Return what makes a hash object, for a name such as ``"SHA3-256"`` or ``"SHAKE128"``."""
        return partial(self._hash_module(algorithm).new, **self._options)

    def hash(self, algorithm: str, data: bytes = b"") -> Any:
        return self._hash_module(algorithm).new(data=data, **self._options)

    def hash_many(
        self, algorithm: str, messages: list[bytes], length: int | None = None
    ) -> list[bytes]:
        hashes = (self.hash(algorithm, message) for message in messages)
        return [each.read(length) if length else each.digest() for each in hashes]

    def hmac_many(self, algorithm: str, key: bytes, messages: list[bytes]) -> list[bytes]:
        hmac, digestmod = self.module("Hash.HMAC"), self._hash_module(algorithm)
        return [hmac.new(key, message, digestmod).digest() for message in messages]

    def cmac(self, key: bytes, data: bytes) -> Any:
        cmac, aes = self.module("Hash.CMAC"), self.module("Cipher.AES")
        return cmac.new(key, data, aes, **self._options).digest()

    def xts_many(
        self, way: str, key: bytes, tweaks: list[bytes], texts: list[bytes]
    ) -> list[bytes]:
        aes, each = self.module("Cipher.AES"), zip(tweaks, texts, strict=True)
        return [getattr(aes.new(key, aes.MODE_XTS, tweak=tweak), way)(text) for tweak, text in each]

    def cbc_many(self, way: str, key: bytes, ivs: list[bytes], texts: list[bytes]) -> list[bytes]:
        aes, each = self.module("Cipher.AES"), zip(ivs, texts, strict=True)
        return [getattr(aes.new(key, aes.MODE_CBC, iv), way)(text) for iv, text in each]

    def ctr_many(
        self, keys: bytes | list[bytes], counters: list[bytes], messages: list[bytes]
    ) -> list[bytes]:
        aes = self.module("Cipher.AES")
        each = [keys] * len(messages) if isinstance(keys, bytes) else keys
        return [
            aes.new(key, aes.MODE_CTR, nonce=b"", initial_value=counter).encrypt(message)
            for key, counter, message in zip(each, counters, messages, strict=True)
        ]

    def encrypt_many(
        self, algorithm: str, keys: tuple[bytes, bytes], *packets: list[bytes]
    ) -> list[bytes]:
        """Do what `CtrHmac` does with nonces, messages and aads."""
        aes, ciphertexts, messages = self.module("Cipher.AES"), [], []
        for nonce, data, aad in zip(*packets, strict=True):
            ciphertext = aes.new(keys[0], aes.MODE_CTR, nonce=nonce, initial_value=1).encrypt(data)
            ciphertexts.append(ciphertext)
            messages.append(aad + nonce + ciphertext + (8 * len(aad)).to_bytes(8, "big"))
        tags = self.hmac_many(algorithm, keys[1], messages)
        return list(map(b"".join, zip(ciphertexts, tags, strict=True)))

    def gcm(self, key: bytes, nonce: bytes, data: bytes, aad: bytes = b"") -> bytes:
        """Return the ciphertext and then the tag."""
        aes = self.module("Cipher.AES")
        cipher = aes.new(key, aes.MODE_GCM, nonce, **self._options)
        return b"".join(cipher.update(aad).encrypt_and_digest(data))

    def gcm_many(self, key: bytes, *packets: list[bytes]) -> list[bytes]:
        return [self.gcm(key, *packet) for packet in zip(*packets, strict=True)]

    def _hash_module(self, algorithm: str) -> Any:
        return self.module(f"Hash.{algorithm.replace('-', '_')}")


class OnDevice(Library):
    def __init__(self, device: Device) -> None:
        super().__init__("aesha3", device=device)
        self._device = device

    def allocate(self, size: int) -> Any:
        return self._device.allocate(size)

    def hash_many(
        self, algorithm: str, messages: list[bytes], length: int | None = None
    ) -> list[bytes]:
        return self._device.hash_many(algorithm, messages, length=length)

    def hmac_many(self, algorithm: str, key: bytes, messages: list[bytes]) -> list[bytes]:
        return self._device.hmac_many(algorithm, key, messages)

    def cbc_many(self, way: str, key: bytes, ivs: list[bytes], texts: list[bytes]) -> list[bytes]:
        call = self._device.cbc_encrypt_many if way == "encrypt" else self._device.cbc_decrypt_many
        return call(key, ivs, texts)

    def xts_many(
        self, way: str, key: bytes, tweaks: list[bytes], texts: list[bytes]
    ) -> list[bytes]:
        call = self._device.xts_encrypt_many if way == "encrypt" else self._device.xts_decrypt_many
        return call(key, tweaks, texts)

    def ctr_many(
        self, keys: bytes | list[bytes], counters: list[bytes], messages: list[bytes]
    ) -> list[bytes]:
        return self._device.ctr_many(keys, counters, messages)

    def encrypt_many(
        self, algorithm: str, keys: tuple[bytes, bytes], *packets: list[bytes]
    ) -> list[bytes]:
        aead = CtrHmac(*keys, digestmod=self._hash_module(algorithm), device=self._device)
        if len(packets[0]) == 1:
            return list(map(aead.encrypt, *packets))
        return aead.encrypt_many(*packets)

    def gcm_many(self, key: bytes, *packets: list[bytes]) -> list[bytes]:
        return Gcm(key, device=self._device).encrypt_many(*packets)


def find_reference() -> Library | None:
    """Return pycryptodome, which Ubuntu's package installs as ``Cryptodome``."""
    return next((Library(name) for name in ("Cryptodome", "Crypto") if find_spec(name)), None)


def reference() -> Library:
    if not (found := find_reference()):
        raise ModuleNotFoundError("pycryptodome is missing; install aesha3 with its bench extra")
    return found


def openssl_ciphers() -> Any:
    """Return ``cryptography``'s package of ciphers, or None where that is not installed."""
    if not find_spec("cryptography"):
        return None
    package = "cryptography.hazmat.primitives.ciphers"
    import_module(f"{package}.algorithms")
    return import_module(package)


def versions() -> dict[str, str]:
    """Return the versions of the libraries that the device is compared with."""
    python = f"Python {platform.python_version()}"
    if hashlib.sha3_256.__name__.startswith("openssl"):
        python += f", {import_module('ssl').OPENSSL_VERSION}"
    found = {"pycryptodome": reference().version, "hashlib": python}
    if openssl_ciphers():
        backend = import_module("cryptography.hazmat.backends.openssl").backend
        found["OpenSSL"] = backend.openssl_version_text().split()[1]
    return found


def named(versions: dict[str, str]) -> str:
    first = f"OpenSSL {versions['OpenSSL']}, " if "OpenSSL" in versions else ""
    rest = f"pycryptodome {versions['pycryptodome']} and hashlib of {versions['hashlib']}"
    return f"Against {first}{rest}"
