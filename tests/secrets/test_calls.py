"""Each public call: what it leaves in DMA memory, how long it takes, and what it prints."""

import contextlib
import logging
import traceback

import numpy as np
import pytest
from marks import traces, words

import aesha3
from aesha3 import hashlib
from aesha3.Cipher import AES
from aesha3.Hash import CMAC, HMAC, KMAC128, KMAC256, SHA3_256, SHAKE128, KangarooTwelve, cSHAKE256
from aesha3.sim import Channel, Fault, SimBackend
from reference import noise

KEY = noise(32, seed=1)


def ctr(dev, key):
    # The counter is secret too, so that a long carry would show in the cycle count.
    return AES.new(key, AES.MODE_CTR, nonce=b"", initial_value=key[:16], device=dev)


def rows(data):
    return np.frombuffer(data, np.uint8).reshape(4, -1)


def aead(dev, key):
    return aesha3.aead.CtrHmac(key[:16], key, device=dev)


def in_place(dev, key, data):
    with dev.allocate(len(data)) as frame:
        frame[:] = rows(data).ravel()
        ctr(dev, key).encrypt(frame, output=frame)


def round_trip(mode):
    def call(dev, key, data):
        sealer, opener = (AES.new(key, mode, key[:12], device=dev).update(key) for _ in range(2))
        opener.decrypt_and_verify(*sealer.encrypt_and_digest(data[3:]))

    return call


CALLS = {
    "ecb encrypt": lambda dev, key, data: AES.new(key[:16], AES.MODE_ECB, device=dev).encrypt(data),
    "ecb decrypt": lambda dev, key, data: AES.new(key[:24], AES.MODE_ECB, device=dev).decrypt(data),
    "cbc": lambda dev, key, data: AES.new(key, AES.MODE_CBC, key[:16], device=dev).decrypt(data),
    "cbc many": lambda dev, key, data: dev.cbc_encrypt_many(
        key, [key[:16]] * 4, rows(data), allow_reuse=True
    ),
    "ctr": lambda dev, key, data: ctr(dev, key).encrypt(data[3:]),
    "ctr output": lambda dev, key, data: ctr(dev, key).decrypt(data, output=bytearray(len(data))),
    "ctr in place": in_place,
    "ctr_many": lambda dev, key, data: dev.ctr_many(
        [key] * 4, [key[:16]] * 4, rows(data), allow_reuse=True
    ),
    "ccm": round_trip(AES.MODE_CCM),
    "eax": round_trip(AES.MODE_EAX),
    "siv": round_trip(AES.MODE_SIV),
    "ocb": round_trip(AES.MODE_OCB),
    "gcm-siv": round_trip(AES.MODE_GCM_SIV),
    "cmac": lambda dev, key, data: CMAC.new(key, data, AES, device=dev).digest(),
    "sha3": lambda dev, key, data: SHA3_256.new(key, device=dev).update(data).digest(),
    "shake": lambda dev, key, data: SHAKE128.new(key, device=dev).read(len(data)),
    "cshake": lambda dev, key, data: cSHAKE256.new(data, key, device=dev).read(99),
    "hashlib": lambda dev, key, data: hashlib.sha3_512(key + data, device=dev).digest(),
    "hmac": lambda dev, key, data: HMAC.new(key, data, SHA3_256, device=dev).digest(),
    "hmac long key": lambda dev, key, data: HMAC.new(key * 9, data, SHA3_256, device=dev).digest(),
    "kmac": lambda dev, key, data: KMAC256.new(key=key, data=data, device=dev).digest(),
    "hash_many": lambda dev, key, data: dev.hash_many("sha3_384", [key, data, data[5:]]),
    "keccak-f[400]": lambda dev, key, data: dev.hash_many(
        "keccak_r144c256", [key, data], length=40
    ),
    "hmac groestl": lambda dev, key, data: dev.hmac_many("groestl_256", key, rows(data)),
    "hmac_many": lambda dev, key, data: dev.hmac_many("sha3_224", key, rows(data)),
    "hmac_many keys": lambda dev, key, data: dev.hmac_many("sha3_256", [key] * 4, rows(data)),
    "kmac_many": lambda dev, key, data: dev.kmac_many("KMAC128", [key] * 4, rows(data), length=32),
    "kangarootwelve": lambda dev, key, data: KangarooTwelve.new(2 * data, key, device=dev).read(32),
    "ctr-hmac": lambda dev, key, data: aead(dev, key).encrypt(key[:12], data, b"aad"),
}


