"""The Linux port on the RTL, with stand-ins for XRT and the system."""

import hashlib
import itertools
import os
import signal
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from Crypto.Cipher import AES
from stand_in_board import CORE, DMA, FINGERPRINT

from aesha3 import DeviceTimeoutError, layout
from aesha3.board import lock, record
from aesha3.sim import Channel, Fault

DATA = (bytes(range(251)) * 1100)[: 1 << 18]  # as in program.c
QUEUE = 1 << 16
SYNCS, BUS = ("flush", "invalidate"), ("read", "write")
COHERENT = {"coherent": True}


def setups(*options):
    return pytest.mark.parametrize("board", options, indirect=True, ids=str)


def ciphertext(size):
    return AES.new(DATA[:16], AES.MODE_ECB).encrypt(DATA[:size]).hex()


def works(program, size=64):
    digest = hashlib.sha3_256(DATA[:size]).hexdigest()
    return (program(f"encrypt {size}"), program(f"hash {size}")) == (ciphertext(size), digest)


def python_works(device):
    return device.hash_many("sha3_256", [b"abc"]) == [hashlib.sha3_256(b"abc").digest()]


def fails_off_the_bus(board, program):
    board.log.clear()
    return program("encrypt 16").startswith("error") and not board.log and not board.is_locked()


def refusal(board, **options):
    why = board.start(**options)("open")
    assert not board.requests(*BUS)
    assert not board.is_locked(0, 0)
    assert not board.memories
    return why


def wait_until(condition):
    end = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.001)


def stop_in_call(board, program, writes=1, command="encrypt 64"):
    """Leave the program in a call, after that many register writes. Return what lets it go on."""
    count, stopped, resume = itertools.count(1), threading.Event(), threading.Event()

    def after_write():
        if next(count) == writes:
            stopped.set()
            resume.wait(30)

    board.after_write = after_write
    program.send(command)
    assert stopped.wait(30)
    return resume.set


# Results and caches.


@setups({}, COHERENT, {"length_bits": 14})
def test_results_are_right_and_no_key_is_left(board):
    program = board.opened()
    for size in (16, 4096, len(DATA)):
        assert works(program, size)
    (memory,) = board.memories.values()
    assert not any(memory.view)
    assert program("close") == "ok"
    assert not any(board.left_in_ddr)
    assert not board.is_locked(0, 0)


@setups({"dma": False})
def test_a_design_with_no_dma_needs_no_xrt(board):
    program = board.start(xrt=False)
    assert program("open") == "ok"
    assert works(program)


def test_only_the_bytes_of_a_call_are_synced(board):
    program = board.opened()
    board.log.clear()
    assert program("encrypt 64") == ciphertext(64)
    assert 128 <= sum(size for *_, size in board.requests(*SYNCS)) <= 512


@setups(COHERENT)
def test_a_coherent_dma_needs_no_syncs(board):
    program = board.opened()
    board.log.clear()
    assert works(program)
    assert not board.requests(*SYNCS)


@pytest.mark.parametrize("sync", SYNCS)
def test_the_stand_in_shows_a_missing_sync(board, sync):
    program = board.opened()
    board.answers[sync] = 0
    assert program("encrypt 64") != ciphertext(64)


@pytest.mark.parametrize("sync", SYNCS)
def test_a_failed_sync_fails_the_call(board, sync):
    program = board.opened()
    board.answers[sync] = -1
    assert program("encrypt 64").startswith("error")
    assert fails_off_the_bus(board, program)


@pytest.mark.parametrize(
    ("channel", "fault"),
    [
        *itertools.product(Channel, [Fault.INTERNAL_ERROR, Fault.SLAVE_ERROR, Fault.DECODE_ERROR]),
        (Channel.SEND, Fault.HANG),
        (Channel.RECEIVE, Fault.DROP_TLAST),
        (Channel.RECEIVE, Fault.EARLY_TLAST),
    ],
)
def test_a_dma_fault_fails_one_call(board, channel, fault):
    program = board.opened()
    board.sim.inject(channel, fault, after_beats=2)
    assert program("encrypt 256").startswith("error")
    assert not board.is_locked()
    assert not any(any(contents) for contents in board.sim.dma_contents().values())
    assert works(program)


def test_opening_and_closing_leak_nothing(board):
    program = board.opened()
    files = Path(f"/proc/{program.process.pid}/fd")
    before = len(list(files.iterdir()))
    for _ in range(5):
        assert (program("close"), program("open")) == ("ok", "ok")
    assert (len(list(files.iterdir())), len(board.memories)) == (before, 1)


# Refusals.


def test_it_needs_a_zynq(board):
    board.state.unlink()
    board.state.parent.rmdir()
    assert "not a Zynq" in refusal(board)


def test_it_needs_root(board):
    assert refusal(board, user=1000) == "the board needs root"


def test_it_needs_a_record(board):
    record.remove()
    assert "has not been opened since boot; run `aesha3 info`" in refusal(board)


