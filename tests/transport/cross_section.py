"""A little of every kind of call, for tests that ask whether a device works."""

import keccak_model
import reference
from aesha3 import algorithms
from aesha3.Cipher import AES
from ours import new_hash, output
from reference import HASHES, noise

GROESTL_OF_ABC = "f3c1bb19c048801326a7efbcf16e3d7887446249829c379e1840d1a3a1e7d4d2"


def check_one_call(device):
    assert new_hash(device, "sha3_256", b"abc").digest() == reference.digest("sha3_256", b"abc")


def check_every_call(device, size):
    """Make short calls, and long ones of about `size` bytes."""
    for key in map(noise, AES.key_size if device.capabilities.aes_lanes else []):
        ours = AES.new(key, AES.MODE_ECB, device=device)
        theirs = reference.AES.new(key, AES.MODE_ECB)
        for data in (noise(16), noise(size & -16)):
            assert ours.encrypt(data) == theirs.encrypt(data)
            assert not device.has_ecb_decryption or ours.decrypt(data) == theirs.decrypt(data)

        parts = [noise(length) for length in (1, 15, 16, 17, size)]
        ours = AES.new(key, AES.MODE_CTR, nonce=b"", device=device)
        assert b"".join(map(ours.encrypt, parts)) == reference.ctr(key, b"".join(parts))

    if device.has_sha3:
        _check_sha3(device, size)
    elif algorithms.KECCAK_R144C256 in device.hashes:
        messages = [b"", noise(17), noise(size)]
        expected = [keccak_model.sponge(bytes(200), each, 18, 1, 200)[0] for each in messages]
        assert device.hash_many("keccak_r144c256", messages, length=200) == expected
    else:
        assert device.hash_many("groestl_256", [b"abc"])[0].hex() == GROESTL_OF_ABC


def _check_sha3(device, size):
    for name in HASHES:
        for data in (b"", noise(size)):
            assert output(new_hash(device, name, data), 200) == reference.digest(name, data, 200)
    xof = new_hash(device, "shake_256", noise(66_000))
    assert xof.read(5) + xof.read(size) == reference.digest("shake_256", noise(66_000), 5 + size)

    messages = [noise(length) for length in range(0, 300, 7)] + [noise(size)]
    expected = [reference.digest("sha3_384", message) for message in messages]
    assert device.hash_many("sha3_384", messages) == expected
