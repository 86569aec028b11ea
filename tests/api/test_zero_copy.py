"""`dev.allocate`: right bytes wherever a span lies, and nothing written beside it."""

import gc
import hashlib
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import aesha3
import reference
from aesha3.board.memory import Pool
from aesha3.Cipher import AES
from aesha3.driver.user_memory import UserMemory
from aesha3.Hash import SHA3_256
from reference import noise

KEY, NONCE = bytes(range(16)), b"nonce"
SIZE = 70_000


def filled(device, size):
    buffer = device.allocate(size)
    buffer[:] = np.frombuffer(noise(size), np.uint8)
    return buffer


def ciphers(device):
    return (
        AES.new(KEY, AES.MODE_CTR, nonce=NONCE, device=device),
        reference.AES.new(KEY, AES.MODE_CTR, nonce=NONCE),
    )


@pytest.mark.parametrize(
    ("position", "source_at", "output_at"),
    [(0, 0, 0), (0, 16, 48), (5, 5, 21), (5, 0, 5), (0, 3, 0), (0, 0, 3), (7, 1, 2)],
)
def test_ctr_writes_its_output_and_nothing_else(device, position, source_at, output_at):
    ours, theirs = ciphers(device)
    assert ours.encrypt(bytes(position)) == theirs.encrypt(bytes(position))
    with filled(device, SIZE + 128) as source, filled(device, SIZE + 128) as target:
        data = source[source_at : source_at + SIZE + 9]
        expected = bytearray(target.tobytes())
        expected[output_at : output_at + len(data)] = theirs.encrypt(data.tobytes())
        ours.encrypt(data, output=target[output_at : output_at + len(data)])
        assert target.tobytes() == expected
    assert ours.encrypt(b"next") == theirs.encrypt(b"next")


@pytest.mark.parametrize("shift", [0, 64, -64])
def test_ecb_in_place_and_overlapping(device, shift):
    with filled(device, SIZE + 256) as buffer:
        data, output = buffer[80 : 80 + SIZE], buffer[80 + shift : 80 + shift + SIZE]
        expected = reference.AES.new(KEY, AES.MODE_ECB).decrypt(data.tobytes())
        AES.new(KEY, AES.MODE_ECB, device=device).decrypt(data, output=output)
        assert output.tobytes() == expected


@pytest.mark.parametrize(("before", "start"), [(0, 0), (5, 0), (5, 16), (0, 7)])
def test_hashing_joins_a_buffer_to_any_earlier_bytes(device, before, start):
    with filled(device, SIZE) as buffer:
        hashed = SHA3_256.new(noise(before), device=device).update(buffer[start:])
        expected = hashlib.sha3_256(noise(before) + buffer[start:].tobytes())
        assert hashed.digest() == expected.digest()


def test_the_driver_copies_none_of_it(device, monkeypatch):
    copied = []
    buffer_type = type(device.transport.buffers[0])
    wipe = buffer_type.wipe
    monkeypatch.setattr(buffer_type, "wipe", lambda self: copied.append(self.used) or wipe(self))
    with filled(device, 2**17) as buffer:
        ciphers(device)[0].encrypt(memoryview(buffer.view(np.uint32).reshape(4, -1)), buffer)
        SHA3_256.new(buffer, device=device)
    assert 0 < sum(copied) < 4096  # leads, a part unit and the saved context


def test_copies_and_freed_buffers_are_ordinary_memory(device):
    buffer = filled(device, SIZE)
    expected = hashlib.sha3_256(buffer.tobytes()).digest()
    twin, view = buffer.copy(), buffer[:]
    buffer[0] ^= 1
    assert SHA3_256.new(twin, device=device).digest() == expected
    buffer.free()
    buffer.free()
    view[0] ^= 1
    assert SHA3_256.new(view, device=device).digest() == expected


@pytest.mark.parametrize("ending", ["none", "free", "close"])
@pytest.mark.parametrize("show", [memoryview, np.asarray, lambda buffer: buffer[:]])
def test_memory_is_zeroed_with_its_last_view_and_no_sooner(ending, show):
    with aesha3.open() as dev:
        buffer = filled(dev, SIZE)
        pages, view = dev.transport.user_memory._find(memoryview(buffer))[0].view, show(buffer)
        {"none": lambda: None, "free": buffer.free, "close": dev.close}[ending]()
        del buffer
        assert bytes(view) == bytes(pages) == noise(SIZE)
        del view
        assert bytes(pages) == bytes(SIZE)


class PynqArray(np.ndarray):
    device_address, bo, device = 0, None, None


@pytest.mark.parametrize("frees", [False, True])
def test_a_boards_pages_are_flushed_once_they_are_zero(frees):
    pages, flushed = PynqArray(SIZE, np.uint8), []
    pages.freed, pages.device = (
        False,
        SimpleNamespace(
            allocate=lambda *_, **__: pages, flush=lambda *_: flushed.append(pages.tobytes())
        ),
    )
    pool = Pool(pages.device, 32)
    buffer = filled(
        UserMemory(SimpleNamespace(dma=1, allocate=pool.allocate, adopt=pool.adopt)), SIZE
    )
    flushed.clear()
    if frees:
        buffer.free()
    del buffer
    assert flushed == [bytes(SIZE)]


def test_strided_and_read_only_buffers_are_refused_by_name(device):
    cipher = AES.new(KEY, AES.MODE_ECB, device=device)
    with device.allocate(64) as buffer:
        with pytest.raises(BufferError, match="contiguous"):
            cipher.encrypt(buffer[::2])
        buffer.flags.writeable = False
        with pytest.raises(TypeError, match="writeable"):
            cipher.encrypt(bytes(64), output=buffer)


def test_sizes(device):
    assert device.allocate(0).tobytes() == b""
    assert device.allocate(3).tobytes() == bytes(3)
    with pytest.raises(ValueError, match="negative"):
        device.allocate(-1)


def test_finding_a_buffer_takes_no_longer_among_many(device):
    def lines_to_find(buffer):
        gc.collect(0)  # or an earlier test's finaliser could run, and be counted
        lines, previous = [], sys.gettrace()
        sys.settrace(tracer := lambda *event: lines.append(event) or tracer)
        try:
            found = device.transport.user_memory.locate(memoryview(buffer))
        finally:
            sys.settrace(previous)
        assert found or device.backend.dma is None
        return sum("aesha3" in Path(frame.f_code.co_filename).parts for frame, *_ in lines)

    buffers = [device.allocate(1 << 16)]
    alone = lines_to_find(buffers[0])
    assert alone
    buffers += [device.allocate(1 << 16) for _ in range(100)]
    assert {lines_to_find(buffer) for buffer in buffers} == {alone}
