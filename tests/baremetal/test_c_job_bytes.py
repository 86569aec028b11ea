"""C and Python send the IP the same bytes for the same work."""

import pytest
from c_driver import ALGORITHMS, Board, gcm_message

from aesha3 import Device, hashlib, layout
from aesha3.Cipher import AES
from aesha3.sim import SimBackend
from reference import noise

IV, NONCE, AAD, TEXT = noise(16, 1), noise(12, 2), noise(21, 3), noise(80, 4)


def without_context(name):
    def call(board, key):
        board.call(name, board.device, key, len(key), TEXT, board.place(TEXT), len(TEXT))

    return call


def with_context(name, *more):
    def call(board, key):
        context = board.new(mode := name.partition("_")[0])
        board.call(f"{mode}_init", context, key, len(key), IV, *more)
        board.crypt(context, TEXT, function=name)

    return call


def seal(board, key):
    message, output = gcm_message(key, NONCE, AAD), board.place(TEXT)
    board.call("gcm_seal", board.device, message, TEXT, output, 75, board.place(IV), 16)


def cipher(mode, way, **options):
    return lambda device, key: getattr(AES.new(key, mode, device=device, **options), way)(TEXT)


def python_seal(device, key):
    AES.new(key, AES.MODE_GCM, nonce=NONCE, device=device).update(AAD).encrypt_and_digest(TEXT[:75])


CIPHERS = {
    "ecb encrypt": (without_context("ecb_encrypt"), cipher(AES.MODE_ECB, "encrypt")),
    "ecb decrypt": (without_context("ecb_decrypt"), cipher(AES.MODE_ECB, "decrypt")),
    "cbc encrypt": (with_context("cbc_encrypt"), cipher(AES.MODE_CBC, "encrypt", iv=IV)),
    "cbc decrypt": (with_context("cbc_decrypt"), cipher(AES.MODE_CBC, "decrypt", iv=IV)),
    "ofb": (with_context("ofb_crypt"), cipher(AES.MODE_OFB, "encrypt", iv=IV)),
    "gcm": (seal, python_seal),
    **{
        f"ctr {width}": (
            with_context("ctr_crypt", width),
            cipher(AES.MODE_CTR, "encrypt", nonce=IV[:-width], initial_value=IV[-width:]),
        )
        for width in (4, 16)
    },
    **{
        f"cfb{8 * size} {way}": (
            with_context(f"cfb_{way}", size),
            cipher(AES.MODE_CFB, way, iv=IV, segment_size=8 * size),
        )
        for size in (1, 16)
        for way in ("encrypt", "decrypt")
    },
}


class Watched:
    """Registers that keep what is written to the window."""

    def __init__(self, registers):
        self.registers, self.sent = registers, bytearray()

    def __getitem__(self, word):
        return self.registers[word]

    def __setitem__(self, word, value):
        if word == layout.WINDOW_IN:
            self.sent += value.to_bytes(4, "little")
        self.registers[word] = value


@pytest.fixture
def sides(library):
    """Each driver, on a window of its own."""
    board = Board(library, dma=False)
    backend = SimBackend(board.sim.profile, dma=False)
    board.sim.core, backend.core = Watched(board.sim.core), Watched(backend.core)
    with Device(backend) as device:
        backend.core.sent.clear()  # of its self-test
        yield board.open(), device


def sent(backend):
    assert backend.core.sent
    return backend.core.sent.hex(" ", 16).split()


@pytest.mark.parametrize("name", CIPHERS)
def test_ciphers(sides, name):
    for key in map(noise, (16, 24, 32)):
        for work, side in zip(CIPHERS[name], sides, strict=True):
            work(side, key)
    assert sent(sides[0].sim) == sent(sides[1].backend)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_hashes(sides, name):
    board, device = sides
    for message in b"", TEXT[:7], 3 * TEXT:
        theirs = hashlib.new(name, message, device=device)
        size = len(theirs.digest(50) if "shake" in name else theirs.digest())
        board.digest(name, message, size)
    assert sent(board.sim) == sent(device.backend)
