"""The C driver names each fault, wipes its buffer, keeps the context, and works afterwards."""

import ctypes

import pytest
from c_driver import CORE, DMA, TIMEOUT_TICKS, Board, DriverError, Error

from aesha3 import layout
from aesha3.sim.backend import Channel, Fault
from reference import AES, ctr, digest, noise

KEY, DATA = noise(16), noise(5000, 1)


def register(word):
    return CORE + 4 * word


def assert_fails_then_works(board, error, offset=0, mend=lambda: None):
    context = board.ctr(KEY, bytes(16))
    with pytest.raises(DriverError, match=error):
        board.crypt(context, DATA, offset)
    assert board.buffer_is_wiped()
    mend()
    assert board.crypt(context, DATA, offset) == ctr(KEY, DATA)


@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize("after_beats", [0, 100, 400])
@pytest.mark.parametrize(
    ("channel", "fault", "error"),
    [
        *[(channel, Fault(fault), "DMA") for channel in Channel for fault in (1, 2, 3)],
        *[(channel, Fault.HANG, "TIMEOUT") for channel in Channel],
        (Channel.RECEIVE, Fault.DROP_TLAST, "TIMEOUT"),
        (Channel.RECEIVE, Fault.EARLY_TLAST, "DMA|TIMEOUT"),
    ],
)
def test_dma_faults(library, channel, fault, error, after_beats, offset):
    board = Board(library).open()
    board.sim.inject(channel, fault, after_beats=after_beats)
    assert_fails_then_works(board, error, offset)


def test_a_time_out_takes_the_stated_time(library):
    board = Board(library).open()
    board.sim.stall(send=1)
    start = board.ticks()
    with pytest.raises(DriverError, match="TIMEOUT"):
        board.ecb("encrypt", KEY, KEY)
    assert TIMEOUT_TICKS < (board.ticks() - start) % 2**32 < 1.2 * TIMEOUT_TICKS


@pytest.mark.parametrize("with_dma", [False, True])
@pytest.mark.parametrize("dma", [False, True])
def test_a_hard_reset_during_and_between_calls(library, dma, with_dma):
    board = Board(library, dma=dma).open()
    board.sim.hard_reset(after_cycles=200, dma=with_dma)
    assert_fails_then_works(board, "DISTURBED")
    board.sim.hard_reset(dma=with_dma)
    assert board.digest("sha3_256", DATA, 32) == digest("sha3_256", DATA)


def test_a_stuck_window(library):
    board = Board(library, dma=False).open()
    board.forged[register(layout.WINDOW_LEVEL)] = 0
    assert_fails_then_works(board, "TIMEOUT", mend=board.forged.clear)


def test_a_refused_job_leaves_its_fault_to_read(library):
    board = Board(library).open()

    def corrupt_once(pointer, size):
        del board.flush
        ctypes.memset(pointer, 0x10, 1)  # opcode 0
        board.flush(pointer, size)

    board.flush = corrupt_once
    assert_fails_then_works(board, "REFUSED", offset=1)
    status = int.from_bytes(board.device.raw[:4], "little")
    assert layout.STATUS_FAULT.get(status) == layout.Fault.OPCODE


def test_a_recovery_that_fails_is_tried_again(library):
    board = Board(library).open()
    board.sim.inject(Channel.SEND, Fault.SLAVE_ERROR)
    board.forged[DMA] = 0x4  # the reset never ends
    with pytest.raises(DriverError, match="DMA"):
        board.ecb("encrypt", KEY, KEY)
    assert_fails_then_works(board, "TIMEOUT", mend=board.forged.clear)


@pytest.mark.parametrize("control", [0x00, 0x30])
def test_opening_waits_for_the_reset_of_each_channel(library, control):
    board = Board(library)
    board.forged[DMA + control] = 0x4
    with pytest.raises(DriverError, match="TIMEOUT"):
        board.open()