@contextlib.contextmanager
def opened(profile, link="dma", **options):
    with aesha3.Device(SimBackend(profile, dma=link == "dma", **options)) as device:
        try:
            yield device
        except aesha3.UnsupportedError as error:
            pytest.skip(str(error))


def watch_memory(sim):
    """Return a function that tells whether any DMA memory, cached or not, is other than zero."""
    allocate, memories = sim.allocate, []
    sim.allocate = lambda size: memories.append(allocate(size)) or memories[-1]

    def dirty():
        in_dram = sim.dma_contents()
        cached = {memory.address: memory.view for memory in memories}
        sides = [*in_dram.values(), *(cached[address] for address in in_dram)]
        return any(np.frombuffer(side, np.uint8).any() for side in sides)

    return dirty


@pytest.mark.parametrize("name", CALLS)
def test_dma_memory_is_zero_after_a_call(profile, link, name):
    # A short length register makes small buffers, so that the long call uses them all.
    sim = SimBackend(profile, dma=link == "dma", length_bits=14)
    dirty = watch_memory(sim)
    with aesha3.Device(sim) as dev, contextlib.suppress(aesha3.UnsupportedError):
        for size in (64, 70_400 if link == "dma" else 4160):
            CALLS[name](dev, KEY, noise(size))
            assert not dirty()
        with dev.allocate(1) as byte:
            byte[0] = 1
            assert dirty()


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("channel", Channel, ids=lambda channel: channel.name)
def test_a_failed_call_leaves_and_tells_nothing(profile, name, channel, caplog, capfd):
    caplog.set_level(logging.NOTSET)
    sim, data = SimBackend(profile), noise(8192)
    dirty = watch_memory(sim)
    with aesha3.Device(sim) as dev:
        sim.inject(channel, Fault.SLAVE_ERROR, after_beats=1)
        with pytest.raises((aesha3.DmaError, aesha3.UnsupportedError)) as caught:
            CALLS[name](dev, KEY, data)
        assert not dirty()
        assert not traces(KEY, data) & words(sim.snapshot())
    assert not shows_key(told_by(caught.value) + caplog.text + "".join(capfd.readouterr()))


def test_close_wipes_the_ip(profile, link):
    sim = SimBackend(profile, dma=link == "dma")
    close, sim.close = sim.close, lambda: None
    with aesha3.Device(sim) as dev:
        CALLS["sha3" if dev.has_sha3 else "ecb encrypt"](dev, KEY, KEY)
        assert traces(KEY) & words(sim.snapshot())
    assert not traces(KEY) & words(sim.snapshot())
    close()


@pytest.mark.parametrize("name", CALLS)
def test_cycle_counts_do_not_depend_on_values(profile, link, name):
    fills = [bytes, lambda size: b"\xff" * size, noise, lambda size: noise(size, seed=2)]
    timings = set()
    for fill in fills:
        with opened(profile, link, length_bits=14) as dev:
            for size in (64, 4160):
                CALLS[name](dev, fill(32), fill(size))
            timings.add((dev.backend.clock_cycles, dev.backend.register_accesses, dev.counters()))
    assert len(timings) == 1


def shows_key(text):
    """Tell whether text has four successive bytes of the key, spelled as Python would."""
    squeezed = "".join(text.lower().split()).replace(",", "")
    pieces = [KEY[start : start + 4] for start in range(len(KEY) - 3)]
    spellings = [(p.hex(), repr(p)[2:-1], "".join(map(str, p))) for p in pieces]
    numbers = [str(int.from_bytes(KEY, order)) for order in ("big", "little")]
    return any(form.lower() in squeezed for forms in [*spellings, numbers] for form in forms)


def told_by(error):
    lines = traceback.format_exception(error)
    return "".join([*lines, repr(error), repr(vars(error))])


