import hmac
import os
import random

import numpy as np
import pytest

import aesha3
import reference
from aesha3 import algorithms, profiles
from aesha3.aead import AuthenticationError, CtrHmac, _base
from aesha3.jobs import stream
from ours import hash_module
from reference import noise

ENC_KEY, MAC_KEY, NONCE = noise(16, 1), noise(32, 2), noise(12, 3)
SHA3 = ["sha3_224", "sha3_256", "sha3_384", "sha3_512"]


@pytest.fixture
def aead(device):
    return CtrHmac(ENC_KEY, MAC_KEY, device=device)


def expected(device, nonce, data, aad=b""):
    """No library has Grøstl, so its HMAC comes from the device, which the known answers test."""
    if device.default_hash is not algorithms.GROESTL256:
        return reference.ctr_hmac(ENC_KEY, MAC_KEY, nonce, data, aad)
    ciphertext, message = reference.ctr_then_message(ENC_KEY, nonce, data, aad)
    return ciphertext + device.hmac_many("groestl_256", MAC_KEY, [message])[0]


def packets(shapes):
    rng = random.Random(0)
    rows = [(rng.randbytes(12), rng.randbytes(data), rng.randbytes(aad)) for data, aad in shapes]
    return [list(column) for column in zip(*rows, strict=True)]


def check_singly(device, shapes):
    aead = CtrHmac(ENC_KEY, MAC_KEY, device=device)
    for nonce, data, aad in zip(*packets(shapes), strict=True):
        sealed = aead.encrypt(nonce, data, aad)
        assert sealed == expected(device, nonce, data, aad)
        assert aead.decrypt(nonce, sealed, aad) == data


def check_batch(device, shapes):
    aead, (nonces, messages, aads) = CtrHmac(ENC_KEY, MAC_KEY, device=device), packets(shapes)
    sealed = aead.encrypt_many(nonces, messages, aads)
    assert sealed == [expected(device, *each) for each in zip(nonces, messages, aads, strict=True)]
    assert aead.decrypt_many(nonces, sealed, aads) == messages


def flipped(data, bit):
    return (int.from_bytes(data, "big") ^ 1 << bit).to_bytes(len(data), "big")


def ragged(count, longest):
    rng = random.Random(count)
    return [(rng.randrange(rng.choice([2, 50, longest])), rng.randrange(200)) for _ in range(count)]


ALIGNMENTS = [(data, aad) for data in range(33) for aad in range(17)]
BLOCK_ENDS = [(data, aad) for data in range(100, 150) for aad in (0, 3)]
BLOCK_ENDS += [(20, aad) for aad in range(150)]
BATCHES = {
    "one": [(5, 0)],
    "empty": [(0, 0)] * 20,
    "alignments": ALIGNMENTS,
    "block ends": BLOCK_ENDS,
    "piece ends": [(data, data % 7) for data in range(670, 710)],
    "even": [(1536, 8)] * 21,
    "ragged": ragged(100, 4000),
}


@pytest.mark.parametrize("shapes", [ALIGNMENTS, BLOCK_ENDS], ids=["alignments", "block ends"])
def test_one_message(device, shapes):
    check_singly(device, shapes)


@pytest.mark.parametrize("name", BATCHES)
def test_a_batch(device, name):
    check_batch(device, BATCHES[name])


def test_a_message_longer_than_a_buffer(device):
    check_singly(device, [(device.transport.capacity + 1000, 5)])


@pytest.mark.parametrize("name", SHA3)
@pytest.mark.parametrize(("enc_size", "mac_size"), [(16, 16), (24, 136), (32, 200)])
def test_every_hash_and_size_of_key(device, name, enc_size, mac_size):
    if algorithms.by_name(name) not in device.hashes:
        pytest.skip("it needs SHA-3")
    keys, batch = (noise(enc_size, 4), noise(mac_size, 5)), packets(ragged(9, 2000))
    aead = CtrHmac(*keys, digestmod=hash_module(name), device=device)
    sealed = [reference.ctr_hmac(*keys, *each, name=name) for each in zip(*batch, strict=True)]
    assert aead.encrypt_many(*batch) == list(map(aead.encrypt, *batch)) == sealed
    assert aead.decrypt_many(batch[0], sealed, batch[2]) == batch[1]
    assert aead.tag_size == hmac.new(b"", digestmod=name).digest_size


