"""The DMA model and the harness, around a loopback in place of the IP."""

import multiprocessing
import random
from pathlib import Path

import pytest

from aesha3.errors import DeviceError
from aesha3.profiles import Profile
from aesha3.sim import Channel, Fault, SimBackend, ViolationError

SEND, RECEIVE = 0, 12  # each channel's first register, in words
CONTROL, STATUS, ADDRESS, ADDRESS_HIGH, LENGTH = 0, 1, 6, 7, 10
RUN, RESET = 1, 4
HALTED, IDLE, INTERNAL, SLAVE, DECODE, COMPLETION, ERROR = 1, 2, 16, 32, 64, 1 << 12, 1 << 14
DONE = IDLE | COMPLETION

# The loopback's modes.
RAISE_IRQ, CHANGE, WITHDRAW, EMPTY_KEEP, MUTE, REFUSE, FAIL_ASSERTION, IGNORE_VALID = (
    1 << bit for bit in range(8)
)

DATA = random.Random(0).randbytes(4096)


class Bench:
    """A running DMA, with DATA ready to send."""

    def __init__(self, stream_bits=64, **options):
        profile = Profile("loopback", "", "", 100, {"STREAM_BITS": stream_bits})
        self.sim = SimBackend(profile, rtl=[Path(__file__).with_name("loopback.sv")], **options)
        self.dma = self.sim.dma
        self.source, self.target = self.sim.allocate(len(DATA)), self.sim.allocate(len(DATA))
        self.source.view[:] = DATA
        self.source.flush(0, len(DATA))
        self.reset()

    def reset(self):
        self.dma[SEND + CONTROL] = RESET
        assert self.dma[SEND + CONTROL] == 0
        self.dma[SEND + CONTROL] = self.dma[RECEIVE + CONTROL] = RUN

    def start(self, channel, size, address=None):
        memory = self.source if channel == SEND else self.target
        self.dma[channel + ADDRESS] = memory.address if address is None else address
        self.dma[channel + LENGTH] = size

    def exchange(self, size, room=None):
        """Send `size` bytes, and return the receiver's status."""
        self.start(RECEIVE, room or size)
        self.start(SEND, size)
        return self.dma[RECEIVE + STATUS]

    def received(self, size=None):
        size = size or self.dma[RECEIVE + LENGTH]
        self.target.invalidate(0, size)
        return bytes(self.target.view[:size])

    def timed_exchange(self, size):
        before = self.sim.clock_cycles
        assert self.exchange(size) == DONE
        assert self.received() == DATA[:size]
        return self.sim.clock_cycles - before


@pytest.fixture
def bench():
    return Bench()


