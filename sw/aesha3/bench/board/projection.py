"""Each call's projected speed on a profile's board, under the pynq release that is worst for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from aesha3.bench.board import calls, counting, evp, model, probe
from aesha3.bench.board.machine import Counts
from aesha3.errors import ToolError
from aesha3.profiles import Profile

ROWS = calls.CALLS | evp.CALLS


@dataclass(frozen=True)
class Row:
    """The counts are each the most under any release."""

    work: str
    size: int
    mb_s: float
    mb_s_by_release: dict[str, float]
    hardware_mb_s: float
    """What the IP's cycles and the DMA's rate would allow by themselves."""
    cpu_mb_s: float | None
    """The board's own CPU at the same algorithm, where the model has a figure."""
    cpu_load: float
    instructions: int
    copied: int
    synced: int
    faults: int
    system_calls: int
    accesses: int
    transfers: int
    sleeps: int
    cycles: int


@dataclass(frozen=True)
class Projection:
    profile: Profile
    board: model.Board
    by_callgrind: bool
    """Otherwise instructions are scaled from CPU time, and vary from run to run."""
    buffers: int
    rows: dict[str, Row]

    @property
    def cpu_wins_below(self) -> dict[str, int | None]:
        """The size in bytes for each of OpenSSL's algorithms, or None if the CPU always wins."""
        rates = {name: row.mb_s for name, row in self.rows.items()}
        return evp.break_even(rates, self.board.constants)


def project(
    profile: Profile, names: Sequence[str] = (), board: model.Board | None = None
) -> Projection:
    """Project the named rows, or all. `board` replaces the profile's."""
    board = board or model.board(profile.board)
    valgrind = probe.find_valgrind()
    if not valgrind and evp.CALLS.keys() & names:
        raise ToolError("OpenSSL's rows need valgrind")
    names = calls.chosen(profile.algorithms, names, ROWS if valgrind else calls.CALLS)
    if evp.CALLS.keys() & names:
        evp.build()  # a missing header shows before the long runs
    rows, buffers = {}, 0
    # C calls XRT itself, so pynq's release makes no difference to it.
    for table, releases in ((calls.CALLS, board.releases), (evp.CALLS, board.releases[-1:])):
        if not (some := [name for name in names if name in table]):
            continue
        runs = {each: counting.count(profile, board, each, some, valgrind) for each in releases}
        for name in some:
            counts = {each: run.calls[name] for each, run in runs.items()}
            rows[name] = _row(name, counts, profile, board)
        buffers = max(buffers, *(run.buffers for run in runs.values()))
    return Projection(profile, board, bool(valgrind), buffers, rows)


def _row(name: str, counts: dict[str, Counts], profile: Profile, board: model.Board) -> Row:
    call = ROWS[name]
    rates = {release: call.size / each.seconds / 1e6 for release, each in counts.items()}
    most = {
        field: round(max(getattr(each, field) for each in counts.values()))
        for field in vars(Counts()).keys() - {"seconds", "asleep"}
    }
    dma_mb_s = board.constants["dma_mb_s"]
    return Row(
        work=call.work,
        size=call.size,
        mb_s=min(rates.values()),
        mb_s_by_release=rates,
        hardware_mb_s=min(call.size / most["cycles"] * profile.clock_mhz, dma_mb_s),
        cpu_mb_s=_cpu_mb_s(call, board),
        cpu_load=max(1 - each.asleep / each.seconds for each in counts.values()),
        **most,
    )


def _cpu_mb_s(call: calls.Call, board: model.Board) -> float | None:
    """The constants are for long messages, in CTR or SHA3-256 alone. OpenSSL adds little."""
    if call.name in evp.CALLS:
        return board.constants.get(evp.kind_of(call.name).cpu_constant or "")
    constant = {"ctr": "cpu_aes_mb_s", "sha3": "cpu_sha3_mb_s"}.get("+".join(call.needs))
    return board.constants[constant] if constant and call.size >= calls.PACKET else None
