"""The state machines of `AES.new`: what each mode takes, and which calls to try on it."""

from typing import ClassVar

import arguments
from arguments import OURS, THEIRS, Buffer, buffers, mostly, one_of, some
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule
from machine import SameCalls, indices, module, outcome, own

from reference import AES, noise

ways = st.sampled_from(["encrypt", "decrypt"])
excesses = one_of([0], [-16, -1, 1, 16])
# pycryptodome cannot pad a view, and takes text for a wrong ciphertext.
UNWRAPPABLE = ("read-only view", "unaligned view", "strided", "text")
FORGED = "MAC check failed"


def named(name, sizes):
    """Draw one argument by its name or, as the key None, in the third place."""
    return st.builds(lambda key, value: {key: value}, st.sampled_from([name, None]), buffers(sizes))


def together(*options):
    return st.tuples(*options).map(lambda parts: {k: v for each in parts for k, v in each.items()})


def ivs(sizes):
    names = one_of([(None,), ("iv",), ("IV",)], [("iv", "IV")])
    return st.builds(dict.fromkeys, names, buffers(sizes))


block_ivs = ivs(one_of([16], [0, 15, 17]))


class Mode(SameCalls):
    """A subclass has its `MODE`, the `OPTIONS` to draw, and `FIRST` options that are good."""

    KEY_SIZES = 16, 24, 32
    BAD_KEYS = buffers(st.sampled_from([0, 15, 20, 33]))

    @initialize(seed=st.integers(0, 255))
    def start(self, seed):
        self.new(noise(self.KEY_SIZES[0], seed), self.FIRST)

    @rule(key=own("BAD_KEYS"))
    def new_with_a_bad_key(self, key):
        self.new(key, self.FIRST)

    @rule(
        key=buffers(st.runner().flatmap(lambda mode: st.sampled_from(mode.KEY_SIZES))),
        options=own("OPTIONS"),
    )
    def new(self, key, options):
        third = [options[None]] if None in options else []
        by_name = {name: value for name, value in options.items() if name}
        self.create(lambda side: module(side, "Cipher.AES").new, key, self.MODE, *third, **by_name)


class Stream(Mode):
    """A mode that takes a message in pieces."""

    METHODS = ("new", "encrypt", "decrypt")
    SIZES = arguments.sizes | arguments.sizes.map(lambda size: size & -16)

    @rule(index=indices, method=ways, data=buffers(own("SIZES"), arguments.kinds))
    def returning(self, index, method, data):
        twins = self.pick(index, method)
        if data.kind in arguments.GOOD or not self.is_ambiguous(twins, method, data):
            self.call(twins, method, data)

    @rule(
        index=indices,
        method=ways,
        data=buffers(own("SIZES")),
        kind=st.none() | arguments.kinds,
        excess=excesses,
    )
    def into_output(self, index, method, data, kind, excess):
        """With no kind of output, work in place."""
        target = kind and Buffer(kind, max(data.size + excess, 0), 0)
        if kind == "strided" and (excess or data.size < 2):
            return  # its length is wrong too, and either error would be right
        twins = self.pick(index, method)
        if self.is_ambiguous(twins, method, data):
            return

        def call(cipher, side):
            source = self.made(side, data)
            output = self.made(side, target) if target else source
            return getattr(cipher, method)(source, output=output), bytes(source), bytes(output)

        if results := self.compare(twins, method, call):
            assert results[OURS] == results[THEIRS]

    def is_ambiguous(self, twins, method, data):
        """Tell that a bad buffer in this call has no one right error, as beside another fault."""
        return False

    def teardown(self):
        """Draw on every object, so that a change by a refused call shows."""
        for twins in self.live:
            self.call(twins, "decrypt", bytes(32))
            self.call(twins, "encrypt", bytes(32))


class Ecb(Stream):
    MODE, FIRST, OPTIONS = AES.MODE_ECB, {}, st.just({})
    EXAMPLES = 50


class Cbc(Stream):
    MODE, FIRST, OPTIONS = AES.MODE_CBC, {"iv": bytes(16)}, block_ivs
    EXAMPLES = 50


class Ctr(Stream):
    MODE, FIRST, OPTIONS = AES.MODE_CTR, {"nonce": b""}, arguments.ctr_options()
    EXAMPLES = 50


