"""Real processes on one simulated board."""

import fcntl
import itertools
import multiprocessing
import os
import signal
import threading
import time

import pytest
import shared_fabric
import simulated_board
from board_checks import KEY, check, ours
from board_fixtures import *  # noqa: F403
from pynq import Overlay

import aesha3
from aesha3 import DeviceError, DeviceTimeoutError, cli, layout
from aesha3.board import lock
from aesha3.Cipher import AES
from aesha3.driver import dma

FORK = multiprocessing.get_context("fork")
WAIT = 60


@pytest.fixture(scope="module")
def server():
    with shared_fabric.Server(ctx=FORK) as started:
        yield started


@pytest.fixture(autouse=True)
def fabric(server, board):
    client = shared_fabric.Client(server.Fabric())
    board.make_fabric = client.load
    Overlay(ours())
    return client


@pytest.fixture
def start(fabric):
    """Forks a process, which is killed at the end of the test."""
    children = []

    def forked(work, *arguments):
        children.append(FORK.Process(target=work, args=arguments))
        children[-1].start()
        return children[-1]

    yield forked
    for child in children:
        child.kill()
        child.join()


def succeeds(child):
    child.join(WAIT)
    return child.exitcode == 0


def signal_at_write(number, signum):
    """Make this process signal itself after that many more register writes."""
    write, count = simulated_board.Block.__setitem__, itertools.count(1)

    def counted(block, word, value):
        write(block, word, value)
        if next(count) == number:
            os.kill(os.getpid(), signum)

    simulated_board.Block.__setitem__ = counted


def stopped_in_a_call(start):
    def work():
        dev = aesha3.open()
        signal_at_write(4, signal.SIGSTOP)
        check(dev)

    child = start(work)
    assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
    return child


def someone_waits():
    with lock.PATH.open("rb") as file:  # only for a process with no locks: closing drops them
        return file.read(1) == b"\1"


def until(condition):
    end = time.monotonic() + WAIT
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.005)


def test_processes_work_at_once(start):
    ready = FORK.Barrier(3)

    def work(size):
        dev = aesha3.open()
        ready.wait(WAIT)
        for step in range(10):
            check(dev, size + step)

    assert all(map(succeeds, [start(work, size) for size in (0, 1000, 40_000)]))


def test_a_child_opens_its_own_device_and_its_close_breaks_nothing(start):
    cipher, whole = (AES.new(KEY, AES.MODE_CTR, nonce=b"") for _ in range(2))
    first = cipher.encrypt(bytes(100))

    def work():
        with pytest.raises(DeviceError, match="belongs to the parent"):
            cipher.encrypt(bytes(100))
        check()
        aesha3.default_device().close()

    assert succeeds(start(work))
    assert first + cipher.encrypt(bytes(100)) == whole.encrypt(bytes(200))


def test_live_processes_never_share_a_session(start, fabric, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 0)
    dev, sessions = aesha3.open(), FORK.SimpleQueue()
    sessions.put(layout.STATUS_SESSION.get(fabric.core[layout.STATUS]))
    assert succeeds(start(lambda: (check(), sessions.put(fabric.core[layout.STATUS] >> 16))))
    assert (sessions.get(), sessions.get()) == (1, 2)
    check(dev)


def test_a_process_killed_at_any_write_harms_nobody(start):
    dev, ready, go = aesha3.open(), FORK.Semaphore(0), FORK.Semaphore(0)

    def work(number):
        cipher = AES.new(KEY, AES.MODE_ECB)
        ready.release()
        go.acquire()
        signal_at_write(number, signal.SIGKILL)
        cipher.encrypt(bytes(40_000))  # it starts with a reset, since the parent came between

    for number in itertools.count(1):
        child = start(work, number)
        assert ready.acquire(timeout=WAIT)
        check(dev)
        go.release()
        child.join(WAIT)
        check(dev)
        if child.exitcode != -signal.SIGKILL:
            break
    assert (child.exitcode, number > 10) == (0, True)