@pytest.mark.parametrize("stream_bits", [64, 128])
@pytest.mark.parametrize("size", [1, 7, 8, 9, 16, 37, 4096])
def test_a_beat_moves_every_cycle(stream_bits, size):
    beats = -(-8 * size // stream_bits)
    assert Bench(stream_bits).timed_exchange(size) == beats + 1


def test_idle_means_that_a_transfer_finished(bench):
    assert bench.dma[SEND + STATUS] == 0
    bench.start(SEND, 0)
    assert bench.dma[SEND + STATUS] == 0
    bench.exchange(8)
    assert bench.dma[SEND + STATUS] == DONE
    bench.dma[SEND + STATUS] = COMPLETION
    assert bench.dma[SEND + STATUS] == IDLE
    bench.dma[SEND + CONTROL] = 0
    assert bench.dma[SEND + STATUS] == HALTED


def test_a_halted_channel_ignores_its_length(bench):
    bench.dma[SEND + CONTROL] = 0
    bench.start(SEND, 8)
    bench.dma[SEND + CONTROL] = RUN
    bench.start(RECEIVE, 8)
    assert bench.dma[RECEIVE + STATUS] == 0


def test_the_length_register_drops_its_high_bits():
    bench = Bench(length_bits=8)
    assert bench.sim.max_transfer == 255
    assert bench.exchange(256 + 16) == DONE
    assert bench.received() == DATA[:16]


def test_a_short_packet_completes_with_its_own_length(bench):
    assert bench.exchange(20, room=64) == DONE
    assert bench.received() == DATA[:20]


def test_a_long_packet_halts_the_receiver_until_reset(bench):
    assert bench.exchange(48, room=32) == HALTED | INTERNAL | ERROR
    assert bench.received(48) == DATA[:32] + bytes(16)
    bench.dma[RECEIVE + CONTROL] = RUN
    assert bench.dma[RECEIVE + STATUS] == HALTED | INTERNAL | ERROR
    bench.reset()
    assert bench.timed_exchange(32) == 5


@pytest.mark.parametrize(("beats", "status"), [(4 + 1, DONE), (4 + 2, 0)])
def test_four_beats_are_taken_before_arming(bench, beats, status):
    bench.start(SEND, 8 * beats)  # the loopback holds one more
    assert bench.dma[SEND + STATUS] == status
    bench.start(RECEIVE, 8 * beats)
    assert bench.dma[RECEIVE + STATUS] == DONE
    assert bench.received() == DATA[: 8 * beats]


@pytest.mark.parametrize("through", [SEND, RECEIVE])
def test_reset_clears_both_channels(bench, through):
    bench.exchange(8)
    bench.dma[through + CONTROL] = RESET
    assert bench.dma[through + CONTROL] == 0
    for channel in (SEND, RECEIVE):
        registers = [bench.dma[channel + word] for word in (CONTROL, STATUS, ADDRESS, LENGTH)]
        assert registers == [0, HALTED, 0, 0]


@pytest.mark.parametrize("channel", [SEND, RECEIVE])
@pytest.mark.parametrize("place", ["nowhere", "past the end", "above 4 GiB", "freed"])
def test_an_unmapped_address_is_a_decode_error(bench, channel, place):
    memory = bench.sim.allocate(24 if place == "past the end" else 32)
    if place == "freed":
        memory.free()
    bench.dma[channel + ADDRESS_HIGH] = int(place == "above 4 GiB")
    bench.start(channel, 32, 0 if place == "nowhere" else memory.address)
    bench.start(SEND + RECEIVE - channel, 32)
    assert bench.dma[channel + STATUS] == HALTED | DECODE | ERROR


def test_undefined_uses_of_the_dma_are_violations(bench):
    with pytest.raises(ViolationError, match="unaligned"):
        bench.start(SEND, 8, bench.source.address + 4)
    bench.start(RECEIVE, 8)
    with pytest.raises(ViolationError, match="mid-transfer"):
        bench.start(RECEIVE, 8)
    assert len(bench.sim.violations) == 2


@pytest.mark.parametrize(("channel", "base"), [(Channel.SEND, SEND), (Channel.RECEIVE, RECEIVE)])
@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (Fault.INTERNAL_ERROR, HALTED | INTERNAL | ERROR),
        (Fault.SLAVE_ERROR, HALTED | SLAVE | ERROR),
        (Fault.DECODE_ERROR, HALTED | DECODE | ERROR),
        (Fault.HANG, 0),
    ],
)
def test_a_fault_strikes_once_after_its_beats(bench, channel, base, fault, status):
    bench.sim.inject(channel, fault, after_beats=3)
    bench.exchange(64)
    assert bench.dma[base + STATUS] == status
    assert bench.received(64) == DATA[:24] + bytes(40)
    bench.reset()
    assert bench.timed_exchange(64) == 9


@pytest.mark.parametrize("channel", Channel)
def test_without_tlast_the_receiver_waits_with_no_error(bench, channel):
    bench.sim.inject(channel, Fault.DROP_TLAST)
    assert bench.exchange(32) == 0
    assert bench.received(32) == DATA[:32]


@pytest.mark.parametrize("channel", Channel)
def test_an_early_tlast_shortens_the_packet(bench, channel):
    bench.sim.inject(channel, Fault.EARLY_TLAST, after_beats=1)
    assert bench.exchange(32) == DONE
    assert bench.received() == DATA[:16]


@pytest.mark.parametrize("stalls", [{"send": 0.5}, {"receive": 0.5}, {"send": 0.5, "longest": 9}])
def test_stalls_cost_cycles_that_the_seed_fixes(stalls):
    def cycles(seed):
        bench = Bench(seed=seed)
        bench.sim.stall(**stalls)
        return bench.timed_exchange(4096)

    assert 800 < cycles(1) == cycles(1) < 1300
    assert cycles(1) != cycles(2)


def test_a_stall_for_ever_runs_out_the_deadline_and_can_be_lifted(bench):
    bench.sim.stall(receive=1)
    deadline = bench.sim.now() + bench.sim.patience(64)
    assert bench.exchange(64) == 0
    while bench.sim.now() < deadline:
        assert bench.dma[RECEIVE + STATUS] == 0
    bench.sim.stall()
    assert bench.dma[RECEIVE + STATUS] == DONE
    assert bench.received() == DATA[:64]


def test_polling_an_idle_channel_takes_time_but_no_cycles(bench):
    bench.exchange(8)
    now, cycles, accesses = bench.sim.now(), bench.sim.clock_cycles, bench.sim.register_accesses
    assert bench.dma[RECEIVE + STATUS] == DONE
    assert bench.sim.now() > now
    assert (bench.sim.clock_cycles, bench.sim.register_accesses) == (cycles, accesses + 1)


