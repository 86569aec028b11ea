"""Raw jobs with the results that docs/reference.md promises, made without the driver's encoder."""

from itertools import accumulate
from typing import NamedTuple

import groestl_model
import keccak_model
from aesha3 import algorithms, layout
from aesha3.layout import Fault, Finish, KeySize, Opcode, Rate, Start, Tap
from reference import AES

CONTEXT_BYTES = 200
DIGEST_BYTES = {144: 28, 136: 32, 104: 48, 72: 64, groestl_model.RATE: 32}
"""What goes into the outer hash, by rate."""
USUAL_BITS = layout.ALGORITHM_BITS.keys() - {"keccak_400", "groestl_256"}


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


def blocks_of(data):
    return [data[i : i + 16] for i in range(0, len(data), 16)]


def cbc(cipher, ivs, payload, decrypt):
    """Return the result of a CBC job, in which a message for each IV takes its turn."""
    if decrypt:
        return xor(cipher.decrypt(payload), ivs[0] + payload)
    chain = list(ivs)
    for index, block in enumerate(blocks_of(payload)):
        chain.append(cipher.encrypt(xor(block, chain[index])))
    return b"".join(chain[len(ivs) :])


def tweaks_from(tweak, blocks):
    """Yield the tweak of each block of a sector."""
    mask = int.from_bytes(tweak, "little")
    for _ in range(blocks):
        yield mask.to_bytes(16, "little")
        mask = mask << 1 ^ (1 << 128 | 0x87) * (mask >> 127)


def xts(cipher, tweaks, payload, decrypt):
    """Return the result of an XTS job, whose payload has a sector for each tweak."""
    blocks = len(payload) // 16 // len(tweaks)
    masks = b"".join(mask for tweak in tweaks for mask in tweaks_from(tweak, blocks))
    return xor((cipher.decrypt if decrypt else cipher.encrypt)(xor(payload, masks)), masks)


def feedback(cipher, opcode, iv, payload, segment):
    """Return the result of a CFB, OFB or CBC_MAC job. CFB_ENCRYPT alone uses `segment`."""
    if opcode == Opcode.CBC_MAC:
        return cbc(cipher, [iv], payload, False)[-16:]
    results = []
    for block in blocks_of(payload):
        keystream = cipher.encrypt(iv)
        results.append(xor(block, keystream))
        if opcode == Opcode.CFB_ENCRYPT:
            iv = iv[segment:] + results[-1][:segment]
        else:
            iv = keystream if opcode == Opcode.OFB else block
    return b"".join(results)


def ghash(subkey, context, hashed):
    """Return the state after whole blocks, by SP 800-38D's Algorithms 1 and 2."""
    subkey, state = (int.from_bytes(n, "big") for n in (subkey, context))
    for block in blocks_of(hashed):
        factor, state, term = state ^ int.from_bytes(block, "big"), 0, subkey
        for bit in f"{factor:0128b}":
            state ^= term * (bit == "1")
            term = term >> 1 ^ (0xE1 << 120) * (term & 1)
    return state.to_bytes(16, "big")


