"""Each fault in each kind of call gives the right result, or an error that names its cause."""

import multiprocessing
import re

import pytest
from calls import CALLS, KEY, Cipher, check_at_rest, shrink, update
from cross_section import check_one_call

import aesha3
from aesha3 import DeviceError, layout, profiles
from aesha3.Cipher import AES
from aesha3.sim import Channel, Fault, SimBackend

PATIENCE = 3000
"""In cycles. It is ample for these calls, and makes a stall cheap to wait out."""
RESET = "reset or reloaded"

each_call = pytest.mark.parametrize("name", CALLS)
each_link = pytest.mark.parametrize("dma", [True, False], ids=["dma", "window"])


@pytest.fixture
def small(simulated, monkeypatch):
    shrink(monkeypatch)

    def open_device(dma=True):
        dev = simulated(dma=dma)
        dev.backend.patience = lambda size: dev.backend._seconds(PATIENCE)
        return dev

    return open_device


def attempt(dev, call, cause, cure=lambda: None):
    """Return the error, if the call fails."""
    backend, failure = dev.backend, None
    start = backend.now()
    try:
        result = call.run()
    except DeviceError as error:
        failure = error
    assert backend.now() - start < 4 * backend.patience(dev.transport.capacity)
    cure()
    check_at_rest(dev)
    if failure:
        assert re.search(cause, str(failure))
        call.check_failure(failure)
    else:
        call.check_result(result)
    return failure


def inject(dev, call, channel, fault, beats, cause):
    dev.backend.inject(channel, fault, after_beats=beats)
    return attempt(dev, call, cause, lambda: dev.backend.inject(channel, Fault.NONE))


def causes(channel):
    side = channel.name.lower()
    return {
        Fault.INTERNAL_ERROR: f"{side} channel has an internal error",
        Fault.SLAVE_ERROR: f"{side} channel has a slave error",
        Fault.DECODE_ERROR: f"{side} channel has a decode error",
        Fault.HANG: "timed out waiting for the DMA",
        Fault.DROP_TLAST: "receive channel has an internal error|timed out waiting for the DMA",
        Fault.EARLY_TLAST: r"received \d+ bytes, not \d+",
    }


@each_call
@pytest.mark.parametrize("channel", Channel, ids=lambda channel: channel.name)
def test_each_dma_fault(small, name, channel):
    dev = small()
    for fault, cause in causes(channel).items():
        errors = [inject(dev, CALLS[name](dev), channel, fault, at, cause) for at in (0, 1, 70)]
        if channel == Channel.SEND and fault in (Fault.DROP_TLAST, Fault.EARLY_TLAST):
            assert not any(errors)  # the IP ignores its input's TLAST
        else:
            assert errors[0]


@each_call
@pytest.mark.parametrize("stream", ["send", "receive"])
def test_a_stall_for_ever(small, name, stream):
    dev = small()
    call = CALLS[name](dev)
    dev.backend.stall(**{stream: 1})
    assert attempt(dev, call, "timed out", dev.backend.stall)


class Tripwire:
    """Counts the register accesses, and runs `action` before one of them."""

    def __init__(self, dev, monkeypatch):
        self.count, self.at, self.action = 0, None, None
        self._call = dev.backend._simulator.call
        self.read = lambda arguments, value: value
        monkeypatch.setattr(dev.backend._simulator, "call", self)

    def arm(self, at=None, action=None):
        self.count, self.at, self.action = 0, at, action

    def __call__(self, name, *arguments):
        if name.endswith(("_read", "_write")):
            self.count += 1
            if self.count == self.at:
                self.action()
        value = self._call(name, *arguments)
        return self.read(arguments, value) if name == "core_read" else value


