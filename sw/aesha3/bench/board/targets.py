"""What a projection is held to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from aesha3.bench.board.model import MIB
from aesha3.bench.board.projection import Projection

ZYNQ_AES_MB_S = {"evp_ecb_16": 0.23, "evp_ecb_2k": 25.6, "evp_ecb_64k": 81.7}
"""What ovpanait/zynq-aes measured through OpenSSL on a Zynq-7000: its README at 27fb008e8679."""
_EVP_MB_S = {
    f"evp_{mode}_{size}": mb_s
    for mode in ("ecb", "ctr")
    for size, mb_s in {"16": 0.46, "2k": 35, "64k": 85}.items()
}

MB_S: dict[str, dict[str, float]] = {
    "pynq-z2": {"ctr_64k": 55, "ctr_1m": 110, "ctr_1m_zero_copy": 450, "sha3_1m": 175, **_EVP_MB_S},
    "zcu104": {"ctr_64k": 170, "ctr_1m": 330, "ctr_1m_zero_copy": 1000, "sha3_1m": 500},
}
"""By profile. The others have no targets."""
CPU_LOAD = {"pynq-z2": {"ctr_64m_zero_copy": 0.1}}
INSTRUCTIONS = {"ctr_64": 55_000, "ctr_64k": 70_000}
INSTRUCTIONS |= dict.fromkeys(("evp_ecb_64", "evp_ctr_64", "evp_cbc_64"), 3_000)
COPIED = {"ctr_1m": int(2.3 * MIB)}
SYNCED = dict.fromkeys(("ctr_64k", "ctr_64k_slice"), int(3.1 * 2**16))
"""Off the coherent port. On it, nothing."""
BUFFERS = 16 * MIB

SHARE = 0.75
LIKE = {
    **dict.fromkeys(("gcm_1m", "cbc_encrypt_1m", "cbc_decrypt_1m"), "ctr_1m"),
    **dict.fromkeys(("ctr_hmac_1m", "ctr_hmac_batch"), "ctr_1m_bytes"),
    **dict.fromkeys(("ctr_batch", "cbc_batch", "gcm_batch"), "ctr_1m_bytes"),
    "sha3_batch": "sha3_1m",
}
"""Rows that must reach `SHARE` of another, whose result goes to the same kind of memory."""


@dataclass(frozen=True)
class Check:
    row: str
    figure: str
    value: float
    limit: float
    met: bool | None
    """None where it is not judged."""
    note: str = ""


def judge(projection: Projection) -> list[Check]:
    if projection.profile.name not in MB_S:
        return []
    exact = [Check("driver", "buffers", projection.buffers, BUFFERS, projection.buffers < BUFFERS)]
    synced = dict.fromkeys(SYNCED, 0) if projection.board.coherent else SYNCED
    exact += [*_at_most(projection, "copied", COPIED), *_at_most(projection, "synced", synced)]
    rest = [
        *_rates(projection),
        *_at_most(projection, "instructions", INSTRUCTIONS),
        *_at_most(projection, "cpu_load", CPU_LOAD.get(projection.profile.name, {})),
    ]
    if not projection.by_callgrind:
        rest = [Check(c.row, c.figure, c.value, c.limit, None, "needs valgrind") for c in rest]
    return rest + exact


def _rates(projection: Projection) -> Iterator[Check]:
    for name, row in projection.rows.items():
        if target := MB_S[projection.profile.name].get(name):
            note = f"zynq-aes measured {ZYNQ_AES_MB_S[name]}" if name in ZYNQ_AES_MB_S else ""
            yield Check(name, "mb_s", row.mb_s, target, row.mb_s >= target, note)
        elif like := projection.rows.get(LIKE.get(name, "")):
            least, note = SHARE * like.mb_s, f"{SHARE:.0%} of {LIKE[name]}"
            if row.hardware_mb_s < least:
                note += f"; the hardware allows {row.hardware_mb_s:.0f}"
            met = None if row.hardware_mb_s < least else row.mb_s >= least
            yield Check(name, "mb_s", row.mb_s, least, met, note)


def _at_most(
    projection: Projection, figure: str, limits: dict[str, int] | dict[str, float]
) -> Iterator[Check]:
    for name, limit in limits.items():
        if name in projection.rows:
            value = getattr(projection.rows[name], figure)
            yield Check(name, figure, value, limit, value <= limit)
