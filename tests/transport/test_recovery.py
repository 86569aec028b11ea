"""Each fault raises a `DeviceError` that names its cause, and the next call works."""

import random
import re

import pytest
from cross_section import check_one_call

import aesha3
import reference
from aesha3 import DeviceError, DeviceTimeoutError, DmaError, JobError, layout, profiles
from aesha3.Cipher import AES
from aesha3.Hash import SHA3_256, SHAKE128
from aesha3.sim import Channel, Fault, SimBackend
from batches import BAD_HEADERS, Batch
from reference import noise

KEY = bytes(range(16))
DMA_STATUS = r"send status 0x[0-9a-f]+, receive status 0x[0-9a-f]+"

each_channel = pytest.mark.parametrize("channel", Channel, ids=lambda channel: channel.name)
each_link = pytest.mark.parametrize("dma", [True, False], ids=["dma", "window"])


def check_fails_then_works(dev, size, error, cause, cure=lambda: None):
    """The failed call must not move the stream either."""
    cipher, data = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev), noise(size)
    with pytest.raises(error, match=cause) as raised:
        cipher.encrypt(data)
    assert "\n" not in str(raised.value)
    cure()
    assert cipher.encrypt(data) == reference.ctr(KEY, data)
    check_one_call(dev)


@each_link
@pytest.mark.parametrize("fault", BAD_HEADERS, ids=lambda fault: fault.name)
def test_a_malformed_job(simulated, dma, fault):
    dev = simulated(dma=dma)
    good, results = Batch(random.Random(0)).sponge(10).unfinished()
    # The status record is shorter than, then exactly as long as, the result that it replaces.
    for jobs, size in ((b"", 64), (b"", 16), (good, len(results) + 16)):
        with pytest.raises(JobError, match=re.escape(layout.FAULT_CAUSES[fault])):
            dev.transport.exchange(jobs + BAD_HEADERS[fault][0] + bytes(2000), size)
        check_one_call(dev)


@each_link
def test_a_job_that_is_cut_short_times_out(simulated, dma):
    dev = simulated(dma=dma)
    jobs, results = Batch(random.Random(0)).ecb(64).finished()
    with pytest.raises(DeviceTimeoutError, match="timed out"):
        dev.transport.exchange(jobs[:-16], len(results))
    check_one_call(dev)


@pytest.mark.parametrize("given", [48, 16])
def test_a_result_of_the_wrong_length(dev, given):
    jobs, _ = Batch(random.Random(0)).ecb(given).finished()
    with pytest.raises(DmaError, match=DMA_STATUS):
        dev.transport.exchange(jobs, 32)
    check_one_call(dev)


def test_a_result_too_long_for_the_window_call(simulated):
    dev = simulated(dma=False)
    jobs, _ = Batch(random.Random(0)).ecb(48).finished()
    with pytest.raises(DeviceError, match="more bytes"):
        dev.transport.exchange(jobs, 32)
    check_one_call(dev)


@each_channel
@pytest.mark.parametrize("kind", ["internal", "slave", "decode"])
@pytest.mark.parametrize(("size", "beats"), [(100, 0), (100, 7), (9000, 500)])
def test_a_dma_error(dev, channel, kind, size, beats):
    dev.backend.inject(channel, Fault[f"{kind.upper()}_ERROR"], after_beats=beats)
    check_fails_then_works(dev, size, DmaError, f"{channel.name.lower()} channel has an? {kind}")


@each_channel
def test_a_dma_error_in_a_later_transfer(simulated, channel):
    dev = simulated(length_bits=14)
    dev.backend.inject(channel, Fault.SLAVE_ERROR, after_beats=5000)
    check_fails_then_works(dev, 60_000, DmaError, "slave error")


@each_channel
@pytest.mark.parametrize(("size", "beats"), [(100, 0), (100, 5), (5000, 300)])
def test_a_hung_channel(dev, channel, size, beats):
    dev.backend.inject(channel, Fault.HANG, after_beats=beats)
    check_fails_then_works(dev, size, DeviceTimeoutError, f"timed out.*{DMA_STATUS}")


@pytest.mark.parametrize("stream", ["send", "receive"])
def test_a_stream_that_stalls_through_resets(dev, stream):
    dev.backend.stall(**{stream: 1})
    check_fails_then_works(dev, 100, DeviceTimeoutError, "timed out", cure=dev.backend.stall)


@pytest.mark.parametrize("size", [1, 15, 16, 17])
def test_a_withheld_tlast(dev, size):
    dev.backend.inject(Channel.RECEIVE, Fault.DROP_TLAST)
    check_fails_then_works(dev, size, (DmaError, DeviceTimeoutError), DMA_STATUS)


@pytest.mark.parametrize("size", [32, 9000])
def test_an_early_tlast(dev, size):
    dev.backend.inject(Channel.RECEIVE, Fault.EARLY_TLAST, after_beats=1)
    check_fails_then_works(dev, size, DeviceError, DMA_STATUS)


@pytest.mark.parametrize("fault", [Fault.DROP_TLAST, Fault.EARLY_TLAST])
def test_tlast_on_the_input_does_not_matter(dev, fault):
    dev.backend.inject(Channel.SEND, fault)
    check_one_call(dev)