def test_arrays_give_arrays(device, aead):
    nonces, rows, aads = (
        np.frombuffer(noise(6 * width, width), np.uint8).reshape(6, -1) for width in (12, 80, 7)
    )
    rows = rows[:, ::2]
    sealed = aead.encrypt_many(nonces, rows, aads)
    assert list(map(bytes, sealed)) == [
        expected(device, *map(bytes, each)) for each in zip(nonces, rows, aads, strict=True)
    ]
    assert np.array_equal(aead.decrypt_many(nonces, sealed, aads), rows)
    assert aead.encrypt_many(nonces[:0], rows[:0]).shape == (0, 72)
    assert aead.encrypt_many([], []) == aead.decrypt_many([], []) == []


def test_any_buffer_is_counted_in_bytes(device, aead):
    words, aad = np.arange(9, dtype=np.uint32), bytearray(b"aad")
    sealed = expected(device, NONCE, words.tobytes(), bytes(aad))
    assert aead.encrypt(bytearray(NONCE), words, aad) == sealed
    assert aead.encrypt_many([bytearray(NONCE)], [words], [aad]) == [sealed]
    assert aead.decrypt_many([NONCE], [bytearray(sealed)], [aad]) == [words.tobytes()]


def test_data_crosses_the_bus_once(device, aead, monkeypatch):
    link, sent = device.transport.link, []
    for name in ("start", "send") if device.backend.dma else ("send",):
        call = getattr(link, name)
        monkeypatch.setattr(link, name, lambda *a, call=call: sent.append(a[2]) or call(*a))
    aead.encrypt(NONCE, bytes(10_000))
    aead.encrypt_many([NONCE], [bytes(10_000)])
    assert 20_000 < sum(sent) < 23_000


def test_every_flipped_bit_and_every_cut_is_refused(aead):
    good = [NONCE, aead.encrypt(NONCE, b"seventeen letters", b"aad"), b"aad"]
    bad = [
        [*good[:field], flipped(good[field], bit), *good[field + 1 :]]
        for field in range(3)
        for bit in range(8 * len(good[field]))
    ]
    bad += [[NONCE, good[1][:size], b"aad"] for size in range(len(good[1]))]
    bad += [[NONCE, good[1] + b"\0", b"aad"], [NONCE, good[1], b""], [NONCE, good[1], b"aad\0"]]
    for packet in bad:
        with pytest.raises(ValueError, match=r"^MAC check failed$"):
            aead.decrypt(*packet)
    with pytest.raises(AuthenticationError) as caught:
        aead.decrypt_many(*zip(good, *bad, strict=True))
    assert caught.value.failed == list(range(1, len(bad) + 1))


def test_a_batch_names_its_bad_packets_and_keeps_the_good(aead):
    nonces, messages, aads = packets([(40, 3), (0, 0), (900, 1), (0, 5), (7, 0)])
    sealed = aead.encrypt_many(nonces, messages, aads)
    sealed[2], aads[3] = flipped(sealed[2], 999), b"other"
    with pytest.raises(AuthenticationError, match=r"for 2 of 5 packets: 2, 3$") as caught:
        aead.decrypt_many(nonces, sealed, aads)
    assert caught.value.failed == [2, 3]
    assert caught.value.plaintexts == [*messages[:2], None, None, messages[4]]


@pytest.mark.parametrize("batch", [False, True])
def test_a_bad_tag_leaves_no_plaintext(device, aead, monkeypatch, batch):
    secret, made = noise(300), []
    forged = flipped(aead.encrypt(NONCE, secret), 0)
    module, name = (_base, "Results") if batch else (stream, "result_file")
    make = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a: made.append(make(*a)) or made[-1])
    with pytest.raises(AuthenticationError):
        aead.decrypt_many([NONCE] * 2, [forged] * 2) if batch else aead.decrypt(NONCE, forged)
    (holder,) = made
    output = b"".join(holder.finished) if batch else holder.getvalue()
    assert len(output) >= len(secret)
    for memory in [output, *(buffer.memory.view for buffer in device.transport.buffers)]:
        assert not np.frombuffer(memory, np.uint8).any()