def gcm(cipher, counter, context, aad, payload, trailer, decrypt):
    """Return the two results of a GCM job."""
    blocks = (count(counter, step, 12, 15, False) for step in range(len(payload) // 16 + 1))
    text = xor(payload, cipher.encrypt(b"".join(blocks)))
    fields = (aad, payload if decrypt else text, trailer[:16])
    hashed = b"".join(field + bytes(-len(field) % 16) for field in fields)
    digest = ghash(cipher.encrypt(bytes(16)), context, hashed)
    return [text, xor(digest, cipher.encrypt(trailer[16:])) if trailer else digest]


def polyval(subkey, context, payload):
    return ghash(subkey, context, b"".join(block[::-1] for block in blocks_of(payload)))


class Message(NamedTuple):
    """A hash's starting state, and the bytes that it has taken since."""

    state: bytes
    text: bytes
    rate: int
    twelve: bool

    @classmethod
    def start(cls, context, rate, twelve):
        fresh = groestl_model.INITIAL if rate == groestl_model.RATE else bytes(CONTEXT_BYTES)
        return cls(context or fresh, b"", rate, bool(twelve))

    def plus(self, more):
        return self._replace(text=self.text + more)

    def close(self, payload, domain, output_length, outer=None):
        """Return the output and the state, after a last payload and any outer hash."""
        if outer:
            digest, _ = self.close(payload, domain, DIGEST_BYTES[self.rate])
            return self.start(outer, self.rate, self.twelve).close(digest, domain, output_length)
        text = self.text + payload
        if self.rate == groestl_model.RATE:
            result = groestl_model.result(self.state, text, domain, output_length)
            return (result, None) if domain else (b"", result)
        if not domain and not payload and len(text) % self.rate == 0:
            text += bytes(self.rate)
        return keccak_model.sponge(self.state, text, self.rate, domain, output_length, self.twelve)


class Batch:
    """Jobs on random data, with junk in their padding. Each method adds one and returns self."""

    def __init__(self, rng, capabilities=None):
        self._rng = rng
        self._jobs = []
        self._results = []
        self._key = self._decrypts = self._context = self._outer = None
        self._slots, self._open = capabilities.slots if capabilities else 1, {}
        self._bits = capabilities.algorithms if capabilities else USUAL_BITS
        self._rates, self._has_subkey = rates_of(self._bits), False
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
            message = self._open[slot]
            self._open[slot] = message.plus(result if tap == Tap.RESULT else payload)
            fields.update(tap=tap, slot=slot, start=Start.SLOT, finish=Finish.KEEP)
            fields.update(rate=Rate[f"BYTES_{message.rate}"], twelve_rounds=message.twelve)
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

    def xts(self, blocks, key_bytes=16, *, decrypt=False, sectors=1):
        """Each sector has that many blocks."""
        fields, key, cipher = self._cipher(key_bytes, decrypt)
        tweaks = [self._rng.randbytes(16) for _ in range(sectors)]
        payload = self._rng.randbytes(16 * blocks * sectors)
        fields["opcode"] = Opcode.XTS_DECRYPT if decrypt else Opcode.XTS_ENCRYPT
        fields.update(chains=sectors, length=16 * blocks)
        return self._add(fields, [key, *tweaks, payload], [xts(cipher, tweaks, payload, decrypt)])

    def cfb(self, length, key_bytes=16, *, decrypt=False, segment=16):
        if decrypt:
            return self._feedback(Opcode.CFB_DECRYPT, length, key_bytes)
        return self._feedback(Opcode.CFB_ENCRYPT, length, key_bytes, segment - 1)

    def ofb(self, length, key_bytes=16):
        return self._feedback(Opcode.OFB, length, key_bytes)

    def cbc_mac(self, blocks, key_bytes=16):
        return self._feedback(Opcode.CBC_MAC, 16 * blocks, key_bytes)

    def polyval(self, blocks, *, resume=False):
        self._has_subkey = False
        inputs = [self._rng.randbytes(size) for size in (16, 16 * resume, 16 * blocks)]
        return self._add({"opcode": Opcode.POLYVAL, "start": resume}, inputs, [polyval(*inputs)])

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
        twelve=False,
        outer=False,
    ):
        """A job that starts from its slot has that message's rate and rounds."""
        payload, context = self._rng.randbytes(length), b""
        if start == Start.CONTEXT:
            context = self._context = self._rng.randbytes(CONTEXT_BYTES)
        message = self._open.pop(slot, None)
        if start != Start.SLOT:
            state = None if start == Start.FRESH else self._context
            message = Message.start(state, rate or self.usual_rate, twelve)

        fields = {"opcode": Opcode.SPONGE, "start": start, "finish": finish, "slot": slot}
        fields.update(rate=Rate[f"BYTES_{message.rate}"], twelve_rounds=message.twelve, outer=outer)
        results = []
        if finish == Finish.KEEP:
            self._open[slot] = message.plus(payload)
        elif finish == Finish.STORE and outer:
            self._outer = message.close(payload, 0, 0)[1]
        elif finish == Finish.STORE:
            self._context = message.close(payload, 0, 0)[1]
        else:
            fields.update(domain=domain, output_length=output)
            squeezed, state = message.close(payload, domain, output, outer and self._outer)
            results = [squeezed, state if finish == Finish.SAVE else b""]
        return self._add(fields, [context, payload], results)

    def hmacs(self, *lengths, **shape):
        """Store the contexts of two key blocks, and then add a nested hash of each length."""
        for outer in (False, True):
            self.sponge(self.usual_rate, finish=Finish.STORE, outer=outer, **shape)
        for index, length in enumerate(lengths):
            slot = index % self._slots
            self.sponge(length, start=Start.LAST_CONTEXT, outer=True, slot=slot, **shape)
        return self

    def any_cipher_job(self):
        rng, bits = self._rng, self._bits
        modes = ["ecb", "cbc", "cbc", "ctr", "ctr", "ctr", "gcm", "gcm", "xts", "cfb", "cfb"]
        mode = rng.choice([each for each in (*modes, "ofb", "cbc_mac", "polyval") if each in bits])
        decrypt = rng.random() < 0.5
        inverse = decrypt and mode in ("ecb", "cbc", "xts") and "inverse_cipher" in bits
        may_reuse = self._decrypts == inverse and (self._has_subkey or mode != "gcm")
        key_bytes = rng.choice([16, 24, 32] + [0, 0] * may_reuse)
        blocks = rng.choice([0, 1, 1, 2, 3, rng.randrange(45)])
        length = rng.choice([0, 1, 15, 16, 17, rng.randrange(100), rng.randrange(700)])
        chains = rng.choice([1, 1, 2, rng.randint(1, 32), 32])
        match mode:
            case "ecb":
                return self.ecb(16 * blocks, key_bytes, decrypt=inverse)
            case "cbc" if inverse:
                return self.cbc(blocks, key_bytes, decrypt=True)
            case "cbc":
                return self.cbc(blocks + chains, key_bytes, chains=chains)
            case "xts":
                blocks = 1 + blocks % (64 // chains)
                return self.xts(blocks, key_bytes, decrypt=inverse, sectors=chains)
            case "cfb":
                segment = rng.choice([1, 16, rng.randint(1, 16)])
                return self.cfb(length, key_bytes, decrypt=decrypt, segment=segment)
            case "ofb":
                return self.ofb(length, key_bytes)
            case "cbc_mac":
                return self.cbc_mac(1 + blocks, key_bytes)
            case "polyval":
                return self.polyval(blocks, resume=rng.random() < 0.5)
            case "gcm":
                flags = {name: rng.random() < 0.5 for name in ("resume", "save")}
                aad = rng.choice([0, 0, 1, 16, 17, rng.randrange(200)])
                return self.gcm(length, key_bytes, aad=aad, decrypt=decrypt, **flags)
        first, last = sorted(rng.choices(range(16), k=2))
        shape = {"first": first, "last": last, "little_endian": rng.random() < 0.5}
        if self._open and rng.random() < 0.8:
            shape.update(tap=rng.choice([Tap.RESULT, Tap.PAYLOAD]), slot=rng.choice([*self._open]))
            length = rng.choice([length, length, rng.randrange(2500)])
        return self.ctr(length, key_bytes, **shape)

    def any_sponge_job(self, start=None, finish=None):
        rng = self._rng
        slot = rng.randrange(rng.choice([2, 16])) % self._slots if self._slots > 1 else 0
        starts = [Start.FRESH, Start.CONTEXT]
        starts += [Start.LAST_CONTEXT] * bool(self._context)
        starts += [Start.SLOT] * 4 * (slot in self._open)
        finishes = [Finish.SQUEEZE, Finish.SAVE, Finish.KEEP, Finish.KEEP]
        finishes += [Finish.SQUEEZE, Finish.STORE] * ("outer_hash" in self._bits)
        start = rng.choice(starts) if start is None else start
        finish = rng.choice(finishes) if finish is None else finish
        rate = self._open[slot].rate if start == Start.SLOT else rng.choice(self._rates)

        def size():
            edges = [0, 0, 1, 8, rate - 8, rate - 1, rate, rate, rate + 1, 2 * rate]
            return rng.choice([rng.choice(edges), rng.randrange(40), rng.randrange(3 * rate)])

        domain = rng.choice([0, 0, 0x01, 0x04, 0x06, 0x1F, 0x9F])
        output = max(size(), int(finish == Finish.SQUEEZE))
        if self._is_groestl:
            domain, output = (0, 0) if finish == Finish.SAVE else (0x80, min(output, 32))
        may_nest = finish == Finish.SQUEEZE and bool(self._outer) and rate in DIGEST_BYTES
        shape = {"rate": rate, "start": start, "finish": finish, "slot": slot}
        shape["twelve"] = "twelve_rounds" in self._bits and rng.random() < 0.4
        shape["outer"] = (may_nest or finish == Finish.STORE) and rng.random() < 0.65
        return self.sponge(size(), domain=domain, output=output, **shape)

    def any_jobs(self, number):
        """Now and then they are all of one family, which keeps that engine's queues full."""
        kinds = [self.any_sponge_job] + [self.any_cipher_job] * ("ecb" in self._bits)
        kinds = self._rng.choice([kinds, kinds, kinds, kinds[:1], kinds[-1:]])
        for _ in range(number):
            self._rng.choice(kinds)()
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

    def _feedback(self, opcode, length, key_bytes, last=0):
        fields, key, cipher = self._cipher(key_bytes, decrypt=False)
        iv, payload = self._rng.randbytes(16), self._rng.randbytes(length)
        fields.update(opcode=opcode, counter_last=last)
        result = feedback(cipher, opcode, iv, payload, last + 1)
        return self._add(fields, [key, iv, payload], [result])

    def _add(self, fields, inputs, outputs):
        padded = (field + self._rng.randbytes(-len(field) % 16) for field in inputs)
        self._jobs.append(header(**{"length": len(inputs[-1])} | fields) + b"".join(padded))
        self._results.append(b"".join(field + bytes(-len(field) % 16) for field in outputs))
        return self


_ECB = {"opcode": Opcode.ECB_ENCRYPT, "key_size": KeySize.AES128, "length": 16}
_CTR = {**_ECB, "opcode": Opcode.CTR, "counter_last": 15}
_CBC = {**_ECB, "opcode": Opcode.CBC_ENCRYPT, "chains": 1}
_GCM = {**_ECB, "opcode": Opcode.GCM_ENCRYPT}
_XTS = {**_CBC, "opcode": Opcode.XTS_ENCRYPT}
_CFB = {**_CTR, "opcode": Opcode.CFB_ENCRYPT}
_OFB = {**_ECB, "opcode": Opcode.OFB}
_MAC = {**_ECB, "opcode": Opcode.CBC_MAC}
_POLYVAL = {"opcode": Opcode.POLYVAL, "length": 16}
_KEEP = {"opcode": Opcode.SPONGE, "rate": Rate.BYTES_136, "finish": Finish.KEEP}
_STORE = {**_KEEP, "finish": Finish.STORE}
_TAP = {**_KEEP, **_CTR, "start": Start.SLOT, "tap": Tap.RESULT}
_HASH = {**_KEEP, "finish": Finish.SQUEEZE, "domain": 6, "output_length": 32}


def _with_bit(fields, bit):
    return (int.from_bytes(header(**fields), "little") | 1 << bit).to_bytes(16, "little")


def _changed(fields, **changes):
    return header(**fields | changes)


BAD_HEADERS = {
    Fault.OPCODE: [bytes(16), _changed(_ECB, opcode=0), _changed(_HASH, opcode=0)],
    Fault.RESERVED: [
        *(_with_bit(_ECB, bit) for bit in (7, 8, 10, 12, 16, 20, 22, 24, 60, 64, 95, 96, 120, 127)),
        *(_with_bit(_CTR, bit) for bit in (9, 22, 23, 60, 63, 119)),
        *(_with_bit(_HASH, bit) for bit in (5, 7, 21, 23, 61, 80, 120, 124)),
        *(_with_bit(_GCM, bit) for bit in (7, 12, 20, 88, 96, 124)),
        *(_with_bit(_XTS, bit) for bit in (7, 8, 64, 124)),
        *(_with_bit(_CFB, bit) for bit in (7, 20, 88, 120)),
        *(_with_bit(fields, bit) for fields in (_OFB, _MAC) for bit in (8, 88, 124)),
        *(_with_bit(_POLYVAL, bit) for bit in (5, 7, 10, 64)),
        b"\xff" * 16,
        _changed(_HASH, opcode=Opcode.CFB_DECRYPT),
        _changed(_CFB, opcode=Opcode.CFB_DECRYPT),
        _changed(_HASH, finish=Finish.SAVE, outer=1),
        *(_changed(fields, outer=1) for fields in (_KEEP, _TAP)),
        _changed(_STORE, domain=6),
        _changed(_STORE, output_length=1),
        _changed(_CBC, aad_length=1),
        _changed(_CBC, opcode=Opcode.CBC_DECRYPT),
        _changed(_KEEP, domain=6),
        _changed(_KEEP, output_length=1),
    ],
    Fault.VALUE: [
        *(_changed(_HASH, rate=rate) for rate in (0, 15)),
        _changed(_HASH, outer=1, rate=Rate.BYTES_168),
        *(_changed(_XTS, chains=chains) for chains in (0, 33)),
        *(_changed(_POLYVAL, start=start) for start in (Start.LAST_CONTEXT, Start.SLOT)),
        *(_changed(fields, finish=Finish.STORE) for fields in (_GCM, _TAP)),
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
        *(_changed(fields, length=length) for fields in (_XTS, _MAC) for length in (0, 24)),
        _changed(_XTS, opcode=Opcode.XTS_DECRYPT, length=0),
        _changed(_POLYVAL, length=17),
    ],
    Fault.NO_KEY: [
        _changed(fields, key_size=KeySize.REUSE)
        for fields in (_ECB, _CTR, _GCM, _XTS, _CFB, _OFB, _MAC)
    ],
    Fault.NO_CONTEXT: [
        _changed(_HASH, start=Start.LAST_CONTEXT),
        _changed(_HASH, outer=1),
        _changed(_STORE, start=Start.LAST_CONTEXT),
    ],
    Fault.SLOT: [_changed(_HASH, slot=15), _changed(_HASH, start=Start.SLOT), header(**_TAP)],
}
"""Headers that are refused at the start of a batch, by their fault."""
