"""A state machine that makes each call twice: on one of our objects, and on the reference's."""

import hashlib
from functools import partial
from importlib import import_module

import arguments
from arguments import OURS, THEIRS, Buffer, buffers, lengths, messages, mostly, some
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from aesha3 import hashlib as our_hashlib
from reference import AES, HASHES

SHA3 = [name for name in HASHES.values() if name.startswith("SHA3")]
ATTRIBUTES = ("IV", "block_size", "digest_size", "iv", "name", "nonce", "oid")


def module(side, name):
    return import_module(f"{'aesha3' if side == OURS else 'Crypto'}.{name}")


def outcome(call, *args):
    """Return the result and None, or None and the built-in types of the exception."""
    try:
        return call(*args), None
    except (TypeError, ValueError, OverflowError, BufferError, AttributeError) as error:
        return None, {kind for kind in type(error).__mro__ if kind.__module__ == "builtins"}


class Twins:
    """One of our objects and the reference's, with the same history."""

    def __init__(self, ours, remake):
        self.ours, self.remake, self.theirs, self.history = ours, remake, remake(), []

    def compare(self, call):
        """Check that `call(object, side)` ends alike. Return both results, or None if refused."""
        ours, our_error = outcome(call, self.ours, OURS)
        theirs, their_error = outcome(call, self.theirs, THEIRS)
        assert our_error == their_error
        if our_error:
            # A refused call must leave ours as it was, whatever it did to the reference.
            self.theirs = self.replayed(self.history)
            return None
        self.history.append(call)
        return ours, theirs

    def replayed(self, history):
        theirs = self.remake()
        for call in history:
            call(theirs, THEIRS)
        return theirs


class SameCalls(RuleBasedStateMachine):
    """Subclasses say which objects to make, and which calls to try on them."""

    def __init__(self, device, tally):
        super().__init__()
        self.device, self.tally, self.live = device, tally, []

    def made(self, side, value):
        return value.make(side, self.device) if isinstance(value, Buffer) else value

    def create(self, constructor, *args, **kwargs):
        """Add the twins that `constructor(side)` makes from these arguments, if both agree to."""

        def construct(side):
            options = {name: self.made(side, value) for name, value in kwargs.items()}
            options |= {"device": self.device} if side == OURS else {}
            return constructor(side)(*(self.made(side, value) for value in args), **options)

        ours, error = outcome(construct, OURS)
        assert error == outcome(construct, THEIRS)[1]
        self.tally["new", not error] += 1
        if not error:
            self.adopt(Twins(ours, lambda: construct(THEIRS)))

    def adopt(self, twins):
        for name in ATTRIBUTES:
            if hasattr(twins.theirs, name):
                assert getattr(twins.ours, name) == getattr(twins.theirs, name)
        self.live.append(twins)

    def pick(self, index, method):
        """Return twins whose reference has this method. A low index picks a recent pair."""
        able = [twins for twins in reversed(self.live) if hasattr(twins.theirs, method)]
        return able[index % len(able)] if able else None

    def compare(self, twins, method, call):
        results = twins.compare(call)
        self.tally[method, results is not None] += 1
        return results

    def call(self, twins, method, *args):
        def call(target, side):
            result = getattr(target, method)(*(self.made(side, value) for value in args))
            return "itself" if result is target else (type(result), result)

        if twins and (results := self.compare(twins, method, call)):
            assert results[OURS] == results[THEIRS]


indices = st.integers(0, 3)