@pytest.mark.parametrize(
    ("keys", "error", "words"),
    [
        ((ENC_KEY, MAC_KEY[:15]), ValueError, "mac_key has 15 bytes"),
        ((MAC_KEY, bytearray(MAC_KEY)), ValueError, "must differ"),
        ((ENC_KEY[:15], MAC_KEY), ValueError, "AES key length"),
        ((ENC_KEY, "a text of sixteen letters"), TypeError, "bytes-like"),
    ],
)
def test_bad_keys(device, keys, error, words):
    with pytest.raises(error, match=words):
        CtrHmac(*keys, device=device)


@pytest.mark.parametrize(
    ("method", "arguments", "words"),
    [
        ("encrypt", (NONCE[:11], b""), "nonce has 11 bytes"),
        ("decrypt", (NONCE + b"x", bytes(32)), "nonce has 13 bytes"),
        ("encrypt_many", ([NONCE, b""], [b"", b""]), "packet 1: the nonce has 0 bytes"),
        ("encrypt_many", ([NONCE], [b"", b""]), "1 nonces for 2 messages"),
        ("decrypt_many", ([NONCE], [b""], []), "0 aads for 1 messages"),
        ("encrypt_many", ([NONCE, bytes(12), bytearray(NONCE)], [b""] * 3), "2 repeats .* 0"),
    ],
)
def test_bad_arguments_send_nothing(device, aead, method, arguments, words):
    before = device.counters().jobs
    with pytest.raises(ValueError, match=words):
        getattr(aead, method)(*arguments)
    assert device.counters().jobs == before


def test_a_message_that_would_wrap_the_counter_is_refused(aead, monkeypatch):
    assert CtrHmac._longest == 2**36 - 16
    monkeypatch.setattr(CtrHmac, "_longest", 48)
    sealed = aead.encrypt(NONCE, bytes(48))
    assert aead.decrypt_many([NONCE], [sealed]) == [bytes(48)]
    for one, many, data in [
        (aead.encrypt, aead.encrypt_many, bytes(49)),
        (aead.decrypt, aead.decrypt_many, sealed + b"x"),
    ]:
        with pytest.raises(aesha3.MessageTooLongError):
            one(NONCE, data)
        with pytest.raises(aesha3.MessageTooLongError, match="packet 0"):
            many([NONCE], [data])


def test_its_repr_shows_no_key(aead):
    assert repr(aead) == object.__repr__(aead)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_of_fork_is_refused(aead):
    if (child := os.fork()) == 0:
        try:
            aead.encrypt(NONCE, b"")
        except aesha3.DeviceError as error:
            os._exit(0 if "fork" in str(error) else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


@pytest.fixture
def simulated(device):
    if device.backend.name != "sim":
        pytest.skip("it needs the simulator")
    from aesha3.sim import SimBackend  # a board lacks what this imports

    return lambda name, **options: aesha3.Device(SimBackend(profiles.load(name), **options))


def test_a_closed_device_is_refused(simulated):
    with simulated("pynq-z2") as dev:
        aead = CtrHmac(ENC_KEY, MAC_KEY, device=dev)
    with pytest.raises(aesha3.DeviceError, match="closed"):
        aead.encrypt(NONCE, b"")
    with pytest.raises(aesha3.DeviceError, match="closed"):
        aead.decrypt_many([NONCE], [bytes(32)])


@pytest.mark.parametrize("profile", ["pynq-z2", "zcu104-multi", "groestl"])
def test_small_buffers_and_a_stalling_dma(simulated, profile):
    with simulated(profile, length_bits=14) as dev:
        room = dev.transport.capacity - 208
        # Every place of a hash block's end within an AES block.
        check_singly(dev, [(room + 1 + aad, aad) for aad in range(16)] + [(room, 0)])
        dev.backend.stall(0.2, 0.3, longest=30)
        check_batch(dev, [*ragged(60, 4000), (50_000, 3), (10, 40_000), (3, 3)])
        assert dev.backend.violations == []


@pytest.mark.parametrize("profile", ["pynq-z2", "zcu104-multi", "groestl"])
def test_the_register_window(simulated, profile):
    with simulated(profile, dma=False) as dev:
        check_singly(dev, ragged(4, 2000))
        check_batch(dev, ragged(12, 2000))
