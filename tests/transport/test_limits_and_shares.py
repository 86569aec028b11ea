"""Exact edges in the driver, where being off by one leaves ordinary results right."""

import numpy as np
import pytest

from aesha3 import MessageTooLongError, aead
from aesha3.work import scheduling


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
    assert scheduling._share(np.cumsum([0, *sizes]), lanes) == firsts
