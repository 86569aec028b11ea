"""The C driver, through ctypes, on a board that is the simulator."""

import ctypes
import mmap
from ctypes import CFUNCTYPE, c_size_t, c_uint, c_uint32, c_void_p
from enum import IntEnum

from aesha3 import profiles
from aesha3.sim import SimBackend
from reference import AES

CORE, DMA = 0x4000_0000, 0x4001_0000
ALGORITHMS = ["sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256"]
TIMEOUT_TICKS = 20_000

Error = IntEnum(
    "Error",
    "OK ARGUMENT STATE COUNTER IDENTITY VERSION TIMEOUT DMA REFUSED DISTURBED UNSUPPORTED "
    "TAG LENGTH UNAVAILABLE REUSE",
    start=0,
)

_HOOKS = {
    "read": CFUNCTYPE(c_uint32, c_size_t),
    "write": CFUNCTYPE(None, c_size_t, c_uint32),
    "dma_address": CFUNCTYPE(c_uint32, c_size_t, c_size_t),
    "flush": CFUNCTYPE(None, c_size_t, c_size_t),
    "invalidate": CFUNCTYPE(None, c_size_t, c_size_t),
    "start_timer": CFUNCTYPE(c_uint32),
    "ticks": CFUNCTYPE(c_uint32),
}


class Config(ctypes.Structure):
    _fields_ = (
        ("registers", c_size_t),
        ("dma", c_size_t),
        ("dma_length_bits", c_uint),
        ("buffer", c_size_t),
        ("buffer_size", c_size_t),
        ("port", c_void_p),
    )


class Message(ctypes.Structure):
    _fields_ = tuple(
        field
        for name in ("key", "nonce", "aad")
        for field in ((name, ctypes.c_char_p), (f"{name}_size", c_size_t))
    )


def gcm_message(key, nonce, aad=b""):
    return ctypes.byref(Message(key, len(key), nonce, len(nonce), aad, len(aad)))


class DriverError(Exception):
    pass


def sizes(rng, count, step):
    """Yield sizes at the edges of a block and of the driver's areas, and between."""
    edges = [0, 1, step - 1, step, step + 1, 2 * step, 512, 2047, 2048, 2049, 4096]
    for _ in range(count):
        yield rng.choice([rng.choice(edges), rng.randrange(40), rng.randrange(5000)])


def anywhere(rng):
    return rng.choice([0, 0, 1, 16, 63, None])


