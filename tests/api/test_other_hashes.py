"""Keccak[r=144, c=256] and Grøstl-256, on the two profiles that have them."""

import re

import numpy as np
import pytest

import aesha3
import keccak_model
from aesha3 import UnsupportedError, algorithms, hashlib
from aesha3.Cipher import AES
from aesha3.Hash import HMAC, KMAC128, SHA3_256, Groestl256
from aesha3.Hash._sponge import Sponge
from reference import noise

KECCAK, GROESTL = "keccak_r144c256", "groestl_256"


def fixture_of(profile):
    @pytest.fixture(scope="module")
    def opened(pytestconfig):
        # A board cannot hold a second design beside that of `device`.
        if pytestconfig.getoption("profile") == profile:
            backend = pytestconfig.getoption("backend")
        elif pytestconfig.getoption("backend") == "pynq" or pytestconfig.getoption("profile"):
            pytest.skip(f"it needs the profile {profile}")
        else:
            backend = "sim"
        with aesha3.open(profile, backend=backend) as device:
            yield device

    return opened


base, groestl = fixture_of("base"), fixture_of("groestl")


@pytest.fixture
def records(test_data):
    def read(name, count):
        paragraphs = (test_data / "vectors" / f"{name}.txt").read_text("utf-8").split("\n\n")
        found = [dict(re.findall(r"(?m)^(\w+) = (\w+)", each)) for each in paragraphs]
        found = [record for record in found if record]
        assert len(found) == count
        return found

    return read


def field(record, name, size=None):
    return bytes.fromhex(record[name])[:size]


def short_messages(found):
    return [field(record, "Msg", int(record["Len"]) // 8) for record in found]


def keccak(message, length):
    return keccak_model.sponge(bytes(200), message, 18, 0x01, length)[0]


def test_keccak_known_answers(base, records):
    found = records("ShortMsgKAT_Keccakr144c256_bytes", 256)
    expected = [field(record, "Squeezed") for record in found]
    assert base.hash_many(KECCAK, short_messages(found), length=512) == expected


@pytest.mark.parametrize("length", [0, 1, 2, 16, 17, 18, 19, 36, 37])
def test_keccak_at_every_edge_of_a_block(base, length):
    messages = [noise(size, size) for size in range(56)]
    assert base.hash_many(KECCAK, messages, length=length) == [keccak(m, length) for m in messages]


def test_keccak_of_rows(base):
    rows = np.frombuffer(noise(5 * 41), np.uint8).reshape(5, 41)
    digests = base.hash_many(KECCAK, rows, length=16)
    assert [row.tobytes() for row in digests] == [keccak(row.tobytes(), 16) for row in rows]


def test_keccak_absorbs_and_squeezes_across_saved_contexts(base):
    message = noise(66_001)
    sponge = Sponge(base, algorithms.KECCAK_R144C256, data=message)
    assert sponge.digest(40) == keccak(message, 40)
    longer_than_a_transfer = base.transport.capacity + 100
    (output,) = base.hash_many(KECCAK, [b"abc"], length=longer_than_a_transfer)
    (first,) = base.hash_many(KECCAK, [b"abc"], length=longer_than_a_transfer - 1000)
    assert len(output) == longer_than_a_transfer
    assert output.startswith(first)
    assert first.startswith(keccak(b"abc", 100))


def test_keccak_needs_a_length_and_has_no_hmac(base):
    with pytest.raises(TypeError, match="needs a length"):
        base.hash_many(KECCAK, [b""])
    with pytest.raises(ValueError, match="fixed size"):
        base.hmac_many(KECCAK, b"key", [b""])


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        (b"", "1a52d11d550039be16107f9c58db9ebcc417f16f736adb2502567119f0083467"),
        (b"abc", "f3c1bb19c048801326a7efbcf16e3d7887446249829c379e1840d1a3a1e7d4d2"),
    ],
)
def test_groestl_is_the_final_version(groestl, message, answer):
    assert Groestl256.new(message, device=groestl).hexdigest() == answer


def test_groestl_short_known_answers(groestl, records):
    found = records("Groestl256_ShortMsgKAT_bytes", 256)
    messages, expected = short_messages(found), [field(record, "MD") for record in found]
    assert groestl.hash_many(GROESTL, messages) == expected
    assert [Groestl256.digest(message, device=groestl) for message in messages] == expected


def test_groestl_long_derived_answers(groestl, records):
    for record in records("Groestl256_Long_derived", 12):
        size, pattern = int(record["Bytes"]), field(record, "Pattern")
        message = (pattern * (size // len(pattern) + 1))[:size]
        assert Groestl256.digest(message, device=groestl) == field(record, "MD"), size


def test_hmac_groestl_derived_answers(groestl, records):
    for record in records("HMAC_Groestl256_derived", 42):
        key = field(record, "Key", int(record["Klen"]))
        message, tag = field(record, "Msg", int(record["Mlen"])), field(record, "Mac")
        assert HMAC.new(key, message, Groestl256, device=groestl).digest() == tag
        assert groestl.hmac_many(GROESTL, key, [message] * 2) == [tag] * 2


def test_groestl_in_pieces_is_groestl_at_once(groestl):
    pieces = [noise(size, size) for size in (1, 55, 66_000, 0, 63, 65_537, 9)]
    hashed = Groestl256.new(device=groestl)
    for piece in pieces:
        hashed = hashed.update(piece).copy()
    assert [hashed.digest()] == groestl.hash_many(GROESTL, [b"".join(pieces)])


def test_groestl_has_one_output_size_and_no_inverse_cipher(groestl):
    with pytest.raises(ValueError, match="gives 32 bytes"):
        groestl.hash_many(GROESTL, [b""], length=33)
    with pytest.raises(UnsupportedError, match=r"no ECB decryption; .* do: base, pynq-z2"):
        AES.new(bytes(16), AES.MODE_ECB, device=groestl).decrypt(bytes(16))
    with pytest.raises(UnsupportedError, match="no CBC decryption"):
        AES.new(bytes(16), AES.MODE_CBC, device=groestl).decrypt(bytes(16))
    with pytest.raises(UnsupportedError, match="no CBC decryption"):
        groestl.cbc_decrypt_many(bytes(16), [], [])


@pytest.mark.parametrize("profile", ["base", "groestl"])
@pytest.mark.parametrize(
    "call",
    [
        lambda device: SHA3_256.new(device=device),
        lambda device: KMAC128.new(key=bytes(16), device=device),
        lambda device: HMAC.new(b"", b"", SHA3_256, device=device),
        lambda device: hashlib.shake_128(device=device),
        lambda device: device.hash_many("sha3_256", []),
        lambda device: device.hmac_many("sha3_256", b"", []),
    ],
)
def test_they_refuse_sha3(request, profile, call):
    with pytest.raises(UnsupportedError, match=f"profile {profile} has no .*pynq-z2"):
        call(request.getfixturevalue(profile))


@pytest.mark.parametrize(("name", "profile"), [(KECCAK, "base"), (GROESTL, "groestl")])
def test_the_others_refuse_these_hashes(device, name, profile):
    device.require_hash(algorithms.SHA3_256)
    with pytest.raises(UnsupportedError, match=f"no {name}; these profiles do: {profile}$"):
        device.hash_many(name, [b""], length=32)
    with pytest.raises(ValueError, match="unsupported hash type"):
        hashlib.new(name, device=device)
