"""Every kind of call, each able to judge what a failure of it has left behind."""

import functools
import hmac

import Crypto.Hash.CMAC
import Crypto.Hash.KMAC128
import numpy as np
import pytest

import reference
from aesha3.aead import CtrHmac, Gcm
from aesha3.Cipher import AES
from aesha3.driver import transport, user_memory
from aesha3.Hash import CMAC, HMAC, KMAC128, SHA3_256, SHAKE128, _sponge
from aesha3.jobs import stream
from aesha3.modes import chain, gcm

KEY = bytes(range(100, 116))
LONG = 1104
"""Three chunks, once `shrink` has been at the limits."""

noise = functools.cache(reference.noise)


def shrink(monkeypatch):
    """Lower the driver's limits, so that a kilobyte takes the paths that megabytes do."""
    monkeypatch.setattr(transport, "_CAPACITY", 512)
    monkeypatch.setattr(stream, "SHORT", 64)
    monkeypatch.setattr(chain, "_GATHER", 256)
    monkeypatch.setattr(gcm, "_GATHER", 256)
    monkeypatch.setattr(_sponge, "_GATHER", 256)
    monkeypatch.setattr(user_memory, "_SMALLEST", 256)


def check_at_rest(dev):
    """No lock is held, and the driver's buffers are blank as the CPU and the DMA see them."""
    assert not dev.transport.turns.is_mine()
    assert not dev._state_lock.is_mine()
    contents = dev.backend.dma_contents()
    for memory in (buffer.memory for buffer in dev.transport.buffers):
        assert bytes(memory.view) == contents[memory.address] == bytes(len(memory.view))


class Cipher:
    """`where` is the place of the result. A CTR stream starts in mid-block unless `used` is 16."""

    def __init__(self, dev, mode, size, where="returned", used=5):
        self.dev, self.size, self.data = dev, size, noise(size)
        self.is_ctr = mode == AES.MODE_CTR
        if self.is_ctr:
            self.cipher = AES.new(KEY, mode, nonce=b"", device=dev)
            self.cipher.encrypt(bytes(used))
            self.expected = reference.ctr(KEY, bytes(used) + self.data)[used:]
            self.keystream = reference.ctr(KEY, bytes(used + size + 16))[used:]
        else:
            self.cipher = AES.new(KEY, mode, device=dev)
            self.expected = reference.AES.new(KEY, mode).encrypt(self.data)
        self.source, self.output, self.in_dma = self.data, None, where == "zero-copy"
        if where == "output":
            self.output = bytearray(size)
        elif where != "returned":
            self.source = self.output = dev.allocate(size) if self.in_dma else bytearray(size)
            memoryview(self.output)[:] = self.data
        self.before = self.output is not None and bytes(self.output)

    def run(self):
        return self.cipher.encrypt(self.source, output=self.output)

    def check_result(self, result):
        assert (result if self.output is None else bytes(self.output)) == self.expected

    def check_failure(self, error, may_have_ended=False):
        completed, consumed = (getattr(error, name, 0) for name in ("completed", "consumed"))
        assert 0 <= completed <= consumed <= self.size
        moved = consumed
        if self.is_ctr:
            moved = self.keystream.index(self.cipher.encrypt(bytes(16)))
            assert moved == consumed or (may_have_ended and consumed <= moved <= self.size)
        else:
            assert self.cipher.encrypt(self.data[:16]) == self.expected[:16]
            moved = self.size if may_have_ended else moved
        if self.output is None:
            assert consumed == 0
            return
        assert bytes(self.output)[:completed] == self.expected[:completed]
        assert bytes(self.output)[moved:] == self.before[moved:]
        if self.in_dma:
            # What the DMA wrote may not have reached the CPU's cache yet.
            memory, _ = self.dev.transport.user_memory._find(memoryview(self.output))
            unseen = self.dev.backend.dma_contents()[memory.address]
            for start in range(moved, self.size - 15, 16):
                assert unseen[start : start + 16] != self.expected[start : start + 16]


class Chained:
    """CBC in place, which after a failure chains on from the last block that it completed."""

    def __init__(self, way, size, in_dma, dev):
        self.way, self.data = way, noise(size)
        self.call = getattr(AES.new(KEY, AES.MODE_CBC, KEY, device=dev), way)
        self.expected = reference.cbc(way, KEY, KEY, self.data)
        self.buffer = memoryview(dev.allocate(size) if in_dma else bytearray(size))
        self.buffer[:] = self.data

    def run(self):
        return self.call(self.buffer, output=self.buffer)

    def check_result(self, _):
        assert self.buffer == self.expected

    def check_failure(self, error, may_have_ended=False):
        completed, consumed = (getattr(error, name, 0) for name in ("completed", "consumed"))
        if may_have_ended and self.buffer == self.expected:
            completed = consumed = len(self.data)
        assert completed <= consumed
        assert self.buffer[:completed] == self.expected[:completed]
        assert self.buffer[consumed:] == self.data[consumed:]
        continued = reference.cbc(self.way, KEY, KEY, self.data[:completed] + KEY)
        assert self.call(KEY) == continued[completed:]