class Board:
    """The memory that the DMA reaches starts with the driver's buffer. The rest is for `place`."""

    def __init__(self, library, profile="pynq-z2", *, dma=True, length_bits=26, buffer_size=6144):
        self.library = library
        self.sim = SimBackend(profiles.load(profile), length_bits=length_bits, seed=3)
        self.cpu = mmap.mmap(-1, 256 * 1024)  # aligned, which the simulator's side need not be
        self.cpu[:] = b"\xee" * len(self.cpu)
        self.base = ctypes.addressof(ctypes.c_char.from_buffer(self.cpu))
        self.memory = self.sim.allocate(len(self.cpu))
        self.config = Config(CORE, DMA if dma else 0, length_bits, self.base, buffer_size)
        self.device = self.new("device")
        self.free = buffer_size
        self.forged = {}
        """Values that registers, by address, give in place of their own."""
        self.flushed = []
        self.failures = []
        self._hooks = {name: kind(self._guarded(name)) for name, kind in _HOOKS.items()}
        for name, hook in self._hooks.items():
            c_void_p.in_dll(library, f"hook_{name}").value = ctypes.cast(hook, c_void_p).value

    def constant(self, name):
        return c_size_t.in_dll(self.library, name).value

    def new(self, kind):
        size = self.constant(f"{kind}_size")
        return ctypes.create_string_buffer(b"\xee" * size, size)

    def place(self, data, offset=0):
        """Copy `data` to `offset` bytes into a cache line, or if None out of the DMA's reach."""
        kind = ctypes.c_char * len(data)
        if offset is None:
            return kind.from_buffer_copy(data)
        if self.free + len(data) + 128 > len(self.cpu):
            self.free = self.config.buffer_size
        start = (self.free + 63 & -64) + offset
        self.free = start + len(data)
        self.cpu[start : self.free] = data
        return kind.from_buffer(self.cpu, start)

    def attempt(self, name, *arguments):
        arguments = [c_size_t(a) if isinstance(a, int) else a for a in arguments]
        error = Error(self.library[f"aesha3_{name}"](*arguments))
        assert not self.failures
        return error

    def call(self, name, *arguments):
        if error := self.attempt(name, *arguments):
            raise DriverError(error.name)

    def open(self):
        self.call("open", self.device, ctypes.byref(self.config))
        return self

    def _give(self, name, *arguments, size, offset):
        """Call a function that ends with an output and its size, and check the bytes after it."""
        output = self.place(b"\xee" * (size + 1), offset)
        self.call(name, self.device, *arguments, output, size)
        assert output.raw[size:] == b"\xee"
        return output.raw[:size]

    def ecb(self, direction, key, data, offset=0):
        source = self.place(data, offset)
        return self._give(f"ecb_{direction}", key, len(key), source, size=len(data), offset=offset)

    def ctr(self, key, block, counter_size=16):
        context = self.new("ctr")
        self.call("ctr_init", context, key, len(key), block, counter_size)
        return context

    def cbc(self, key, iv):
        context = self.new("cbc")
        self.call("cbc_init", context, key, len(key), iv)
        return context

    def gcm(self, key, nonce):
        context = self.new("gcm")
        self.call("gcm_init", self.device, context, key, len(key), nonce, len(nonce))
        return context

    def crypt(self, context, data, offset=0, function="ctr_crypt"):
        source = self.place(data, offset)
        return self._give(function, context, source, size=len(data), offset=offset)

    def aad(self, context, data, offset=0):
        self.call("gcm_aad", self.device, context, self.place(data, offset), len(data))

    def tag(self, context, size=16):
        return self._give("gcm_final", context, size=size, offset=1)

    def digest(self, name, message, size, offset=0):
        arguments = ALGORITHMS.index(name) + 1, self.place(message, offset), len(message)
        return self._give("digest", *arguments, size=size, offset=offset)

    def hash(self, name):
        context = self.new("hash")
        self.call("hash_init", context, ALGORITHMS.index(name) + 1)
        return context

    def update(self, context, data, offset=0):
        self.call("hash_update", self.device, context, self.place(data, offset), len(data))

    def final(self, context, size, offset=0):
        return self._give("hash_final", context, size=size, offset=offset)

    def shake(self, context, size, offset=0):
        return self._give("shake_read", context, size=size, offset=offset)

    def progress(self):
        """Return how many bytes the last call completed, and how many it spoiled."""
        return tuple((c_size_t * 2).from_buffer(self.device, self.constant("progress_offset")))

    def transfers(self):
        return ctypes.c_uint64.from_buffer(self.device, self.constant("counters_offset")).value

    def buffer_is_wiped(self):
        size = self.config.buffer_size
        return self.cpu[:size] == self.sim.dma_contents()[self.memory.address][:size] == bytes(size)

    # The platform.

    def _guarded(self, name):
        def hook(*arguments):
            try:
                return getattr(self, name)(*arguments)
            except Exception as error:  # noqa: BLE001 (it cannot pass through C)
                self.failures.append(error)
                return 0

        return hook

    def _register(self, address):
        return (self.sim.dma if address >= DMA else self.sim.core), address % 0x1_0000 // 4

    def read(self, address):
        block, word = self._register(address)
        return self.forged.get(address, block[word])

    def write(self, address, value):
        block, word = self._register(address)
        block[word] = value

    def dma_address(self, pointer, size):
        start = pointer - self.base
        return self.memory.address + start if 0 <= start <= len(self.cpu) - size else 0

    def flush(self, pointer, size):
        start = pointer - self.base
        self.flushed.append(pointer)
        self.memory.view[start : start + size] = self.cpu[start : start + size]
        self.memory.flush(start, size)

    def invalidate(self, pointer, size):
        start = pointer - self.base
        assert start % 64 == size % 64 == 0, "part of a cache line was invalidated"
        self.memory.view[start : start + size] = self.cpu[start : start + size]
        self.memory.invalidate(start, size)
        self.cpu[start : start + size] = self.memory.view[start : start + size]

    def start_timer(self):
        return TIMEOUT_TICKS

    def ticks(self):
        # It wraps early in every test.
        return (self.sim.clock_cycles + self.sim.register_accesses - 3000) % 2**32


def xts(way, key, tweak, data):
    """IEEE 1619 from pycryptodome's ECB."""
    first, second = (AES.new(k, AES.MODE_ECB) for k in (key[: len(key) // 2], key[len(key) // 2 :]))
    masks = [int.from_bytes(second.encrypt(tweak), "little")]
    whole, tail = divmod(len(data), 16)
    for _ in range(whole):
        masks.append(masks[-1] << 1 ^ (masks[-1] >> 127) * (2**128 | 0x87))
    if tail and way == "decrypt":
        masks[-2:] = masks[-1], masks[-2]

    def block(text, mask):
        mask = mask.to_bytes(16, "little")
        return strxor(getattr(first, way)(strxor(text, mask)), mask)

    blocks = [block(data[16 * i : 16 * i + 16], masks[i]) for i in range(whole)]
    if tail:
        blocks[-1:] = block(data[-tail:] + blocks[-1][tail:], masks[-1]), blocks[-1][:tail]
    return b"".join(blocks)


def strxor(left, right):
    return bytes(a ^ b for a, b in zip(left, right, strict=True))
