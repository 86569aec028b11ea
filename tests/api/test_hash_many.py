"""`Device.hash_many` against hashlib."""

import itertools

import numpy as np
import pytest

import reference
from reference import HASHES, noise


def check(device, name, messages, length=None):
    expected = [reference.digest(name, bytes(message), length) for message in messages]
    results = device.hash_many(name, messages, length=length)
    if isinstance(messages, np.ndarray):
        assert (results.dtype, results.ndim) == (np.uint8, 2)
        results = [row.tobytes() for row in results]
    assert results == expected


def rows(count, width):
    return np.frombuffer(noise(count * width), np.uint8).reshape(count, width)


@pytest.mark.parametrize("name", HASHES)
def test_lists_and_arrays(device, name):
    length = 50 if "shake" in name else None
    check(device, name, [noise(size, size) for size in range(340)], length)
    check(device, name, [noise(64, seed) for seed in range(50)], length)
    check(device, name, rows(50, 33), length)


@pytest.mark.parametrize(
    "messages",
    [
        pytest.param([], id="none"),
        pytest.param([b"", b"", b""], id="all-empty"),
        pytest.param([b"a\0\0", b"\0\0\0"], id="trailing-zeros"),
        pytest.param([b"a", bytearray(b"bc"), memoryview(b"def"), b""], id="mixed-types"),
        pytest.param([noise(3000, seed) for seed in range(100)], id="long-and-even"),
        pytest.param([noise(3000 + seed, seed) for seed in range(100)], id="long-and-ragged"),
        pytest.param(
            [b"a", noise(800_000), b"b", noise(768 * 1024 - 16), b""], id="beyond-a-buffer"
        ),
        pytest.param([noise(seed % 20, seed) for seed in range(25_000)], id="many-buffers"),
        pytest.param(rows(0, 5), id="no-rows"),
        pytest.param(rows(3, 0), id="no-columns"),
        pytest.param(rows(5000, 64), id="many-rows"),
        pytest.param(rows(2, 800_000), id="rows-beyond-a-buffer"),
        pytest.param(rows(20, 60)[::-2, 5::3], id="strided"),
        pytest.param(rows(20, 30).T, id="transposed"),
    ],
)
def test_shapes(device, messages):
    check(device, "sha3_224", messages)


@pytest.mark.parametrize("length", [0, 1, 168, 169, 100_000, 800_000])
def test_output_lengths(device, length):
    check(device, "shake_128", [b"", b"a", b"bc"], length)
    check(device, "shake_128", rows(2, 3), length)


@pytest.mark.parametrize(
    "lengths", [[], [0], [0, 1, 168, 169], list(range(400)), [5, 600_000, 0, 140_000]], ids=len
)
def test_a_length_for_each_message(device, lengths):
    messages = rows(len(lengths), 34)
    pairs = zip(map(bytes, messages), lengths, strict=True)
    expected = [reference.digest("shake_128", *each) for each in pairs]
    assert device.hash_many("shake_128", list(messages), length=iter(lengths)) == expected
    assert device.hash_many("shake_128", messages, length=np.array(lengths, np.uint32)) == expected


def test_any_iterable(device):
    messages = [b"a", b"bc"]
    assert device.hash_many("sha3_256", iter(messages)) == device.hash_many("sha3_256", messages)


@pytest.mark.parametrize(
    ("name", "messages", "length", "error", "cause"),
    [
        ("md5", [b""], None, ValueError, "md5.*sha3_256"),
        ("shake_128", [b""], None, TypeError, "length"),
        ("shake_128", [b""], -1, ValueError, "negative"),
        ("sha3_256", [b""], 16, ValueError, "32 bytes"),
        ("sha3_256", [b"", b""], [32, 16], ValueError, "length 1: .*32 bytes"),
        ("shake_128", [b"", b""], [1], ValueError, "1 lengths for 2 messages"),
        ("shake_128", [b""], itertools.count(), ValueError, "more lengths"),
        ("shake_128", [b"", b""], [1, -1], ValueError, "length 1: .*negative"),
        ("shake_128", [b"", b""], [1, 2.0], TypeError, "length 1"),
        ("shake_128", [b"", b""], [1, 2**70], ValueError, "would take"),
        ("shake_128", [b""], b"\1", TypeError, "integer"),
        ("sha3_256", b"one message", None, TypeError, "list"),
        ("sha3_256", [b"", "text"], None, TypeError, "message 1"),
        ("sha3_256", np.zeros(4, np.uint8), None, TypeError, "2-D uint8"),
        ("sha3_256", np.zeros((2, 4), np.int32), None, TypeError, "2-D uint8"),
    ],
)
def test_bad_arguments_name_their_cause(device, name, messages, length, error, cause):
    with pytest.raises(error, match=cause):
        device.hash_many(name, messages, length=length)
    check(device, "sha3_256", [b"abc"])
