"""What one object's jobs share: its keys as job fields, and the bits of its headers."""

from __future__ import annotations

from typing import Final

from aesha3 import jobs, layout
from aesha3.algorithms import Algorithm
from aesha3.device import Device
from aesha3.work import blocks, bulk

NONCE_SIZE: Final = 12
TRAILER_SIZE: Final = 8
"""The bytes that end the authenticated message, and give the length of `aad` in bits."""

CTR: Final = jobs.ctr(NONCE_SIZE, jobs.UNIT - 1, little_endian=False)
CONTINUING: Final = jobs.FROM_SLOT | jobs.KEEP


class Suite:
    def __init__(self, device: Device, algorithm: Algorithm, enc_key: bytes, mac_key: bytes):
        self.device = device
        self.algorithm = algorithm
        key_bits, key = blocks.key_field(enc_key)
        self.key_job = jobs.header(CTR | key_bits) + key + bytes(jobs.UNIT)
        """Loads the AES key for the rest of a batch, and has no result."""
        self.inner, self.outer = bulk.hmac_contexts(device, algorithm, mac_key)
        self.closing = (
            algorithm.closing | jobs.FROM_SLOT | algorithm.digest_size << jobs.OUTPUT_SHIFT
        )
        """The bits of the job that takes the trailer and returns the inner digest."""

    def tapped(self, encrypting: bool) -> int:
        """Return the bits of a CTR job whose ciphertext also goes into the hash."""
        rate = self.algorithm.absorbing ^ layout.HEADER_OPCODE.put(layout.Opcode.SPONGE)
        return CTR | rate | CONTINUING | (jobs.TAP_RESULT if encrypting else jobs.TAP_PAYLOAD)
