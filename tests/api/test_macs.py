"""HMAC, cSHAKE and KMAC, against NIST's samples, Wycheproof, `hmac` and pycryptodome."""

import hashlib
import hmac
import json
import sys
from importlib import import_module

import numpy as np
import pytest

import aesha3
import reference
from aesha3.Hash import HMAC, KMAC128, KMAC256, SHA3_256, SHAKE128, cSHAKE128, cSHAKE256
from ours import hash_module
from reference import noise

each_sha3 = pytest.mark.parametrize("name", ["sha3_224", "sha3_256", "sha3_384", "sha3_512"])
each_mac = pytest.mark.parametrize("module", [HMAC, KMAC128, KMAC256])

KEY = b"thirty-two letters of secret key"
SHORT, LONG, TAGGED = bytes(range(4)), bytes(range(200)), b"My Tagged Application"


def theirs(module):
    name = module.__name__.rpartition(".")[2]
    version = sys.modules[reference.Hash.__name__.partition(".")[0]].version_info
    if name.startswith(("KMAC", "cSHAKE")) and version[:2] < (3, 12):
        pytest.skip("pycryptodome 3.11, Ubuntu 22.04's, has no KMAC and a faulty cSHAKE")
    return import_module(f"{reference.Hash.__name__}.{name}")


def both(device, module, data=b""):
    """Return our MAC of the data, and pycryptodome's."""
    if module is HMAC:
        return HMAC.new(KEY, data, SHA3_256, device=device), theirs(HMAC).new(
            KEY, bytes(data), theirs(SHA3_256)
        )
    return module.new(key=KEY, data=data, device=device), theirs(module).new(
        key=KEY, data=bytes(data)
    )


def check_wycheproof(path, make):
    suite, seen = json.loads(path.read_text("utf-8")), 0
    for group in suite["testGroups"]:
        size = group["tagSize"] // 8
        for case in group["tests"]:
            mac = make(bytes.fromhex(case["key"]), bytes.fromhex(case["msg"]), size)
            valid = case["result"] == "valid"
            assert (mac.digest()[:size].hex() == case["tag"]) == valid, case["tcId"]
            if valid and size == mac.digest_size:
                mac.hexverify(case["tag"])
            else:
                with pytest.raises(ValueError, match="MAC check failed"):
                    mac.hexverify(case["tag"])
            seen += 1
    assert seen == suite["numberOfTests"]


@pytest.mark.parametrize("name", ["sha3_224", "sha3_256", "sha3_512"])
def test_wycheproof_hmac(device, test_data, name):
    check_wycheproof(
        test_data / f"vectors/hmac_{name}_test.json",
        lambda key, message, _: HMAC.new(key, message, hash_module(name), device=device),
    )


def test_wycheproof_kmac(device, test_data):
    check_wycheproof(
        test_data / "vectors/kmac128_no_customization_test.json",
        lambda key, data, size: KMAC128.new(key=key, data=data, mac_len=size, device=device),
    )


# The first 16 bytes of each of NIST's samples for SP 800-185.
@pytest.mark.parametrize(
    ("module", "data", "start"),
    [
        (cSHAKE128, SHORT, "c1c36925b6409a04f1b504fcbca9d82b"),
        (cSHAKE128, LONG, "c5221d50e4f822d96a2e8881a961420f"),
        (cSHAKE256, SHORT, "d008828e2b80ac9d2218ffee1d070c48"),
        (cSHAKE256, LONG, "07dc27b11e51fbac75bc7b3c1d983e8b"),
    ],
    ids=range(1, 5),
)
def test_nist_cshake_samples(device, module, data, start):
    assert module.new(data, b"Email Signature", device=device).read(16).hex() == start


@pytest.mark.parametrize(
    ("module", "size", "data", "custom", "start"),
    [
        (KMAC128, 32, SHORT, b"", "e5780b0d3ea6f7d3a429c5706aa43a00"),
        (KMAC128, 32, SHORT, TAGGED, "3b1fba963cd8b0b59e8c1a6d71888b71"),
        (KMAC128, 32, LONG, TAGGED, "1f5b4e6cca02209e0dcb5ca635b89a15"),
        (KMAC256, 64, SHORT, TAGGED, "20c570c31346f703c9ac36c61c03cb64"),
        (KMAC256, 64, LONG, b"", "75358cf39e41494e949707927cee0af2"),
        (KMAC256, 64, LONG, TAGGED, "b58618f71f92e1d56c1b8c55ddd7cd18"),
    ],
    ids=range(1, 7),
)
def test_nist_kmac_samples(device, module, size, data, custom, start):
    options = {"key": bytes(range(0x40, 0x60)), "data": data, "mac_len": size, "custom": custom}
    tag = module.new(**options, device=device).digest()
    assert tag[:16].hex() == start
    assert tag == theirs(module).new(**options).digest()


@each_sha3
def test_hmac_keys_from_empty_to_longer_than_a_block(device, name):
    rate = hashlib.new(name).block_size
    for key in map(noise, (0, 1, rate - 1, rate, rate + 1, 70_000)):
        for message in (b"", noise(rate - 1, seed=1)):
            mac = HMAC.new(key, message, hash_module(name), device=device)
            assert mac.digest() == hmac.digest(key, message, name), len(key)