def test_a_record_of_another_user_is_refused(board):
    assert "not root's alone" in refusal(board, owner=1000)


@pytest.mark.parametrize("mode", [0o664, 0o646])
def test_a_record_that_others_may_write_is_refused(board, mode):
    record.path().chmod(mode)
    assert "not root's alone" in refusal(board)


def test_a_link_to_a_record_is_refused(board):
    record.path().symlink_to(record.path().rename(board.folder / "elsewhere"))
    assert "cannot read" in refusal(board)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format=1", "format=2", "another release's"),
        ("coherent=0\n", "coherent=0", "damaged"),
        ("coherent=0\n", "coherent=0\nmore=1\n", "damaged"),
        ("registers=0xa0000000", "registers=0xa0000002", "damaged"),
        ("registers=0xa0000000", "registers=-4", "damaged"),
        ("dma=0xa0010000", "dma=0xa001zzzz", "damaged"),
        ("pynq_record=/", "pynq_record=", "damaged"),
        (FINGERPRINT, "", "damaged"),
        (FINGERPRINT, FINGERPRINT * 4, "damaged"),
        (FINGERPRINT, FINGERPRINT[:-1], "has replaced"),
        ("address_bits=32", "address_bits=16", "beyond 16 address bits"),
    ],
)
def test_a_bad_record_is_refused(board, old, new, cause):
    record.path().write_text(record.path().read_text().replace(old, new))
    assert cause in refusal(board)


def test_a_stale_record_is_refused(board):
    board.load("6" * 40, bitfile=f'"bitfile_hash": "{FINGERPRINT}"')
    assert "another overlay has replaced" in refusal(board)


def test_a_design_that_pynq_has_forgotten_is_refused(board):
    board.pynq_record.unlink()
    assert "pynq records no overlay" in refusal(board)


def test_a_design_that_failed_to_load_is_refused(board):
    board.state.write_text("write error\n")
    assert "not running a design" in refusal(board)


def test_it_needs_xrt(board):
    assert "cannot load XRT" in refusal(board, xrt=False)


@pytest.mark.parametrize(
    ("failing", "cause"),
    [("open", "cannot open its device"), ("allocate", "DMA memory"), ("flush", "cannot sync")],
)
def test_a_failure_of_xrt_is_named(board, failing, cause):
    board.answers[failing] = -1
    assert cause in refusal(board)


def test_another_ip_at_the_address_is_not_written(board):
    board.answers["read"] = 0
    assert "cannot open the IP at 0xa0000000" in board.start()("open")
    assert not board.requests("write")


# Overlays.


@pytest.mark.parametrize("inotify", [True, False])
def test_a_replaced_overlay_is_not_touched(board, inotify):
    program = board.opened(inotify=inotify)
    board.load("6" * 40)
    assert fails_off_the_bus(board, program)
    assert fails_off_the_bus(board, program)
    board.load(FINGERPRINT)
    assert works(program)
    board.load("6" * 40)
    assert program("close").startswith("error")
    assert not board.memories


@setups({}, {"dma": False})
def test_a_long_call_leaves_the_bus_when_pynq_starts_a_load(board):
    program = board.opened()
    board.log.clear()
    board.after_write = lambda: board.announce("6" * 40)
    assert program(f"encrypt {len(DATA)}").startswith("error")
    assert len(board.requests(*BUS)) <= 64
    board.after_write = lambda: None
    board.announce(FINGERPRINT)
    assert works(program)


def test_an_open_device_outlives_pynqs_record_unless_that_changed(board):
    program = board.opened()
    board.pynq_record.unlink()
    assert works(program)
    board.load("6" * 40)
    board.pynq_record.unlink()
    assert fails_off_the_bus(board, program)


def test_an_overlay_that_is_loaded_while_a_call_waits_is_not_touched(board):
    program = board.opened()
    with lock.board_lock().opening():
        program.send("encrypt 16")
        wait_until(lambda: board.is_locked(QUEUE, 0))
        board.load("6" * 40)
    assert program.receive().startswith("error")


# Sharing.


def test_c_and_python_take_turns(board):
    device, programs = board.python_device(), [board.opened(), board.opened()]
    for _ in range(10):
        for program in programs:
            program.send("encrypt 1024")
        assert python_works(device)
        assert [program.receive() for program in programs] == [ciphertext(1024)] * 2


def test_it_resets_only_after_another_and_with_its_own_session(board):
    device, program = board.python_device(), board.opened()
    board.log.clear()
    assert works(program)
    reset = CORE + 4 * layout.RESET
    assert reset not in [address for _, address, *_ in board.requests("write")]
    assert python_works(device)
    board.log.clear()
    assert works(program)
    _, address, value, _ = board.requests("write")[0]
    assert (address, layout.RESET_WINDOW.get(value)) == (reset, 1)
    session = layout.STATUS_SESSION.get(board.sim.core[layout.STATUS])
    assert session == layout.RESET_SESSION.get(value) != lock.board_lock().session()
    assert board.is_locked(session)


