"""Other designs' figures, each with its source. All are for bare cores, with no bus or driver.

An open core's source says "measured" if it was simulated and put through the Yosys flow of
`aesha3 area`, flattened; the other figures are their authors' own.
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


@dataclass(frozen=True)
class Result:
    """A row of a paper's result table, as printed."""

    design: str
    device: str
    slices: int
    clock_mhz: float | None
    mbit_s: dict[str, float]
    bram36: int = 0
    dsp: int = 0
    power_mw: float | None = None


@dataclass(frozen=True)
class ResultTable:
    source: str
    note: str
    results: tuple[Result, ...]


SLICES_PER_BRAM36 = 128
"""The rate at which Kundi 2020 turns block RAM into equivalent slices."""

PAPER = Paper(
    name="AE$HA-3",
    source="Kundi, Khalid, Aziz, Wang, O'Neill and Liu 2020, Table I",
    device="Virtex-7",
    slices=1250,
    bram36=16,
    clock_mhz=364.26,
    rates={"AES-128": Rate(4 * 128, 20), "SHA3-256": Rate(1088, 24)},
)

RESULT_TABLES = (
    ResultTable(
        "Kundi, Khalid, Aziz, Wang, O'Neill and Liu 2020, Tables I and II",
        "ISE 14.7. The references are its unshared cores.",
        (
            Result(
                "Base Module",
                "Virtex-7",
                285,
                376.88,
                {"Keccak-f[400]": 2713.54, "AES-128": 2412.03},
                bram36=4,
            ),
            Result(
                "Base Module",
                "Virtex-6",
                297,
                332.98,
                {"Keccak-f[400]": 2397.46, "AES-128": 2131.07},
                bram36=4,
                power_mw=190,
            ),
            Result(
                PAPER.name,
                PAPER.device,
                PAPER.slices,
                PAPER.clock_mhz,
                {"SHA3-256": 16513.12, "AES-128": 9325.05},
                bram36=PAPER.bram36,
            ),
            Result(
                "AE$HA-3",
                "Virtex-6",
                1380,
                328.15,
                {"SHA3-256": 14876.13, "AES-128": 8400.64},
                bram36=16,
                power_mw=1070,
            ),
            Result("Reference", "Virtex-6", 358, None, {"Keccak-f[400]": 2610}, power_mw=134),
            Result("Reference", "Virtex-6", 215, None, {"AES-128": 1856}, bram36=4, power_mw=184),
            Result("Reference", "Virtex-6", 1345, None, {"SHA3-256": 13963}, power_mw=790),
        ),
    ),
    ResultTable(
        "Kundi and Aziz 2016, Tables 1 and 2",
        "Table 2 has 80 mW for the compact core on UltraScale, and no rate on Virtex-7.",
        (
            Result("Compact", "Virtex-6", 208, 451.26, {"SHA3-256": 4091}, dsp=58, power_mw=130),
            Result("Compact", "Kintex-7", 205, 463.177, {"SHA3-256": 4199}, dsp=58, power_mw=88),
            Result("Compact", "Virtex-7", 297, 463, {}, dsp=58, power_mw=147),
            Result(
                "Compact", "Virtex UltraScale", 142, 680, {"SHA3-256": 6165}, dsp=42, power_mw=87
            ),
            Result(
                "1600-bit",
                "Virtex UltraScale",
                353,
                526,
                {"SHA3-256": 23840},
                dsp=130,
                power_mw=120,
            ),
        ),
    ),
    ResultTable(
        "Rogawski and Gaj 2012, Table III",
        "Long messages. Its Altera rows have no slices, and are left out.",
        (
            Result("Shared", "Virtex-5", 2505, 261, {"HMAC-Groestl + AES-CTR": 4310}),
            Result("Shared", "Virtex-6", 2221, 276, {"HMAC-Groestl + AES-CTR": 4558}),
        ),
    ),
    ResultTable(
        "Sundal and Chaves 2017, Table 3",
        "The pipelined row disagrees with itself: its clock gives 6.55 Gbit/s, and it prints"
        " 6.06 Mbit/s a slice.",
        (
            Result("Basic", "Virtex-5", 1192, 223, {"SHA3-512": 5350}),
            Result("Generic", "Virtex-5", 1268, 201, {"SHA3-512": 4830}),
            Result("Pipelined", "Virtex-5", 1163, 273, {"SHA3-512": 7800}),
            Result("Unrolled", "Virtex-5", 1967, 287, {"SHA3-512": 13780}),
            Result("Folded", "Virtex-5", 460, 200, {"SHA3-512": 1200}),
        ),
    ),
    ResultTable(
        "Michail, Ioannou and Voyiatzis 2015, Table 1",
        "A message in each stage, padded in software. A Virtex-4 slice has two 4-input LUTs.",
        (
            Result("1-stage", "Virtex-4", 2365, 273, {"SHA3-512": 6552}),
            Result("2-stage", "Virtex-4", 5494, 269, {"SHA3-512": 12912}),
            Result("3-stage", "Virtex-4", 8647, 291, {"SHA3-512": 20952}),
            Result("4-stage", "Virtex-4", 12870, 282, {"SHA3-512": 27072}),
            Result("1-stage", "Virtex-5", 1581, 382, {"SHA3-512": 9168}),
            Result("2-stage", "Virtex-5", 2652, 352, {"SHA3-512": 16896}),
            Result("3-stage", "Virtex-5", 3197, 352, {"SHA3-512": 25344}),
            Result("4-stage", "Virtex-5", 4632, 357, {"SHA3-512": 34272}),
            Result("1-stage", "Virtex-6", 1115, 412, {"SHA3-512": 9888}),
            Result("2-stage", "Virtex-6", 2296, 391, {"SHA3-512": 18768}),
            Result("3-stage", "Virtex-6", 3965, 391, {"SHA3-512": 28152}),
            Result("4-stage", "Virtex-6", 4117, 392, {"SHA3-512": 37632}),
        ),
    ),
)


@dataclass(frozen=True)
class KeccakDesign:
    paper: str
    result: Result
    block_cycles: int
    """With the core kept full, from the paper's text."""


def _designs(paper: str, table: int, device: str, cycles: dict[str, int]) -> list[KeccakDesign]:
    rows = {row.design: row for row in RESULT_TABLES[table].results if row.device == device}
    return [KeccakDesign(f"{paper}, {device}", rows[name], each) for name, each in cycles.items()]


KECCAK_DESIGNS = (
    *_designs("Kundi 2016", 1, "Virtex UltraScale", {"Compact": 120, "1600-bit": 24}),
    *_designs(
        "Sundal 2017", 3, "Virtex-5", {"Basic": 24, "Pipelined": 24, "Unrolled": 12, "Folded": 96}
    ),
    *_designs("Michail 2015", 4, "Virtex-5", {f"{n}-stage": 24 // n for n in range(1, 5)}),
)

# A core that takes one block at a time is as fast with feedback, and a pipeline is not.
_CBC = "AES-128 CBC encrypt"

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
        {"AES-128": Rate(128, 12), _CBC: Rate(128, 12), "AES-256": Rate(128, 16)},
        "both directions, unmasked",
    ),
    OpenCore(
        "zynq-aes",
        "ovpanait/zynq-aes at 21dab208e061, aes_top: measured",
        4011,
        {"AES-128": Rate(128, 15), _CBC: Rate(128, 15), "AES-256": Rate(128, 19)},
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