def authenticated(dev, mode, data):
    """Return a cipher, and the ciphertext and tag that it should give."""
    key = 2 * KEY if mode == AES.MODE_SIV else KEY
    sealed = reference.AES.new(key, mode, KEY[:12]).encrypt_and_digest(data)
    return AES.new(key, mode, KEY[:12], device=dev), *sealed


class Sealing:
    """In place. A failure that exposed anything ends the message; any other changes nothing."""

    def __init__(self, size, in_dma, dev, mode=AES.MODE_GCM):
        self.data = noise(size)
        self.cipher, self.expected, self.tag = authenticated(dev, mode, self.data)
        self.buffer = memoryview(dev.allocate(size) if in_dma else bytearray(size))
        self.buffer[:] = self.data
        self.contexts = self.borrowing(dev) if in_dma and mode == AES.MODE_GCM else []

    def borrowing(self, dev):
        """Return the context that passes through the output, which no failure may leave there."""
        twin = AES.new(KEY, AES.MODE_GCM, KEY[:12], device=dev)
        twin.encrypt(self.data[: len(self.data) - 64 & -64])
        return [twin._place[2].context]

    def run(self):
        return self.cipher.encrypt_and_digest(self.buffer, output=self.buffer)

    def check_result(self, returned):
        assert (self.buffer, returned[1]) == (self.expected, self.tag)

    def check_failure(self, error, may_have_ended=False):
        completed, consumed = (getattr(error, name, 0) for name in ("completed", "consumed"))
        if may_have_ended and self.buffer == self.expected:
            completed = consumed = len(self.data)
        assert completed <= consumed
        assert self.buffer[:completed] == self.expected[:completed]
        assert self.buffer[consumed:] == self.data[consumed:]
        for context in self.contexts:
            assert context not in bytes(self.buffer)
        if consumed:
            with pytest.raises(TypeError):
                self.cipher.encrypt_and_digest(bytes(16))
        else:
            self.check_result(self.run())


class Opening:
    """`decrypt_and_verify` in place, with the right tag. A failure destroys nothing."""

    def __init__(self, size, in_dma, dev, mode=AES.MODE_GCM):
        self.plain = noise(size)
        self.cipher, self.secret, self.tag = authenticated(dev, mode, self.plain)
        self.buffer = memoryview(dev.allocate(size) if in_dma else bytearray(size))
        self.buffer[:] = self.secret

    def run(self):
        return self.cipher.decrypt_and_verify(self.buffer, self.tag, output=self.buffer)

    def check_result(self, _):
        assert self.buffer == self.plain

    def check_failure(self, error, may_have_ended=False):
        completed, consumed = (getattr(error, name, 0) for name in ("completed", "consumed"))
        if may_have_ended and self.buffer == self.plain:
            return
        assert self.buffer[:completed] == self.plain[:completed]
        assert self.buffer[consumed:] == self.secret[consumed:]
        for at in range(completed, consumed, 16):
            assert self.buffer[at : at + 16] in (
                self.plain[at : at + 16],
                self.secret[at : at + 16],
            )
        if not consumed:
            self.check_result(self.run())


class Repeatable:
    """A call that exposes nothing when it fails, so that a second try gives the first's result."""

    def __init__(self, run, expected, result=lambda returned: returned, ended=None):
        self.run, self.expected, self.result, self.ended = run, expected, result, ended

    def check_result(self, returned):
        assert self.result(returned) == self.expected

    def check_failure(self, error, may_have_ended=False):
        assert getattr(error, "consumed", 0) == 0
        assert self.result(self.run()) in (self.expected, self.ended if may_have_ended else None)


def update(dev, size=3 * LONG, in_dma=False):
    hashed, data = SHA3_256.new(b"ab", device=dev), noise(size)
    source = dev.allocate(size) if in_dma else bytearray(size)
    memoryview(source)[:] = data
    once, twice = (reference.digest("sha3_256", b"ab" + data * times) for times in (1, 2))
    return Repeatable(lambda: hashed.update(source), once, lambda _: hashed.digest(), twice)


def digest(dev):
    return Repeatable(SHA3_256.new(b"abc", device=dev).digest, reference.digest("sha3_256", b"abc"))


def read(dev, earlier):
    xof = SHAKE128.new(b"abc", device=dev)
    if earlier:
        xof.read(earlier)
    stream = reference.digest("shake_128", b"abc", earlier + 800)[earlier:]
    return Repeatable(lambda: xof.read(400), stream[:400], ended=stream[400:])


def hmac_digest(dev):
    mac = HMAC.new(KEY, b"abc", SHA3_256, device=dev)
    return Repeatable(mac.digest, hmac.digest(KEY, b"abc", "sha3_256"))