def test_it_lets_an_earlier_waiter_go_first(board):
    first, second = board.opened(), board.opened()
    with lock.board_lock().opening():
        first.send("hash 0")
        wait_until(lambda: board.is_locked(QUEUE, 0))
        time.sleep(0.01)  # for it to say that the board is wanted
        first.process.send_signal(signal.SIGSTOP)
        os.waitpid(first.process.pid, os.WUNTRACED)
    board.log.clear()
    second.send("hash 0")
    time.sleep(0.2)
    overtook = bool(board.log)
    first.process.send_signal(signal.SIGCONT)
    assert first.receive() == second.receive() == hashlib.sha3_256().hexdigest()
    assert not overtook


def test_it_gives_up_and_names_the_holder(board):
    with lock.board_lock().opening():
        assert f"in use by process {os.getpid()} (" in board.start()("open")
    assert not board.is_locked(0, 0)


def test_python_gives_up_and_names_it(board, monkeypatch):
    device, program = board.python_device(), board.opened()
    monkeypatch.setattr(lock, "PATIENCE", 0.05)
    resume = stop_in_call(board, program)
    with pytest.raises(DeviceTimeoutError, match=rf"process {program.process.pid} \(program\)"):
        python_works(device)
    resume()
    assert program.receive() == ciphertext(64)


def test_it_respects_the_python_driver_of_its_own_process(board):
    program = board.opened()
    assert program("lock-as-python") == "0"
    board.log.clear()
    assert program("close").startswith("error")
    assert not board.requests(*BUS)
    assert board.is_locked()


@pytest.mark.parametrize("next_user", ["python", "c"])
def test_after_a_kill_at_any_write_the_next_user_resets_both_first(board, next_user):
    device, other, program = board.python_device(), board.opened(), board.opened()
    next_works = partial(python_works, device) if next_user == "python" else partial(works, other)
    assert next_works()
    board.log.clear()
    assert program("encrypt 64") == ciphertext(64)
    for writes in range(1, len(board.requests("write")) + 1):
        program = board.opened()
        assert next_works()
        resume = stop_in_call(board, program, writes)
        program.kill()
        resume()
        board.log.clear()
        assert next_works()
        if next_user == "c":
            first_two = [address for _, address, *_ in board.requests("write")[:2]]
            assert first_two == [CORE + 4 * layout.RESET, DMA]


def is_left_clean(board):
    """Nothing is in the buffer, and the IP has no batch under way."""
    is_busy = layout.STATUS_BUSY.get(board.sim.core[layout.STATUS])
    return not is_busy and not any(map(any, board.sim.dma_contents().values()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_end_waits_for_the_call(board, number):
    program = board.opened()
    resume = stop_in_call(board, program, writes=4)
    program.process.send_signal(number)
    program.expected_status = -number
    resume()
    assert program.process.wait(30) == -number
    assert is_left_clean(board)


def test_exit_waits_for_another_threads_call(board):
    program = board.opened()
    resume = stop_in_call(board, program, writes=4, command="thread")
    board.log.clear()
    program.send("exit")
    time.sleep(0.1)
    was_freed = bool(board.requests("free"))
    resume()
    assert (was_freed, program.process.wait(30)) == (False, 0)
    assert not any(board.left_in_ddr)


def test_a_cancelled_thread_finishes_its_call(board):
    program = board.opened()
    resume = stop_in_call(board, program, writes=4, command="thread")
    assert (program.receive(), program("cancel")) == ("", "0")
    resume()
    assert program("join") == "0"
    assert is_left_clean(board)
    assert not board.is_locked()


# Forks and exits.


@pytest.mark.parametrize("last_words", [[], ["close"], ["forget"]])
def test_a_child_leaves_its_parents_device_alone(board, last_words):
    program = board.opened()
    assert program("fork") == "0"
    assert fails_off_the_bus(board, program)
    for command in last_words:
        program(command)
    assert program("exit") == "0"
    assert not board.log
    assert works(program)


def test_a_child_opens_its_own(board):
    program = board.opened()
    program("fork")
    program("forget")
    assert program("open") == "ok"
    assert works(program)
    assert len(board.memories) == 2
    assert program("exit") == "0"
    assert len(board.memories) == 1
    assert works(program)


def test_a_child_holds_nothing_of_a_killed_parent(board):
    program = board.opened()
    idler = Path("/proc", program("fork-idler"))
    try:
        wait_until(lambda: sum(f.resolve() == Path("/") for f in (idler / "fd").iterdir()) == 3)
        assert str(board.folder) not in (idler / "maps").read_text()
        resume = stop_in_call(board, program)
        program.kill()
        resume()
        assert not board.is_locked(0, 0)
    finally:
        os.kill(int(idler.name), signal.SIGKILL)


def test_closing_after_xrts_destructors_does_not_call_it(board):
    assert board.opened().end() == 0
    assert not board.memories
