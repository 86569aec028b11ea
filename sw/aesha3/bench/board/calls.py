"""The public calls that the board benchmark makes, each written once for us and for a reference."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from aesha3.bench.board.model import MIB
from aesha3.bench.libraries import Library

Work = Callable[[], object]

PACKET = 4096

KEY, _MAC_KEY, _NONCE = bytes(range(16)), bytes(range(32, 64)), bytes(12)
_HASH = "SHA3-256"
_CBC, _GCM, _SHA3 = {"cbc", "inverse_cipher"}, {"gcm"}, {"sha3"}


@dataclass(frozen=True)
class Call:
    name: str
    work: str
    size: int
    prepare: Callable[[Library, int], Work]
    """Makes the data. What it returns is measured: making the object, and the call."""
    needs: frozenset[str]
    """Bits of ALGORITHMS."""

    @property
    def repeats(self) -> int:
        return 5 if self.size < MIB else 1


def data_of(size: int) -> bytes:
    return random.Random(size).randbytes(min(size, MIB)) * max(1, size // MIB)


def _packets(size: int, nonce_size: int) -> tuple[list[bytes], list[bytes]]:
    """Return nonces and messages."""
    data, starts = data_of(size), range(0, size, PACKET)
    nonces = [start.to_bytes(nonce_size, "big") for start in starts]
    return nonces, [data[start : start + PACKET] for start in starts]


def _ctr_bytes(library: Library, size: int) -> Work:
    new, data = library.aes_maker(KEY, "CTR"), data_of(size)
    return lambda: new().encrypt(data)


def _to_output(mode: str, method: str, library: Library, size: int) -> Work:
    new, data, output = library.aes_maker(KEY, mode), data_of(size), bytearray(size)
    return lambda: (getattr(new(), method)(data, output=output), output)


def _ctr_in_place(library: Library, size: int, within: int = 0) -> Work:
    new, start = library.aes_maker(KEY, "CTR"), within // 2
    buffer = library.allocate(within or size)[start : start + size]
    memoryview(buffer)[:] = data_of(size)
    return lambda: (new().encrypt(buffer, output=buffer), buffer)


def _sha3(library: Library, size: int) -> Work:
    new, data = library.hash_maker(_HASH), data_of(size)
    return lambda: new(data).digest()


def _ctr_hmac(library: Library, size: int) -> Work:
    return partial(library.encrypt_many, _HASH, (KEY, _MAC_KEY), [_NONCE], [data_of(size)], [b""])


def _ctr_batch(library: Library, size: int) -> Work:
    return partial(library.ctr_many, KEY, *_packets(size, 16))


def _cbc_batch(library: Library, size: int) -> Work:
    return partial(library.cbc_many, "encrypt", KEY, *_packets(size, 16))


def _gcm_batch(library: Library, size: int) -> Work:
    return partial(library.gcm_many, KEY, *_packets(size, 12))


def _ctr_hmac_batch(library: Library, size: int) -> Work:
    aads = [b""] * (size // PACKET)
    return partial(library.encrypt_many, _HASH, (KEY, _MAC_KEY), *_packets(size, 12), aads)


def _sha3_batch(library: Library, size: int) -> Work:
    return partial(library.hash_many, _HASH, _packets(size, 12)[1])


_ctr = partial(_to_output, "CTR", "encrypt")
_ctr_slice = partial(_ctr_in_place, within=32 * MIB)
_gcm = partial(_to_output, "GCM", "encrypt_and_digest")
_cbc_encrypt, _cbc_decrypt = (partial(_to_output, "CBC", way) for way in ("encrypt", "decrypt"))

_TABLE: list[tuple[str, str, int, Callable[[Library, int], Work], set[str]]] = [
    ("ctr_64", "CTR, 64 B", 64, _ctr_bytes, {"ctr"}),
    ("ctr_64k", "CTR, 64 KiB", 2**16, _ctr, {"ctr"}),
    ("ctr_64k_slice", "CTR, 64 KiB of a 32 MiB DMA buffer", 2**16, _ctr_slice, {"ctr"}),
    ("ctr_1m", "CTR, 1 MiB", MIB, _ctr, {"ctr"}),
    ("ctr_1m_bytes", "CTR, 1 MiB, to fresh bytes", MIB, _ctr_bytes, {"ctr"}),
    ("ctr_1m_zero_copy", "CTR, 1 MiB, zero-copy", MIB, _ctr_in_place, {"ctr"}),
    ("ctr_64m_zero_copy", "CTR, 64 MiB, zero-copy", 64 * MIB, _ctr_in_place, {"ctr"}),
    ("sha3_1m", "SHA3-256, 1 MiB", MIB, _sha3, _SHA3),
    ("gcm_1m", "GCM, 1 MiB", MIB, _gcm, _GCM),
    ("cbc_encrypt_1m", "CBC encrypt, 1 MiB", MIB, _cbc_encrypt, {"cbc"}),
    ("cbc_decrypt_1m", "CBC decrypt, 1 MiB", MIB, _cbc_decrypt, _CBC),
    ("ctr_hmac_1m", "CtrHmac, 1 MiB, to fresh bytes", MIB, _ctr_hmac, {"ctr", *_SHA3}),
    ("ctr_batch", "CTR, 256 of 4 KiB", MIB, _ctr_batch, {"ctr"}),
    ("cbc_batch", "CBC encrypt, 256 of 4 KiB", MIB, _cbc_batch, {"cbc"}),
    ("gcm_batch", "GCM, 256 of 4 KiB", MIB, _gcm_batch, _GCM),
    ("ctr_hmac_batch", "CtrHmac, 256 of 4 KiB", MIB, _ctr_hmac_batch, {"ctr", *_SHA3}),
    ("sha3_batch", "SHA3-256, 256 of 4 KiB", MIB, _sha3_batch, _SHA3),
]
CALLS = {row[0]: Call(*row[:4], frozenset(row[4])) for row in _TABLE}


def possible(bits: tuple[str, ...], table: Mapping[str, Call] = CALLS) -> list[str]:
    """Return the calls that hardware with these bits of ALGORITHMS can make."""
    return [name for name, call in table.items() if call.needs <= set(bits)]


def fingerprint(result: Any) -> bytes:
    if isinstance(result, list | tuple):
        result = b"".join(fingerprint(each) for each in result if each is not None)
    return hashlib.sha256(result).digest()


def expected(call: Call, reference: Library, times: int) -> bytes:
    """Return the fingerprint of the last of so many results, as a call may work in place."""
    work = call.prepare(reference, call.size)
    return fingerprint([work() for _ in range(times)][-1])


def chosen(
    bits: tuple[str, ...], names: Sequence[str], table: Mapping[str, Call] = CALLS
) -> list[str]:
    """Return the named calls in the table's order, or with no names all that are possible."""
    rows = possible(bits, table)
    if unknown := [name for name in names if name not in rows]:
        raise ValueError(
            f"this design has no row {unknown[0]!r}; it has {', '.join(rows) or 'none'}"
        )
    return [name for name in rows if name in names or not names]
