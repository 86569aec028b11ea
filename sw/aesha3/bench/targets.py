"""What each profile is held to."""

from __future__ import annotations

from aesha3.bench.workloads import (
    CBC_MIXED,
    CBC_PAGES,
    CBC_SERIAL,
    CCM,
    CFB_DECRYPT,
    CFB_ENCRYPT,
    CMAC,
    CTR_KEY_EACH,
    CTR_ONE_KEY,
    GCM_LARGE,
    GCM_LONG,
    GCM_SIV,
    HASH_BATCH,
    HASH_MIXED,
    HASH_PAGES,
    HMAC_BATCH,
    KANGAROO,
    OCB,
    OFB,
    SEAL_LARGE,
    SEAL_LONG,
    SEAL_SMALL,
    SHAKE_BATCH,
    TURBO,
    XTS_DECRYPT,
    XTS_ENCRYPT,
)

_SERIAL: dict[str, float] = {CBC_SERIAL: 12, CFB_ENCRYPT: 12, OFB: 12, CMAC: 12, CCM: 9}

_TEN_LANES: dict[str, float] = {
    "AES-128": 126,
    "AES-256": 90,
    **_SERIAL,
    CBC_PAGES: 120,
    CBC_MIXED: 110,
    GCM_LONG: 120,
    GCM_LARGE: 115,
    XTS_ENCRYPT: 118,
    XTS_DECRYPT: 118,
    CFB_DECRYPT: 120,
    OCB: 50,
    GCM_SIV: 50,
}

BITS_PER_CYCLE: dict[str, dict[str, float]] = {
    "pynq-z2": {
        "AES-128": 51.0,
        "AES-256": 36.3,
        "SHA3-256": 45.1,
        "SHA3-512": 23.9,
        TURBO: 60,
        **_SERIAL,
        CBC_PAGES: 50,
        CBC_MIXED: 45,
        GCM_LONG: 50,
        GCM_LARGE: 48,
        XTS_ENCRYPT: 49,
        XTS_DECRYPT: 49,
        CFB_DECRYPT: 50,
        OCB: 20,
        GCM_SIV: 20,
        SEAL_LONG: 22,
    },
    "zcu104": {**_TEN_LANES, "SHA3-256": 45.1, "SHA3-512": 23.9, TURBO: 108},
    "zcu104-fast": {**_TEN_LANES, "SHA3-256": 90},
    "zcu104-multi": {
        "AES-128": 126,
        "AES-256": 90,
        HASH_PAGES: 115,
        HASH_MIXED: 100,
        KANGAROO: 115,
        SEAL_LONG: 44,
        SEAL_LARGE: 75,
    },
    "groestl": {SEAL_LONG: 16.4, SEAL_LARGE: 13.8, SEAL_SMALL: 1.9},
    "base": {"AES-128": 12.7, "Keccak-r144c256": 7.1},
}
"""At least, on 1 MiB or on a batch of 1,000 messages.

KangarooTwelve takes 4 MiB. XTS, CFB decryption, OCB and GCM-SIV take 256 KiB, and CFB encryption,
OFB, CMAC and CCM 32 KiB.
"""

CYCLES_EACH: dict[str, dict[str, float]] = {
    "pynq-z2": {
        HASH_BATCH: 30,
        CTR_ONE_KEY: 16,
        CTR_KEY_EACH: 32,
        HMAC_BATCH: 52,
        SHAKE_BATCH: 122,
    },
    "zcu104": {HASH_BATCH: 28},
    "zcu104-multi": {HASH_BATCH: 9, CTR_KEY_EACH: 16, HMAC_BATCH: 14, SHAKE_BATCH: 60},
}
"""At most, on a batch of 5,000 short messages."""

_TIMING: dict[str, float] = {"arrival_ps": 3200, "levels": 5, "big_net_levels": 1}

AREA: dict[str, dict[str, dict[str, float]]] = {
    "pynq-z2": {"core": {"lut": 6100, "bram36": 16}, "ip": {"lut": 18_500, **_TIMING}},
    "zcu104": {"core": {"lut": 8900, "bram36": 40}, "ip": {"lut": 24_000, **_TIMING}},
    "zcu104-multi": {"ip": _TIMING},
    "zcu104-fast": {"ip": {"levels": 8, "levels_beside_round": 5, "big_net_levels": 1}},
    "base": {"core": {"lut": 2000, "bram36": 4}, "ip": {"arrival_ps": 3200}},
    "groestl": {"core": {"lut": 8400}},
    "keccak-basic": {"core": {"lut": 4000}},
    "keccak-pipelined": {"core": {"lut": 4000}},
    "keccak-unrolled": {"core": {"lut": 6300}},
    "keccak-x2": {"core": {"lut": 6300}},
    "keccak-double": {"core": {"lut": 6300}},
    "keccak-x3": {"core": {"lut": 8600}},
    "keccak-x4": {"core": {"lut": 10_900}},
    "keccak-dsp-compact": {"core": {"lut": 2600, "dsp": 58}},
    "keccak-dsp": {"core": {"lut": 1800, "dsp": 130}},
}
"""At most."""

BLOCK_CYCLES = {
    "keccak-basic": 24,
    "keccak-pipelined": 24,
    "keccak-unrolled": 12,
    "keccak-x2": 12,
    "keccak-x3": 8,
    "keccak-x4": 6,
    "keccak-folded": 96,
    "keccak-dsp-compact": 192,
    "keccak-dsp": 24,
    "keccak-double": 12,
    "zcu104-fast": 12,
}
"""At most, with the core kept full."""

BELOW: dict[str, tuple[str, float, list[str]]] = {
    "keccak-pipelined": ("arrival_ps", 0.9, ["keccak-basic"]),
    "keccak-folded": ("lut", 1, [n for n in BLOCK_CYCLES if "dsp" not in n and "folded" not in n]),
}
"""A core's figure that must be below a share of the least among other profiles."""
