import hashlib
import hmac
import random

import numpy as np
import pytest

import reference
from reference import noise

KEY = bytes(range(16))

LENGTHS = {
    "one": [5],
    "few": [0, 1, 15, 16, 17, 0],
    "empty": [0] * 50,
    "even": [64] * 100,
    "odd": [37] * 100,
    "ragged": [*range(100), 0],
    "long": [2000, 3001, 0, 1500] * 9,
    "split": [3000] * 300,
    "oversize": [3, 800_000, 0],
}


def ctr(key, counter, message):
    cipher = reference.AES.new(key, reference.AES.MODE_CTR, nonce=b"", initial_value=counter)
    return cipher.encrypt(message)


def rows(items):
    return np.frombuffer(b"".join(items), np.uint8).reshape(len(items), -1)


@pytest.mark.parametrize("key_sizes", [None, [16], [24], [16, 24, 32]])
@pytest.mark.parametrize("lengths", LENGTHS)
def test_ctr_many(device, lengths, key_sizes):
    rng = random.Random(1)
    messages = [rng.randbytes(length) for length in LENGTHS[lengths]]
    counters = [rng.choice([rng.randbytes(16), b"\xff" * 16]) for _ in messages]
    keys = [rng.randbytes(rng.choice(key_sizes)) if key_sizes else KEY for _ in messages]
    expected = list(map(ctr, keys, counters, messages))
    given = keys if key_sizes else KEY
    assert device.ctr_many(given, counters, messages, allow_reuse=True) == expected


def test_ctr_many_on_arrays(device):
    keys, counters, messages = ([noise(n, i) for i in range(40)] for n in (32, 16, 21))
    wide = np.zeros((40, 42), np.uint8)
    wide[:, ::2] = rows(messages)
    result = device.ctr_many(rows(keys), rows(counters), wide[:, ::2])
    assert np.array_equal(result, rows(list(map(ctr, keys, counters, messages))))
    result = device.ctr_many(rows(keys)[0], counters, rows(messages))
    assert np.array_equal(result, rows(list(map(ctr, keys[:1] * 40, counters, messages))))
    keys[3] = KEY
    result = device.ctr_many(keys, counters, rows(messages))
    assert np.array_equal(result, rows(list(map(ctr, keys, counters, messages))))


@pytest.mark.parametrize(
    ("keys", "counters", "messages", "error", "text"),
    [
        ([KEY, KEY[:5]], [KEY] * 2, [b""] * 2, ValueError, "key 1"),
        ([KEY[:5]] * 2, [KEY] * 2, [b""] * 2, ValueError, "key 0"),
        ([KEY, "key"], [KEY] * 2, [b""] * 2, TypeError, "key 1"),
        (KEY[:5], [KEY], [b""], ValueError, "key length"),
        (KEY, [KEY, KEY[:8]], [b""] * 2, ValueError, "counter 1"),
        (KEY, [KEY] * 2, [b"a", "b"], TypeError, "message 1"),
        (KEY, [KEY], [b"a", b"b"], ValueError, "1 counters for 2 messages"),
        ([KEY], [KEY] * 2, [b"a", b"b"], ValueError, "1 keys for 2 messages"),
    ],
)
def test_a_bad_item_is_named_before_anything_is_sent(device, keys, counters, messages, error, text):
    before = device.counters()
    with pytest.raises(error, match=text):
        device.ctr_many(keys, counters, messages)
    assert device.counters() == before


def test_empty_batches(device):
    assert device.ctr_many(KEY, [], []) == device.ctr_many([], [], []) == []
    assert device.hmac_many("sha3_256", KEY, []) == []


@pytest.mark.parametrize(("name", "key"), [("sha3_256", b""), ("sha3_224", noise(145))])
@pytest.mark.parametrize("lengths", LENGTHS)
def test_hmac_many(device, lengths, name, key):
    messages = [noise(length, index) for index, length in enumerate(LENGTHS[lengths])]
    expected = [hmac.digest(key, message, getattr(hashlib, name)) for message in messages]
    assert device.hmac_many(name, key, messages) == expected


def test_hmac_many_on_an_array(device):
    messages = [noise(50, index) for index in range(7)]
    expected = [hmac.digest(KEY, message, "sha3_512") for message in messages]
    assert np.array_equal(device.hmac_many("sha3_512", KEY, rows(messages)), rows(expected))
    with pytest.raises(ValueError, match="fixed size"):
        device.hmac_many("shake_128", KEY, messages)
