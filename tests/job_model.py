"""What docs/reference.md says the hardware does with any bytes at all."""

from types import SimpleNamespace

import groestl_model
import keccak_model
from aesha3 import layout
from aesha3.layout import Fault, Finish, KeySize, Opcode, Rate, Start, Tap
from batches import CONTEXT_BYTES, cbc, count, gcm, rates_of, status_record
from reference import AES

FIELDS = {
    name.removeprefix("HEADER_").lower(): field
    for name, field in vars(layout).items()
    if name.startswith("HEADER_")
}
_ECB = {"key_size"}
USED = {
    Opcode.ECB_ENCRYPT: _ECB,
    Opcode.ECB_DECRYPT: _ECB,
    Opcode.CTR: {"key_size", "little_endian", "counter_first", "counter_last", "tap"},
    Opcode.CBC_ENCRYPT: {"key_size", "chains"},
    Opcode.CBC_DECRYPT: _ECB,
    Opcode.GCM_ENCRYPT: {"key_size", "start", "finish", "aad_length"},
    Opcode.GCM_DECRYPT: {"key_size", "start", "finish", "aad_length"},
    Opcode.SPONGE: {"start", "finish", "rate", "slot", "domain", "output_length"},
}
NEEDS = {
    Opcode.ECB_ENCRYPT: {"ecb"},
    Opcode.ECB_DECRYPT: {"inverse_cipher"},
    Opcode.CTR: {"ctr"},
    Opcode.CBC_ENCRYPT: {"cbc"},
    Opcode.CBC_DECRYPT: {"cbc", "inverse_cipher"},
    Opcode.GCM_ENCRYPT: {"gcm"},
    Opcode.GCM_DECRYPT: {"gcm"},
    Opcode.SPONGE: set(),
}
"""The bits of ALGORITHMS. No design takes the opcodes and fields that are not modelled."""
INVERSE = (Opcode.ECB_DECRYPT, Opcode.CBC_DECRYPT)
WHOLE_BLOCKS = (Opcode.ECB_ENCRYPT, Opcode.CBC_ENCRYPT, *INVERSE)
GCM = (Opcode.GCM_ENCRYPT, Opcode.GCM_DECRYPT)
TAPS = [(tap, Start.SLOT, Finish.KEEP) for tap in (Tap.RESULT, Tap.PAYLOAD)]
LONGEST_OUTPUT = 4000


class UnfinishedError(Exception):
    """The bytes end before their batch does, or it asks for more output than is worth checking."""


