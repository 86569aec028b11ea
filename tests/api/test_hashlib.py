"""`aesha3.hashlib` against the standard module."""

import copy
import functools
import hashlib
import hmac
import io
import os

import numpy as np
import pytest

import aesha3
import reference
from reference import HASHES, noise

each_hash = pytest.mark.parametrize("name", HASHES)


def hexdigest(hashed, length=200):
    return hashed.hexdigest() if hashed.digest_size else hashed.hexdigest(length)


def test_the_names():
    assert aesha3.hashlib.algorithms_available == set(HASHES)
    assert aesha3.hashlib.algorithms_guaranteed == set(HASHES)
    with pytest.raises(ValueError, match="unsupported hash type 'sha256'"):
        aesha3.hashlib.new("sha256")
    with pytest.raises(AttributeError, match="no sha256; its hashes are sha3_224"):
        aesha3.hashlib.sha256()


@each_hash
def test_a_digest_leaves_the_message_open(device, name):
    ours, theirs = getattr(aesha3.hashlib, name)(device=device), hashlib.new(name)
    for attribute in ("name", "digest_size", "block_size"):
        assert getattr(ours, attribute) == getattr(theirs, attribute)
    for part in (b"", b"abc", np.arange(20_000, dtype=np.uint32), bytearray(b"end")):
        twin, before = ours.copy(), hexdigest(theirs)
        assert ours.update(part) is theirs.update(part) is None
        for length in (0, 5, 5000):
            assert hexdigest(ours, length) == hexdigest(theirs, length)
        assert hexdigest(twin) == before


def test_each_way_to_give_the_first_data(device):
    for hashed in (
        aesha3.hashlib.sha3_256(b"abc", usedforsecurity=False, device=device),
        aesha3.hashlib.sha3_256(string=b"abc", device=device),
        aesha3.hashlib.new("SHA3-256", data=b"abc", usedforsecurity=True, device=device),
    ):
        assert hashed.digest() == reference.digest("sha3_256", b"abc")


@each_hash
def test_bad_arguments(device, name):
    for make in (hashlib.new, functools.partial(aesha3.hashlib.new, device=device)):
        hashed = make(name, b"abc")
        for bad in ("text", "", 3, None):
            with pytest.raises(TypeError):
                make(name, bad)
            with pytest.raises(TypeError):
                hashed.update(bad)
        with pytest.raises(TypeError):
            hashed.digest(*([8] if hashed.digest_size else []))
        with pytest.raises(TypeError):
            copy.copy(hashed)
        assert hexdigest(hashed) == hexdigest(hashlib.new(name, b"abc"))


def test_a_negative_length(device):
    with pytest.raises(ValueError, match="negative"):
        aesha3.hashlib.shake_128(device=device).digest(-1)


@pytest.mark.parametrize("key", [b"", b"key", noise(200)], ids=len)
def test_the_standard_hmac_module_runs_on_the_device(device, key):
    digestmod = functools.partial(aesha3.hashlib.sha3_256, device=device)
    expected, before = hmac.digest(key, b"abc", "sha3_256"), device.counters().jobs
    mac = hmac.new(key, b"ab", digestmod).copy()
    mac.update(b"c")
    assert mac.digest() == hmac.digest(key, b"abc", digestmod) == expected
    assert mac.name == "hmac-sha3_256"
    assert device.counters().jobs - before >= 4


@pytest.mark.parametrize("size", [0, 3, (1 << 20) + 4])
def test_file_digest_reads_from_the_position(device, tmp_path, size):
    path = tmp_path / "file"
    path.write_bytes(noise(size))
    with path.open("rb") as file:
        file.read(1)
        hashed = aesha3.hashlib.file_digest(file, "sha3_224", device=device)
    assert hashed.digest() == reference.digest("sha3_224", noise(size)[1:])


def test_file_digest_takes_all_of_a_memory_file_and_lets_go(device):
    with io.BytesIO(b"abc") as file:
        file.read(1)
        hashed = aesha3.hashlib.file_digest(file, aesha3.hashlib.shake_128, device=device)
    assert hashed.digest(9) == reference.digest("shake_128", b"abc", 9)


def test_file_digest_refuses_what_it_cannot_read_to_the_end(device, tmp_path):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with io.FileIO(reader) as pipe, io.FileIO(writer, "w") as write_only:
        for bad in (io.StringIO("text"), write_only, tmp_path):
            with pytest.raises(ValueError, match="binary reading mode"):
                aesha3.hashlib.file_digest(bad, "sha3_256", device=device)
        write_only.write(b"only the start")
        with pytest.raises(BlockingIOError):
            aesha3.hashlib.file_digest(pipe, "sha3_256", device=device)
