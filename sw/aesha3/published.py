"""Other designs' figures, each with its source. All are for bare cores, with no bus or driver.

An open core's source says "measured" if it was simulated and put through the Yosys flow of
`aesha3.area`, flattened; the other figures are their authors' own.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rate:
    bits: int
    cycles: int

    @property
    def bits_per_cycle(self) -> float:
        return self.bits / self.cycles


@dataclass(frozen=True)
class Paper:
    """A paper's design, after place and route by a vendor's tool."""

    name: str
    source: str
    device: str
    slices: int
    bram36: int
    clock_mhz: float
    rates: dict[str, Rate]


@dataclass(frozen=True)
class OpenCore:
    name: str
    source: str
    lut: int | None
    rates: dict[str, Rate]
    note: str


PAPER = Paper(
    name="AE$HA-3",
    source="Kundi, Khalid, Aziz, Wang, O'Neill and Liu 2020, Table I",
    device="Virtex-7",
    slices=1250,
    bram36=16,
    clock_mhz=364.26,
    rates={"AES-128": Rate(4 * 128, 20), "SHA3-256": Rate(1088, 24)},
)

OPEN_CORES = (
    OpenCore(
        "cjdrake/AES",
        "cjdrake/AES at 24ba3e8b11aa, aes_cipher: area measured, cycles read from the RTL",
        8427,
        {"AES-128": Rate(128, 1)},
        "encrypts only, no key schedule; 10,921 LUTs more decrypt",
    ),
    OpenCore(
        "tiny_aes 128",
        "freecores/tiny_aes at faf2afb2bcb6, aes_128: measured",
        11835,
        {"AES-128": Rate(128, 1)},
        "encrypts only",
    ),
    OpenCore(
        "tiny_aes 192",
        "freecores/tiny_aes at faf2afb2bcb6: its documentation",
        None,
        {"AES-192": Rate(128, 1)},
        "encrypts only",
    ),
    OpenCore(
        "Vitis AES-256",
        "Xilinx/Vitis_Libraries at 3f2c823df511, security/docs/src/guide_L1/internals/ctr.rst",
        17221,
        {"AES-256": Rate(128, 1)},
        "CTR only; LUTs by the vendor's tool",
    ),
    OpenCore(
        "OpenTitan AES",
        "lowRISC/opentitan at 34ceb5eb5687, aes_cipher_core: measured",
        5984,
        {"AES-128": Rate(128, 12), "AES-256": Rate(128, 16)},
        "both directions, unmasked",
    ),
    OpenCore(
        "zynq-aes",
        "ovpanait/zynq-aes at 21dab208e061, aes_top: measured",
        4011,
        {"AES-128": Rate(128, 15), "AES-256": Rate(128, 19)},
        "both directions",
    ),
    OpenCore(
        "secworks/aes",
        "secworks/aes at 80dc4718e1dc, aes_core: measured",
        3860,
        {"AES-128": Rate(128, 53), "AES-256": Rate(128, 73)},
        "both directions",
    ),
    OpenCore(
        "Adams Bridge",
        "chipsalliance/adams-bridge at c4a921cfbc95, abr_sha3: measured",
        12164,
        {"SHA3-256": Rate(1088, 17), "SHA3-512": Rate(576, 13)},
        "two rounds a cycle, unmasked",
    ),
    OpenCore(
        "freecores/sha3",
        "freecores/sha3 at c25a5befc75e, keccak: measured",
        8808,
        {"SHA3-512": Rate(576, 12)},
        "two rounds a cycle; Keccak's padding, not SHA-3's",
    ),
    OpenCore(
        "OpenTitan SHA-3",
        "lowRISC/opentitan at 34ceb5eb5687, sha3: measured",
        8204,
        {"SHA3-256": Rate(1088, 43), "SHA3-512": Rate(576, 35)},
        "unmasked",
    ),
)


def fastest_open_core(algorithm: str) -> OpenCore | None:
    """Return the core with the most bits a cycle, and of equals the first listed."""
    cores = [core for core in OPEN_CORES if algorithm in core.rates]
    return max(cores, key=lambda core: core.rates[algorithm].bits_per_cycle, default=None)
