"""The C driver's CBC and GCM, beside pycryptodome's."""

import ctypes
import random

import pytest
from c_driver import Board, DriverError, Error, anywhere, gcm_message, sizes

from aesha3.sim.backend import Channel, Fault
from reference import AES, noise

KEY, NONCE, DATA = noise(16), noise(12, 1), noise(5008, 2)
MAX_TEXT = 2**36 - 32


def sealed(key, nonce, aad, text, tag_size=16):
    cipher = AES.new(key, AES.MODE_GCM, nonce=nonce, mac_len=tag_size)
    return cipher.update(aad).encrypt_and_digest(text)


def in_pieces(board, rng, context, function, data):
    output = b""
    while len(output) < len(data):
        piece = data[len(output) :][: next(sizes(rng, 1, 16))]
        output += board.crypt(context, piece, anywhere(rng), function)
    return output


def check_gcm(board, rng, key, nonce, aad_pieces, text):
    """Both directions, in pieces and whole."""
    aad, tag_size = b"".join(aad_pieces), rng.randint(4, 16)
    ciphertext, tag = sealed(key, nonce, aad, text, tag_size)
    sender, receiver = board.gcm(key, nonce), board.gcm(key, nonce)
    for piece in aad_pieces:
        board.aad(sender, piece, anywhere(rng))
    board.aad(receiver, aad, None)
    assert in_pieces(board, rng, sender, "gcm_encrypt", text) == ciphertext
    assert in_pieces(board, rng, receiver, "gcm_decrypt", ciphertext) == text
    assert board.tag(sender, tag_size) == tag
    board.call("gcm_verify", board.device, receiver, tag, tag_size)
    assert not any(sender.raw + receiver.raw)

    memory, our_tag = board.place(text, anywhere(rng)), board.place(bytes(17), None)
    arguments = board.device, gcm_message(key, nonce, aad), memory, memory, len(text)
    board.call("gcm_seal", *arguments, our_tag, tag_size)
    assert (memory.raw, our_tag.raw) == (ciphertext, tag.ljust(17, b"\0"))
    board.call("gcm_open", *arguments, tag, tag_size)
    assert memory.raw == text


def multiply(a, b):
    """In GHASH's field."""
    product = 0
    for bit in reversed(range(128)):
        product ^= b * (a >> bit & 1)
        b = b >> 1 ^ (0xE1 << 120) * (b & 1)
    return product


def nonce_for(key, j0):
    """Solve J0 = (nonce * H + 128) * H."""
    power = int.from_bytes(AES.new(key, AES.MODE_ECB).encrypt(bytes(16)), "big")
    inverse = 1 << 127
    for _ in range(127):
        power = multiply(power, power)
        inverse = multiply(inverse, power)
    return multiply(multiply(j0, inverse) ^ 128, inverse).to_bytes(16, "big")


@pytest.mark.parametrize("key_size", [16, 24, 32])
@pytest.mark.parametrize("direction", ["encrypt", "decrypt"])
def test_cbc_in_pieces_and_in_place(board, direction, key_size):
    rng, function = random.Random(key_size), f"cbc_{direction}"
    key, iv = rng.randbytes(key_size), rng.randbytes(16)
    ours, theirs = board.cbc(key, iv), getattr(AES.new(key, AES.MODE_CBC, iv), direction)
    text = board.place(DATA, anywhere(rng))
    board.call(function, board.device, ours, text, text, len(DATA))
    assert text.raw == theirs(DATA)
    for size in sizes(rng, 6, 16):
        data = rng.randbytes(size & -16)
        assert board.crypt(ours, data, anywhere(rng), function) == theirs(data)


@pytest.mark.parametrize("nonce_size", [1, 12, 16, 601])
def test_gcm(board, nonce_size):
    rng = random.Random(nonce_size)
    for count, size in enumerate([0, *sizes(rng, 2, 16)]):
        key, nonce = rng.randbytes(rng.choice([16, 24, 32])), rng.randbytes(nonce_size)
        aad = [rng.randbytes(piece) for piece in sizes(rng, (count + nonce_size) % 4, 16)]
        check_gcm(board, rng, key, nonce, aad, rng.randbytes(size))


def test_gcm_at_every_split_of_a_block(plain):
    for cut in range(34):
        aad, text, context = DATA[: 31 + cut % 3], DATA[: 33 - cut % 4], plain.gcm(KEY, NONCE)
        for piece in aad[:cut], aad[cut : cut + 3], aad[cut + 3 :]:
            plain.aad(context, piece)
        output = b""
        for piece in text[:cut], text[cut : cut + 3], text[cut + 3 :]:
            memory = plain.place(piece)
            plain.call("gcm_encrypt", plain.device, context, memory, memory, len(piece))
            output += memory.raw
        assert (output, plain.tag(context)) == sealed(KEY, NONCE, aad, text)