class Ciphers(SameCalls):
    METHODS = ("new", "encrypt", "decrypt")

    @initialize(key=buffers(st.just(16)))
    def start(self, key):
        self.new_ctr(key, {"nonce": b""})

    @rule(key=arguments.aes_keys)
    def new_ecb(self, key):
        self.create(lambda side: module(side, "Cipher.AES").new, key, AES.MODE_ECB)

    @rule(
        key=arguments.aes_keys,
        iv=buffers(mostly(st.just(16), st.sampled_from([0, 15, 17]))),
        names=mostly(st.sampled_from([(), ("iv",), ("IV",)]), st.just(("iv", "IV"))),
    )
    def new_cbc(self, key, iv, names):
        """With no names, the IV is the third argument."""
        given = (key, AES.MODE_CBC) if names else (key, AES.MODE_CBC, iv)
        self.create(lambda side: module(side, "Cipher.AES").new, *given, **dict.fromkeys(names, iv))

    @rule(key=arguments.aes_keys, options=arguments.ctr_options())
    def new_ctr(self, key, options):
        self.create(lambda side: module(side, "Cipher.AES").new, key, AES.MODE_CTR, **options)

    @rule(
        index=indices,
        method=st.sampled_from(["encrypt", "decrypt"]),
        data=messages | buffers(arguments.sizes.map(lambda size: size & -16)),
    )
    def returning(self, index, method, data):
        self.call(self.pick(index, method), method, data)

    @rule(
        index=indices,
        method=st.sampled_from(["encrypt", "decrypt"]),
        data=buffers(arguments.sizes | arguments.sizes.map(lambda size: size & -16)),
        kind=st.none() | arguments.kinds,
        excess=mostly(st.just(0), st.sampled_from([-16, -1, 1, 16])),
    )
    def into_output(self, index, method, data, kind, excess):
        """With no kind of output, work in place."""
        target = kind and Buffer(kind, max(data.size + excess, 0), 0)
        if kind == "strided" and (excess or data.size < 2):
            return  # its length is wrong too, and either error would be right

        def call(cipher, side):
            source = self.made(side, data)
            output = self.made(side, target) if target else source
            return getattr(cipher, method)(source, output=output), bytes(source), bytes(output)

        if results := self.compare(self.pick(index, method), method, call):
            assert results[OURS] == results[THEIRS]


class Gcm(Ciphers):
    METHODS = (*Ciphers.METHODS, "update", "digest", "verify", "decrypt_and_verify")
    new_ecb = new_cbc = new_ctr = None

    @initialize(key=buffers(st.just(16)))
    def start(self, key):
        self.new_gcm(key, bytes(12), {})

    @rule(
        key=arguments.aes_keys,
        nonce=buffers(st.just(12) | st.integers(0, 40), arguments.good_kinds),
        options=some(mac_len=st.integers(3, 17)),
    )
    def new_gcm(self, key, nonce, options):
        self.create(
            lambda side: module(side, "Cipher.AES").new, key, AES.MODE_GCM, nonce, **options
        )

    @rule(
        index=indices,
        method=st.sampled_from(["update", "encrypt_and_digest"]),
        data=buffers(arguments.sizes, arguments.good_kinds),
    )
    def with_data(self, index, method, data):
        self.call(self.pick(index, method), method, data)

    @rule(index=indices, method=st.sampled_from(["digest", "hexdigest"]))
    def digest(self, index, method):
        self.call(self.pick(index, method), method)

    @rule(index=indices, last=st.none() | st.binary(max_size=40))
    def verify(self, index, last):
        """Offer the right tag, so that only the order of the calls can be at fault."""
        if not (twins := self.pick(index, "verify")):
            return
        ahead = twins.replayed(twins.history)
        outcome(ahead.decrypt, last or b"")
        if last is None:
            self.call(twins, "verify", ahead._compute_mac())
        else:
            self.call(twins, "decrypt_and_verify", last, ahead._compute_mac())

    def teardown(self):
        for twins in self.live:
            self.call(twins, "digest")


class Absorbers(SameCalls):
    """The calls that hashes and MACs share."""

    @rule(index=indices, data=messages)
    def update(self, index, data):
        self.call(self.pick(index, "update"), "update", data)

    @rule(index=indices)
    def copy(self, index):
        self.derive(self.pick(index, "copy"), "copy")

    def derive(self, twins, method, **kwargs):
        """Add the twins that a method of these returns."""

        def call(target, side):
            options = {name: self.made(side, value) for name, value in kwargs.items()}
            derived = getattr(target, method)(**options)
            if method == "copy" and getattr(target, "_is_squeezing", False):
                derived.read(0)  # pycryptodome's copy forgets that reading has begun
            return derived

        if twins and (results := self.compare(twins, method, call)):
            history = twins.history[:]
            self.adopt(Twins(results[OURS], lambda: call(twins.replayed(history), THEIRS)))

    def teardown(self):
        """Draw output from every object, so that no update goes unchecked."""
        for twins in self.live:
            self.finish(twins)