@pytest.mark.parametrize(("dma", "with_dma"), [(True, True), (True, False), (False, False)])
def test_a_reset_during_a_call(simulated, dma, with_dma):
    dev = simulated(dma=dma)
    dev.backend.hard_reset(after_cycles=300, dma=with_dma)
    check_fails_then_works(dev, 5000, DeviceError, "reset or reloaded")


@each_link
def test_a_reset_between_calls_loses_nothing(simulated, dma):
    dev = simulated(dma=dma)
    cipher, xof = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev), SHAKE128.new(device=dev)
    secret, squeezed = cipher.encrypt(bytes(5)), xof.read(168)
    dev.backend.hard_reset()
    dev.backend.run(2)
    assert secret + cipher.encrypt(bytes(20)) == reference.ctr(KEY, bytes(25))
    assert squeezed + xof.read(5) == reference.digest("shake_128", b"", 173)


def test_a_failed_call_leaves_a_hash_as_it_was(dev):
    def fails(call, *arguments):
        dev.backend.inject(Channel.RECEIVE, Fault.SLAVE_ERROR)
        with pytest.raises(DmaError):
            call(*arguments)

    hashed, xof = SHA3_256.new(b"ab", device=dev), SHAKE128.new(b"abc", device=dev)
    fails(hashed.update, noise(70_000))
    fails(hashed.digest)
    assert hashed.update(b"c").digest() == reference.digest("sha3_256", b"abc")
    fails(xof.read, 10)
    first = xof.read(10)
    fails(xof.read, 1000)
    assert first + xof.read(1000) == reference.digest("shake_128", b"abc", 1010)


def test_keystream_that_a_failed_call_exposed_is_never_used_again(simulated):
    dev = simulated(length_bits=14)
    cipher, output = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev), bytearray(60_000)
    dev.backend.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=5000)
    with pytest.raises(DmaError):
        cipher.encrypt(bytes(60_000), output=output)
    assert any(output)
    assert cipher.encrypt(bytes(32)) not in output


class Meddler:
    """Stands in for a block of registers, and passes each value read through `on_read`."""

    def __init__(self, registers):
        self._registers = registers
        self.on_read = lambda word, value: value
        self.writes = 0

    def __getitem__(self, word):
        return self.on_read(word, self._registers[word])

    def __setitem__(self, word, value):
        self.writes += 1
        self._registers[word] = value


@pytest.fixture
def backend():
    backend = SimBackend(profiles.load(profiles.DEFAULT))
    backend.core, backend.dma = Meddler(backend.core), Meddler(backend.dma)
    return backend


def test_an_interrupted_call(backend):
    def interrupt(word, value):
        backend.dma.on_read = lambda word, value: value
        raise KeyboardInterrupt("pressed")

    with aesha3.Device(backend) as dev:
        backend.dma.on_read = interrupt
        check_fails_then_works(dev, 800_000, KeyboardInterrupt, "pressed")


def test_attaching_to_a_device_left_in_mid_transfer(backend):
    jobs, _ = Batch(random.Random(0)).ctr(20_000).finished()
    memory = backend.allocate(len(jobs))
    memory.view[:] = jobs
    memory.flush(0, len(jobs))
    # MM2S_DMACR, MM2S_SA and MM2S_LENGTH. Nothing receives, so every queue fills.
    backend.dma[0], backend.dma[6], backend.dma[10] = 1, memory.address, len(jobs)
    backend.run(2000)
    assert layout.STATUS_BUSY.get(backend.core[layout.STATUS])
    with aesha3.Device(backend) as dev:
        check_one_call(dev)


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        (layout.IDENTITY, "not aesha3"),
        (layout.VERSION, "format version"),
        (layout.CAPABILITIES, "another design"),
    ],
)
def test_another_design_is_refused_and_left_untouched(backend, changed, cause):
    with aesha3.Device(backend) as dev:
        cipher = AES.new(KEY, AES.MODE_ECB, device=dev)
        backend.hard_reset()
        backend.run(2)
        backend.core.on_read = lambda word, value: value ^ 0x100 * (word == changed)
        backend.core.writes = backend.dma.writes = 0
        with pytest.raises(DeviceError, match=cause):
            cipher.encrypt(bytes(16))
    assert backend.core.writes == backend.dma.writes == 0


@pytest.mark.parametrize(
    ("block", "stuck", "bit", "cause"),
    [
        ("core", layout.STATUS, layout.STATUS_WIPING.put(1), "device did not finish its reset"),
        ("dma", 0, 0x4, "DMA did not finish its reset"),
        ("dma", 1, 0x1, "DMA did not start"),
    ],
)
def test_every_wait_at_opening_has_a_deadline(backend, block, stuck, bit, cause):
    backend.patience = lambda size: 1e-5
    getattr(backend, block).on_read = lambda word, value: value | bit * (word == stuck)
    with pytest.raises(DeviceTimeoutError, match=cause):
        aesha3.Device(backend)


def test_no_memory_for_the_buffers(backend):
    backend.fail_allocation(after=2)
    with pytest.raises(DeviceError, match="no memory"):
        aesha3.Device(backend)
