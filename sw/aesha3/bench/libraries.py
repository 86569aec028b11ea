"""This package and pycryptodome behind one face, so that a workload is written once for both."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from aesha3 import Device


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

    def module(self, name: str) -> Any:
        return import_module(f"{self._package}.{name}")

    def aes(self, key: bytes, mode: str) -> Any:
        """Return an ``"ECB"`` or ``"CTR"`` cipher. Its nonce is fixed: for measurement only."""
        aes = import_module(f"{self._package}.Cipher.AES")
        nonce = {"nonce": b"aesha3"} if mode == "CTR" else {}
        return aes.new(key, getattr(aes, f"MODE_{mode}"), **nonce, **self._options)

    def hash(self, algorithm: str, data: bytes = b"") -> Any:
        """Return a hash object for a name such as ``"SHA3-256"`` or ``"SHAKE128"``."""
        module = import_module(f"{self._package}.Hash.{algorithm.replace('-', '_')}")
        return module.new(data, **self._options)

    def hash_many(self, algorithm: str, messages: list[bytes]) -> list[bytes]:
        return [self.hash(algorithm, message).digest() for message in messages]


class OnDevice(Library):
    def __init__(self, device: Device) -> None:
        super().__init__("aesha3", device=device)
        self._device = device

    def hash_many(self, algorithm: str, messages: list[bytes]) -> list[bytes]:
        return self._device.hash_many(algorithm.lower().replace("-", "_"), messages)


def find_reference() -> Library | None:
    """Return pycryptodome, which Ubuntu's package installs as ``Cryptodome``."""
    return next((Library(name) for name in ("Cryptodome", "Crypto") if find_spec(name)), None)


def reference() -> Library:
    if not (found := find_reference()):
        raise ModuleNotFoundError("pycryptodome is missing; install aesha3 with its bench extra")
    return found