def test_a_failed_call_leaves_a_hash_as_it_was(library):
    board = Board(library).open()
    context = board.hash("shake_256")
    board.update(context, DATA[:200])

    def retried(call, argument, channel, after_beats):
        before = context.raw
        board.sim.inject(channel, Fault.SLAVE_ERROR, after_beats=after_beats)
        with pytest.raises(DriverError, match="DMA"):
            call(context, argument)
        assert context.raw == before
        return call(context, argument)

    retried(board.update, DATA[200:], Channel.SEND, 300)
    output = retried(board.shake, 5000, Channel.RECEIVE, 500)
    output += retried(board.final, 3000, Channel.RECEIVE, 300)
    assert output == digest("shake_256", DATA, 8000)


def test_opening_frees_a_dma_left_in_mid_transfer(library):
    board = Board(library)
    board.memory.view[:16] = bytes.fromhex("21000000000001000000000000000000")  # a long ECB job
    board.memory.flush(0, 16)
    for offset, value in ((0x00, 1), (0x18, board.memory.address), (0x28, 0x8000)):
        board.write(DMA + offset, value)
    board.sim.run(1000)
    assert not board.read(DMA + 0x04) & 0x3  # neither halted nor idle
    assert board.open().digest("sha3_512", DATA, 64) == digest("sha3_512", DATA)


@pytest.mark.parametrize(
    ("word", "value", "error"),
    [
        (layout.IDENTITY, 0x1234, "IDENTITY"),
        (layout.VERSION, 0x1234, "VERSION"),
        (layout.ALGORITHMS, 0, "VERSION"),
    ],
)
def test_another_design_is_never_written_to(library, word, value, error):
    board = Board(library).open()
    board.sim.hard_reset()
    board.forged[register(word)] = value
    board.write = lambda *_: board.failures.append("a write")
    with pytest.raises(DriverError, match=error):
        board.ecb("encrypt", KEY, KEY)
    with pytest.raises(DriverError, match=error):
        board.open()
    with pytest.raises(DriverError, match="STATE"):
        board.ecb("encrypt", KEY, KEY)


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("buffer", lambda _: 0),
        ("buffer", lambda address: address + 32),
        ("buffer", lambda address: address - 64),
        ("buffer_size", lambda _: 1535),
        ("dma_length_bits", lambda _: 9),
        ("dma_length_bits", lambda _: 27),
    ],
)
def test_a_bad_configuration_touches_nothing(library, member, change):
    board = Board(library)
    setattr(board.config, member, change(getattr(board.config, member)))
    with pytest.raises(DriverError, match="ARGUMENT"):
        board.open()
    assert board.sim.register_accesses == 0


@pytest.mark.parametrize("dma", [False, True])
def test_closing_resets_the_ip(library, dma):
    board = Board(library, dma=dma).open()
    session = layout.STATUS_SESSION.get(board.sim.core[layout.STATUS])
    assert board.attempt("close", board.device) == Error.OK
    assert layout.STATUS_SESSION.get(board.sim.core[layout.STATUS]) != session
    assert board.attempt("close", board.device) == Error.STATE


def test_aes_is_refused_by_an_ip_that_only_hashes(library):
    board = Board(library, "keccak-basic").open()
    with pytest.raises(DriverError, match="UNSUPPORTED"):
        board.ecb("encrypt", KEY, bytes(16))
    with pytest.raises(DriverError, match="UNSUPPORTED"):
        board.crypt(board.ctr(KEY, bytes(16)), DATA)
    with pytest.raises(DriverError, match="UNSUPPORTED"):
        board.gcm(KEY, bytes(12))
    assert board.digest("sha3_256", DATA, 32) == digest("sha3_256", DATA)


@pytest.mark.parametrize("profile", ["base", "groestl"])
def test_sha3_is_refused_by_an_ip_with_another_hash(library, profile):
    board = Board(library, profile).open()
    with pytest.raises(DriverError, match="UNSUPPORTED"):
        board.digest("sha3_256", DATA, 32)
    ciphertext = board.ecb("encrypt", KEY, bytes(16))
    assert ciphertext == AES.new(KEY, AES.MODE_ECB).encrypt(bytes(16))
    if profile == "groestl":
        with pytest.raises(DriverError, match="UNSUPPORTED"):
            board.ecb("decrypt", KEY, ciphertext)
        with pytest.raises(DriverError, match="UNSUPPORTED"):
            board.crypt(board.cbc(KEY, KEY), ciphertext, function="cbc_decrypt")
