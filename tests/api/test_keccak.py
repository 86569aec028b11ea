"""The original Keccak and TupleHash. tests/conformance has their published answers."""

import numpy as np
import pytest

import reference
from aesha3 import Hash
from aesha3.Hash import TupleHash128, keccak
from aesha3.Hash._sponge import Sponge
from reference import noise


def theirs(name):
    return pytest.importorskip(f"{reference.Hash.__name__}.{name}")


def test_ethereums_hash_of_nothing(device):
    expected = "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"
    assert keccak.new(digest_bits=256, device=device).hexdigest() == expected
    for name in ("keccak_256", "Keccak-256", "keccak256", "KECCAK256"):
        assert device.hash_many(name, [b""])[0].hex() == expected


@pytest.mark.parametrize("bits", [224, 256, 384, 512])
def test_keccak_alone_and_in_batches(device, bits):
    rate = 200 - bits // 4
    messages = [noise(size) for size in (0, 1, rate - 1, rate, rate + 1, 5000, 70_000)]
    expected = [reference.keccak(bits, message) for message in messages]
    assert device.hash_many(f"keccak_{bits}", messages) == expected
    for message, digest in zip(messages, expected, strict=True):
        hashed = keccak.new(data=message[:7], digest_bytes=bits // 8, device=device)
        assert hashed.update(message[7:]).digest() == digest
    rows = np.frombuffer(noise(64 * 40), np.uint8).reshape(40, 64)
    digests = device.hash_many(f"keccak_{bits}", rows)
    assert list(map(bytes, digests)) == [reference.keccak(bits, bytes(row)) for row in rows]


@pytest.mark.parametrize("name", ["TupleHash128", "TupleHash256"])
@pytest.mark.parametrize("sizes", [(), (0,), (0, 0), (3, 200), (5, 70_000, 0, 9)])
def test_tuplehash(device, name, sizes):
    items, options = list(map(noise, sizes)), {"digest_bytes": 300, "custom": b"mine"}
    expected = theirs(name).new(**options)
    for item in items:
        expected.update(item)
    ours = getattr(Hash, name).new(**options, device=device)
    assert ours.update(*items).digest() == expected.digest()


def test_a_tuplehash_update_that_fails_adds_nothing(device, monkeypatch):
    hashed = TupleHash128.new(device=device).update(b"first")
    with pytest.raises(TypeError):
        hashed.update(b"second", "third")

    def absorb_only_short(sponge, data, absorb=Sponge.absorb):
        if len(data) > 100:
            raise TimeoutError
        absorb(sponge, data)

    with monkeypatch.context() as patch:
        patch.setattr(Sponge, "absorb", absorb_only_short)
        with pytest.raises(TimeoutError):
            hashed.update(b"second", bytes(70_000))
    assert hashed.digest() == theirs("TupleHash128").new().update(b"first").digest()
