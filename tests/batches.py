"""Raw jobs with the results that docs/reference.md promises, made without the driver's encoder."""

from itertools import accumulate

import groestl_model
import keccak_model
from aesha3 import algorithms, layout
from aesha3.layout import Fault, Finish, KeySize, Opcode, Rate, Start, Tap
from reference import AES

CONTEXT_BYTES = 200


def rates_of(bits):
    return sorted({algorithm.rate for algorithm in algorithms.of_bits(bits)})


def header(**fields):
    bits = sum(getattr(layout, f"HEADER_{name.upper()}").put(n) for name, n in fields.items())
    return bits.to_bytes(16, "little")


def status_record(fault):
    return b"STAT" + fault.to_bytes(12, "little")


def count(block, steps, first, last, little_endian):
    """Return a counter block, that many steps on."""
    order, width = "little" if little_endian else "big", last + 1 - first
    value = (int.from_bytes(block[first : last + 1], order) + steps) % 256**width
    return block[:first] + value.to_bytes(width, order) + block[last + 1 :]


def block_near_carry(rng):
    """Return a block that is mostly ones, so that a short count carries a long way."""
    return bytes(rng.choice([0xFF] * 5 + [0xFE, 0xFD, rng.randrange(256)]) for _ in range(16))


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=False))


def cbc(cipher, ivs, payload, decrypt):
    """Return the result of a CBC job, in which a message for each IV takes its turn."""
    blocks, chain = [payload[i : i + 16] for i in range(0, len(payload), 16)], list(ivs)
    if decrypt:
        return xor(cipher.decrypt(payload), ivs[0] + payload)
    for index, block in enumerate(blocks):
        chain.append(cipher.encrypt(xor(block, chain[index])))
    return b"".join(chain[len(ivs) :])


