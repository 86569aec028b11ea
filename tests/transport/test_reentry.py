"""A signal handler at each line that a call executes: one that calls the library, or closes it."""

import contextlib
import itertools

import pytest
from calls import CALLS, KEY, check_at_rest, shrink
from test_interrupts import Tracer

import aesha3
import reference
from aesha3 import layout
from aesha3.Cipher import AES
from aesha3.driver import dma
from aesha3.Hash import SHA3_256, SHAKE128

KINDS = ["ctr-small", "ctr-in-place", "gcm-open-in-place", "update", "hmac", "hash_many"]


def steps_of(call):
    survey = Tracer()
    survey.run(call)
    return survey.chosen(1)


@pytest.mark.parametrize("name", KINDS)
def test_another_call_works_or_is_refused(simulated, monkeypatch, name):
    shrink(monkeypatch)
    dev, outcomes = simulated(), set()

    def handler():
        try:
            assert dev.hash_many("sha3_256", [b"a"]) == [reference.digest("sha3_256", b"a")]
            assert SHA3_256.new(b"b", device=dev).digest() == reference.digest("sha3_256", b"b")
            outcomes.add("worked")
        except aesha3.DeviceError as error:
            outcomes.add(str(error).partition(",")[0])

    for step in steps_of(CALLS[name](dev).run):
        call = CALLS[name](dev)
        call.check_result(Tracer(step, handler=handler).run(call.run)[0])
        check_at_rest(dev)
    assert outcomes == {"worked", "this thread is already in a call to the device"}


@pytest.mark.parametrize("size", [32, 1104])
@pytest.mark.parametrize("kind", ["ctr", "gcm", "shake"])
def test_the_same_object_never_repeats_its_stream(simulated, monkeypatch, kind, size):
    shrink(monkeypatch)
    dev = simulated()

    def new_stream():
        if kind == "shake":
            return SHAKE128.new(KEY, device=dev).read
        mode = AES.MODE_CTR if kind == "ctr" else AES.MODE_GCM
        cipher = AES.new(KEY, mode, nonce=KEY[:12], device=dev)
        return lambda length: cipher.encrypt(bytes(length))

    def interleave(step):
        take, inner = new_stream(), []

        def handler():
            with contextlib.suppress(aesha3.DeviceError):
                inner.append(take(16))

        outer, _ = Tracer(step, handler=handler).run(lambda: take(size))
        rest = take(32 - 16 * len(inner))
        assert whole in (b"".join([*inner, outer, rest]), b"".join([outer, *inner, rest]))

    whole, first = new_stream()(size + 32), new_stream()
    for step in steps_of(lambda: first(size)):
        interleave(step)


@pytest.mark.parametrize("name", KINDS)
def test_close_takes_effect(simulated, monkeypatch, name):
    shrink(monkeypatch)

    def close_at(step):
        dev = simulated()
        call, backend, before = CALLS[name](dev), dev.backend, dev.transport.core.healthy
        buffers = [buffer.memory.view for buffer in dev.transport.buffers]

        def handler():
            dev.close()
            assert not any(KEY in bytes(view) for view in buffers)
            assert not backend.live_bytes or backend.core[layout.STATUS] >> 16 != before >> 16

        with contextlib.suppress(aesha3.DeviceError):
            call.check_result(Tracer(step, handler=handler).run(call.run)[0])
        assert dev.closed == (backend.live_bytes == 0)
        assert not any(any(view) for view in buffers)
        return dev.closed

    # A reset's session is random, and so could repeat.
    sessions = itertools.count()
    monkeypatch.setattr("secrets.randbelow", lambda _: next(sessions))
    steps = steps_of(CALLS[name](simulated()).run)
    assert sum(map(close_at, steps)) > 0.9 * len(steps)


@pytest.mark.parametrize("control", [dma.SEND_CONTROL, dma.RECEIVE_CONTROL])
def test_close_wipes_the_ip_and_says_so_when_a_reset_of_the_dma_sticks(simulated, control):
    dev, resets = simulated(), []
    link, core = dev.transport.link, dev.transport.core
    registers, reset = link._registers, core.reset

    class Stuck:
        __setitem__ = registers.__setitem__

        def __getitem__(self, word):
            return registers[word] | dma.RESET * (word == control)

    link._registers, core.reset = Stuck(), lambda: resets.append(reset())
    dev.backend.patience = lambda _: 1e-5
    with pytest.raises(aesha3.DeviceTimeoutError, match="the DMA did not finish its reset"):
        dev.close()
    assert resets
    assert dev.closed
    assert dev.backend.live_bytes == 0