class Hashes(Absorbers):
    METHODS = ("new", "update", "read")

    @rule(
        name=st.sampled_from(SHA3), options=some(data=messages, update_after_digest=st.booleans())
    )
    def new_sha3(self, name, options):
        self.create(lambda side: module(side, f"Hash.{name}").new, **options)

    @rule(name=st.sampled_from(["SHAKE128", "SHAKE256"]), options=some(data=messages))
    def new_shake(self, name, options):
        self.create(lambda side: module(side, f"Hash.{name}").new, **options)

    @rule(
        name=st.sampled_from(["cSHAKE128", "cSHAKE256"]),
        options=some(data=messages, custom=buffers(arguments.short_sizes)),
    )
    def new_cshake(self, name, options):
        self.create(lambda side: module(side, f"Hash.{name}").new, **options)

    @rule(index=indices, options=some(data=messages))
    def new_from_object(self, index, options):
        self.derive(self.pick(index, "new"), "new", **options)

    @rule(index=indices, method=st.sampled_from(["digest", "hexdigest"]))
    def digest(self, index, method):
        self.call(self.pick(index, method), method)

    @rule(index=indices, length=lengths)
    def read(self, index, length):
        self.call(self.pick(index, "read"), "read", length)

    def finish(self, twins):
        self.call(twins, *(("read", 200) if hasattr(twins.theirs, "read") else ("digest",)))


kmac_options = st.builds(
    lambda key, options: {"key": key, **options},
    buffers(st.sampled_from([15, 16, 31]) | st.integers(32, 40) | st.integers(128, 170)),
    some(data=messages, mac_len=st.integers(6, 200), custom=buffers(arguments.short_sizes)),
)


class Macs(Absorbers):
    METHODS = ("new", "update", "verify", "hexverify")

    @rule(
        name=st.sampled_from(SHA3), key=buffers(arguments.short_sizes), options=some(msg=messages)
    )
    def new_hmac(self, name, key, options):
        def constructor(side):
            return partial(module(side, "Hash.HMAC").new, digestmod=module(side, f"Hash.{name}"))

        self.create(constructor, key, **options)

    @rule(name=st.sampled_from(["KMAC128", "KMAC256"]), options=kmac_options)
    def new_kmac(self, name, options):
        self.create(lambda side: module(side, f"Hash.{name}").new, **options)

    @rule(index=indices, options=kmac_options)
    def new_from_object(self, index, options):
        self.derive(self.pick(index, "new"), "new", **options)

    @rule(index=indices, method=st.sampled_from(["digest", "hexdigest"]))
    def digest(self, index, method):
        self.call(self.pick(index, method), method)

    @rule(
        index=indices,
        fault=st.sampled_from([None, None, "first bit", "last bit", "short", "long", "empty"]),
        form=st.sampled_from([bytes, bytearray, memoryview, "hex", "HEX"]),
    )
    def verify(self, index, fault, form):
        if not (twins := self.pick(index, "verify")):
            return
        tag = twins.replayed(twins.history).digest()
        tag = {
            None: tag,
            "first bit": bytes([tag[0] ^ 0x80]) + tag[1:],
            "last bit": tag[:-1] + bytes([tag[-1] ^ 1]),
            "short": tag[:-1],
            "long": tag + b"\0",
            "empty": b"",
        }[fault]
        if callable(form):
            self.call(twins, "verify", form(tag))
        else:
            self.call(twins, "hexverify", tag.hex() if form == "hex" else tag.hex().upper())
        if fault:  # a wrong tag is an answer, not a refusal: the message has ended all the same
            self.call(twins, "digest")

    def finish(self, twins):
        self.call(twins, "digest")


class Hashlib(Absorbers):
    METHODS = ("new", "update", "digest", "hexdigest")

    @rule(
        name=st.sampled_from(list(HASHES)),
        data=st.lists(messages, max_size=1),
        options=some(usedforsecurity=st.booleans()),
    )
    def new_by_constructor(self, name, data, options):
        self.create(lambda side: getattr((our_hashlib, hashlib)[side], name), *data, **options)

    @rule(
        name=mostly(st.sampled_from(list(HASHES)), st.sampled_from(["sha4", 3])),
        data=buffers(arguments.sizes),
    )
    def new_by_name(self, name, data):
        self.create(lambda side: (our_hashlib, hashlib)[side].new, name, data)

    # CPython's error for a negative length depends on its version, so none is drawn.
    @rule(
        index=indices,
        method=st.sampled_from(["digest", "hexdigest"]),
        length=st.lists(lengths.filter(lambda length: length != -1), max_size=1),
    )
    def digest(self, index, method, length):
        self.call(self.pick(index, method), method, *length)

    def finish(self, twins):
        self.call(twins, "digest", *([] if twins.theirs.digest_size else [200]))
