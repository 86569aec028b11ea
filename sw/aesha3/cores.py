"""The hash cores, and the top level's parameters.

Generated from hw/regs by `make generate`. Do not edit.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Core(NamedTuple):
    name: str
    words: str
    hash: str
    lane_bits: int
    ring_rounds: int
    ring_stages: int
    chained_rounds: int
    dsp: str
    shares_xor: bool
    inverse_cipher: bool
    aes_lanes: int
    slots: int


BASIC = 0
PIPELINED = 1
UNROLLED = 2
X2 = 3
X3 = 4
X4 = 5
FOLDED = 6
DSP_COMPACT = 7
DSP = 8
BASE = 9
GROESTL = 10
DOUBLE = 11

CORES = (
    Core("BASIC", "basic", "sha3", 64, 0, 1, 1, "", True, True, 0, 1),
    Core("PIPELINED", "pipelined", "sha3", 64, 1, 2, 1, "", False, True, 0, 8),
    Core("UNROLLED", "unrolled", "sha3", 64, 2, 2, 1, "", False, True, 0, 8),
    Core("X2", "ring of two rounds", "sha3", 64, 2, 1, 1, "", False, True, 0, 8),
    Core("X3", "ring of three rounds", "sha3", 64, 3, 1, 1, "", False, True, 0, 8),
    Core("X4", "ring of four rounds", "sha3", 64, 4, 1, 1, "", False, True, 0, 8),
    Core("FOLDED", "folded", "sha3", 64, 0, 1, 1, "", False, True, 0, 1),
    Core("DSP_COMPACT", "compact DSP", "sha3", 64, 0, 1, 1, "DSP48E1", False, True, 0, 1),
    Core("DSP", "DSP", "sha3", 64, 1, 4, 1, "DSP48E2", False, True, 0, 8),
    Core("BASE", "Base Module", "keccak_400", 16, 0, 1, 1, "", True, True, 0, 1),
    Core("GROESTL", "Groestl", "groestl_256", 64, 0, 1, 1, "", False, False, 4, 1),
    Core("DOUBLE", "two rounds a cycle", "sha3", 64, 0, 1, 2, "", False, True, 0, 1),
)

DEFAULTS = {
    "STREAM_BITS": 64,
    "AES_LANES": 4,
    "SHARED_XOR": 1,
    "HASH_CORE": 0,
    "GHASH": 1,
    "SERIAL_AES": 1,
    "FAST_KEYS": 0,
}
LEGAL: dict[str, Sequence[int]] = {
    "STREAM_BITS": (32, 64, 128),
    "AES_LANES": range(11),
    "SHARED_XOR": (0, 1),
    "HASH_CORE": range(12),
    "GHASH": (0, 1),
    "SERIAL_AES": (0, 1),
    "FAST_KEYS": (0, 1),
}
