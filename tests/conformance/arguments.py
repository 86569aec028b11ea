"""Hypothesis strategies for the arguments of a call, good and bad."""

import array
import ctypes
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from reference import Counter, noise


def words(data):
    return np.frombuffer(bytearray(data), np.uint8 if len(data) % 4 else np.uint32).reshape(1, -1)


def strided(data):
    return memoryview(bytearray(2 * max(len(data), 2)))[::2]


# How to make each kind of buffer for us, and for the references. pycryptodome refuses or
# miscounts some that we accept, and gets the same bytes in a plain one.
GOOD = {
    "bytes": (bytes, bytes),
    "bytearray": (bytearray, bytearray),
    "read-only view": (memoryview, memoryview),
    "unaligned view": (lambda data: memoryview(bytearray(b"." + data))[1:],) * 2,
    "read-only numpy": (lambda data: np.frombuffer(data, np.uint8), bytes),
    "numpy words": (words, bytearray),
    "array": (lambda data: array.array("B" if len(data) % 2 else "H", data), bytearray),
    "ctypes": (lambda data: (ctypes.c_ubyte * len(data)).from_buffer_copy(data), bytearray),
    "device": (bytearray, bytearray),  # `Buffer.make` moves ours to DMA memory
}
# None is empty or zero, which pycryptodome's constructors take for no data at all.
BAD = {
    "text": (lambda data: "x" * (len(data) or 1),) * 2,
    "number": (lambda data: len(data) + 1,) * 2,
    "strided": (strided, strided),
}
OURS, THEIRS = 0, 1


class Buffer(NamedTuple):
    """A recipe, because each side needs a buffer of its own."""

    kind: str
    size: int
    seed: int

    def make(self, side, device):
        buffer = (GOOD | BAD)[self.kind][side](noise(self.size, self.seed))
        if (self.kind, side) != ("device", OURS):
            return buffer
        allocated = device.allocate(self.size)
        allocated[:] = buffer
        return allocated


def mostly(usual, rare):
    return st.integers(0, 7).flatmap(lambda roll: rare if roll == 7 else usual)


def one_of(usual, rare):
    return mostly(st.sampled_from(usual), st.sampled_from(rare))


good_kinds = st.sampled_from(list(GOOD))
kinds = mostly(good_kinds, st.sampled_from(list(BAD)))
no_strides = kinds.filter(lambda kind: kind != "strided")


def buffers(sizes, kinds=good_kinds):
    return st.builds(Buffer, kinds, sizes, st.integers(0, 255))


def some(**options):
    """Draw any subset of these keyword arguments."""
    return st.fixed_dictionaries({}, optional=options)


block_edges = st.builds(
    int.__add__, st.sampled_from([72, 104, 136, 144, 168, 272, 336]), st.integers(-2, 1)
)
short_sizes = st.integers(0, 40) | block_edges
# The driver changes its path near 4 KiB, and past 64 KiB it suspends a hash and stops copying.
sizes = mostly(short_sizes, st.integers(3600, 4200) | st.integers(65_000, 70_000))
messages = buffers(sizes, kinds)
lengths = mostly(sizes, st.sampled_from([-1, 1.0, "1", None]))

aes_keys = buffers(one_of([16, 24, 32], [0, 15, 20, 33]))


@st.composite
def ctr_options(draw):
    """Draw a nonce and a first value, or a counter of any shape. A carry or a wrap is near."""
    width = draw(st.integers(1, 16))
    ones = 256 ** draw(st.integers(1, width)) - 1
    value = (draw(st.integers(0, 256**width - 1)) | ones) - draw(st.integers(0, 20))
    fixed_size = max(16 - width + draw(mostly(st.just(0), st.sampled_from([-1, 1]))), 0)
    if draw(st.booleans()):
        start = st.sampled_from([value, value.to_bytes(width, "big")])
        options = draw(some(initial_value=mostly(start, st.just(256**width))))
        # pycryptodome cannot take a view as a nonce.
        no_views = good_kinds.filter(lambda kind: "view" not in kind)
        return {"nonce": draw(buffers(st.just(fixed_size), no_views)), **options}
    fixed, cut = noise(fixed_size), draw(st.integers(0, fixed_size))
    counter = Counter.new(8 * width, fixed[:cut], fixed[cut:], value, draw(st.booleans()))
    return {"counter": counter, **draw(mostly(st.just({}), some(nonce=st.just(b""))))}
