"""Faults that users of other crypto engines have met, where no other suite looks for them."""

import hashlib
import hmac
import tracemalloc

import pytest

import aesha3.hashlib
from aesha3.Hash import HMAC, SHA3_256, cSHAKE128
from ours import hash_module, new_hash
from reference import HASHES, noise


@pytest.mark.parametrize("name", [name for name in HASHES if name.startswith("sha3")])
def test_an_empty_hmac_then_a_normal_one(device, name):
    for key, message in ((b"", b""), (noise(20), noise(200))):
        ours = HMAC.new(key, message, hash_module(name), device=device)
        assert ours.digest() == hmac.digest(key, message, name)


def test_empty_output_then_a_normal_call(device):
    expected = hashlib.shake_128(b"abc").digest(200)
    for xof in (new_hash(device, "shake_128", b"abc"), cSHAKE128.new(b"abc", device=device)):
        pieces = [xof.read(size) for size in (0, 168, 0, 32)]
        assert pieces == [b"", expected[:168], b"", expected[168:]]
    standard = aesha3.hashlib.shake_128(b"abc", device=device)
    assert (standard.digest(0), standard.digest(200)) == (b"", expected)


def test_a_file_is_hashed_in_constant_memory(device, tmp_path):
    data = noise(8 * 2**20 + 1)
    (tmp_path / "large").write_bytes(data)
    tracemalloc.start()
    try:
        with (tmp_path / "large").open("rb") as file:
            hashed = aesha3.hashlib.file_digest(file, "sha3_224", device=device)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert hashed.digest() == hashlib.sha3_224(data).digest()
    assert peak < len(data) // 4


def test_ten_thousand_live_macs(device):
    keys = [index.to_bytes(4, "big") for index in range(10_000)]
    macs = [HMAC.new(key, b"abc", SHA3_256, device=device) for key in keys]
    for key, mac in zip(keys[::99], macs[::99], strict=True):
        assert mac.digest() == hmac.digest(key, b"abc", "sha3_256")
