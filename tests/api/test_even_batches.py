"""Batches of messages of one size, which have layouts of their own, over several buffers."""

import numpy as np
import pytest

import reference
from aesha3.aead import AuthenticationError, CtrHmac, Gcm
from reference import noise

KEY = noise(16, seed=1)
KINDS = {
    "bytes": list,
    "bytearrays": lambda items: list(map(bytearray, items)),
    "array": lambda items: np.frombuffer(b"".join(items), np.uint8).reshape(len(items), -1),
}


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


def batch(count, size):
    """Each message ends in a zero byte, which numpy would drop from a string."""
    data = noise(count * size)
    messages = [data[at : at + size - 1] + b"\0" for at in range(0, len(data), size)]
    return [noise(16, seed) for seed in range(count)], messages


@pytest.mark.parametrize(("count", "size"), [(2, 64), (3, 2064), (33, 48), (70, 4096)])
def test_cbc(device, kind, count, size):
    ivs, messages = batch(count, size)
    expected = [reference.cbc("encrypt", KEY, *each) for each in zip(ivs, messages, strict=True)]
    assert list(map(bytes, device.cbc_encrypt_many(KEY, ivs, kind(messages)))) == expected


@pytest.mark.parametrize("make", [Gcm, CtrHmac])
def test_long_packets_and_two_forgeries(device, kind, make):
    aead = make(*(KEY, noise(32))[: 1 + (make is CtrHmac)], device=device)
    aads, messages = batch(130, 4099)
    nonces = [aad[:12] for aad in aads]
    sealed = list(map(bytes, aead.encrypt_many(nonces, kind(messages), kind(aads))))
    for index in (0, 31, 32, 129):
        assert sealed[index] == aead.encrypt(nonces[index], messages[index], aads[index])
    for index in (0, 77):
        sealed[index], messages[index] = sealed[index + 1], None
    with pytest.raises(AuthenticationError) as caught:
        aead.decrypt_many(nonces, kind(sealed), kind(aads))
    assert caught.value.failed == [0, 77]
    assert caught.value.plaintexts == messages


@pytest.mark.parametrize("first", [5, 2**64 - 1, 2**128 - 1])
def test_counters_that_touch_pass_and_those_that_overlap_do_not(device, first):
    def run(distance):
        counts = [first, *range(100, 160, 3), (first + distance) % 2**128]
        counters = [count.to_bytes(16, "big") for count in counts]
        return device.ctr_many(KEY, counters, [bytes(33)] * len(counts))

    assert len(run(3)) == 22
    with pytest.raises(ValueError, match="messages 0 and 21 would share keystream"):
        run(2)
