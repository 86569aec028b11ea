"""XTS and the feedback modes on a small DMA, through the window, and after a failure."""

import numpy as np
import pytest
from calls import check_at_rest, shrink

import aesha3
import reference
from aesha3.Cipher import AES
from aesha3.sim import Channel, Fault
from reference import noise

KEY, IV = noise(32), bytes(range(16))
MODES = {
    "ofb": (AES.MODE_OFB, {"iv": IV}),
    "cfb8": (AES.MODE_CFB, {"iv": IV}),
    "cfb104": (AES.MODE_CFB, {"iv": IV, "segment_size": 104}),
    "cfb128": (AES.MODE_CFB, {"iv": IV, "segment_size": 128}),
    "xts": (AES.MODE_XTS, {"tweak": IV}),
}
each_mode = pytest.mark.parametrize("name", MODES)
each_way = pytest.mark.parametrize("way", ["encrypt", "decrypt"])


def pair(dev, name, way):
    mode, options = MODES[name]
    ours = AES.new(KEY, mode, device=dev, **options)
    return getattr(ours, way), getattr(reference.AES.new(KEY, mode, **options), way)


def sealed(sectors):
    return b"".join(
        reference.AES.new(KEY, AES.MODE_XTS, tweak=IV).encrypt(bytes(each)) for each in sectors
    )


@each_mode
@each_way
@pytest.mark.parametrize(
    ("link", "size"), [({"length_bits": 14}, 4000), ({"dma": False}, 300)], ids=["14-bit", "window"]
)
def test_other_links(simulated, name, way, link, size):
    dev = simulated(**link)
    ours, theirs = pair(dev, name, way)
    assert ours(noise(size + 3)) == theirs(noise(size + 3))
    check_at_rest(dev)


@pytest.mark.parametrize("size", [512, 4096, 17_600])
def test_sectors_on_a_small_dma(simulated, size):
    dev = simulated(length_bits=14)
    sectors = dev.allocate(70_400 // size * size).reshape(-1, size)
    expected = sealed(sectors)
    dev.xts_encrypt_many(KEY, [IV] * len(sectors), sectors, output=sectors)
    assert sectors.tobytes() == expected
    check_at_rest(dev)


@each_mode
@each_way
def test_a_failure_part_way_never_lets_keystream_serve_twice(simulated, monkeypatch, name, way):
    shrink(monkeypatch)
    dev, data = simulated(), noise(2005)
    ours, theirs = pair(dev, name, way)
    expected, buffer = theirs(data), memoryview(bytearray(data))
    dev.backend.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=200)
    with pytest.raises(aesha3.DmaError) as raised:
        ours(buffer, output=buffer)
    completed, consumed = raised.value.completed, raised.value.consumed
    assert 0 < completed <= consumed < len(data)
    assert buffer[:completed] == expected[:completed]
    assert buffer[consumed:] == data[consumed:]
    check_at_rest(dev)
    if name == "xts" or (way == "decrypt" and name != "ofb"):
        assert ours(data[completed:]) == expected[completed:]
    else:
        with pytest.raises(TypeError, match="failed part-way"):
            ours(b"more")


@each_mode
def test_a_failure_that_wrote_nothing_changes_nothing(dev, name):
    ours, theirs = pair(dev, name, "encrypt")
    dev.backend.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=5)
    with pytest.raises(aesha3.DmaError):
        ours(noise(205))
    assert ours(noise(205)) == theirs(noise(205))


@pytest.mark.parametrize("in_dma", [False, True])
@pytest.mark.parametrize("size", [256, 17_600])
def test_a_failed_batch_says_how_far_it_got(simulated, in_dma, size):
    dev, data = simulated(length_bits=14), noise(70_400)
    buffer = dev.allocate(len(data)) if in_dma else np.empty(len(data), np.uint8)
    buffer[:] = np.frombuffer(data, np.uint8)
    expected = sealed(sectors := buffer.reshape(-1, size))
    dev.backend.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=5500)
    with pytest.raises(aesha3.DmaError) as raised:
        dev.xts_encrypt_many(KEY, [IV] * len(sectors), sectors, output=sectors)
    completed, consumed = raised.value.completed, raised.value.consumed
    assert 0 < completed <= consumed < len(data)
    assert completed % size == 0
    assert buffer[:completed].tobytes() == expected[:completed]
    assert buffer[consumed:].tobytes() == data[consumed:]
    check_at_rest(dev)


def test_a_profile_with_no_inverse_cipher_names_those_that_have_one():
    with aesha3.open("groestl") as dev:
        xts = AES.new(KEY, AES.MODE_XTS, tweak=IV, device=dev)
        for call in (
            lambda: xts.decrypt(bytes(16)),
            lambda: dev.xts_decrypt_many(KEY, [IV], [bytes(16)]),
            lambda: AES.new(KEY, AES.MODE_KW, device=dev).unseal(bytes(24)),
        ):
            with pytest.raises(aesha3.UnsupportedError, match=r"these profiles do: .*pynq-z2"):
                call()
        assert xts.encrypt(noise(20)) == sealed([noise(20)])
        for name in "cfb8", "cfb128", "ofb":
            ours, theirs = pair(dev, name, "decrypt")
            assert ours(noise(50)) == theirs(noise(50))
