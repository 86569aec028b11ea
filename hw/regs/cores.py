"""The hash cores, and the legal values of the top level's parameters."""

from collections.abc import Sequence
from typing import NamedTuple

RING_SLOTS = 8


class Core(NamedTuple):
    name: str
    words: str
    hash: str = "sha3"  # its bit in ALGORITHMS
    lane_bits: int = 64
    ring_rounds: int = 0  # zero for a core that is no ring
    ring_stages: int = 1  # registers in each round
    chained_rounds: int = 1  # done in one cycle, with no register between them
    dsp: str = ""  # the primitive that it instantiates
    shares_xor: bool = False  # it can lend theta's XORs to AES
    inverse_cipher: bool = True  # AES beside it can decrypt
    aes_lanes: int = 0  # the only AES_LANES that it allows; zero for any

    @property
    def slots(self) -> int:
        return RING_SLOTS if self.ring_rounds else 1


# A core's place here is its value of HASH_CORE, so new ones go last.
CORES = (
    Core("BASIC", "basic", shares_xor=True),
    Core("PIPELINED", "pipelined", ring_rounds=1, ring_stages=2),
    Core("UNROLLED", "unrolled", ring_rounds=2, ring_stages=2),
    Core("X2", "ring of two rounds", ring_rounds=2),
    Core("X3", "ring of three rounds", ring_rounds=3),
    Core("X4", "ring of four rounds", ring_rounds=4),
    Core("FOLDED", "folded"),
    Core("DSP_COMPACT", "compact DSP", dsp="DSP48E1"),
    Core("DSP", "DSP", ring_rounds=1, ring_stages=4, dsp="DSP48E2"),
    Core("BASE", "Base Module", hash="keccak_400", lane_bits=16, shares_xor=True),
    Core("GROESTL", "Groestl", hash="groestl_256", inverse_cipher=False, aes_lanes=4),
    Core("DOUBLE", "two rounds a cycle", chained_rounds=2),
)

# Each parameter's default and legal values.
PARAMETERS: dict[str, tuple[int, Sequence[int]]] = {
    "STREAM_BITS": (64, (32, 64, 128)),
    "AES_LANES": (4, range(11)),
    "SHARED_XOR": (1, (0, 1)),
    "HASH_CORE": (0, range(len(CORES))),
    "GHASH": (1, (0, 1)),
    "SERIAL_AES": (1, (0, 1)),
    "FAST_KEYS": (0, (0, 1)),
}
