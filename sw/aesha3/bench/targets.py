"""What each profile is held to."""

from __future__ import annotations

from aesha3.bench.workloads import CTR_KEY_EACH, CTR_ONE_KEY, HASH_BATCH

BITS_PER_CYCLE: dict[str, dict[str, float]] = {
    "pynq-z2": {"AES-128": 51.0, "AES-256": 36.3, "SHA3-256": 45.1, "SHA3-512": 23.9},
    "zcu104": {"AES-128": 126, "AES-256": 90, "SHA3-256": 45.1, "SHA3-512": 23.9},
}
"""At least, on 1 MiB."""

CYCLES_EACH: dict[str, dict[str, float]] = {
    "pynq-z2": {HASH_BATCH: 30, CTR_ONE_KEY: 16, CTR_KEY_EACH: 48},
    "zcu104": {HASH_BATCH: 28},
}
"""At most, on 5,000 messages of 64 bytes."""

AREA: dict[str, dict[str, dict[str, float]]] = {
    "pynq-z2": {"core": {"lut": 6100, "bram36": 16}, "ip": {"lut": 9000, "arrival_ps": 3200}},
    "zcu104": {"core": {"lut": 8900, "bram36": 40}, "ip": {"arrival_ps": 3200}},
}
"""At most."""