def test_the_search_knows_a_key_when_it_sees_one():
    for form in (KEY, KEY.hex().upper(), list(KEY), rows(KEY), int.from_bytes(KEY, "big")):
        assert shows_key(f"bad key {form!r}")


def keyed_objects(dev):
    yield HMAC.new(KEY, KEY, SHA3_256, device=dev)
    yield KMAC128.new(key=KEY, device=dev)
    yield SHAKE128.new(KEY, device=dev)
    yield hashlib.sha3_256(KEY, device=dev)
    if dev.capabilities.aes_lanes:
        yield AES.new(KEY, AES.MODE_ECB, device=dev)
        yield ctr(dev, KEY)
        yield CMAC.new(KEY, KEY, AES, device=dev)
        for mode in AES.MODE_CCM, AES.MODE_EAX, AES.MODE_SIV, AES.MODE_OCB:
            yield AES.new(KEY, mode, device=dev)


def test_no_repr_shows_a_key(profile):
    with opened(profile) as dev:
        for keyed in keyed_objects(dev):
            assert not shows_key(f"{keyed} {keyed!r} {dev!r} {dev.transport!r}")


# Each takes the key, in a form or a place that is wrong.
MISTAKES = {
    "aes key": lambda dev, key: AES.new(key, AES.MODE_ECB, device=dev).encrypt(b"odd"),
    "aes mode": lambda dev, key: AES.new(bytes(16), key, device=dev),
    "aes nonce": lambda dev, key: AES.new(KEY, AES.MODE_CTR, nonce=key, device=dev),
    "aes count": lambda dev, key: AES.new(KEY, AES.MODE_CTR, initial_value=key, device=dev),
    "aes counter": lambda dev, key: AES.new(KEY, AES.MODE_CTR, counter=key, device=dev),
    "aes keyword": lambda dev, key: AES.new(KEY, AES.MODE_ECB, secret=key, device=dev),
    "aes extra": lambda dev, key: AES.new(KEY, AES.MODE_ECB, key, device=dev),
    "siv key": lambda dev, key: AES.new(key, AES.MODE_SIV, device=dev).verify(b"tag"),
    "ccm nonce": lambda dev, key: AES.new(KEY, AES.MODE_CCM, key, device=dev),
    "cmac key": lambda dev, key: CMAC.new(key, b"", AES, device=dev).verify(b"tag"),
    "cmac ciphermod": lambda dev, key: CMAC.new(KEY, b"", key, device=dev),
    "hmac key": lambda dev, key: HMAC.new(key, b"", SHA3_256, device=dev).verify(b"tag"),
    "hmac tag": lambda dev, key: HMAC.new(KEY, b"", SHA3_256, device=dev).hexverify(key),
    "hmac digestmod": lambda dev, key: HMAC.new(b"", b"", key, device=dev),
    "kmac key": lambda dev, key: KMAC256.new(key=key, device=dev).verify(b"tag"),
    "hmac_many key": lambda dev, key: dev.hmac_many("sha3_256", key, [None]),
    "hmac_many name": lambda dev, key: dev.hmac_many(key, "sha3_256", [b""]),
    "kmac_many keys": lambda dev, key: dev.kmac_many("KMAC128", [key, b""], [b""] * 2, length=8),
    "kmac_many name": lambda dev, key: dev.kmac_many(key, KEY, [b""], length=8),
    "ctr_many key": lambda dev, key: dev.ctr_many(key, [b"short"], [b""]),
    "ctr_many keys": lambda dev, key: dev.ctr_many([KEY, key], [bytes(16)] * 2, [b"", None]),
    "ctr_many counters": lambda dev, key: dev.ctr_many(bytes(16), [key], [b""]),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_no_refusal_shows_a_key(device, name):
    strided = np.frombuffer(KEY, np.uint8).repeat(2)[::2]
    for key in (KEY, KEY[:31], KEY.hex(), list(KEY), int.from_bytes(KEY, "big"), strided):
        with pytest.raises((TypeError, ValueError, BufferError, aesha3.UnsupportedError)) as caught:
            MISTAKES[name](device, key)
        assert not shows_key(told_by(caught.value)), caught.value
