"""The C driver's results, beside pycryptodome's and hashlib's."""

import ctypes
import hashlib
import random

import pytest
from c_driver import ALGORITHMS, DriverError, Error, anywhere, sizes

from reference import AES, digest, noise

KEY = noise(16)


@pytest.mark.parametrize("key_size", [16, 24, 32])
def test_ecb(board, key_size):
    rng = random.Random(key_size)
    for size in sizes(rng, 12, 16):
        key, data = rng.randbytes(key_size), rng.randbytes(size & -16)
        cipher = AES.new(key, AES.MODE_ECB)
        assert board.ecb("encrypt", key, data, anywhere(rng)) == cipher.encrypt(data)
        assert board.ecb("decrypt", key, data, anywhere(rng)) == cipher.decrypt(data)


@pytest.mark.parametrize(("key_size", "counter_size"), [(16, 16), (24, 2), (32, 8), (16, 9)])
def test_ctr_in_pieces_through_the_counters_wrap(board, key_size, counter_size):
    rng = random.Random(counter_size)
    key, nonce = rng.randbytes(key_size), rng.randbytes(16 - counter_size)
    first = (256**counter_size - 100).to_bytes(counter_size, "big")
    theirs = AES.new(key, AES.MODE_CTR, nonce=nonce, initial_value=first)
    ours = board.ctr(key, nonce + first, counter_size)
    for size in sizes(rng, 25, 16):
        data = rng.randbytes(size)
        assert board.crypt(ours, data, anywhere(rng)) == theirs.encrypt(data)


@pytest.mark.parametrize("offset", [0, 1])
def test_in_place(board, offset):
    data = noise(5003)
    text = board.place(data, offset)
    board.call("ctr_crypt", board.device, board.ctr(KEY, bytes(16)), text, text, len(data))
    assert text.raw == AES.new(KEY, AES.MODE_CTR, nonce=b"").encrypt(data)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_hashes_whole_and_in_pieces(board, name):
    rng, reference = random.Random(name), hashlib.new(name)
    for length in [0, 1, *sizes(rng, 4, reference.block_size), 3000]:
        pieces = [rng.randbytes(size) for size in sizes(rng, length % 5, reference.block_size)]
        message, size = b"".join(pieces), reference.digest_size or length
        context = board.hash(name)
        for piece in pieces:
            board.update(context, piece, anywhere(rng))
        assert board.final(context, size, anywhere(rng)) == digest(name, message, size)
        assert not any(context.raw)
        assert board.digest(name, message, size, anywhere(rng)) == digest(name, message, size)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_split_of_a_block(plain, name):
    rate, size = hashlib.new(name).block_size, hashlib.new(name).digest_size or 32
    for cut in range(rate + 1):
        message, context = noise(rate + cut % 3 - 1, cut), plain.hash(name)
        plain.update(context, message[:cut])
        plain.update(context, message[cut:])
        assert plain.final(context, size) == digest(name, message, size)


@pytest.mark.parametrize("name", ["shake_128", "shake_256"])
@pytest.mark.parametrize("first_read", [0, 5, 168, 3000])
def test_shake_reads_in_pieces(board, name, first_read):
    rng, message, context = random.Random(first_read), noise(first_read + 7), board.hash(name)
    board.update(context, message)
    reads = [first_read, *sizes(rng, 12, hashlib.new(name).block_size)]
    output = b"".join(board.shake(context, size, anywhere(rng)) for size in reads)
    output += board.final(context, 200)
    assert output == digest(name, message, sum(reads) + 200)


@pytest.mark.parametrize("size", [32, 3000])
def test_a_last_piece_comes_with_the_final_call(plain, size):
    context, message, output = plain.hash("shake_256"), noise(700), plain.place(bytes(size))
    plain.update(context, message[:100])
    plain.call("hash_final_with", plain.device, context, message[100:], 600, output, size)
    assert output.raw == digest("shake_256", message, size)
    assert (plain.transfers() == 1) == (size == 32)
    plain.shake(context := plain.hash("shake_256"), 1)
    arguments = plain.device, context, message, 1, output, size
    assert plain.attempt("hash_final_with", *arguments) == Error.STATE


def test_a_message_of_several_jobs(plain):
    message, context = noise(2 * 2**20 + 1000), plain.hash("shake_128")
    plain.update(context, message[:3])
    plain.update(context, message[3:], None)
    assert plain.final(context, 32) == digest("shake_128", message, 32)


