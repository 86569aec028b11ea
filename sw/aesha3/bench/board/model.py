"""The boards' constants, with their sources. Only a measurement may change one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

MIB = 2**20
PAGE = 4096


class Constant(NamedTuple):
    meaning: str
    zynq_7000: float
    zynq_mp: float
    source: str


_GUESS = "a guess"
_CRYPTOGAMS = "calculated from the cycles a byte in the headers of OpenSSL's ARM code"

CONSTANTS = {
    "mips": Constant(
        "million instructions a second", 200, 500, "PYNQ forum thread 389; A53 scaled"
    ),
    "copy_ms": Constant(
        "ms to copy or zero a MiB",
        3.5,
        0.8,
        "zynq-xdma issue 10, Genode issue 4456, udmabuf issue 16",
    ),
    "sync_ms": Constant(
        "ms to sync a MiB",
        2,
        0.25,
        "RSoC's Zynq DMA article, indirectly; ikwzm's Ultra96 example 2",
    ),
    "access_us": Constant("us for a register access on the bus", 0.25, 0.2, _GUESS),
    "system_call_us": Constant("us for a system call", 1, 0.4, _GUESS),
    "wake_us": Constant("us to wake from a sleep", 60, 30, _GUESS),
    "fault_us": Constant("us for the first touch of a page", 10, 3, _GUESS),
    "dma_mb_s": Constant("MB/s of the DMA, each way", 600, 4000, _GUESS),
    "cpu_aes_mb_s": Constant("MB/s of the CPU's AES-128", 30, 900, _CRYPTOGAMS),
    "cpu_sha3_mb_s": Constant("MB/s of the CPU's SHA3-256", 25, 92, _CRYPTOGAMS),
}


@dataclass(frozen=True)
class Board:
    name: str
    processor: str
    """The processing system's type in a ``.hwh`` file."""
    coherent: bool
    """Whether our block design puts the DMA on the coherent port."""
    releases: tuple[str, ...]
    """Of pynq, that have an image for it."""
    constants: dict[str, float]


BOARDS = {
    "pynq-z2": Board(
        name="pynq-z2",
        processor="processing_system7",
        coherent=True,
        releases=("3.0.1", "3.1"),
        constants={name: each.zynq_7000 for name, each in CONSTANTS.items()},
    ),
    "zcu104": Board(
        name="zcu104",
        processor="zynq_ultra_ps_e",
        coherent=False,
        releases=("3.0.1", "3.1", "4.0"),
        constants={name: each.zynq_mp for name, each in CONSTANTS.items()},
    ),
}


def board(name: str) -> Board:
    if name not in BOARDS:
        raise ValueError(f"there is no model of the board {name!r}, only of {', '.join(BOARDS)}")
    return BOARDS[name]