@each_sha3
def test_what_names_the_hash_of_an_hmac(device, name):
    ours, other = hash_module(name), reference.hash_module(name)
    for digestmod in (ours, other, ours.new(device=device), other.new()):
        before = device.counters().jobs
        mac = HMAC.new(KEY, None, digestmod, device=device)
        assert mac.digest() == hmac.digest(KEY, b"", name)
        assert device.counters().jobs - before == 2
        assert mac.oid == f"2.16.840.1.101.3.4.2.{int(other.new().oid.split('.')[-1]) + 6}"


def test_hmac_refuses_other_hashes(device):
    with pytest.raises(TypeError, match="needs digestmod"):
        HMAC.new(KEY, device=device)
    sha256 = import_module(f"{reference.Hash.__name__}.SHA256")
    for digestmod in (sha256, sha256.new(), SHAKE128, hashlib.sha3_256, "sha3_256", KEY):
        with pytest.raises(ValueError, match="one of the modules SHA3_224") as refusal:
            HMAC.new(KEY, b"", digestmod, device=device)
        assert "secret" not in str(refusal.value)


def test_an_hmac_copy_goes_on_by_itself(device):
    mac = HMAC.new(KEY, b"ab", SHA3_256, device=device)
    early = mac.copy()
    assert mac.digest() == hmac.digest(KEY, b"ab", "sha3_256")
    for twin in (early, mac.copy()):
        assert twin.update(b"c").digest() == hmac.digest(KEY, b"abc", "sha3_256")


@pytest.mark.parametrize(("module", "rate"), [(cSHAKE128, 168), (cSHAKE256, 136)])
def test_cshake_strings_from_empty_to_past_a_block(device, module, rate):
    # The encoded length grows at 32 bytes and at 8192, and rate - 7 bytes fill a block.
    for custom in (None, *map(noise, (0, 1, 31, 32, rate - 8, rate - 7, rate - 6, 8192))):
        ours = module.new(b"ab", custom, device=device).update(b"c")
        expected = theirs(module).new(b"abc", custom).read(2 * rate)
        assert ours.read(0) + ours.read(5) + ours.read(2 * rate - 5) == expected
        with pytest.raises(TypeError):
            ours.update(b"too late")


@pytest.mark.parametrize(("module", "full"), [(KMAC128, 163), (KMAC256, 131)])
def test_kmac_keys_strings_and_lengths_at_their_edges(device, module, full):
    for change in (
        *({"key": noise(size)} for size in (full - 1, full, full + 1)),
        *({"custom": noise(size)} for size in (full - 7, full - 6, full - 5)),
        *({"mac_len": size} for size in (8, 31, 32, full + 5, full + 6, 8192)),
    ):
        options = {"key": KEY, **change}
        expected = theirs(module).new(**options).digest()
        assert module.new(**options, device=device).digest() == expected


@pytest.mark.parametrize(("module", "shortest"), [(KMAC128, 16), (KMAC256, 32)])
def test_kmac_arguments(device, module, shortest):
    for error, options in (
        (ValueError, {"key": KEY[: shortest - 1]}),
        (ValueError, {"key": KEY, "mac_len": 7}),
        (TypeError, {"key": KEY.decode()}),
        (TypeError, {"key": KEY, "custom": "text"}),
        (TypeError, {}),
    ):
        with pytest.raises(error):
            theirs(module).new(**options)
        with pytest.raises(error) as refusal:
            module.new(**options, device=device)
        assert "letters" not in str(refusal.value)
    ours = module.new(key=KEY[:shortest], mac_len=9, custom=b"old", device=device).new(key=KEY)
    assert ours.digest() == theirs(module).new(key=KEY, mac_len=9).digest()
    assert ours.oid == theirs(module).new(key=KEY).oid


@each_mac
def test_long_messages_and_arrays(device, module):
    ours, other = both(device, module, np.arange(20_000, dtype=np.uint32))
    assert ours.update(b"more") is ours
    other.update(b"more")
    assert (ours.hexdigest(), ours.digest_size) == (other.hexdigest(), other.digest_size)


@each_mac
def test_verify_wants_the_whole_tag_and_ends_the_message(device, module):
    for mac in both(device, module, b"abc"):
        tag = mac.digest()
        mac.verify(bytearray(tag))
        mac.hexverify(tag.hex().upper())
        for wrong in (b"", tag[:-1], tag + b"\0", tag[:-1] + bytes([tag[-1] ^ 1])):
            with pytest.raises(ValueError, match="MAC check failed"):
                mac.verify(wrong)
        with pytest.raises(TypeError):
            mac.verify(tag.hex())
        with pytest.raises(TypeError):
            mac.update(b"too late")
        assert "secret" not in repr(mac)


@each_mac
def test_a_failed_digest_changes_nothing(device, module, monkeypatch):
    ours, other = both(device, module, b"ab")
    with monkeypatch.context() as patch:
        patch.setattr(device, "transport", device.transport.closed_copy())
        with pytest.raises(aesha3.DeviceError):
            ours.digest()
    other.update(b"c")
    assert ours.update(b"c").digest() == other.digest()