def test_a_killed_process_leaves_a_stuck_dma_to_the_next(start, fabric):
    dev = aesha3.open()
    child = stopped_in_a_call(start)
    fabric.do("hang")
    child.kill()
    assert not fabric.dma[dma.RECEIVE_STATUS] & dma.IDLE
    check(dev)


def test_waiting_has_a_deadline_and_names_the_holder(start, monkeypatch):
    dev = aesha3.open()
    child = stopped_in_a_call(start)
    monkeypatch.setattr(lock, "PATIENCE", 0.1)
    for attempt in (lambda: check(dev), dev.counters, lambda: aesha3.open("zcu104")):
        with pytest.raises(DeviceTimeoutError, match=rf"in use by process {child.pid} \(python"):
            attempt()
    os.kill(child.pid, signal.SIGCONT)
    assert succeeds(child)
    check(dev)


def test_a_busy_process_lets_a_waiting_one_in(start):
    dev, calls = aesha3.open(), FORK.RawValue("i")

    def work():
        cipher = AES.new(KEY, AES.MODE_ECB)
        while True:
            cipher.encrypt(bytes(4096))
            calls.value += 1

    start(work)
    overtaken = []
    for _ in range(9):
        until(lambda seen=calls.value: calls.value > seen + 1)
        before = calls.value
        dev.backend.acquire()
        overtaken.append(calls.value - before)
        dev.backend.release()
    assert sorted(overtaken)[4] <= 2  # the median, as this process may itself be held up


def test_waiters_go_in_order_and_a_dead_one_loses_its_place(start):
    holder, order = stopped_in_a_call(start), FORK.SimpleQueue()

    def work(number):
        with lock.board_lock().opening():
            order.put(number)

    def has_a_place(child):
        with open("/proc/locks") as locks:  # noqa: PTH123
            return any(line.split()[3:5] == ["READ", str(child.pid)] for line in locks)

    waiters = []
    for number in range(4):
        waiters.append(start(work, number))
        until(lambda: has_a_place(waiters[-1]))
    waiters.pop(0).kill()
    holder.kill()
    assert all(map(succeeds, waiters))
    assert ([order.get() for _ in waiters], someone_waits()) == ([1, 2, 3], False)


def test_a_stopped_waiter_holds_the_queue_only_until_its_deadline(start, monkeypatch):
    holder = stopped_in_a_call(start)
    waiter = start(aesha3.open)
    until(someone_waits)
    os.kill(waiter.pid, signal.SIGSTOP)
    os.waitpid(waiter.pid, os.WUNTRACED)
    holder.kill()
    holder.join()
    monkeypatch.setattr(lock, "PATIENCE", 0.3)
    check()


def test_the_process_keeps_the_board_until_its_last_owner_is_done(start):
    def is_free():
        at_once = fcntl.LOCK_EX | fcntl.LOCK_NB
        return succeeds(start(lambda: fcntl.lockf(lock.PATH.open("r+"), at_once, 1)))

    first, second, stranger = (lock.board_lock().new_owner() for _ in range(3))
    first[0]()
    thread = threading.Thread(target=second[0])
    thread.start()
    thread.join()
    for _, release in (first, first, stranger):
        release()
    assert not is_free()
    second[1]()
    assert is_free()


def test_an_ordinary_call_leaves_another_process_its_overlay(start, foreign):
    dev, camera = aesha3.default_device(), foreign("camera")
    assert succeeds(start(Overlay, str(camera)))
    with pytest.raises(DeviceError, match=r"camera\.bit has replaced"):
        check(dev)

    def work():
        with pytest.raises(DeviceError, match="running another overlay"):
            check()

    assert succeeds(start(work))


@pytest.mark.parametrize("command", ["hash", "run"])
def test_a_command_that_only_uses_the_device_leaves_another_overlay(command, foreign, capfd):
    Overlay(str(foreign("camera")))
    assert cli.main([command, __file__]) == 1
    assert "running another overlay, loaded from" in capfd.readouterr().err
    assert cli.main(["info"]) == 0
    assert cli.main(["hash", __file__]) == 0