def gcm(cipher, counter, context, aad, payload, trailer, decrypt):
    """Return the two results of a GCM job, by SP 800-38D's Algorithms 1 to 3."""
    blocks = (count(counter, step, 12, 15, False) for step in range(len(payload) // 16 + 1))
    text = xor(payload, cipher.encrypt(b"".join(blocks)))
    fields = (aad, payload if decrypt else text, trailer[:16])
    hashed = b"".join(field + bytes(-len(field) % 16) for field in fields)
    subkey, state = (int.from_bytes(n, "big") for n in (cipher.encrypt(bytes(16)), context))
    for start in range(0, len(hashed), 16):
        factor, state, term = state ^ int.from_bytes(hashed[start : start + 16], "big"), 0, subkey
        for bit in f"{factor:0128b}":
            state ^= term * (bit == "1")
            term = term >> 1 ^ (0xE1 << 120) * (term & 1)
    digest = state.to_bytes(16, "big")
    return [text, xor(digest, cipher.encrypt(trailer[16:])) if trailer else digest]


class Batch:
    """Jobs on random data, with junk in their padding. Each method adds one and returns self."""

    def __init__(self, rng, capabilities=None):
        self._rng = rng
        self._jobs = []
        self._results = []
        self._key = self._decrypts = self._context = None
        self._slots, self._open = capabilities.slots if capabilities else 1, {}
        bits = capabilities.algorithms if capabilities else ("ecb", "gcm", "sha3")
        self._has_aes, self._rates = "ecb" in bits, rates_of(bits)
        self._has_ghash, self._has_subkey = "gcm" in bits, False
        self._is_groestl = groestl_model.RATE in self._rates
        self.usual_rate = 136 if 136 in self._rates else self._rates[0]

    def __len__(self):
        return len(self._jobs)

    def ecb(self, length, key_bytes=16, *, decrypt=False):
        """With `key_bytes` zero, this and `ctr` reuse the last key."""
        fields, key, cipher = self._cipher(key_bytes, decrypt)
        payload = self._rng.randbytes(length)
        fields["opcode"] = Opcode.ECB_DECRYPT if decrypt else Opcode.ECB_ENCRYPT
        result = cipher.decrypt(payload) if decrypt else cipher.encrypt(payload)
        return self._add(fields, [key, payload], [result])

    def ctr(self, length, key_bytes=16, *, first=0, last=15, little_endian=False, tap=0, slot=0):
        fields, key, cipher = self._cipher(key_bytes, decrypt=False)
        block, payload = block_near_carry(self._rng), self._rng.randbytes(length)
        fields.update(
            opcode=Opcode.CTR, counter_first=first, counter_last=last, little_endian=little_endian
        )
        blocks = (count(block, n, first, last, little_endian) for n in range(length // 16 + 1))
        keystream = cipher.encrypt(b"".join(blocks))[:length]
        result = bytes(a ^ b for a, b in zip(payload, keystream, strict=True))
        if tap:
            state, message, rate = self._open[slot]
            self._open[slot] = state, message + (result if tap == Tap.RESULT else payload), rate
            fields.update(tap=tap, slot=slot, start=Start.SLOT, finish=Finish.KEEP)
            fields["rate"] = Rate[f"BYTES_{rate}"]
        return self._add(fields, [key, block, payload], [result])

    def cbc(self, blocks, key_bytes=16, *, decrypt=False, chains=1):
        fields, key, cipher = self._cipher(key_bytes, decrypt)
        ivs = [self._rng.randbytes(16) for _ in range(chains)]
        payload = self._rng.randbytes(16 * blocks)
        fields["opcode"] = Opcode.CBC_DECRYPT if decrypt else Opcode.CBC_ENCRYPT
        fields["chains"] = 0 if decrypt else chains
        return self._add(fields, [key, *ivs, payload], [cbc(cipher, ivs, payload, decrypt)])

    def gcm(self, length, key_bytes=16, *, aad=0, decrypt=False, resume=False, save=False):
        fields, key, cipher = self._cipher(key_bytes, decrypt=False)
        self._has_subkey = True
        sizes = (16 * resume, aad, length, 32 * (not save))
        inputs = [block_near_carry(self._rng), *map(self._rng.randbytes, sizes)]
        fields["opcode"] = Opcode.GCM_DECRYPT if decrypt else Opcode.GCM_ENCRYPT
        fields.update(start=resume, finish=save, length=length, aad_length=aad)
        return self._add(fields, [key, *inputs], gcm(cipher, *inputs, decrypt))

    def sponge(
        self,
        length,
        *,
        rate=None,
        start=Start.FRESH,
        finish=Finish.SQUEEZE,
        domain=6,
        output=32,
        slot=0,
    ):
        payload, context, rate = self._rng.randbytes(length), b"", rate or self.usual_rate
        if start == Start.CONTEXT:
            context = self._context = self._rng.randbytes(CONTEXT_BYTES)
        if start == Start.SLOT:
            state, message, rate = self._open[slot]
        else:
            fresh = groestl_model.INITIAL if self._is_groestl else bytes(CONTEXT_BYTES)
            state, message = fresh if start == Start.FRESH else self._context, b""
        message += payload

        fields = {"opcode": Opcode.SPONGE, "start": start, "finish": finish, "slot": slot}
        fields["rate"] = Rate[f"BYTES_{rate}"]
        if finish == Finish.KEEP:
            self._open[slot] = state, message, rate
            return self._add(fields, [context, payload], [])
        self._open.pop(slot, None)
        fields.update(domain=domain, output_length=output)
        if self._is_groestl:
            result = groestl_model.result(state, message, domain, output)
            return self._add(fields, [context, payload], [result])
        if not domain and not payload and len(message) % rate == 0:
            message += bytes(rate)
        squeezed, state = keccak_model.sponge(state, message, rate, domain, output)
        saved = state if finish == Finish.SAVE else b""
        return self._add(fields, [context, payload], [squeezed, saved])

    def any_cipher_job(self):
        rng = self._rng
        kind = rng.choice(["encrypt", "ctr" if self._is_groestl else "decrypt", "ctr"])
        may_reuse = self._decrypts == (kind == "decrypt")
        key_bytes = rng.choice([16, 24, 32] + [0, 0] * may_reuse)
        if kind != "ctr":
            blocks = rng.choice([0, 1, 1, 2, 3, rng.randrange(45)])
            if rng.random() < 0.5:
                chains = rng.choice([1, 1, 2, rng.randint(1, 32), 32]) if kind == "encrypt" else 0
                return self.cbc(blocks + chains, key_bytes, decrypt=not chains, chains=chains or 1)
            return self.ecb(16 * blocks, key_bytes, decrypt=kind == "decrypt")
        first, last = sorted(rng.choices(range(16), k=2))
        length = rng.choice([0, 1, 15, 16, 17, rng.randrange(100), rng.randrange(700)])
        if self._has_ghash and rng.random() < 0.4:
            flags = {name: rng.random() < 0.5 for name in ("decrypt", "resume", "save")}
            aad = rng.choice([0, 0, 1, 16, 17, rng.randrange(200)])
            return self.gcm(length, key_bytes or 16 * (not self._has_subkey), aad=aad, **flags)
        shape = {"first": first, "last": last, "little_endian": rng.random() < 0.5}
        if self._open and rng.random() < 0.8:
            shape.update(tap=rng.choice([Tap.RESULT, Tap.PAYLOAD]), slot=rng.choice([*self._open]))
            length = rng.choice([length, length, rng.randrange(2500)])
        return self.ctr(length, key_bytes, **shape)

    def any_sponge_job(self, start=None, finish=None):
        rng = self._rng
        slot = rng.randrange(rng.choice([2, 16])) % self._slots if self._slots > 1 else 0
        starts = [Start.FRESH, Start.CONTEXT]
        starts += [Start.LAST_CONTEXT] * bool(self._context) + [Start.SLOT] * 4 * (
            slot in self._open
        )
        start = rng.choice(starts) if start is None else start
        finish = rng.choice(list(Finish)) if finish is None else finish
        rate = self._open[slot][2] if start == Start.SLOT else rng.choice(self._rates)

        def size():
            edges = [0, 0, 1, 8, rate - 8, rate - 1, rate, rate, rate + 1, 2 * rate]
            return rng.choice([rng.choice(edges), rng.randrange(40), rng.randrange(3 * rate)])

        domain = rng.choice([0, 0, 0x01, 0x04, 0x06, 0x1F])
        output = max(size(), int(finish == Finish.SQUEEZE))
        if self._is_groestl:
            domain, output = (0, 0) if finish == Finish.SAVE else (0x80, min(output, 32))
        return self.sponge(
            size(), rate=rate, start=start, finish=finish, domain=domain, output=output, slot=slot
        )

    def any_jobs(self, number):
        for _ in range(number):
            self._rng.choice([self.any_cipher_job] * self._has_aes + [self.any_sponge_job])()
        return self

    def starts(self):
        """Return the offset of each job's header."""
        return [0, *accumulate(map(len, self._jobs[:-1]))]

    def unfinished(self):
        """Return the jobs and the results of a batch that goes on."""
        return b"".join(self._jobs), b"".join(self._results)

    def finished(self):
        """Return the jobs, the last one marked so, and all the output."""
        *others, final = self._jobs
        marked = bytes([final[0] | layout.HEADER_LAST.put(1)]) + final[1:]
        record = b"" if self._results[-1] else status_record(Fault.NONE)
        return b"".join([*others, marked]), b"".join([*self._results, record])

    def _cipher(self, key_bytes, decrypt):
        key = self._rng.randbytes(key_bytes)
        self._key, self._decrypts = key or self._key, decrypt
        self._has_subkey &= not key
        size = KeySize[f"AES{8 * key_bytes}"] if key else KeySize.REUSE
        return {"key_size": size}, key, AES.new(self._key, AES.MODE_ECB)

    def _add(self, fields, inputs, outputs):
        padded = (field + self._rng.randbytes(-len(field) % 16) for field in inputs)
        self._jobs.append(header(**{"length": len(inputs[-1])} | fields) + b"".join(padded))
        self._results.append(b"".join(field + bytes(-len(field) % 16) for field in outputs))
        return self


_ECB = {"opcode": Opcode.ECB_ENCRYPT, "key_size": KeySize.AES128, "length": 16}
_CTR = {**_ECB, "opcode": Opcode.CTR, "counter_last": 15}
_CBC = {**_ECB, "opcode": Opcode.CBC_ENCRYPT, "chains": 1}
_GCM = {**_ECB, "opcode": Opcode.GCM_ENCRYPT}
_KEEP = {"opcode": Opcode.SPONGE, "rate": Rate.BYTES_136, "finish": Finish.KEEP}
_TAP = {**_KEEP, **_CTR, "start": Start.SLOT, "tap": Tap.RESULT}
_HASH = {**_KEEP, "finish": Finish.SQUEEZE, "domain": 6, "output_length": 32}


def _with_bit(fields, bit):
    return (int.from_bytes(header(**fields), "little") | 1 << bit).to_bytes(16, "little")


def _changed(fields, **changes):
    return header(**fields | changes)


BAD_HEADERS = {
    Fault.OPCODE: [
        bytes(16),
        b"\xff" * 16,
        *(_changed(_ECB, opcode=opcode) for opcode in range(9, 16)),
        _changed(_HASH, opcode=12),
    ],
    Fault.RESERVED: [
        *(_with_bit(_ECB, bit) for bit in (7, 8, 10, 12, 16, 20, 24, 60, 64, 95, 96, 120, 127)),
        *(_with_bit(_CTR, bit) for bit in (9, 23, 63, 119)),
        *(_with_bit(_HASH, bit) for bit in (5, 7, 21, 22, 60, 61, 80, 120, 124)),
        *(_with_bit(_GCM, bit) for bit in (7, 12, 20, 88, 96, 124)),
        _changed(_CBC, aad_length=1),
        _changed(_CBC, opcode=Opcode.CBC_DECRYPT),
        _changed(_KEEP, domain=6),
        _changed(_KEEP, output_length=1),
    ],
    Fault.VALUE: [
        *(_changed(_HASH, rate=rate) for rate in (0, 15)),
        _changed(_HASH, finish=3),
        *(_changed(_CBC, chains=chains, length=1024) for chains in (0, 33)),
        _changed(_GCM, start=Start.LAST_CONTEXT),
        _changed(_GCM, finish=Finish.KEEP),
        _changed(_TAP, tap=3),
        _changed(_TAP, start=Start.FRESH),
        _changed(_TAP, finish=Finish.SAVE),
        _changed(_CTR, counter_first=8, counter_last=7),
    ],
    Fault.LENGTH: [
        _changed(_ECB, length=17),
        _changed(_CBC, length=24),
        _changed(_CBC, chains=2),
        _changed(_ECB, opcode=Opcode.ECB_DECRYPT, length=8),
        _changed(_HASH, output_length=0),
    ],
    Fault.NO_KEY: [_changed(fields, key_size=KeySize.REUSE) for fields in (_ECB, _CTR, _GCM)],
    Fault.NO_CONTEXT: [_changed(_HASH, start=Start.LAST_CONTEXT)],
    Fault.SLOT: [_changed(_HASH, slot=15), _changed(_HASH, start=Start.SLOT), header(**_TAP)],
}
"""Headers that are refused at the start of a batch, by their fault."""