class Model:
    """Runs the first batch of a stream. Then it has `output`, `fault` and `used` bytes."""

    def __init__(self, stream, capabilities):
        self._stream, self._capabilities = stream, capabilities
        self._key = self._decrypts = self._has_subkey = self._context = None
        self._slots = {}
        self._rates = [Rate[f"BYTES_{rate}"] for rate in rates_of(capabilities.algorithms)]
        self._is_groestl = "groestl_256" in capabilities.algorithms
        self.output, self.used = b"", 0
        while True:
            word = int.from_bytes(self._take(16), "little")
            job = SimpleNamespace(**{name: field.get(word) for name, field in FIELDS.items()})
            self.fault = self._judge(word, job)
            run = self._sponge if job.opcode == Opcode.SPONGE else self._cipher
            fields = [] if self.fault else run(job)
            result = b"".join(field + bytes(-len(field) % 16) for field in fields)
            self.output += result
            if self.fault or job.last:
                self.output += b"" if result else status_record(self.fault)
                return

    def _take(self, size):
        start, self.used = self.used, self.used + size + -size % 16
        if self.used > len(self._stream):
            raise UnfinishedError
        return self._stream[start : start + size]

    def _judge(self, word, job):
        if job.opcode not in NEEDS or NEEDS[job.opcode] - set(self._capabilities.algorithms):
            return Fault.OPCODE
        is_sponge, decrypts = job.opcode == Opcode.SPONGE, job.opcode in INVERSE
        is_gcm = job.opcode in GCM
        used = USED[job.opcode] | {"opcode", "last", "length"}
        if job.opcode == Opcode.CTR and job.tap:
            used |= {"start", "finish", "rate", "slot"}
        if job.finish == Finish.KEEP:
            used -= {"domain", "output_length"}
        if word != sum(FIELDS[name].put(getattr(job, name)) for name in used):
            return Fault.RESERVED
        if job.counter_first > job.counter_last:
            return Fault.VALUE
        if (is_sponge or job.tap) and (job.rate not in self._rates or job.finish > Finish.KEEP):
            return Fault.VALUE
        if is_gcm and (job.start > Start.CONTEXT or job.finish > Finish.SAVE):
            return Fault.VALUE
        if job.opcode == Opcode.CBC_ENCRYPT and not 1 <= job.chains <= 32:
            return Fault.VALUE
        if job.tap and (job.tap, job.start, job.finish) not in TAPS:
            return Fault.VALUE
        if self._is_groestl and is_sponge and job.finish != Finish.KEEP:
            if (job.finish == Finish.SAVE) == bool(job.domain):
                return Fault.VALUE
            if job.output_length > (groestl_model.DIGEST_BYTES if job.domain else 0):
                return Fault.LENGTH
        if job.opcode in WHOLE_BLOCKS and (job.length % 16 or job.length < 16 * job.chains):
            return Fault.LENGTH
        if is_sponge and job.finish == Finish.SQUEEZE and not job.output_length:
            return Fault.LENGTH
        suits = self._decrypts == decrypts and (self._has_subkey or not is_gcm)
        if not is_sponge and job.key_size == KeySize.REUSE and not suits:
            return Fault.NO_KEY
        if job.start == Start.LAST_CONTEXT and not self._context:
            return Fault.NO_CONTEXT
        continues = job.slot in self._slots and self._slots[job.slot][2] == job.rate
        if job.slot >= self._capabilities.slots or (job.start == Start.SLOT and not continues):
            return Fault.SLOT
        return Fault.NONE

    def _cipher(self, job):
        if job.key_size != KeySize.REUSE:
            self._key = self._take(8 + 8 * job.key_size)
            self._decrypts, self._has_subkey = job.opcode in INVERSE, job.opcode in GCM
        cipher = AES.new(self._key, AES.MODE_ECB)
        if job.opcode in GCM:
            sizes = (16, 16 * job.start, job.aad_length, job.length, 32 * (not job.finish))
            return gcm(cipher, *map(self._take, sizes), job.opcode == Opcode.GCM_DECRYPT)
        if job.opcode in (Opcode.CBC_ENCRYPT, Opcode.CBC_DECRYPT):
            ivs = [self._take(16) for _ in range(job.chains or 1)]
            return [cbc(cipher, ivs, self._take(job.length), self._decrypts)]
        if job.opcode != Opcode.CTR:
            return [(cipher.decrypt if self._decrypts else cipher.encrypt)(self._take(job.length))]
        block, payload = self._take(16), self._take(job.length)
        shape = job.counter_first, job.counter_last, job.little_endian
        blocks = (count(block, step, *shape) for step in range(job.length // 16 + 1))
        keystream = cipher.encrypt(b"".join(blocks))
        result = bytes(a ^ b for a, b in zip(payload, keystream, strict=False))
        if job.tap:
            state, message, rate = self._slots[job.slot]
            text = result if job.tap == Tap.RESULT else payload
            self._slots[job.slot] = state, message + text, rate
        return [result]

    def _sponge(self, job):
        if job.start == Start.CONTEXT:
            self._context = self._take(CONTEXT_BYTES)
        state, message, _ = self._slots.pop(job.slot, (None, None, None))
        if job.start != Start.SLOT:
            fresh = groestl_model.INITIAL if self._is_groestl else bytes(CONTEXT_BYTES)
            state = fresh if job.start == Start.FRESH else self._context
            message = b""
        message += self._take(job.length)
        if job.finish == Finish.KEEP:
            self._slots[job.slot] = state, message, job.rate
            return []
        if self._is_groestl:
            return [groestl_model.result(state, message, job.domain, job.output_length)]
        if job.output_length > LONGEST_OUTPUT:
            raise UnfinishedError
        rate = int(Rate(job.rate).name.removeprefix("BYTES_"))
        if not job.domain and not job.length and len(message) % rate == 0:
            message += bytes(rate)
        output, state = keccak_model.sponge(state, message, rate, job.domain, job.output_length)
        return [output, state if job.finish == Finish.SAVE else b""]
