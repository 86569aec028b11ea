"""Electronic codebook mode."""

from __future__ import annotations

from aesha3 import jobs
from aesha3.buffers import Bytes
from aesha3.jobs.mode import Jobs, Mode


class Ecb(Mode):
    __slots__ = ()

    def __init__(self, key: jobs.Key, decrypts: bool) -> None:
        self._key_bits = key[0] | jobs.LAST | (jobs.ECB_DECRYPT if decrypts else jobs.ECB_ENCRYPT)
        self._key = key[1]

    def jobs(self, position: int, state: None, data: Bytes, closing: bool) -> Jobs:
        return jobs.header(self._key_bits, len(data)) + self._key, len(data), b"", len(data), None
