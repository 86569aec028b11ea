"""TurboSHAKE and KangarooTwelve against pycryptodome. tests/conformance has RFC 9861's answers."""

import random
from importlib import import_module

import numpy as np
import pytest

from aesha3 import algorithms
from aesha3.Hash import KangarooTwelve, _tree
from aesha3.modes import kangaroo
from reference import noise

pytest.importorskip("Crypto", minversion="3.20")

CHUNK = 8192
TURBO = ["TurboSHAKE128", "TurboSHAKE256"]
EDGES = [0, 1, 167, CHUNK - 2, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK - 1, 2 * CHUNK, 5 * CHUNK + 9]


def theirs(name, data, length, **options):
    return import_module(f"Crypto.Hash.{name}").new(data=bytes(data), **options).read(length)


def ours(name):
    return import_module(f"aesha3.Hash.{name}")


@pytest.mark.parametrize("name", TURBO)
@pytest.mark.parametrize("domain", [0x01, 0x1F, 0x7F])
def test_turboshake(device, name, domain):
    for size in (0, 135, 136, 167, 168, 70_000):
        data = noise(size)
        xof = ours(name).new(domain=domain, data=data[:5], device=device).update(data[5:])
        expected = theirs(name, data, 4000, domain=domain)
        assert b"".join(map(xof.read, (0, 1, 199, 3800))) == expected
    assert xof.new(data).read(9) == expected[:9]
    with pytest.raises(TypeError, match="after the first 'read'"):
        xof.update(b"")


@pytest.mark.parametrize("name", TURBO)
def test_a_bad_domain(device, name):
    for domain, error in ((0, ValueError), (0x80, ValueError), (-1, ValueError), ("1", TypeError)):
        with pytest.raises(error):
            ours(name).new(domain=domain, device=device)


@pytest.mark.parametrize("size", EDGES)
@pytest.mark.parametrize("custom", [0, 1, CHUNK + 3])
def test_kangarootwelve_at_the_ends_of_chunks(device, size, custom):
    data, custom = noise(size), noise(custom, 1)
    expected = theirs("KangarooTwelve", data, 400, custom=custom)
    xof = KangarooTwelve.new(data, custom, device=device)
    assert xof.read(33) + xof.read(367) == expected
    assert KangarooTwelve.digest(data, length=400, custom=custom, device=device) == expected


@pytest.mark.parametrize("seed", range(4))
def test_kangarootwelve_in_updates_of_any_size(device, monkeypatch, seed):
    monkeypatch.setattr(_tree, "_GATHER", 2 * CHUNK)
    monkeypatch.setattr(kangaroo, "_LEAVES", 3)
    monkeypatch.setattr(kangaroo, "_LONGEST_PENDING", 200)
    rng, xof = random.Random(seed), KangarooTwelve.new(device=device)
    sizes = [rng.choice([0, 1, CHUNK, rng.randrange(6 * CHUNK)]) for _ in range(12)]
    pieces = [bytearray(rng.randbytes(size)) for size in sizes]
    expected = theirs("KangarooTwelve", b"".join(pieces), 64)
    for piece in pieces:
        xof.update(piece)
        piece.clear()  # nothing may still refer to it
    assert xof.read(64) == expected


def test_a_failed_update_or_read_changes_nothing(device, monkeypatch):
    monkeypatch.setattr(_tree, "_GATHER", 2 * CHUNK)
    data, xof = noise(5 * CHUNK + 7), KangarooTwelve.new(device=device)
    for call in (lambda: xof.update(data), lambda: xof.read(32)):
        with monkeypatch.context() as patch:
            patch.setattr(device.transport.link, "finish", lambda: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                call()
        output = call()
    assert output == theirs("KangarooTwelve", data, 32)


@pytest.mark.parametrize("name", [*TURBO, "KangarooTwelve"])
def test_hash_many(device, name):
    for sizes in (EDGES[:3], EDGES, range(100), [CHUNK, 3]):
        messages = [noise(size, size) for size in sizes]
        assert device.hash_many(name, messages, length=40) == [
            theirs(name, m, 40) for m in messages
        ]
        lengths = [index * 37 % 300 for index in range(len(messages))]
        expected = [theirs(name, *each) for each in zip(messages, lengths, strict=True)]
        assert device.hash_many(name, messages, length=lengths) == expected
    for shape in ((0, CHUNK), (3, 50), (3, CHUNK), (1, CHUNK + 1)):
        rows = np.frombuffer(noise(shape[0] * shape[1]), np.uint8).reshape(shape)[:, ::-1]
        for length in (0, 32):
            results = device.hash_many(name, rows, length=length)
            assert results.shape == (len(rows), length)
            assert list(map(bytes, results)) == [theirs(name, row, length) for row in rows]


def test_the_usual_spellings():
    for name in ("KangarooTwelve", "K12", "KT128", "kangaroo-twelve"):
        assert algorithms.by_name(name) is algorithms.KANGAROO_TWELVE
    for name in ("TurboSHAKE256", "turboshake_256", "TURBOSHAKE-256"):
        assert algorithms.by_name(name) is algorithms.TURBOSHAKE256
