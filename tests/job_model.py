"""What docs/reference.md says the hardware does with any bytes at all."""

from types import SimpleNamespace

import groestl_model
from aesha3 import layout
from aesha3.layout import Fault, Finish, KeySize, Opcode, Rate, Start, Tap
from batches import (
    CONTEXT_BYTES,
    Message,
    cbc,
    count,
    feedback,
    gcm,
    polyval,
    rates_of,
    status_record,
    xts,
)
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
    Opcode.XTS_ENCRYPT: {"key_size", "chains"},
    Opcode.XTS_DECRYPT: {"key_size", "chains"},
    Opcode.CFB_ENCRYPT: {"key_size", "counter_last"},
    Opcode.CFB_DECRYPT: _ECB,
    Opcode.OFB: _ECB,
    Opcode.CBC_MAC: _ECB,
    Opcode.POLYVAL: {"start"},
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
    Opcode.XTS_ENCRYPT: {"xts"},
    Opcode.XTS_DECRYPT: {"xts", "inverse_cipher"},
    Opcode.CFB_ENCRYPT: {"cfb"},
    Opcode.CFB_DECRYPT: {"cfb"},
    Opcode.OFB: {"ofb"},
    Opcode.CBC_MAC: {"cbc_mac"},
    Opcode.POLYVAL: {"polyval"},
}
"""The bits of ALGORITHMS."""
INVERSE = (Opcode.ECB_DECRYPT, Opcode.CBC_DECRYPT, Opcode.XTS_DECRYPT)
XTS = (Opcode.XTS_ENCRYPT, Opcode.XTS_DECRYPT)
GCM = (Opcode.GCM_ENCRYPT, Opcode.GCM_DECRYPT)
FEEDBACK = (Opcode.CFB_ENCRYPT, Opcode.CFB_DECRYPT, Opcode.OFB, Opcode.CBC_MAC)
NOT_EMPTY = (Opcode.CBC_MAC, *XTS)
WHOLE_BLOCKS = (Opcode.ECB_ENCRYPT, Opcode.CBC_ENCRYPT, Opcode.POLYVAL, *INVERSE, *NOT_EMPTY)
TAPS = [(tap, Start.SLOT, Finish.KEEP) for tap in (Tap.RESULT, Tap.PAYLOAD)]
LONGEST_OUTPUT = 4000


class UnfinishedError(Exception):
    """The bytes end before their batch does, or it asks for more output than is worth checking."""


