"""CFB, OFB and OpenPGP's CFB, against pycryptodome."""

import copy
import random

import numpy as np
import pytest

import reference
from aesha3.Cipher import AES
from reference import noise

KEY, IV = noise(32), bytes(range(16))
MODES = {
    "ofb": (AES.MODE_OFB, {}),
    **{f"cfb{bits}": (AES.MODE_CFB, {"segment_size": bits}) for bits in range(8, 129, 8)},
}
each_way = pytest.mark.parametrize("way", ["encrypt", "decrypt"])


def pair(device, name, way, key=KEY[:16]):
    mode, options = MODES[name]
    ours = AES.new(key, mode, IV, device=device, **options)
    return getattr(ours, way), getattr(reference.AES.new(key, mode, IV, **options), way)


@each_way
@pytest.mark.parametrize("name", MODES)
def test_pieces_of_any_size(device, name, way):
    rng = random.Random(name)
    ours, theirs = pair(device, name, way, KEY[: rng.choice(AES.key_size)])
    for size in [0, 1, 15, 16, 1, 1, 0, 32, *rng.choices(range(50), k=12), 300]:
        data = bytearray(rng.randbytes(size))
        expected = theirs(data)
        if size % 2:
            assert ours(data) == expected
        else:
            assert ours(data, output=data) is None
            assert data == expected


@each_way
@pytest.mark.parametrize(
    ("name", "size"), [("ofb", 140_000), ("cfb128", 140_000), ("cfb8", 17_000), ("cfb56", 90_000)]
)
def test_a_message_of_several_chunks(device, name, size, way):
    ours, theirs = pair(device, name, way)
    for data in noise(5), noise(size), noise(21):
        assert ours(data) == theirs(data)


@each_way
@pytest.mark.parametrize(("name", "at"), [("ofb", 5), ("cfb128", 21), ("cfb120", 0)])
def test_in_place_in_dma_memory(device, name, at, way):
    ours, theirs = pair(device, name, way)
    assert ours(bytes(at)) == theirs(bytes(at))
    with device.allocate(66_200) as buffer:
        buffer[:] = np.frombuffer(expected := bytearray(noise(len(buffer))), np.uint8)
        span = slice(at, at + 66_003)
        expected[span] = theirs(expected[span])
        ours(buffer[span], output=buffer[span])
        assert buffer.tobytes() == expected
    assert ours(b"next" * 9) == theirs(b"next" * 9)


@pytest.mark.parametrize("size", [0, 5, 100])
def test_openpgp(device, size):
    ours = AES.new(KEY, AES.MODE_OPENPGP, IV, device=device)
    theirs = reference.AES.new(KEY, AES.MODE_OPENPGP, IV)
    with pytest.raises(TypeError):
        ours.encrypt("text")
    sealed = ours.encrypt(noise(size)) + ours.encrypt(b"more")
    assert sealed == theirs.encrypt(noise(size)) + theirs.encrypt(b"more")
    opener = AES.new(KEY, AES.MODE_OPENPGP, iv=sealed[:18], device=device)
    assert opener.iv == opener.IV == IV
    assert opener.decrypt(sealed[18:]) == noise(size) + b"more"


@pytest.mark.parametrize("mode", [AES.MODE_CFB, AES.MODE_OFB, AES.MODE_OPENPGP])
def test_misuse_is_refused(device, mode):
    with pytest.raises(ValueError, match="IV length"):
        AES.new(KEY, mode, IV[1:], device=device)
    with pytest.raises(TypeError, match="not both"):
        AES.new(KEY, mode, IV, iv=IV, device=device)
    cipher = AES.new(KEY, mode, device=device)
    with pytest.raises(TypeError, match="keystream would repeat"):
        copy.copy(cipher)
    assert cipher.encrypt(b"abc") == reference.AES.new(KEY, mode, cipher.iv).encrypt(b"abc")
    with pytest.raises(TypeError, match="after encrypt"):
        cipher.decrypt(b"abc")


@pytest.mark.parametrize("bits", [-8, 0, 1, 12, 136])
def test_a_wrong_segment_size(device, bits):
    with pytest.raises(ValueError, match="segment_size"):
        AES.new(KEY, AES.MODE_CFB, segment_size=bits, device=device)