def test_contexts_take_turns_and_copy(plain):
    first, ctr = plain.hash("sha3_256"), plain.ctr(KEY, bytes(16))
    plain.update(first, noise(200))
    second = ctypes.create_string_buffer(first.raw)
    stream = plain.crypt(ctr, bytes(21))
    plain.update(second, noise(300, 1))
    stream += plain.crypt(ctr, bytes(21))
    assert plain.final(first, 32) == digest("sha3_256", noise(200))
    assert plain.final(second, 32) == digest("sha3_256", noise(200) + noise(300, 1))
    assert stream == AES.new(KEY, AES.MODE_CTR, nonce=b"").encrypt(bytes(42))


def test_a_counter_is_never_used_twice(plain):
    context = plain.ctr(KEY, bytes(15) + b"\x80", 1)
    stream = plain.crypt(context, bytes(4090))
    with pytest.raises(DriverError, match="COUNTER"):
        plain.crypt(context, bytes(7))
    stream += plain.crypt(context, bytes(6))
    theirs = AES.new(KEY, AES.MODE_CTR, nonce=bytes(15), initial_value=0x80)
    assert stream == theirs.encrypt(bytes(4096))


def test_a_small_call_costs_nine_register_accesses(plain):
    before = plain.sim.register_accesses
    plain.ecb("encrypt", KEY, bytes(64))
    plain.digest("sha3_256", bytes(64), 32)
    assert plain.sim.register_accesses - before == 2 * 9


@pytest.mark.parametrize(("offset", "direct"), [(0, True), (16, False), (None, False)])
def test_only_aligned_data_in_reach_bypasses_the_buffer(plain, offset, direct):
    ends = plain.place(bytes(2048), offset), plain.place(bytes(2048), offset)
    plain.call("ecb_encrypt", plain.device, KEY, 16, *ends, 2048)
    assert [ctypes.addressof(end) in plain.flushed for end in ends] == [direct, direct]


def test_bad_calls_never_reach_the_hardware(plain):
    device, text, zeros = plain.device, plain.place(bytes(64)), bytes(1024)
    ctr, sha3, shake = plain.ctr(KEY, KEY), plain.hash("sha3_256"), plain.hash("shake_128")
    plain.shake(shake, 0)
    refusals = {
        Error.ARGUMENT: [
            ("ecb_encrypt", None, KEY, 16, text, text, 16),
            ("ecb_encrypt", device, None, 16, text, text, 16),
            ("ecb_encrypt", device, KEY, 20, text, text, 16),
            ("ecb_decrypt", device, KEY, 16, text, text, 15),
            ("ecb_decrypt", device, KEY, 16, None, text, 16),
            ("ecb_decrypt", device, KEY, 16, text, ctypes.byref(text, 16), 32),
            ("ctr_init", plain.new("ctr"), KEY, 16, KEY, 0),
            ("ctr_init", plain.new("ctr"), KEY, 16, KEY, 17),
            ("ctr_init", plain.new("ctr"), KEY, 16, None, 16),
            ("ctr_crypt", device, None, text, text, 1),
            ("ctr_crypt", device, ctr, text, None, 1),
            ("hash_init", plain.new("hash"), 0),
            ("hash_init", plain.new("hash"), 9),
            ("hash_update", device, sha3, None, 1),
            ("hash_final", device, sha3, text, 31),
            ("shake_read", device, sha3, text, 32),
            ("digest", device, 2, None, 1, text, 32),
            ("digest", device, 2, text, 1, None, 32),
        ],
        Error.STATE: [
            ("ecb_encrypt", zeros, KEY, 16, text, text, 16),
            ("ctr_crypt", device, zeros, text, text, 1),
            ("hash_update", device, zeros, text, 1),
            ("hash_update", device, shake, text, 1),
        ],
        Error.OK: [
            ("ecb_encrypt", device, KEY, 16, None, None, 0),
            ("ctr_crypt", device, ctr, None, None, 0),
            ("hash_update", device, sha3, None, 0),
            ("shake_read", device, shake, None, 0),
        ],
    }
    before = plain.sim.register_accesses
    for error, calls in refusals.items():
        assert [plain.attempt(*call) for call in calls] == [error] * len(calls)
    assert plain.sim.register_accesses == before


def test_each_error_has_its_own_text(library):
    text = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_int)(("aesha3_error_text", library))
    assert len({text(code) for code in range(len(Error) + 1)}) == len(Error) + 1
