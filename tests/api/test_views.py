"""An exception holds no view of the input, so a mapped file can close around it."""

import mmap

import pytest

import aesha3
from aesha3 import hashlib
from aesha3.aead import AuthenticationError, CtrHmac, Gcm
from aesha3.Cipher import AES
from aesha3.Hash import HMAC, SHA3_256, SHAKE128

KEY, NONCE = bytes(range(16)), bytes(12)


def gcm(dev):
    return AES.new(KEY, AES.MODE_GCM, NONCE, device=dev)


BAD_TAGS = {
    "returned": lambda dev, data: gcm(dev).decrypt_and_verify(data, KEY),
    "in place": lambda dev, data: gcm(dev).decrypt_and_verify(data, KEY, data),
    "a view": lambda dev, data: gcm(dev).decrypt_and_verify(memoryview(data)[1:], KEY),
    "verify": lambda dev, data: gcm(dev).verify(data),
    "Gcm": lambda dev, data: Gcm(KEY, device=dev).decrypt(NONCE, data, data),
    "CtrHmac": lambda dev, data: CtrHmac(KEY, bytes(16), device=dev).decrypt(NONCE, data),
    "many": lambda dev, data: Gcm(KEY, device=dev).decrypt_many([NONCE] * 2, [data, data]),
}
OTHERS = {
    "ecb": lambda dev, data: AES.new(KEY, AES.MODE_ECB, device=dev).encrypt(data, data),
    "ctr": lambda dev, data: AES.new(KEY, AES.MODE_CTR, device=dev).encrypt(data, data),
    "cbc": lambda dev, data: AES.new(KEY, AES.MODE_CBC, device=dev).encrypt(data, data),
    "hash": lambda dev, data: SHA3_256.new(data, device=dev).digest(),
    "shake": lambda dev, data: SHAKE128.new(device=dev).update(data).read(1),
    "hmac": lambda dev, data: HMAC.new(data, data, SHA3_256, device=dev).digest(),
    "hashlib": lambda dev, data: hashlib.sha3_256(data, device=dev).digest(),
    "hash_many": lambda dev, data: dev.hash_many("sha3_256", [data] * 40),
    "ctr_many": lambda dev, data: dev.ctr_many(KEY, [KEY], [data]),
    "cbc_many": lambda dev, data: dev.cbc_decrypt_many(KEY, [KEY], [data]),
}
each_size = pytest.mark.parametrize("size", [64, 70_000])


@each_size
@pytest.mark.parametrize("name", BAD_TAGS)
def test_a_bad_tag(device, name, size):
    with pytest.raises(AuthenticationError), mmap.mmap(-1, size) as mapped:
        BAD_TAGS[name](device, mapped)


@each_size
@pytest.mark.parametrize("name", [*BAD_TAGS, *OTHERS])
def test_a_fault(device, monkeypatch, name, size):
    def fail():
        raise aesha3.DmaError("planted")

    monkeypatch.setattr(device.transport.link, "finish", fail)
    with pytest.raises(aesha3.DmaError, match="planted"), mmap.mmap(-1, size) as mapped:
        (BAD_TAGS | OTHERS)[name](device, mapped)


def test_a_bad_argument(device):
    for call in (
        lambda data: AES.new(data, AES.MODE_ECB, device=device),
        lambda data: AES.new(KEY, AES.MODE_CBC, device=device).encrypt(data),
        lambda data: AES.new(KEY, AES.MODE_CTR, device=device).encrypt(data, bytearray(1)),
        lambda data: device.hash_many("sha3_256", [data, "text"]),
    ):
        with pytest.raises((TypeError, ValueError)), mmap.mmap(-1, 33) as mapped:
            call(mapped)


def test_the_frames_of_an_exception_that_the_caller_is_handling_are_left_alone(device):
    def fail(kept):
        raise KeyError(kept)

    try:
        fail("mine")
    except KeyError as error:
        with pytest.raises(AuthenticationError):
            gcm(device).decrypt_and_verify(b"", KEY)
        kept = error.__traceback__.tb_next.tb_frame.f_locals
    assert kept == {"kept": "mine"}