@each_call
@each_link
def test_a_reset_or_another_bitstream_in_mid_job(small, monkeypatch, name, dma):
    dev = small(dma)
    backend, wire = dev.backend, Tripwire(dev, monkeypatch)

    def hard(dma=True):
        backend.hard_reset(dma=dma)
        backend.run(2)

    def soft():
        backend.core[layout.RESET] = layout.RESET_WINDOW.put(not dma)

    def replace():
        hard()
        wire.read = lambda arguments, value: value ^ (arguments == (4 * layout.IDENTITY,))

    def restore():
        wire.arm()
        wire.read = lambda arguments, value: value

    call = CALLS[name](dev)
    wire.arm()
    call.run()
    accesses = wire.count
    for action in (hard, lambda: hard(dma=False), soft, replace):
        errors = []
        for at in (2, accesses // 2, 3 * accesses // 4):
            call = CALLS[name](dev)
            wire.arm(at, action)
            errors.append(attempt(dev, call, f"{RESET}|not aesha3", restore))
        assert any(errors)


@pytest.mark.parametrize("channel", Channel, ids=lambda channel: channel.name)
@pytest.mark.parametrize("where", ["output", "in place", "zero-copy"])
def test_a_late_fault_with_the_real_limits(simulated, channel, where):
    dev = simulated(length_bits=14)
    call = Cipher(dev, AES.MODE_CTR, 66_000, where, 16)
    beats = 40_000 * 8 // dev.capabilities.stream_bits
    error = inject(dev, call, channel, Fault.DECODE_ERROR, beats, "decode error")
    assert 0 < error.completed <= 40_000
    assert inject(dev, update(dev, 66_000), channel, Fault.SLAVE_ERROR, 1, "slave error")


def test_an_early_tlast_that_blocks_the_send_is_named(simulated):
    dev = simulated(length_bits=14)
    dev.backend.patience = lambda size: dev.backend._seconds(20_000)
    call = Cipher(dev, AES.MODE_CTR, 16_000)
    assert inject(dev, call, Channel.RECEIVE, Fault.EARLY_TLAST, 1, r"received \d+ bytes")


@pytest.mark.parametrize(("beats", "exposed"), [(0, False), (100, True)])
def test_a_failed_call_fixes_the_direction_only_if_it_exposed_output(small, beats, exposed):
    dev = small()
    cipher = AES.new(KEY, AES.MODE_CTR, device=dev)
    dev.backend.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=beats)
    with pytest.raises(DeviceError):
        cipher.encrypt(bytes(4000), output=bytearray(4000))
    if exposed:
        with pytest.raises(TypeError, match="after encrypt"):
            cipher.decrypt(b"x")
    else:
        assert len(cipher.decrypt(b"x")) == 1


@each_link
def test_only_allocate_can_run_out_of_dma_memory(small, dma):
    dev = small(dma)
    calls = [make(dev) for make in CALLS.values()]
    dev.backend.fail_allocation()
    for call in calls:
        call.check_result(call.run())
    with pytest.raises(MemoryError, match="cannot allocate 100 bytes"):
        dev.allocate(100)
    check_at_rest(dev)
    assert len(dev.allocate(100)) == 100


@pytest.mark.parametrize("after", range(4))
def test_each_failed_allocation_at_opening_gives_the_others_back(after):
    backend = SimBackend(profiles.load(profiles.DEFAULT))
    backend.fail_allocation(after=after)
    held, close = [], backend.close
    backend.close = lambda: (held.append(backend.live_bytes), close())
    with pytest.raises(DeviceError, match="no memory"):
        aesha3.Device(backend)
    assert held == [0]


def check_refused(dev, calls, cause):
    accesses = dev.backend.register_accesses
    for run in (*(call.run for call in calls), dev.counters, lambda: dev.allocate(1)):
        with pytest.raises(DeviceError, match=cause) as raised:
            run()
        assert raised.value.consumed == 0
    for call in calls:
        if getattr(call, "output", None) is not None:
            assert bytes(call.output) == call.before
    assert dev.backend.register_accesses == accesses


@each_link
@pytest.mark.parametrize("shared", [False, True], ids=["last", "shared"])
def test_use_after_close(small, dma, shared):
    dev = small(dma)
    other = aesha3.Device(dev.backend) if shared else None
    calls = [make(dev) for make in CALLS.values()]
    dev.close()
    check_refused(dev, calls, "closed")
    if other:
        with other:
            check_one_call(other)


@each_link
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_use_after_a_fork_made_while_the_locks_were_held(small, dma):
    dev = small(dma)
    calls = [make(dev) for make in CALLS.values()]
    context = multiprocessing.get_context("fork")
    child = context.Process(target=check_refused, args=(dev, calls, "before fork"), daemon=True)
    with dev.turn(), dev.transport.turns.take():
        child.start()
    child.join(30)
    assert child.exitcode == 0
    for call in calls:
        call.check_result(call.run())
