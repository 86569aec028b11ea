"""AES in ECB and CTR. Expected values are pycryptodome's unless a test gives its own."""

import array

import pytest

import reference
from aesha3.Cipher import AES
from aesha3.Util import Counter
from reference import noise

KEY = bytes(range(16))
MODES = {"ecb": {"mode": AES.MODE_ECB}, "ctr": {"mode": AES.MODE_CTR, "nonce": b"nonce"}}

each_mode = pytest.mark.parametrize("options", MODES.values(), ids=MODES)
each_key_size = pytest.mark.parametrize("key_size", [16, 24, 32])


def both(device, key=KEY, **options):
    return AES.new(key, device=device, **options), reference.AES.new(key, **options)


def test_constants():
    for name in ("MODE_ECB", "MODE_CTR", "block_size", "key_size"):
        assert getattr(AES, name) == getattr(reference.AES, name)


@pytest.mark.parametrize(
    ("key_size", "ciphertext"),
    [
        (16, "69c4e0d86a7b0430d8cdb78070b4c55a"),
        (24, "dda97ca4864cdfe06eaf70a0ec0d7191"),
        (32, "8ea2b7ca516745bfeafc49904b496089"),
    ],
)
def test_fips_197_examples(device, key_size, ciphertext):
    cipher = AES.new(bytes(range(key_size)), AES.MODE_ECB, device=device)
    plaintext = bytes.fromhex("00112233445566778899aabbccddeeff")
    assert cipher.encrypt(plaintext).hex() == ciphertext
    assert cipher.decrypt(bytes.fromhex(ciphertext)) == plaintext


@each_mode
@each_key_size
@pytest.mark.parametrize("method", ["encrypt", "decrypt"])
def test_more_than_every_buffer_holds(device, options, key_size, method):
    ours, theirs = both(device, noise(key_size), **options)
    data = noise(2**20)
    assert getattr(ours, method)(data) == getattr(theirs, method)(data)


@pytest.mark.parametrize("used", [0, 1, 15])
def test_ctr_lengths_around_the_size_of_a_transfer(device, used):
    for size in (*range(15_265, 15_400, 15), *(device.transport.capacity + n for n in (-15, 0, 1))):
        ours, theirs = both(device, noise(32), **MODES["ctr"])
        for data in (noise(used), noise(size), b"and then"):
            assert ours.encrypt(data) == theirs.encrypt(data), size


@each_mode
def test_empty_data_then_a_normal_call(device, options):
    ours, theirs = both(device, **options)
    assert ours.encrypt(b"") == b""
    assert ours.encrypt(noise(32)) == theirs.encrypt(noise(32))


def test_ctr_gives_the_same_at_every_split(device):
    data = noise(67)
    for cut in range(68):
        ours, theirs = both(device, **MODES["ctr"])
        assert ours.encrypt(data[:cut]) + ours.encrypt(data[cut:]) == theirs.encrypt(data), cut


def test_ctr_carries_past_32_bits(device):
    cipher = AES.new(KEY, AES.MODE_CTR, nonce=bytes(8), initial_value=2**32 - 1, device=device)
    assert cipher.encrypt(bytes(32))[16:].hex().startswith("426c768f")


@pytest.mark.parametrize("bits", range(8, 129, 8))
def test_ctr_carries_out_of_each_byte_but_never_into_the_nonce(device, bits):
    for nonce in (b"", b"\xff" * (16 - bits // 8)):
        ours, theirs = both(device, mode=AES.MODE_CTR, nonce=nonce, initial_value=2**bits - 1)
        for size in (40, 20):
            assert ours.encrypt(bytes(size)) == theirs.encrypt(bytes(size))


def test_a_full_iv_is_the_first_counter_block(device):
    # NIST SP 800-38A, F.5.1, which is also what OpenSSL gives for this IV.
    key, iv = bytes.fromhex("2b7e151628aed2a6abf7158809cf4f3c"), bytes(range(0xF0, 0x100))
    cipher = AES.new(key, AES.MODE_CTR, nonce=b"", initial_value=iv, device=device)
    plaintext = bytes.fromhex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51")
    expected = "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff"
    assert cipher.encrypt(plaintext).hex() == expected


def test_a_little_endian_counter_counts_in_its_first_byte(device):
    counter = Counter.new(32, b"prefix", b"suffix", initial_value=0xFF, little_endian=True)
    cipher = AES.new(KEY, AES.MODE_CTR, counter=counter, device=device)
    blocks = reference.AES.new(KEY, AES.MODE_ECB).decrypt(cipher.encrypt(bytes(32)))
    assert blocks == b"prefix\xff\0\0\0suffix" + b"prefix\0\x01\0\0suffix"
    assert not hasattr(cipher, "nonce")


def test_counters_of_either_library_serve_both(device):
    assert Counter.new(64, b"12345678") == reference.Counter.new(64, b"12345678")
    ours, theirs = both(device, mode=AES.MODE_CTR, counter=Counter.new(64, b"12345678"))
    assert ours.encrypt(noise(40)) == theirs.encrypt(noise(40))
    assert ours.nonce == b"12345678"


def test_the_default_nonce_is_eight_fresh_bytes(device):
    first, second = (AES.new(KEY, AES.MODE_CTR, device=device) for _ in range(2))
    assert len(first.nonce) == 8
    assert first.nonce != second.nonce
    assert first.encrypt(noise(40)) == reference.ctr(KEY, noise(40), first.nonce)


@each_mode
@pytest.mark.parametrize("size", [0, 48, 16_000])
def test_buffer_types_and_output(device, options, size):
    ours, theirs = both(device, use_aesni=False, **options)
    data = noise(size)
    for kind in (bytearray, memoryview, lambda data: memoryview(array.array("I", data))):
        result = ours.encrypt(kind(data))
        assert (type(result), result) == (bytes, theirs.encrypt(data))

    output = bytearray(size + 2)
    assert ours.encrypt(data, output=memoryview(output)[1:-1]) is None
    assert output == b"\0" + theirs.encrypt(data) + b"\0"


@each_mode
@pytest.mark.parametrize("size", [48, 1_600_000])
def test_in_place(device, options, size):
    ours, theirs = both(device, **options)
    data = bytearray(noise(size))
    ours.encrypt(data, output=data)
    assert data == theirs.encrypt(noise(size))


def test_later_changes_to_the_key_or_nonce_do_not_reach_the_cipher(device):
    key, nonce = bytearray(KEY), bytearray(8)
    cipher = AES.new(key, AES.MODE_CTR, nonce=nonce, device=device)
    key[0] = nonce[0] = 0xFF
    assert cipher.encrypt(noise(20)) == reference.ctr(KEY, noise(20), bytes(8))
