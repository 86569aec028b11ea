"""A state machine that makes each call twice: on one of our objects, and on the reference's."""

import hashlib
from functools import partial
from importlib import import_module
from operator import attrgetter

import arguments
from arguments import OURS, THEIRS, Buffer, buffers, lengths, messages, mostly, one_of, some
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from aesha3 import hashlib as our_hashlib
from reference import HASHES

SHA3 = [name for name in HASHES.values() if name.startswith("SHA3")]
ATTRIBUTES = ("IV", "block_size", "digest_size", "iv", "name", "nonce", "oid", "tweak")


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

    EXAMPLES = 20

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


def own(name):
    """Draw from the strategy that the running machine has under this name."""
    return st.runner().flatmap(attrgetter(name))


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
    EXAMPLES = 150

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


def digest_sizes(in_bytes, in_bits):
    one = st.builds(dict, digest_bytes=in_bytes) | st.builds(dict, digest_bits=in_bits)
    return mostly(one, some(digest_bytes=in_bytes, digest_bits=in_bits))


class SizedHashes(Absorbers):
    """A subclass has the `NAMES` of its modules, and the `OPTIONS` of their `new`."""

    METHODS = ("new", "update")
    copy = None

    @initialize(name=own("NAMES"))
    def start(self, name):
        self.new(name, {"digest_bits": 256})

    @rule(name=own("NAMES"), options=own("OPTIONS"))
    def new(self, name, options):
        self.create(lambda side: module(side, f"Hash.{name}").new, **options)

    @rule(index=indices, options=st.just({}) | own("OPTIONS"))
    def new_from_object(self, index, options):
        self.derive(self.pick(index, "new"), "new", **options)

    @rule(index=indices, method=st.sampled_from(["digest", "hexdigest"]))
    def digest(self, index, method):
        self.call(self.pick(index, method), method)

    def finish(self, twins):
        self.call(twins, "digest")


class Keccak(SizedHashes):
    NAMES = st.just("keccak")
    OPTIONS = st.builds(
        dict.__or__,
        digest_sizes(one_of([28, 32, 48, 64], [0, 16, 256]), one_of([224, 256, 384, 512], [0, 32])),
        some(data=buffers(arguments.sizes), update_after_digest=st.booleans()),
    )


class TupleHash(SizedHashes):
    NAMES = st.sampled_from(["TupleHash128", "TupleHash256"])
    OPTIONS = st.builds(
        dict.__or__,
        digest_sizes(st.integers(6, 400), one_of([64, 72, 256, 2048], [-8, 56, 65])),
        some(custom=buffers(arguments.short_sizes)),
    )

    @rule(index=indices, items=st.lists(buffers(arguments.sizes, arguments.no_strides), max_size=3))
    def update(self, index, items):
        self.call(self.pick(index, "update"), "update", *items)


kmac_options = st.builds(
    lambda key, options: {"key": key, **options},
    buffers(st.sampled_from([15, 16, 31]) | st.integers(32, 40) | st.integers(128, 170)),
    some(data=messages, mac_len=st.integers(6, 200), custom=buffers(arguments.short_sizes)),
)


class Macs(Absorbers):
    METHODS = ("new", "update", "verify", "hexverify")
    EXAMPLES = 150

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


class Cmac(Macs):
    EXAMPLES = SameCalls.EXAMPLES
    new_hmac = new_kmac = new_from_object = None

    @initialize(message=buffers(arguments.sizes))
    def start(self, message):
        self.new(bytes(16), {"msg": message})
        self.verify(0, None, bytes)
        self.verify(0, None, "hex")
        self.verify(0, "last bit", "hex")
        self.new(bytes(16), {})

    # pycryptodome takes a strided view if it is short.
    @rule(index=indices, data=buffers(arguments.sizes, arguments.no_strides))
    def update(self, index, data):
        self.call(self.pick(index, "update"), "update", data)

    @rule(
        key=arguments.aes_keys,
        options=some(
            msg=buffers(arguments.sizes),
            mac_len=st.integers(3, 17),
            update_after_digest=st.booleans(),
        ),
    )
    def new(self, key, options):
        def constructor(side):
            return partial(module(side, "Hash.CMAC").new, ciphermod=module(side, "Cipher.AES"))

        self.create(constructor, key, **options)


class Hashlib(Absorbers):
    METHODS = ("new", "update", "digest", "hexdigest")
    EXAMPLES = 150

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
