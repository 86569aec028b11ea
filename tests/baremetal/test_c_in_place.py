"""A call whose output replaces its input loses nothing to a bad tag, and reports its progress."""

import ctypes
from ctypes import c_char_p

import pytest
from c_driver import Board, Error, Message, gcm_message

import reference
from aesha3.sim.backend import Channel, Fault
from reference import AES, noise

KEY, NONCE, AAD, DATA = noise(16), noise(12, 1), noise(21, 2), noise(5008, 3)
SEALED, TAG = reference.gcm(KEY, NONCE, DATA, AAD)
WRONG = TAG[:-1] + bytes([TAG[-1] ^ 1])


def open_into(board, source, output, tag=TAG, message=None):
    message = message or gcm_message(KEY, NONCE, AAD)
    return board.attempt("gcm_open", board.device, message, source, output, len(source), tag, 16)


def faults(board):
    """Make a fault strike later each time."""
    for channel in Channel:
        for beats in (0, 130, 300, 500, 620, 700, 1000, 1250):
            board.sim.inject(channel, Fault.SLAVE_ERROR, after_beats=beats)
            yield
            board.sim.inject(channel, Fault.NONE)


@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize("size", [1, 2032, 2033, 5003])
def test_a_bad_tag_leaves_the_ciphertext(board, size, offset):
    ciphertext, tag = reference.gcm(KEY, NONCE, DATA[:size], AAD)
    text = board.place(ciphertext, offset)
    assert open_into(board, text, text, WRONG) == Error.TAG
    assert (text.raw, board.progress()) == (ciphertext, (0, 0))
    assert open_into(board, text, text, tag) == Error.OK
    assert (text.raw, board.progress()) == (DATA[:size], (size, 0))


def test_a_short_ciphertext_is_one_transfer_and_outlives_its_fault(plain):
    ciphertext, tag = reference.gcm(KEY, NONCE, DATA[:2032], AAD)
    text = plain.place(ciphertext)
    plain.sim.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=100)
    assert (open_into(plain, text, text, tag), text.raw) == (Error.DMA, ciphertext)
    assert (open_into(plain, text, text, tag), text.raw) == (Error.OK, DATA[:2032])
    assert (plain.transfers(), plain.buffer_is_wiped()) == (2, True)


def test_a_ciphertext_of_several_jobs(plain):
    data = noise(2**20 + 21)
    ciphertext, tag = reference.gcm(KEY, NONCE, data, AAD)
    text = plain.place(ciphertext, None)
    assert open_into(plain, text, text, tag) == Error.OK
    assert text.raw == data


@pytest.mark.parametrize("offset", [0, 1])
def test_a_fault_while_opening_loses_nothing(plain, offset):
    reached = set()
    for _ in faults(plain):
        text = plain.place(SEALED, offset)
        error = open_into(plain, text, text)
        completed, spoiled = plain.progress()
        assert error == (Error.OK if completed == len(DATA) else Error.DMA)
        assert (text.raw, spoiled) == (DATA[:completed] + SEALED[completed:], 0)
        reached.add(completed)
    assert reached >= {0, 2048, 4096}


def test_an_open_that_failed_is_undone_and_repeated(plain):
    text, message = plain.place(SEALED), gcm_message(KEY, NONCE, AAD)
    plain.sim.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=400)
    assert open_into(plain, text, text) == Error.DMA
    assert plain.progress() == (2048, 0)
    plain.call("gcm_seal", plain.device, message, text, text, 2048, plain.place(bytes(16)), 16)
    assert (open_into(plain, text, text), text.raw) == (Error.OK, DATA)


@pytest.mark.parametrize("covered", ["key", "nonce", "aad", "tag"])
def test_an_output_over_any_other_input_is_not_zeroed(plain, covered):
    parts = {"key": KEY, "nonce": NONCE, "aad": AAD, "tag": TAG}
    before = parts[covered].rjust(len(DATA), b"\xee")
    output = plain.place(before)
    parts[covered] = c_char_p(ctypes.addressof(output) + len(DATA) - len(parts[covered]))
    message = ctypes.byref(Message(parts["key"], 16, parts["nonce"], 12, parts["aad"], len(AAD)))
    assert open_into(plain, SEALED[:-1] + b"?", output, parts["tag"], message) == Error.TAG
    assert output.raw == before
    assert open_into(plain, SEALED, output, parts["tag"], message) == Error.OK
    assert output.raw == DATA


def test_a_separate_output_is_zeroed_by_a_fault_before_any_text(plain):
    output = plain.place(b"\xee" * len(DATA))
    plain.sim.inject(Channel.SEND, Fault.SLAVE_ERROR)
    assert open_into(plain, SEALED, output, message=gcm_message(KEY, bytes(13))) == Error.DMA
    assert (output.raw, plain.progress()) == (bytes(len(DATA)), (0, len(DATA)))


def begun(board, function, context):
    """Leave the context within a block."""
    board.crypt(context, bytes(5), function=function)
    return [context]


STREAMED = reference.gcm(KEY, NONCE, bytes(5) + DATA)[0][5:]
CALLS = {
    "ecb_encrypt": (lambda _: [KEY, 16], AES.new(KEY, AES.MODE_ECB).encrypt(DATA)),
    "ecb_decrypt": (lambda _: [KEY, 16], AES.new(KEY, AES.MODE_ECB).decrypt(DATA)),
    "cbc_encrypt": (lambda b: [b.cbc(KEY, KEY)], reference.cbc("encrypt", KEY, KEY, DATA)),
    "cbc_decrypt": (lambda b: [b.cbc(KEY, KEY)], reference.cbc("decrypt", KEY, KEY, DATA)),
    "ctr_crypt": (
        lambda b: begun(b, "ctr_crypt", b.ctr(KEY, bytes(16))),
        reference.ctr(KEY, bytes(5) + DATA)[5:],
    ),
    "gcm_encrypt": (lambda b: begun(b, "gcm_encrypt", b.gcm(KEY, NONCE)), STREAMED),
    "gcm_decrypt": (lambda b: begun(b, "gcm_decrypt", b.gcm(KEY, NONCE)), STREAMED),
    "gcm_seal": (lambda _: [gcm_message(KEY, NONCE, AAD)], SEALED),
}


@pytest.mark.parametrize("aligned", [True, False])
@pytest.mark.parametrize("function", CALLS)
def test_every_call_reports_its_progress(library, function, aligned):
    board, (start, expected) = Board(library).open(), CALLS[function]
    first = start(board)
    fresh = first[0].raw if isinstance(first[0], ctypes.Array) else None
    last = [board.place(bytes(16), None), 16] if function == "gcm_seal" else []
    to_a_block = {"ctr_crypt": 11, "gcm_encrypt": 27, "gcm_decrypt": 27}.get(function, 0)
    reports = set()
    for _ in faults(board):
        if fresh:  # a call that succeeds moves its context on
            first[0].raw = fresh
        text = board.place(DATA, -to_a_block % 64 if aligned else 1)
        error = board.attempt(function, board.device, *first, text, text, len(DATA), *last)
        completed, spoiled = board.progress()
        assert error == (Error.OK if completed == len(DATA) else Error.DMA)
        assert text.raw[:completed] == expected[:completed]
        assert text.raw[completed + spoiled :] == DATA[completed + spoiled :]
        reports.add((completed, spoiled))
    assert len(reports) >= 3
    assert any(spoiled for _, spoiled in reports) == aligned
    assert board.attempt(function, board.device, *first, None, None, 16, *last) == Error.ARGUMENT
    assert board.progress() == (0, 0)
