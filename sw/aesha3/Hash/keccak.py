"""Keccak with its original padding, which Ethereum uses, as ``Crypto.Hash.keccak``."""

from __future__ import annotations

import operator

from aesha3 import algorithms
from aesha3.buffers import Readable
from aesha3.device import Device
from aesha3.Hash._fixed import Digester
from aesha3.Hash._sponge import Sponge
from aesha3.opening import default_device

_BY_BYTES = {each.digest_size: each for each in algorithms.KECCAK.values()}
_BY_BITS = {8 * size: each for size, each in _BY_BYTES.items()}


class Keccak_Hash(Digester):
    __slots__ = ("digest_size",)

    def __init__(
        self,
        *,
        data: Readable | None = None,
        digest_bytes: int | None = None,
        digest_bits: int | None = None,
        update_after_digest: bool = False,
        device: Device | None = None,
    ) -> None:
        algorithm = _of_size(digest_bytes, digest_bits)
        self.digest_size = algorithm.digest_size
        self._sponge = Sponge(device or default_device(), algorithm, b"", data)
        self._update_after_digest = update_after_digest
        self._digested = False

    def new(
        self,
        *,
        data: Readable | None = None,
        digest_bytes: int | None = None,
        digest_bits: int | None = None,
        update_after_digest: bool = False,
    ) -> Keccak_Hash:
        """Start another on the same device, by default of the same size."""
        if digest_bytes is digest_bits is None:
            digest_bytes = self.digest_size
        return type(self)(
            data=data,
            digest_bytes=digest_bytes,
            digest_bits=digest_bits,
            update_after_digest=update_after_digest,
            device=self._sponge.device,
        )


new = Keccak_Hash


def _of_size(digest_bytes: int | None, digest_bits: int | None) -> algorithms.Algorithm:
    if digest_bits is None and digest_bytes is not None:
        name, size, choices = "digest_bytes", digest_bytes, _BY_BYTES
    elif digest_bytes is None and digest_bits is not None:
        name, size, choices = "digest_bits", digest_bits, _BY_BITS
    else:
        raise TypeError("give either 'digest_bytes' or 'digest_bits'")
    if size not in tuple(choices):  # it may be unhashable
        raise ValueError(f"'{name}' must be one of {', '.join(map(str, choices))}")
    return choices[operator.index(size)]