@pytest.mark.parametrize("way", ["encrypt", "decrypt"])
@pytest.mark.parametrize("first", [1, 15, 16, 2**15 + 1])
def test_gcm_goes_on_from_a_first_piece_to_every_end(plain, way, first):
    text, start = noise(first + 50), plain.gcm(KEY, NONCE)
    plain.aad(start, b"header")
    source = text if way == "encrypt" else sealed(KEY, NONCE, b"", text)[0]
    begun = plain.crypt(start, source[:first], function=f"gcm_{way}")
    for end in range(first, len(text)):
        context, cut = ctypes.create_string_buffer(start.raw), first + (end - first) // 3
        output = begun
        for piece in source[first:cut], source[cut:end]:
            output += plain.crypt(context, piece, function=f"gcm_{way}")
        ciphertext, tag = sealed(KEY, NONCE, b"header", text[:end])
        if way == "encrypt":
            assert (output, plain.tag(context)) == (ciphertext, tag)
        else:
            assert output == text[:end]
            plain.call("gcm_verify", plain.device, context, tag, 16)


@pytest.mark.parametrize("size", [1, 16, 1000])
def test_gcm_with_one_short_piece_is_one_transfer(plain, size):
    context = plain.gcm(KEY, NONCE)
    plain.aad(context, DATA[:13])
    output = plain.crypt(context, DATA[:size], function="gcm_encrypt")
    assert (output, plain.tag(context)) == sealed(KEY, NONCE, DATA[:13], DATA[:size])
    assert plain.transfers() == 1


@pytest.mark.parametrize("blocks_before", [0, 1, 124, 150])
def test_gcm_through_the_counters_wrap(plain, blocks_before):
    prefix = int.from_bytes(NONCE, "big") << 32
    nonce = nonce_for(KEY, prefix | 2**32 - 1 - blocks_before)
    keystream, _ = sealed(KEY, nonce, b"", bytes(16 * blocks_before + 16))
    assert keystream[-16:] == AES.new(KEY, AES.MODE_ECB).encrypt(NONCE + bytes(4))
    check_gcm(plain, random.Random(blocks_before), KEY, nonce, [b"header"], DATA[:-3])


@pytest.mark.parametrize("size", [2048, 4032, 4033, 5008])
def test_aligned_gcm_output_bypasses_the_buffer_and_stays_within_its_size(plain, size):
    output, tag = plain.place(b"\xee" * (size + 64)), plain.place(bytes(16))
    plain.call("gcm_seal", plain.device, gcm_message(KEY, NONCE), DATA, output, size, tag, 16)
    assert ctypes.addressof(output) in plain.flushed
    assert (output.raw[:size], tag.raw) == sealed(KEY, NONCE, b"", DATA[:size])
    assert output.raw[size:] == b"\xee" * 64
    plain.call("gcm_open", plain.device, gcm_message(KEY, NONCE), output, output, size, tag, 16)
    assert output.raw == DATA[:size] + b"\xee" * 64


def test_associated_data_of_several_jobs(plain):
    aad, tag = noise(2**20 + 21), plain.place(bytes(16))
    plain.call("gcm_seal", plain.device, gcm_message(KEY, NONCE, aad), None, None, 0, tag, 16)
    assert tag.raw == sealed(KEY, NONCE, aad, b"")[1]


@pytest.mark.parametrize("size", [20, 5008])
def test_a_wrong_tag_releases_nothing(plain, size):
    ciphertext, tag = sealed(KEY, NONCE, b"", DATA[:size])
    for index in range(16) if size < 100 else [15]:
        wrong, output = bytearray(tag), plain.place(b"\xee" * size)
        wrong[index] ^= 1 << index % 8
        arguments = gcm_message(KEY, NONCE), ciphertext, output, size, bytes(wrong), 16
        assert plain.attempt("gcm_open", plain.device, *arguments) == Error.TAG
        assert output.raw == bytes(size)
    context = plain.gcm(KEY, NONCE)
    plain.crypt(context, ciphertext, function="gcm_decrypt")
    assert plain.attempt("gcm_verify", plain.device, context, bytes(wrong), 16) == Error.TAG
    assert plain.attempt("gcm_verify", plain.device, context, tag, 16) == Error.STATE
    assert plain.buffer_is_wiped()


def test_a_fault_releases_nothing(plain):
    (ciphertext, tag), output = sealed(KEY, NONCE, b"", DATA), plain.place(b"\xee" * len(DATA))
    plain.sim.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=400)
    arguments = gcm_message(KEY, NONCE), ciphertext, output, len(DATA), tag, 16
    assert plain.attempt("gcm_open", plain.device, *arguments) == Error.DMA
    assert output.raw == bytes(len(DATA))


