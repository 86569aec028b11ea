"""`kmac_many`, and `hmac_many` with a key for each message."""

import hmac
import random
from importlib import import_module

import numpy as np
import pytest

import reference
from aesha3.aead import CtrHmac
from aesha3.Hash import HMAC, SHA3_256
from aesha3.jobs import messages as tables
from reference import noise

KEY = noise(32)
SIZES = {
    "none": [],
    "few": [0, 1, 135, 136, 167, 168],
    "even": [64] * 40,
    "ragged": [*range(130, 175), 0],
    "long": [2000, 3001, 0, 1500] * 3,
    "oversize": [3, 140_000, 0],
}


def kmac(name, key, message, length, custom=b""):
    module = import_module(f"{reference.Hash.__name__}.{name}")
    return module.new(key=bytes(key), data=bytes(message), mac_len=length, custom=custom).digest()


def texts(sizes):
    return [noise(size, index) for index, size in enumerate(sizes)]


def rows(count, width, seed=0):
    return np.frombuffer(noise(count * width, seed), np.uint8).reshape(count, width)


@pytest.fixture
def _with_kmac():
    pytest.importorskip(f"{reference.Hash.__name__}.KMAC128")


@pytest.mark.parametrize("key_sizes", [[32], [0, 1, 135, 136, 137, 400]], ids=["even", "mixed"])
@pytest.mark.parametrize("sizes", SIZES)
def test_hmac_with_a_key_each(device, sizes, key_sizes):
    rng, messages = random.Random(1), texts(SIZES[sizes])
    keys = [rng.randbytes(rng.choice(key_sizes)) for _ in messages]
    expected = [hmac.digest(*each, "sha3_256") for each in zip(keys, messages, strict=True)]
    assert device.hmac_many("sha3_256", keys, messages) == expected


@pytest.mark.parametrize("key_size", [0, 20, 72, 73])
def test_hmac_with_an_array_of_keys(device, key_size):
    keys, messages = rows(5, key_size, 1)[::-1], rows(5, 50)
    expected = [
        hmac.digest(bytes(k), bytes(m), "sha3_512") for k, m in zip(keys, messages, strict=True)
    ]
    tags = device.hmac_many("sha3_512", keys, messages)
    assert tags.shape == (5, 64)
    assert list(map(bytes, tags)) == expected
    assert device.hmac_many("sha3_512", keys, list(map(bytes, messages))) == expected


def test_one_key_by_either_keyword(device):
    expected = [hmac.digest(KEY, b"a", "sha3_256")]
    assert device.hmac_many("sha3_256", key=KEY, messages=[b"a"]) == expected
    assert device.hmac_many("sha3_256", keys=KEY, messages=[b"a"]) == expected
    for arguments in ({"key": KEY}, {"messages": []}, {"key": KEY, "keys": KEY, "messages": []}):
        with pytest.raises(TypeError, match="hmac_many takes"):
            device.hmac_many("sha3_256", **arguments)


@pytest.mark.parametrize(
    "call",
    [
        lambda dev: HMAC.new(noise(136), noise(5000), SHA3_256, device=dev).digest(),
        lambda dev: dev.hmac_many("sha3_256", KEY, [b"a"]),
        lambda dev: dev.hmac_many("sha3_256", KEY, rows(100, 64)),
        lambda dev: dev.hmac_many("sha3_256", rows(100, 32), rows(100, 64)),
        lambda dev: CtrHmac(KEY[:16], KEY, device=dev).encrypt(bytes(12), noise(100)),
        lambda dev: CtrHmac(KEY[:16], KEY, device=dev).encrypt_many(rows(9, 12), rows(9, 99)),
    ],
)
def test_an_hmac_is_one_batch(device, monkeypatch, call):
    link, started = device.transport.link, []
    start = link.start
    monkeypatch.setattr(link, "start", lambda *given: started.append(start(*given)))
    call(device)
    assert len(started) == 1


@pytest.mark.usefixtures("_with_kmac")
@pytest.mark.parametrize("key_sizes", [None, [32], [32, 131, 132, 163, 164, 400]])
@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("name", ["KMAC128", "KMAC256"])
def test_kmac_many(device, name, sizes, key_sizes):
    rng, messages = random.Random(1), texts(SIZES[sizes])
    keys = [rng.randbytes(rng.choice(key_sizes)) if key_sizes else KEY for _ in messages]
    lengths = [rng.choice([8, 31, 32, 200]) if name == "KMAC128" else 64 for _ in messages]
    expected = [kmac(name, *each, b"mine") for each in zip(keys, messages, lengths, strict=True)]
    length, given = lengths if name == "KMAC128" else 64, keys if key_sizes else KEY
    assert device.kmac_many(name, given, messages, length=length, custom=b"mine") == expected


@pytest.mark.usefixtures("_with_kmac")
def test_kmac_on_arrays_in_several_tables(device, monkeypatch):
    monkeypatch.setattr(tables, "ROWS", 4)
    keys, messages, lengths = rows(10, 16, 1), rows(10, 50), np.arange(8, 18)
    tags = device.kmac_many("kmac128", keys, messages, length=20)
    assert tags.shape == (10, 20)
    assert list(map(bytes, tags)) == list(map(kmac, ["KMAC128"] * 10, keys, messages, [20] * 10))
    expected = list(map(kmac, ["KMAC128"] * 10, keys, messages, lengths.tolist()))
    assert device.kmac_many("kmac128", keys, messages, length=lengths) == expected


@pytest.mark.usefixtures("_with_kmac")
def test_kmac_with_parts_longer_than_a_buffer(device):
    long, messages = noise(140_000), texts([1000, 1001])
    for keys, length, custom in (
        ([KEY] * 2, 8, long),
        ([long, KEY], 8, b""),
        ([KEY] * 2, 600_000, b""),
    ):
        expected = [
            kmac("KMAC128", *each, length, custom) for each in zip(keys, messages, strict=True)
        ]
        assert device.kmac_many("KMAC128", keys, messages, length=length, custom=custom) == expected


@pytest.mark.parametrize(
    ("name", "keys", "length", "error", "cause"),
    [
        ("KMAC512", KEY, 8, ValueError, "there are KMAC128"),
        (None, KEY, 8, TypeError, "string"),
        ("KMAC256", KEY[:31], 8, ValueError, "at least 32 bytes"),
        ("KMAC128", [KEY, KEY[:15]], 8, ValueError, "key 1: .* 16 bytes"),
        ("KMAC128", [KEY, "key"], 8, TypeError, "key 1"),
        ("KMAC128", [KEY], 8, ValueError, "1 keys for 2 messages"),
        ("KMAC128", KEY, 7, ValueError, "8 bytes or more"),
        ("KMAC128", KEY, [8, 7], ValueError, "length 1: .* 8 bytes"),
        ("KMAC128", KEY, None, TypeError, "KMAC needs a length"),
    ],
)
def test_bad_arguments_send_nothing(device, name, keys, length, error, cause):
    before = device.counters()
    with pytest.raises(error, match=cause):
        device.kmac_many(name, keys, [b"a", b"b"], length=length)
    assert device.counters() == before
