"""NIST's CAVP files and RFC 3686, as the cryptography-vectors package holds them."""

import re

import pytest

from aesha3.Cipher import AES
from ours import new_hash, output
from reference import HASHES

cryptography_vectors = pytest.importorskip("cryptography_vectors")

each_key_size = pytest.mark.parametrize("bits", [128, 192, 256])
each_sha3 = pytest.mark.parametrize("name", [name for name in HASHES if "sha3" in name])
each_shake = pytest.mark.parametrize("name", [name for name in HASHES if "shake" in name])
checkpoints = pytest.mark.parametrize(
    "checkpoints", [2, pytest.param(100, marks=pytest.mark.monte_carlo_full)]
)


def records(path, answer):
    """Return each paragraph that has the field `answer`, with the other fields then in force."""
    with cryptography_vectors.open_vector_file(path, "r") as file:
        text = file.read()
    found, fields = [], {}
    for paragraph in text.split("\n\n"):
        given = dict(re.findall(r"(?m)^\[?(\w.*?) = (\w*)", paragraph))
        fields = fields | given
        if answer in given:
            found.append(fields)
    assert len(found) == text.count(f"\n{answer} = ") > 0
    return found


def hash_records(name, kind):
    """Return a hash's records, each with its answer as bytes."""
    folder, answer = ("SHAKE", "Output") if "shake" in name else ("SHA3", "MD")
    found = records(f"hashes/{folder}/{HASHES[name]}{kind}.rsp", answer)
    return [(record, bytes.fromhex(record[answer])) for record in found]


def check_both_directions(path, new_cipher):
    for record in records(path, "CIPHERTEXT"):
        key, plain, secret = (bytes.fromhex(record[n]) for n in ("KEY", "PLAINTEXT", "CIPHERTEXT"))
        assert new_cipher(key, record).encrypt(plain) == secret, record
        assert new_cipher(key, record).decrypt(secret) == plain, record


@each_key_size
@pytest.mark.parametrize("kind", ["GFSbox", "KeySbox", "VarKey", "VarTxt", "MMT"])
def test_ecb(device, kind, bits):
    path = f"ciphers/AES/ECB/ECB{kind}{bits}.rsp"
    check_both_directions(path, lambda key, _: AES.new(key, AES.MODE_ECB, device=device))


@each_key_size
@pytest.mark.parametrize("kind", ["GFSbox", "KeySbox", "VarKey", "VarTxt", "MMT"])
def test_cbc(device, kind, bits):
    def new_cipher(key, record):
        return AES.new(key, AES.MODE_CBC, bytes.fromhex(record["IV"]), device=device)

    check_both_directions(f"ciphers/AES/CBC/CBC{kind}{bits}.rsp", new_cipher)


@each_key_size
def test_rfc_3686(device, bits):
    def new_cipher(key, record):
        block = bytes.fromhex(record["IV"])
        return AES.new(key, AES.MODE_CTR, nonce=block[:12], initial_value=block[12:], device=device)

    check_both_directions(f"ciphers/AES/CTR/aes-{bits}-ctr.txt", new_cipher)


@pytest.mark.parametrize("name", HASHES)
@pytest.mark.parametrize("kind", ["ShortMsg", "LongMsg"])
def test_messages(device, name, kind):
    for record, answer in hash_records(name, kind):
        message = bytes.fromhex(record["Msg"])[: int(record["Len"]) // 8]
        assert output(new_hash(device, name, message), len(answer)) == answer, record["Len"]


@each_shake
def test_variable_output(device, name):
    for record, answer in hash_records(name, "VariableOut"):
        xof = new_hash(device, name, bytes.fromhex(record["Msg"]))
        assert xof.read(int(record["Outputlen"]) // 8) == answer, record["COUNT"]


@each_sha3
@checkpoints
def test_sha3_monte_carlo(device, name, checkpoints):
    found = hash_records(name, "Monte")
    digest = bytes.fromhex(found[0][0]["Seed"])
    for checkpoint in range(checkpoints):
        for _ in range(1000):
            digest = new_hash(device, name, digest).digest()
        assert digest == found[checkpoint][1], checkpoint


@each_shake
@checkpoints
def test_shake_monte_carlo(device, name, checkpoints):
    found = hash_records(name, "Monte")
    about = found[0][0]
    least, most = (int(about[f"{end}imum Output Length (bits)"]) // 8 for end in ("Min", "Max"))
    squeezed, length = bytes.fromhex(about["Msg"]), most
    for checkpoint in range(checkpoints):
        for _ in range(1000):
            squeezed = new_hash(device, name, squeezed[:16].ljust(16, b"\0")).read(length)
            length = least + int.from_bytes(squeezed[-2:], "big") % (most - least + 1)
        assert squeezed == found[checkpoint][1], checkpoint