def test_a_missing_flush_sends_old_bytes(bench):
    bench.source.view[:16] = bytes(16)
    bench.source.flush(8, 8)
    bench.exchange(16)
    assert bench.received() == DATA[:8] + bytes(8)


def test_a_missing_invalidate_shows_old_bytes(bench):
    bench.exchange(16)
    assert bench.target.view[:16] == bytes(16)
    assert bench.sim.dma_contents()[bench.target.address][:16] == DATA[:16]


@pytest.mark.parametrize("flush", [False, True])
def test_a_dirty_line_overwrites_the_result(bench, flush):
    bench.target.view[70] = 1
    line = bytes(bench.target.view[64:128])
    if flush:
        bench.target.flush(70, 1)
    bench.exchange(192)
    assert bench.received() == DATA[:64] + (DATA[64:128] if flush else line) + DATA[128:192]


def test_memory_is_counted_and_a_view_outlives_it(bench):
    bench.target.view[:] = DATA
    view = bench.target.view[8:]
    assert bench.sim.live_bytes == 2 * len(DATA)
    bench.target.free()
    successor = bench.sim.allocate(100)
    bench.target.free()
    assert successor.address == bench.target.address
    assert bench.sim.dma_contents()[successor.address] == bytes(100)
    assert bench.sim.live_bytes == len(DATA) + 100
    with pytest.raises(ValueError, match="freed"):
        bench.target.flush(0, 8)
    bench.sim.close()
    successor.free()
    assert view == DATA[8:]


@pytest.mark.parametrize(("offset", "size"), [(-1, 1), (0, -1), (4090, 7)])
def test_a_range_outside_the_memory_is_refused(bench, offset, size):
    with pytest.raises(ValueError, match="cannot invalidate"):
        bench.source.invalidate(offset, size)


def test_allocation_can_fail(bench):
    for size in (2**30, 2**64 + 8):
        with pytest.raises(MemoryError):
            bench.sim.allocate(size)
    bench.sim.fail_allocation(after=1)
    bench.sim.allocate(8)
    with pytest.raises(MemoryError):
        bench.sim.allocate(8)
    assert bench.sim.allocate(8).address % 64 == 0


def test_idle_cycles_carry_junk(bench):
    bench.sim.core[0] = IGNORE_VALID
    bench.start(RECEIVE, 4096)
    assert bench.dma[RECEIVE + STATUS] == DONE
    assert any(bench.received())


@pytest.mark.parametrize(
    ("mode", "message"), [(CHANGE, "changed"), (WITHDRAW, "withdrew"), (EMPTY_KEEP, "TKEEP")]
)
def test_a_broken_stream_rule_is_a_violation(bench, mode, message):
    bench.sim.core[0] = mode
    bench.sim.stall(receive=0.5)
    with pytest.raises(ViolationError, match=message):
        bench.exchange(4096)


def test_a_register_write_may_withdraw_a_beat(bench):
    bench.sim.stall(receive=1)
    bench.exchange(8)
    bench.sim.core[0] = WITHDRAW
    bench.sim.run(100)
    assert bench.sim.violations == []


@pytest.mark.parametrize(
    ("mode", "message"),
    [(MUTE, "did not answer"), (REFUSE, "with an error"), (FAIL_ASSERTION, "assertion")],
)
def test_a_failed_register_read_is_a_violation(bench, mode, message):
    bench.sim.core[0] = mode
    with pytest.raises(ViolationError, match=message):
        bench.sim.core[0]
    bench.sim.core[0] = 0
    assert bench.sim.core[0] == 0


def test_a_bad_register_access_is_refused(bench):
    with pytest.raises(IndexError):
        bench.sim.core[1024]
    with pytest.raises(OverflowError):
        bench.sim.core[0] = 2**32


@pytest.mark.parametrize(("dma", "status"), [(True, HALTED), (False, 0)])
def test_a_hard_reset_comes_when_asked(bench, dma, status):
    bench.sim.core[0] = RAISE_IRQ
    bench.sim.hard_reset(after_cycles=10, dma=dma)
    bench.sim.run(10)
    assert bench.sim.irq
    bench.sim.run(1)
    assert not bench.sim.irq
    assert bench.dma[SEND + STATUS] == status


def test_the_seed_fixes_start_up_values():
    values = [Bench(seed=seed).sim.core[1] for seed in (0, 1, 2, 0)]
    assert values[0] == values[3]
    assert len(set(values)) == 3


def test_use_after_close_is_an_error(bench):
    bench.sim.close()
    bench.sim.close()
    with pytest.raises(DeviceError, match="closed"):
        bench.sim.core[0]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_and_close_its_copy(bench):
    def use():
        bench.timed_exchange(64)
        bench.sim.close()

    child = multiprocessing.get_context("fork").Process(target=use, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
