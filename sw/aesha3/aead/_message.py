"""One message of any length, a buffer at a time.

Between batches the host holds the hash's context, which can be saved only at the end of a hash
block and by a job with a payload. So each chunk stops at a *seam*: the AES block in which a hash
block ends. The seam goes through AES first, by itself. Its ciphertext then ends one chunk's hash
and starts the next one's.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from aesha3 import jobs
from aesha3.aead._suite import CONTINUING, CTR, NONCE_SIZE, TRAILER_SIZE, Suite
from aesha3.buffers import Bytes
from aesha3.driver.batch import Batch
from aesha3.jobs import CONTEXT_SIZE, UNIT
from aesha3.work.sponge import Sponge


class Message:
    def __init__(self, suite: Suite, encrypting: bool, nonce: bytes, data: Bytes, aad: Bytes):
        self._suite = suite
        self._encrypting = encrypting
        self._nonce = nonce
        self._data = memoryview(data)
        self._aad = memoryview(aad)

    def tag(self, output: memoryview) -> bytes:
        """Pass the data through AES into `output`, and return its tag."""
        suite = self._suite
        outer = Sponge(suite.device, suite.algorithm, suite.outer, self.inner_digest(output))
        return outer.digest(suite.algorithm.digest_size)

    def inner_digest(self, output: memoryview) -> bytes:
        suite, aad, length = self._suite, self._aad, len(self._data)
        algorithm, room = suite.algorithm, suite.device.transport.capacity - CONTEXT_SIZE
        leads: list[Bytes] = [aad[at : at + room] for at in range(0, len(aad), room)]
        leads.append(self._nonce)
        context, start = suite.inner, 0
        while length - start > room:
            boundary = start + room - (len(aad) + NONCE_SIZE + start + room) % algorithm.rate
            seam = boundary - 1 & -UNIT
            block, cut = self._seam(seam, output[seam : seam + UNIT]), boundary - seam
            saving = _job(algorithm.absorbing | jobs.FROM_SLOT | jobs.SAVE | jobs.LAST, block[:cut])
            pieces = [*self._chunk(context, leads, start, seam), *saving]
            context = self._run(pieces, output[start:seam], CONTEXT_SIZE)
            leads, start = [block[cut:]], seam + UNIT
        closing = _job(suite.closing | jobs.LAST, (8 * len(aad)).to_bytes(TRAILER_SIZE, "big"))
        pieces = [*self._chunk(context, leads, start, length), *closing]
        return self._run(pieces, output[start:length], algorithm.digest_size)

    def _seam(self, start: int, output: memoryview) -> bytes:
        """Pass one block through AES alone, and return its ciphertext."""
        block = bytes(self._data[start : start + UNIT])
        job = _job(CTR | jobs.LAST, block, self._counter(start))
        self._run([self._suite.key_job, *job], output, 0)
        return bytes(output) if self._encrypting else block

    def _chunk(self, context: bytes, leads: list[Bytes], start: int, stop: int) -> Iterator[Bytes]:
        """Yield jobs that hash the leads and then a span of ciphertext, and leave the hash open."""
        suite = self._suite
        yield suite.key_job
        for lead in leads:
            bits = jobs.FROM_CONTEXT | jobs.KEEP if context else CONTINUING
            yield from _job(suite.algorithm.absorbing | bits, lead, context)
            context = b""
        if start < stop:
            bits = suite.tapped(self._encrypting)
            yield from _job(bits, self._data[start:stop], self._counter(start))

    def _counter(self, position: int) -> bytes:
        return self._nonce + (1 + position // UNIT).to_bytes(UNIT - NONCE_SIZE, "big")

    def _run(self, pieces: Sequence[Bytes], output: memoryview, size: int) -> bytes:
        """Run a batch whose AES results fill `output`, and return the `size` bytes behind them."""
        end, rest = jobs.padded(len(output)), bytearray()

        def deliver(results: memoryview) -> None:
            output[:] = results[: len(output)]
            rest.extend(results[end : end + size])

        self._suite.device.transport.run([Batch(pieces, end + jobs.padded(size), deliver)])
        return bytes(rest)


def _job(bits: int, payload: Bytes, field: bytes = b"") -> tuple[Bytes, ...]:
    return jobs.header(bits, len(payload)) + field, payload, bytes(-len(payload) % UNIT)