class Ofb(Stream):
    MODE, FIRST, OPTIONS = AES.MODE_OFB, Cbc.FIRST, block_ivs


class Cfb(Stream):
    MODE, FIRST = AES.MODE_CFB, Cbc.FIRST
    OPTIONS = together(
        block_ivs, some(segment_size=st.just(128) | one_of(range(8, 128, 8), [0, 7, 136]))
    )
    SIZES = mostly(arguments.short_sizes, st.integers(3600, 4200))  # a byte may take a block


class OpenPgp(Stream):
    MODE, FIRST = AES.MODE_OPENPGP, Cbc.FIRST
    OPTIONS = ivs(one_of([16, 18], [0, 15, 17, 19]))
    into_output = None


class Xts(Stream):
    MODE, KEY_SIZES, FIRST = AES.MODE_XTS, (32, 64), {"tweak": bytes(16)}
    BAD_KEYS = buffers(st.sampled_from([0, 16, 33, 48])) | st.sampled_from(
        [2 * noise(16), bytes(64)]
    )
    OPTIONS = mostly(named("tweak", one_of([16], [0, 15, 17])), st.just({}))


class Authenticated(Stream):
    METHODS = (*Stream.METHODS, "update", "digest", "verify", "decrypt_and_verify")
    FIRST: ClassVar = {"nonce": bytes(12)}
    PLACES = st.sampled_from([None, "apart", "in place"])

    @initialize(aad=buffers(own("SIZES")), text=buffers(arguments.short_sizes))
    def whole_messages(self, aad, text):
        """Calls at random seldom come in a good order."""
        for calls in (["encrypt", "encrypt_and_digest"], ["decrypt"], []):
            self.new(noise(self.KEY_SIZES[-1]), self.FIRST)
            self.with_data(0, "update", aad if calls == [] else text)
            for method in calls:
                self.with_data(0, method, text)
            self.verify(0, "verify" if calls else "decrypt_and_verify", text.size)
            self.digest(0, "digest")

    @rule(
        index=indices,
        method=st.sampled_from(["update", "encrypt_and_digest"]),
        data=buffers(own("SIZES"), arguments.no_strides),
    )
    def with_data(self, index, method, data):
        self.returning(index, method, data)

    @rule(index=indices, method=st.sampled_from(["digest", "hexdigest"]))
    def digest(self, index, method):
        self.call(self.pick(index, method), method)

    @rule(
        index=indices,
        method=st.sampled_from(["verify", "hexverify", *["decrypt_and_verify"] * 2]),
        size=own("SIZES"),
        fault=st.sampled_from([None, None, None, "bit", "short"]),
        place=own("PLACES"),
    )
    def verify(self, index, method, size, fault=None, place=None):
        twins, last = self.pick(index, method), noise(size) if "decrypt" in method else None
        text, tag = self.genuine(twins.replayed(twins.history), last)
        tag = {None: tag, "bit": tag[:-1] + bytes([tag[-1] ^ 1]), "short": tag[:-1]}[fault]
        given = {"verify": [tag], "hexverify": [tag.hex()]}.get(method, [text, tag])

        def call(cipher, side):
            values, output = given, bytearray()
            if place and text is not None:
                output = bytearray(text if place == "in place" else len(text))
                values = [output if place == "in place" else text, tag, output]
            before = bytes(output)
            try:
                return getattr(cipher, method)(*values), output
            except ValueError as error:
                if FORGED not in str(error):
                    raise
                assert side == THEIRS or output == before  # nothing is released, and nothing lost
                return FORGED  # an answer, not a refusal: the message has ended

        if results := self.compare(twins, method, call):
            assert results[OURS] == results[THEIRS]

    def genuine(self, spare, last):
        """Return a last piece of ciphertext and the tag that a copy of the reference expects."""
        if last is None:
            outcome(spare.verify, bytes(16))
        else:
            outcome(spare.decrypt_and_verify, last, bytes(16))
        return last, vars(spare).get("_tag") or vars(spare).get("_mac_tag") or bytes(16)

    def teardown(self):
        for twins in self.live:
            self.call(twins, "digest")
        self.verify(0, "verify", 0)


