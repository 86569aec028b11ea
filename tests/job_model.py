"""What docs/reference.md says the hardware does with any bytes at all."""

from types import SimpleNamespace

import groestl_model
import keccak_model
from aesha3 import layout
from aesha3.algorithms import CORE_GROESTL
from aesha3.layout import Fault, Finish, KeySize, Opcode, Rate, Start, Tap
from batches import CONTEXT_BYTES, count, rates_of, status_record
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
    Opcode.SPONGE: {"start", "finish", "rate", "slot", "domain", "output_length"},
}
TAPS = [(tap, Start.SLOT, Finish.KEEP) for tap in (Tap.RESULT, Tap.PAYLOAD)]
LONGEST_OUTPUT = 4000


class UnfinishedError(Exception):
    """The bytes end before their batch does, or it asks for more output than is worth checking."""


class Model:
    """Runs the first batch of a stream. Then it has `output`, `fault` and `used` bytes."""

    def __init__(self, stream, capabilities):
        self._stream, self._capabilities = stream, capabilities
        self._key = self._decrypts = self._context = None
        self._slots = {}
        self._rates = [Rate[f"BYTES_{rate}"] for rate in rates_of(capabilities.hash_core)]
        self._is_groestl = capabilities.hash_core == CORE_GROESTL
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
        if job.opcode not in (USED if self._capabilities.aes_lanes else [Opcode.SPONGE]):
            return Fault.OPCODE
        is_sponge, decrypts = job.opcode == Opcode.SPONGE, job.opcode == Opcode.ECB_DECRYPT
        if decrypts and self._is_groestl:
            return Fault.OPCODE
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
        if job.tap and (job.tap, job.start, job.finish) not in TAPS:
            return Fault.VALUE
        if self._is_groestl and is_sponge and job.finish != Finish.KEEP:
            if (job.finish == Finish.SAVE) == bool(job.domain):
                return Fault.VALUE
            if job.output_length > (groestl_model.DIGEST_BYTES if job.domain else 0):
                return Fault.LENGTH
        if job.opcode in (Opcode.ECB_ENCRYPT, Opcode.ECB_DECRYPT) and job.length % 16:
            return Fault.LENGTH
        if is_sponge and job.finish == Finish.SQUEEZE and not job.output_length:
            return Fault.LENGTH
        if not is_sponge and job.key_size == KeySize.REUSE and self._decrypts != decrypts:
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
            self._decrypts = job.opcode == Opcode.ECB_DECRYPT
        cipher = AES.new(self._key, AES.MODE_ECB)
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