def kmac_digest(dev):
    mac = KMAC128.new(key=KEY, data=b"abc", device=dev)
    return Repeatable(mac.digest, Crypto.Hash.KMAC128.new(key=KEY, data=b"abc").digest())


def cmac_digest(dev):
    mac = CMAC.new(KEY, b"abc", AES, device=dev)
    return Repeatable(mac.digest, Crypto.Hash.CMAC.new(KEY, b"abc", reference.AES).digest())


def hash_many(dev):
    messages = [noise(3), noise(40)]
    expected = [reference.digest("sha3_256", message) for message in messages]
    return Repeatable(lambda: dev.hash_many("sha3_256", messages), expected)


def hmac_many(dev):
    rows = np.frombuffer(noise(600), np.uint8).reshape(3, -1)
    expected = b"".join(hmac.digest(KEY, bytes(row), "sha3_256") for row in rows)
    return Repeatable(lambda: dev.hmac_many("sha3_256", KEY, rows), expected, bytes)


def ctr_many(dev):
    # Too many for a small call, and the last is too long for a buffer.
    messages = [noise(20), *[b""] * 31, noise(530)]
    expected = [reference.ctr(KEY, message) for message in messages]
    return Repeatable(
        lambda: dev.ctr_many(KEY, [bytes(16)] * 33, messages, allow_reuse=True), expected
    )


def cbc_encrypt_many(dev):
    # The second takes two waves.
    messages = [noise(32), noise(320)]
    expected = [reference.cbc("encrypt", KEY, KEY, message) for message in messages]
    return Repeatable(
        lambda: dev.cbc_encrypt_many(KEY, [KEY] * 2, messages, allow_reuse=True), expected
    )


def encrypt_and_tag(dev):
    # Two chunks, with a seam between them.
    aead, packet = CtrHmac(KEY, noise(16), device=dev), (bytes(12), noise(330), b"aad")
    return Repeatable(lambda: aead.encrypt(*packet), reference.ctr_hmac(KEY, noise(16), *packet))


def decrypt_many(dev):
    aead, nonces = CtrHmac(KEY, noise(16), device=dev), [bytes(12)] * 2
    messages = [noise(3), noise(40)]
    sealed = [reference.ctr_hmac(KEY, noise(16), bytes(12), each, b"") for each in messages]
    return Repeatable(lambda: aead.decrypt_many(nonces, sealed), messages)


def gcm_many(dev):
    aead, nonces, messages = Gcm(KEY, device=dev), [bytes(12)] * 2, [noise(3), noise(40)]
    sealed = [b"".join(reference.gcm(KEY, bytes(12), each)) for each in messages]
    return Repeatable(lambda: aead.decrypt_many(nonces, sealed), messages)


def ctr(*arguments):
    return lambda dev: Cipher(dev, AES.MODE_CTR, *arguments)


def ecb(*arguments):
    return lambda dev: Cipher(dev, AES.MODE_ECB, *arguments)


CALLS = {
    "ctr-small": ctr(40),
    "ctr-small-output": ctr(40, "output"),
    "ctr-chunks": ctr(LONG),
    "ctr-output": ctr(LONG, "output"),
    "ctr-in-place": ctr(LONG, "in place"),
    "ctr-zero-copy": ctr(LONG, "zero-copy", 16),
    "ecb-small": ecb(48, "in place"),
    "ecb-in-place": ecb(LONG, "in place"),
    "ecb-zero-copy": ecb(LONG, "zero-copy"),
    "cbc-small": functools.partial(Chained, "encrypt", 48, False),
    "cbc-encrypt": functools.partial(Chained, "encrypt", 528, False),
    "cbc-decrypt-zero-copy": functools.partial(Chained, "decrypt", LONG, True),
    "cbc_encrypt_many": cbc_encrypt_many,
    "gcm-small": functools.partial(Sealing, 40, False),
    "gcm-in-place": functools.partial(Sealing, 530, False),
    "gcm-zero-copy": functools.partial(Sealing, 530, True),
    "gcm-open-small": functools.partial(Opening, 40, False),
    "gcm-open-in-place": functools.partial(Opening, 530, False),
    "gcm-open-zero-copy": functools.partial(Opening, 530, True),
    "gcm_many": gcm_many,
    "ccm-small": functools.partial(Sealing, 40, False, mode=AES.MODE_CCM),
    "ccm-open-in-place": functools.partial(Opening, 80, False, mode=AES.MODE_CCM),
    "cmac": cmac_digest,
    "update": update,
    "update-zero-copy": functools.partial(update, in_dma=True),
    "digest": digest,
    "first-read": functools.partial(read, earlier=0),
    "later-read": functools.partial(read, earlier=10),
    "hmac": hmac_digest,
    "kmac": kmac_digest,
    "hash_many": hash_many,
    "hmac_many": hmac_many,
    "ctr_many": ctr_many,
    "ctr-hmac": encrypt_and_tag,
    "decrypt_many": decrypt_many,
}