def test_a_failed_call_leaves_its_context_as_it_was(plain):
    def retried(context, call, after_beats=400):
        before = context.raw
        plain.sim.inject(Channel.SEND, Fault.SLAVE_ERROR, after_beats=after_beats)
        with pytest.raises(DriverError, match="DMA"):
            call(context)
        assert context.raw == before
        return call(context)

    output = retried(plain.cbc(KEY, KEY), lambda cbc: plain.crypt(cbc, DATA, 0, "cbc_encrypt"))
    assert output == AES.new(KEY, AES.MODE_CBC, KEY).encrypt(DATA)
    context = plain.gcm(KEY, NONCE)
    retried(context, lambda gcm: plain.aad(gcm, DATA[:-1]))
    output = retried(context, lambda gcm: plain.crypt(gcm, DATA[:-3], 0, "gcm_encrypt"))
    output += retried(context, lambda gcm: plain.crypt(gcm, DATA[-3:], 0, "gcm_encrypt"), 0)
    assert (output, retried(context, plain.tag, 0)) == sealed(KEY, NONCE, DATA[:-1], DATA)


def test_gcm_is_refused_without_ghash(library):
    with pytest.raises(DriverError, match="UNSUPPORTED"):
        Board(library, "base").open().gcm(KEY, NONCE)


def test_bad_calls_never_reach_the_hardware(plain):
    device, text, zeros = plain.device, plain.place(bytes(64)), bytes(1024)
    cbc, message = plain.cbc(KEY, KEY), gcm_message(KEY, NONCE)
    fresh, sender, receiver = (plain.gcm(KEY, NONCE) for _ in range(3))
    plain.crypt(sender, bytes(5), function="gcm_encrypt")
    plain.crypt(receiver, bytes(5), function="gcm_decrypt")
    refusals = [
        (Error.ARGUMENT, "cbc_init", plain.new("cbc"), KEY, 15, KEY),
        (Error.ARGUMENT, "cbc_init", plain.new("cbc"), KEY, 16, None),
        (Error.ARGUMENT, "cbc_encrypt", device, cbc, text, text, 17),
        (Error.ARGUMENT, "cbc_decrypt", device, None, text, text, 16),
        (Error.ARGUMENT, "gcm_init", device, plain.new("gcm"), KEY, 16, NONCE, 0),
        (Error.ARGUMENT, "gcm_init", device, plain.new("gcm"), KEY, 17, NONCE, 12),
        (Error.ARGUMENT, "gcm_aad", device, fresh, None, 1),
        (Error.ARGUMENT, "gcm_encrypt", device, fresh, text, None, 1),
        (Error.ARGUMENT, "gcm_encrypt", device, fresh, text, ctypes.byref(text, 1), 2),
        (Error.ARGUMENT, "gcm_final", device, fresh, text, 17),
        (Error.ARGUMENT, "gcm_verify", device, fresh, text, 3),
        (Error.ARGUMENT, "gcm_verify", device, fresh, None, 16),
        (Error.ARGUMENT, "gcm_seal", device, None, text, text, 1, text, 16),
        (Error.ARGUMENT, "gcm_open", device, message, text, text, 1, None, 16),
        (Error.ARGUMENT, "gcm_open", device, message, text, text, 1, text, 0),
        (Error.STATE, "cbc_encrypt", device, zeros, text, text, 16),
        (Error.STATE, "gcm_encrypt", device, zeros, text, text, 1),
        (Error.STATE, "gcm_aad", device, sender, text, 1),
        (Error.STATE, "gcm_decrypt", device, sender, text, text, 1),
        (Error.STATE, "gcm_verify", device, sender, text, 16),
        (Error.STATE, "gcm_final", device, receiver, text, 16),
        (Error.LENGTH, "gcm_aad", device, fresh, text, 2**61),
        (Error.LENGTH, "gcm_encrypt", device, sender, text, text, MAX_TEXT - 4),
        (Error.LENGTH, "gcm_open", device, message, text, text, MAX_TEXT + 1, text, 16),
        (Error.ARGUMENT, "gcm_encrypt", device, sender, None, None, MAX_TEXT - 5),
        (Error.OK, "cbc_encrypt", device, cbc, None, None, 0),
        (Error.OK, "gcm_aad", device, fresh, None, 0),
        (Error.OK, "gcm_encrypt", device, fresh, None, None, 0),
    ]
    before = plain.sim.register_accesses
    assert [plain.attempt(*call) for _, *call in refusals] == [error for error, *_ in refusals]
    assert plain.sim.register_accesses == before
