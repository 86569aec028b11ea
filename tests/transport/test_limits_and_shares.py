"""Exact edges in the driver, where being off by one leaves ordinary results right."""

import numpy as np
import pytest

import reference
from aesha3 import DeviceError, MessageTooLongError, aead
from aesha3.Cipher import AES
from aesha3.driver.transport import SMALL
from aesha3.jobs import slots


def test_a_message_may_be_exactly_as_long_as_the_limit(dev, monkeypatch):
    monkeypatch.setattr(aead.Gcm, "_longest", 32)
    gcm = aead.Gcm(bytes(16), device=dev)
    assert len(gcm.encrypt(bytes(12), bytes(32))) == 48
    with pytest.raises(MessageTooLongError):
        gcm.encrypt(bytes(12), bytes(33))


def test_an_array_of_bare_tags_decrypts_to_empty_rows(dev):
    gcm, nonces = aead.Gcm(bytes(16), device=dev), [bytes(12), b"\1" * 12]
    sealed = gcm.encrypt_many(nonces, np.empty((2, 0), np.uint8))
    assert gcm.decrypt_many(nonces, sealed).shape == (2, 0)


@pytest.mark.parametrize(
    ("sizes", "lanes", "firsts"),
    [([10] * 8, 4, [0, 2, 4, 6, 8]), ([40, 30, 30], 2, [0, 1, 3]), ([30, 30, 40], 2, [0, 2, 3])],
)
def test_each_lane_ends_at_the_message_nearest_its_share(sizes, lanes, firsts):
    assert slots._share(np.cumsum([0, *sizes]), lanes) == firsts


def test_a_failed_gcm_call_with_no_output_buffer_has_done_nothing(dev, monkeypatch):
    def fail(*_work):
        raise DeviceError("planted")

    cipher = AES.new(bytes(16), AES.MODE_GCM, nonce=bytes(12), device=dev)
    monkeypatch.setattr(dev.transport, "call", fail)
    with pytest.raises(DeviceError) as caught:
        cipher.encrypt(bytes(2 * SMALL))
    assert (caught.value.completed, caught.value.consumed) == (0, 0)


def test_associated_data_too_long_for_a_small_call(dev):
    aad, nonce = reference.noise(100_000), bytes(12)
    theirs = reference.AES.new(bytes(16), AES.MODE_GCM, nonce=nonce).update(aad)
    assert aead.Gcm(bytes(16), device=dev).encrypt(nonce, b"", aad) == theirs.digest()


def busy_cycles(device, call):
    before = device.counters().busy
    call()
    return device.counters().busy - before


@pytest.mark.parametrize("profile", ["zcu104-multi"])
def test_cycles_of_packets_that_share_a_ring(simulated, profile):
    dev = simulated(profile)
    suite = aead.CtrHmac(bytes(16), b"\1" * 32, device=dev)
    messages = [bytes(size) for size in [3000, 0, 64, 64, 1500, 64, 64, 64, 64, 3000, 64, 700]]
    nonces = [index.to_bytes(12, "big") for index in range(len(messages))]
    assert busy_cycles(dev, lambda: suite.encrypt_many(nonces, messages)) == 1124


@pytest.mark.parametrize("profile", ["zcu104-multi"])
def test_messages_of_exactly_one_cell_are_not_interleaved(simulated, profile):
    dev, width = simulated(profile), slots.piece_size(136)
    messages = [reference.noise(width)] * 33
    before = dev.counters().jobs
    digests = dev.hash_many("sha3_256", messages)
    assert digests == [reference.digest("sha3_256", message) for message in messages]
    assert dev.counters().jobs - before == 33 + 1  # and the job that ends the batch
