"""Bad arguments raise what pycryptodome raises, and leave the object where it was.

Each case runs on pycryptodome too, so its expected exception is not only our belief.
"""

import pytest

import reference
from aesha3.Cipher import AES
from aesha3.Util import Counter
from ours import new_hash, output
from reference import HASHES, noise

KEY = bytes(16)
ECB, CTR = AES.MODE_ECB, AES.MODE_CTR
COUNTER = Counter.new(128)


@pytest.mark.parametrize(
    ("error", "arguments", "options"),
    [
        *((ValueError, (bytes(size), ECB), {}) for size in (0, 15, 17, 33)),
        (ValueError, (bytes(20), CTR), {}),
        (ValueError, (KEY, 99), {}),
        (TypeError, (KEY,), {}),
        (TypeError, ("sixteen letters.", ECB), {}),
        (TypeError, (KEY, ECB, bytes(16)), {}),
        (TypeError, (KEY, ECB), {"iv": bytes(16)}),
        (TypeError, (KEY, CTR, bytes(8)), {}),
        (TypeError, (KEY, CTR), {"iv": bytes(16)}),
        (TypeError, (KEY, CTR), {"unknown": 1}),
        (TypeError, (KEY, CTR), {"nonce": "text"}),
        (ValueError, (KEY, CTR), {"nonce": bytes(16)}),
        (ValueError, (KEY, CTR), {"nonce": bytes(15), "initial_value": 256}),
        (ValueError, (KEY, CTR), {"nonce": bytes(8), "initial_value": bytes(7)}),
        (TypeError, (KEY, CTR), {"counter": lambda: bytes(16)}),
        (TypeError, (KEY, CTR), {"counter": COUNTER, "nonce": b""}),
        (TypeError, (KEY, CTR), {"counter": COUNTER, "initial_value": 0}),
        (ValueError, (KEY, CTR), {"counter": Counter.new(64)}),
        (ValueError, (KEY, CTR), {"counter": Counter.new(128, suffix=b"x")}),
    ],
)
def test_making_a_cipher(device, error, arguments, options):
    with pytest.raises(error):
        reference.AES.new(*arguments, **options)
    with pytest.raises(error):
        AES.new(*arguments, **options, device=device)


@pytest.mark.parametrize("module", [Counter, reference.Counter])
def test_making_a_counter(module):
    with pytest.raises(ValueError, match="multiple of 8"):
        module.new(12)
    with pytest.raises(ValueError, match="longer than the counter"):
        module.new(8, initial_value=256)


BAD_CALLS = {
    "text": (TypeError, lambda cipher: cipher.encrypt("sixteen letters.")),
    "number": (TypeError, lambda cipher: cipher.encrypt(16)),
    "none": (TypeError, lambda cipher: cipher.encrypt(None)),
    "read-only-output": (TypeError, lambda cipher: cipher.encrypt(bytes(16), output=bytes(16))),
    "short-output": (ValueError, lambda cipher: cipher.encrypt(bytes(32), output=bytearray(16))),
    "long-output": (ValueError, lambda cipher: cipher.encrypt(bytes(16), output=bytearray(32))),
    "strided": (BufferError, lambda cipher: cipher.encrypt(memoryview(bytes(32))[::2])),
}


def check_refused(device, error, call, *, before, **options):
    expected = reference.AES.new(KEY, **options).encrypt(noise(before + 32))
    theirs, ours = reference.AES.new(KEY, **options), AES.new(KEY, **options, device=device)
    for cipher in (theirs, ours):
        cipher.encrypt(bytes(before))
        with pytest.raises(error):
            call(cipher)
    assert ours.encrypt(noise(before + 32)[before:]) == expected[before:]


@pytest.mark.parametrize(("error", "call"), BAD_CALLS.values(), ids=BAD_CALLS)
def test_bad_data(device, error, call):
    check_refused(device, error, call, before=16, mode=ECB)
    check_refused(device, error, call, before=5, mode=CTR, nonce=b"")


@pytest.mark.parametrize("size", [1, 15, 17, 300_001])
def test_ragged_ecb(device, size):
    check_refused(device, ValueError, lambda c: c.encrypt(bytes(size)), before=0, mode=ECB)
    check_refused(device, ValueError, lambda c: c.decrypt(bytes(size)), before=0, mode=ECB)


def test_ctr_does_not_change_direction(device):
    check_refused(device, TypeError, lambda c: c.decrypt(b"x"), before=5, mode=CTR, nonce=b"")


@pytest.mark.parametrize("first", [0, 200])
def test_a_counter_is_exhausted_only_when_its_keystream_would_repeat(device, first):
    options = {"mode": CTR, "nonce": bytes(15), "initial_value": first}
    check_refused(device, OverflowError, lambda c: c.encrypt(bytes(4092)), before=5, **options)

    ours, theirs = AES.new(KEY, **options, device=device), reference.AES.new(KEY, **options)
    assert ours.encrypt(bytes(4095)) + ours.encrypt(bytes(1)) == theirs.encrypt(bytes(4096))
    assert ours.encrypt(b"") == b""
    with pytest.raises(ValueError, match="wrap"):  # as well, in pycryptodome 4
        ours.encrypt(bytes(1))


@pytest.mark.parametrize("name", HASHES)
def test_hash_updates(device, name):
    outputs = []
    for hashed in (reference.hash_module(name).new(b"abc"), new_hash(device, name, b"abc")):
        for bad in ("text", 3, None):
            with pytest.raises(TypeError):
                hashed.update(bad)
        first = output(hashed, 10)
        with pytest.raises(TypeError):
            hashed.update(b"too late")
        outputs.append((first, output(hashed, 10)))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("name", ["shake_128", "shake_256"])
def test_shake_reads(device, name):
    ours = new_hash(device, name, b"ab")
    with pytest.raises(ValueError, match="negative"):
        ours.read(-1)
    for bad in (1.0, "1", True):
        with pytest.raises(TypeError):
            ours.read(bad)
    assert ours.update(b"c").read(10) == reference.digest(name, b"abc", 10)
