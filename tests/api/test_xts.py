"""XTS objects and batches of sectors, against pycryptodome."""

import random

import numpy as np
import pytest

import aesha3
import reference
from aesha3.Cipher import AES
from aesha3.modes import xts
from reference import noise

KEY, TWEAK = noise(32), bytes(range(16))
each_way = pytest.mark.parametrize("way", ["encrypt", "decrypt"])


def ours(device, way, key=KEY):
    return getattr(AES.new(key, AES.MODE_XTS, tweak=TWEAK, device=device), way)


def theirs(way, key=KEY, tweak=TWEAK):
    if not hasattr(reference.AES, "MODE_XTS"):
        pytest.skip("this pycryptodome has no XTS")
    return getattr(reference.AES.new(key, AES.MODE_XTS, tweak=tweak), way)


def numbered(count):
    return [number.to_bytes(16, "little") for number in range(count)]


def expected(way, sectors, keys=None):
    each = zip(keys or [KEY] * len(sectors), numbered(len(sectors)), sectors, strict=True)
    return [theirs(way, key, tweak)(bytes(sector)) for key, tweak, sector in each]


def many(device, way, sectors, key=KEY, **options):
    return getattr(device, f"xts_{way}_many")(key, numbered(len(sectors)), sectors, **options)


def rows(count, size):
    return np.frombuffer(noise(count * size), np.uint8).reshape(count, size)


def test_doubling_many_times_is_doubling_again_and_again():
    tweak = first = int.from_bytes(noise(16), "little")
    wanted = []
    for _ in range(2200):
        wanted.append(tweak)
        tweak = tweak << 1 ^ (tweak >> 127) * (1 << 128 | 0x87)
    assert [xts.doubled(first, times) for times in range(2200)] == wanted
    each = xts.each_doubled(rows(1, 16).repeat(2200, axis=0), np.arange(2200))
    assert [int.from_bytes(row.tobytes(), "little") for row in each] == wanted


@each_way
@pytest.mark.parametrize("key_size", [32, 64])
def test_every_length_of_stolen_text(device, way, key_size):
    key = noise(key_size)
    for size in range(16, 50):
        assert ours(device, way, key)(noise(size)) == theirs(way, key)(noise(size))


@each_way
@pytest.mark.parametrize("in_place", [False, True])
def test_a_sector_in_pieces(device, way, in_place):
    one, other = ours(device, way), theirs(way)
    for size in 16, 0, 4096, 140_000, 53, 0:
        data = bytearray(noise(size))
        wanted = other(data)
        assert (one(data, output=data) or data if in_place else one(data)) == wanted
    with pytest.raises(TypeError, match="has ended"):
        one(bytes(16))


def test_bad_input_leaves_the_object_as_it_was(device):
    cipher, other = AES.new(KEY, AES.MODE_XTS, tweak=TWEAK, device=device), theirs("encrypt")
    with pytest.raises(ValueError, match="at least 16 bytes"):
        cipher.decrypt(bytes(15))
    assert cipher.encrypt(noise(32)) == other(noise(32))
    with pytest.raises(aesha3.MessageTooLongError):
        cipher.encrypt(bytes(2**24 - 31))
    assert cipher.encrypt(noise(33)) == other(noise(33))


@pytest.mark.parametrize(
    ("key", "tweak", "words"),
    [(bytes(32), TWEAK, "different"), (noise(48), TWEAK, "48"), (KEY, TWEAK[1:], "15")],
)
def test_a_bad_key_or_tweak(device, key, tweak, words):
    with pytest.raises(ValueError, match=words):
        AES.new(key, AES.MODE_XTS, tweak=tweak, device=device)
    for keys in key, [key]:
        with pytest.raises(ValueError, match=words):
            device.xts_encrypt_many(keys, [tweak], [bytes(16)])


def test_a_bad_sector_is_named_before_anything_is_sent(device):
    before = device.cycles
    with pytest.raises(ValueError, match="sector 1: has 15 bytes"):
        many(device, "encrypt", [bytes(16), bytes(15)])
    with pytest.raises(aesha3.MessageTooLongError, match="sector 0"):
        many(device, "encrypt", [bytes(2**24 + 1)])
    with pytest.raises(ValueError, match="same length"):
        many(device, "encrypt", rows(2, 16), output=bytearray(16))
    assert device.cycles == before


def test_an_empty_batch(device):
    assert many(device, "encrypt", []) == many(device, "encrypt", [], []) == []
    assert many(device, "encrypt", rows(0, 512)).shape == (0, 512)


@each_way
@pytest.mark.parametrize("key_each", [False, True])
def test_a_list_of_any_sizes(device, way, key_each):
    rng = random.Random(1)
    sizes = [*range(16, 60), 512, 520, 20_001, *[140_003] * key_each]
    sectors = [rng.randbytes(size) for size in sizes]
    keys = [rng.randbytes(rng.choice([32, 64])) for _ in sizes] if key_each else None
    wanted, output = expected(way, sectors, keys), bytearray(sum(sizes))
    assert many(device, way, sectors, keys or KEY) == wanted
    assert (
        many(
            device,
            way,
            sectors[:47],
            keys[:47] if keys else KEY,
            output=memoryview(output)[: sum(sizes[:47])],
        )
        is None
    )
    assert output.startswith(b"".join(wanted[:47]))


@each_way
@pytest.mark.parametrize(
    "shape",
    [(1, 16), (70, 16), (600, 16), (40, 17), (40, 520), (300, 512), (33, 4096), (2, 132_000)],
)
def test_an_array(device, way, shape):
    sectors = rows(*shape)
    assert list(map(bytes, many(device, way, sectors))) == expected(way, sectors)


@pytest.mark.parametrize("size", [256, 250])
def test_a_strided_array_with_a_key_each(device, size):
    sectors, keys = rows(40, 300)[:, :size], rows(40, 64)
    wanted = expected("decrypt", sectors, list(map(bytes, keys)))
    assert list(map(bytes, many(device, "decrypt", sectors, keys))) == wanted


@pytest.mark.parametrize(
    ("size", "source_at", "output_at"),
    [(512, 0, 0), (528, 64, 64), (528, 16, 16), (512, 3, 70_400), (512, 64, 0), (512, 0, 64)],
)
def test_dma_memory_gets_its_results_and_nothing_else(device, size, source_at, output_at):
    with device.allocate(140_000) as buffer:
        buffer[:] = np.frombuffer(wanted := bytearray(noise(len(buffer))), np.uint8)
        sectors = buffer[source_at:][: 131 * size].reshape(-1, size)
        span = slice(output_at, output_at + sectors.size)
        wanted[span] = b"".join(expected("encrypt", sectors))
        many(device, "encrypt", sectors, output=buffer[span])
        assert buffer.tobytes() == wanted


def test_the_driver_copies_no_sector(device, monkeypatch):
    if device.backend.dma is None:
        pytest.skip("it needs a DMA")
    copied, buffer_type = [], type(device.transport.buffers[0])
    wipe = buffer_type.wipe
    monkeypatch.setattr(buffer_type, "wipe", lambda self: copied.append(self.used) or wipe(self))
    with device.allocate(2**16) as buffer:
        many(device, "decrypt", buffer.reshape(-1, 1024), output=buffer)
    assert 0 < sum(copied) < 4096  # headers, keys and tweaks