class Model:
    """Runs the first batch of a stream. Then it has `output`, `fault` and `used` bytes."""

    def __init__(self, stream, capabilities):
        self._stream, self._capabilities = stream, capabilities
        self._key = self._decrypts = self._has_subkey = self._context = self._outer = None
        self._slots = {}
        self._rates = {Rate[f"BYTES_{rate}"]: rate for rate in rates_of(capabilities.algorithms)}
        self._is_groestl = "groestl_256" in capabilities.algorithms
        self.output, self.used = b"", 0
        while True:
            word = int.from_bytes(self._take(16), "little")
            job = SimpleNamespace(**{name: field.get(word) for name, field in FIELDS.items()})
            self.fault = self._judge(word, job)
            keyless = {Opcode.SPONGE: self._sponge, Opcode.POLYVAL: self._polyval}
            fields = [] if self.fault else keyless.get(job.opcode, self._cipher)(job)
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
        if word != sum(FIELDS[name].put(getattr(job, name)) for name in self._used(job)):
            return Fault.RESERVED
        if self._has_bad_value(job):
            return Fault.VALUE
        if self._has_bad_length(job):
            return Fault.LENGTH
        decrypts = job.opcode in INVERSE
        suits = self._decrypts == decrypts and (self._has_subkey or job.opcode not in GCM)
        if "key_size" in USED[job.opcode] and job.key_size == KeySize.REUSE and not suits:
            return Fault.NO_KEY
        if job.start == Start.LAST_CONTEXT and not self._context:
            return Fault.NO_CONTEXT
        if job.outer and job.finish == Finish.SQUEEZE and not self._outer:
            return Fault.NO_CONTEXT
        kept = self._slots.get(job.slot)
        continues = kept and (kept.rate, kept.twelve) == (
            self._rates.get(job.rate),
            job.twelve_rounds,
        )
        if job.slot >= self._capabilities.slots or (job.start == Start.SLOT and not continues):
            return Fault.SLOT
        return Fault.NONE

    def _used(self, job):
        bits = self._capabilities.algorithms
        used = USED[job.opcode] | {"opcode", "last", "length"}
        if job.opcode == Opcode.CTR and job.tap:
            used |= {"start", "finish", "rate", "slot"}
        if "rate" in used and "twelve_rounds" in bits:
            used |= {"twelve_rounds"}
        if job.opcode == Opcode.SPONGE and "outer_hash" in bits:
            used |= {"outer"} if job.finish in (Finish.SQUEEZE, Finish.STORE) else set()
        return used - {"domain", "output_length"} if job.finish >= Finish.KEEP else used

    def _has_bad_value(self, job):
        if job.opcode == Opcode.SPONGE:
            pads_wrongly = job.finish < Finish.KEEP and bool(job.domain) == (
                job.finish == Finish.SAVE
            )
            return (
                job.rate not in self._rates
                or (
                    job.finish == Finish.STORE and "outer_hash" not in self._capabilities.algorithms
                )
                or (job.finish == Finish.SQUEEZE and job.outer and job.rate == Rate.BYTES_168)
                or (self._is_groestl and pads_wrongly)
            )
        if job.tap and (
            job.rate not in self._rates or (job.tap, job.start, job.finish) not in TAPS
        ):
            return True
        if job.opcode in (*GCM, Opcode.POLYVAL):
            return job.start > Start.CONTEXT or job.finish > Finish.SAVE
        if "chains" in USED[job.opcode]:
            return not 1 <= job.chains <= 32
        return job.counter_first > job.counter_last

    def _has_bad_length(self, job):
        if job.opcode == Opcode.SPONGE:
            most = groestl_model.DIGEST_BYTES if job.domain else 0
            is_empty = job.finish == Finish.SQUEEZE and not job.output_length
            return is_empty or (self._is_groestl and job.output_length > most)
        fewest = 1 if job.opcode in NOT_EMPTY else job.chains
        return job.opcode in WHOLE_BLOCKS and (job.length % 16 or job.length < 16 * fewest)

    def _polyval(self, job):
        self._has_subkey = False
        return [polyval(*map(self._take, (16, 16 * job.start, job.length)))]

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
        if job.opcode in XTS:
            tweaks = [self._take(16) for _ in range(job.chains)]
            return [xts(cipher, tweaks, self._take(job.length * job.chains), self._decrypts)]
        if job.opcode in FEEDBACK:
            iv, payload = self._take(16), self._take(job.length)
            return [feedback(cipher, job.opcode, iv, payload, job.counter_last + 1)]
        if job.opcode != Opcode.CTR:
            return [(cipher.decrypt if self._decrypts else cipher.encrypt)(self._take(job.length))]
        block, payload = self._take(16), self._take(job.length)
        shape = job.counter_first, job.counter_last, job.little_endian
        blocks = (count(block, step, *shape) for step in range(job.length // 16 + 1))
        keystream = cipher.encrypt(b"".join(blocks))
        result = bytes(a ^ b for a, b in zip(payload, keystream, strict=False))
        if job.tap:
            text = result if job.tap == Tap.RESULT else payload
            self._slots[job.slot] = self._slots[job.slot].plus(text)
        return [result]

    def _sponge(self, job):
        if job.start == Start.CONTEXT:
            self._context = self._take(CONTEXT_BYTES)
        message, payload = self._slots.pop(job.slot, None), self._take(job.length)
        if job.start != Start.SLOT:
            context = None if job.start == Start.FRESH else self._context
            message = Message.start(context, self._rates[job.rate], job.twelve_rounds)
        if job.finish == Finish.KEEP:
            self._slots[job.slot] = message.plus(payload)
            return []
        if job.output_length > LONGEST_OUTPUT:
            raise UnfinishedError
        outer = self._outer if job.outer and job.finish == Finish.SQUEEZE else None
        output, state = message.close(payload, job.domain, job.output_length, outer)
        if job.finish == Finish.STORE and job.outer:
            self._outer = state
        elif job.finish == Finish.STORE:
            self._context = state
        return [output, state if job.finish == Finish.SAVE else b""]