class Gcm(Authenticated):
    MODE, EXAMPLES = AES.MODE_GCM, 150
    OPTIONS = together(
        named("nonce", st.just(12) | st.integers(0, 40)), some(mac_len=st.integers(3, 17))
    )


class Eax(Authenticated):
    MODE = AES.MODE_EAX
    OPTIONS = together(named("nonce", st.integers(0, 40)), some(mac_len=st.integers(1, 17)))


class Ccm(Authenticated):
    MODE = AES.MODE_CCM
    # Few sizes, so that the pieces often add up to what was declared.
    SIZES = mostly(st.sampled_from([0, 7, 16, 23]), arguments.sizes)
    DECLARED = one_of([0, 7, 16, 23, 30, 39], [4000, 65_535, 65_536])
    OPTIONS = together(
        named("nonce", one_of(range(7, 14), [0, 6, 14])),
        some(mac_len=one_of(range(4, 17, 2), [2, 5, 18]), msg_len=DECLARED, assoc_len=DECLARED),
    )

    def is_ambiguous(self, twins, method, data):
        if method == "update":
            return True  # pycryptodome may keep a string, and only fail on it in a later call
        spare = twins.replayed(twins.history)
        return ValueError in (outcome(getattr(spare, method), bytes(data.size))[1] or ())


class Ocb(Authenticated):
    MODE = AES.MODE_OCB
    OPTIONS = together(named("nonce", st.integers(0, 16)), some(mac_len=st.integers(7, 17)))
    PLACES = st.none()
    into_output = None

    def is_ambiguous(self, twins, method, data):
        return data.kind == "strided"  # pycryptodome takes one if it only fills up a block

    @rule(index=indices, method=ways)
    def last_piece(self, index, method):
        self.call(self.pick(index, method), method)

    def teardown(self):
        for twins in self.live:
            self.call(twins, "encrypt")
        super().teardown()


class Siv(Authenticated):
    MODE, KEY_SIZES = AES.MODE_SIV, (32, 48, 64)
    METHODS = ("new", "update", "encrypt_and_digest", "digest", "decrypt_and_verify")
    BAD_KEYS = buffers(st.sampled_from([0, 16, 24, 33]))
    OPTIONS = st.just({}) | named("nonce", st.integers(0, 40))
    into_output = None

    def genuine(self, spare, last):
        """The tag is the IV, so the ciphertext must be made."""
        if last is None:
            return super().genuine(spare, last)
        return outcome(spare.encrypt_and_digest, last)[0] or (last, bytes(16))

    def teardown(self):
        for twins in self.live:
            self.call(twins, "encrypt_and_digest", bytes(20))


class GcmSiv(Siv):
    MODE, KEY_SIZES = AES.MODE_GCM_SIV, (16, 32)
    BAD_KEYS = buffers(st.sampled_from([0, 24, 33, 48]))
    OPTIONS = named("nonce", one_of([12], [0, 11, 16]))


class Kw(Mode):
    MODE, FIRST, OPTIONS = AES.MODE_KW, {}, st.just({})
    METHODS = ("new", "seal", "unseal")
    SIZES = st.sampled_from([16, 24, 40]) | st.integers(0, 33)

    @rule(
        index=indices,
        method=st.sampled_from(["seal", "unseal"]),
        data=buffers(SIZES, arguments.kinds.filter(lambda kind: kind not in UNWRAPPABLE)),
    )
    def with_noise(self, index, method, data):
        self.call(self.pick(index, method), method, data)

    @rule(index=indices, size=SIZES, form=st.sampled_from([bytes, bytearray, memoryview]))
    def unseal(self, index, size, form):
        twins = self.pick(index, "unseal")
        if sealed := outcome(twins.remake().seal, noise(size))[0]:
            self.call(twins, "unseal", form(sealed))

    def teardown(self):
        for twins in self.live:
            self.call(twins, "seal", bytes(16))


class Kwp(Kw):
    MODE = AES.MODE_KWP


MACHINES = [Ecb, Cbc, Ctr, Cfb, Ofb, OpenPgp, Xts, Gcm, Ccm, Eax, Ocb, Siv, GcmSiv, Kw, Kwp]
