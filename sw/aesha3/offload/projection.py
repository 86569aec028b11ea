"""A record's time on a board, with the device and without. Nothing here was measured on one."""

from __future__ import annotations

import re

from aesha3.algorithms import SHA3_256
from aesha3.bench.board import model, recorded
from aesha3.offload.ledger import Record
from aesha3.profiles import Profile

# Instructions to make an object and to call a method, apart from the work on the data. They are
# callgrind's, with Python 3.11 and pycryptodome 4.8 on x86-64. A C library's are taken as none.
_PYCRYPTODOME_CIPHER, _PYCRYPTODOME_HASH = (61_000, 25_000), (25_000, 7_000)
_HASHLIB, _STAND_IN = (2_200, 400), (33_000, 17_000)

# The recorded rows of a short call, and of long ones in AES and in SHA-3.
_PYTHON_ROWS = ("ctr_64", "ctr_1m_bytes", "sha3_1m")
_EVP_ROWS = ("evp_ctr_64", "evp_ctr_64k", "evp_sha3_64k")
_SHORT_CALL = 64
_TWO_PASSES = ("CCM", "EAX", "SIV", "GCM")  # the last is a guess at GHASH in software


class Projector:
    def __init__(self, profile: Profile) -> None:
        self._constants = model.board(profile.board).constants
        self._clock_hz = profile.clock_mhz * 1e6
        # The host's share depends on the board alone, so the board's own profile gives it.
        self._rates = {row: 1e6 * mb_s for row, mb_s in recorded.mb_s(profile.board).items()}

    def device_seconds(self, record: Record) -> float:
        """Each transfer costs a short call. The host's copies overlap the device's cycles."""
        short, aes, sha3 = _EVP_ROWS if record.library == "OpenSSL" else _PYTHON_ROWS
        transfers = record.transfers * _SHORT_CALL / self._rates[short]
        copies = record.bytes / self._rates[aes if _is_aes(record) else sha3]
        calls = self._call_seconds(record, _STAND_IN)
        return calls + transfers + max(copies, record.cycles / self._clock_hz)

    def cpu_seconds(self, record: Record) -> float:
        name = record.algorithm
        if _is_aes(record):
            overhead, mb_s = _PYCRYPTODOME_CIPHER, self._constants["cpu_aes_mb_s"]
            work = record.bytes * _aes_effort(name)
        else:
            overhead, mb_s = _PYCRYPTODOME_HASH, self._constants["cpu_sha3_mb_s"]
            # A message's padding adds a block at the most, and HMAC's keys and outer hash three.
            extra = record.objects * (4 if name.startswith("HMAC") else 0.5)
            work = (record.bytes / _rate(name) + extra) * SHA3_256.rate
            work *= 0.5 if name.startswith(("Turbo", "Kangaroo")) else 1
        if record.library in ("hashlib", "hmac"):
            overhead = _HASHLIB
        return self._call_seconds(record, overhead) + work / (1e6 * mb_s)

    def _call_seconds(self, record: Record, instructions: tuple[int, int]) -> float:
        if record.library not in ("Crypto", "Cryptodome", "hashlib", "hmac"):
            return 0
        making, calling = instructions
        total = record.objects * making + (record.calls - record.objects) * calling
        return total / (1e6 * self._constants["mips"])


def _is_aes(record: Record) -> bool:
    return record.algorithm.startswith("AES")


def _aes_effort(name: str) -> float:
    """Return the work for a byte, where AES-128 in CTR mode takes 1."""
    effort = 1.4 if "-256" in name else 1.2 if "-192" in name else 1.0
    if segment := re.search(r"CFB(\d+)$", name):
        return effort * 128 / int(segment[1])
    return effort * (12 if "-KW" in name else 2 if name.endswith(_TWO_PASSES) else 1)


def _rate(name: str) -> int:
    """Return a sponge's bytes a block. Its name ends in half its capacity, but for one."""
    bits = re.search(r"(128|224|256|384|512)$", name)
    return 200 - (int(bits[1]) if bits else 128) // 4
