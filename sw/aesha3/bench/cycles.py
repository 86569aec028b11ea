"""The cycle benchmark: every algorithm's rate, beside its target and the published figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from aesha3 import Device, published
from aesha3.bench import libraries, targets, workloads
from aesha3.bench.meter import Meter

BITS_PER_CYCLE = "bits/cycle"
CYCLES_EACH = "cycles each"


@dataclass(frozen=True)
class Row:
    work: str
    size: int
    messages: int | None
    cycles: int
    seconds: float
    """The call's time on the host's clock."""
    unit: str
    """Of `measured`, `target`, `paper` and `best_open`. A published core's "each" is a block."""
    measured: float
    target: float | None
    met: bool | None
    paper: float | None
    best_open: float | None
    best_open_core: str | None
    projected_gbit_s: float | None
    """At the `clock_mhz` given to `measure`, if nothing else holds the device up."""


def measure(
    device: Device,
    names: Sequence[str] = (),
    *,
    quick: bool = False,
    clock_mhz: float | None = None,
) -> list[Row]:
    """Run the named workloads, or all. A `quick` run is a sixteenth the size, with no targets."""
    scale = 16 if quick else 1
    todo = workloads.bulk(2**20 // scale) + workloads.twelve_rounds(2**20 // scale)
    todo += workloads.batches(5000 // scale)
    todo += workloads.long_batches(1000 // scale) + workloads.other_hashes()
    todo += workloads.gcm(2**20 // scale, 1000 // scale)
    todo += workloads.other_modes(2**18 // scale) + workloads.sectors(2**18 // scale)
    mac = "SHA3-256" if device.has_sha3 else libraries.GROESTL
    if device.default_hash in device.hashes:
        todo += workloads.sealing(mac, 2**20 // scale, 1000 // scale)
    todo = [workload for workload in todo if workload.runs_on(device)]
    known = [workload.name for workload in todo]
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"no row is named {unknown[0]!r}; there are {', '.join(map(repr, known))}")
    todo = [workload for workload in todo if workload.name in (names or known)]
    return [_measure(device, workload, quick, clock_mhz) for workload in todo]


def checked(device: Device, workload: workloads.Workload) -> Meter:
    """Return what a workload took, if its result is pycryptodome's or the known one."""
    meter = Meter(device)
    result = meter.call(workload.run, libraries.OnDevice(device))
    if workload.answer:
        libraries.check(workload.name, workloads.fingerprint(result), workload.answer)
    else:
        libraries.check(workload.name, result, workload.run(libraries.reference()))
    return meter


def _measure(
    device: Device, workload: workloads.Workload, quick: bool, clock_mhz: float | None
) -> Row:
    meter = checked(device, workload)
    algorithm, profile = workload.algorithm, device.profile
    messages = None if workload.by_rate else workload.messages
    bits_per_cycle = 8 * workload.size / meter.cycles
    measured = meter.cycles / messages if messages else bits_per_cycle

    target = met = None
    if profile and not quick:
        table = targets.CYCLES_EACH if messages else targets.BITS_PER_CYCLE
        target = table.get(profile.name, {}).get(workload.name if workload.messages else algorithm)
    if target:
        met = measured <= target if messages else measured >= target

    def in_unit(rate: published.Rate | None) -> float | None:
        if rate is None:
            return None
        return rate.cycles if messages else rate.bits_per_cycle

    rival = published.fastest_open_core(algorithm)
    return Row(
        work=workload.name,
        size=workload.size,
        messages=workload.messages,
        cycles=meter.cycles,
        seconds=meter.seconds,
        unit=CYCLES_EACH if messages else BITS_PER_CYCLE,
        measured=measured,
        target=target,
        met=met,
        paper=in_unit(published.PAPER.rates.get(algorithm)),
        best_open=in_unit(rival.rates[algorithm]) if rival else None,
        best_open_core=rival.name if rival else None,
        projected_gbit_s=bits_per_cycle * clock_mhz / 1000 if clock_mhz else None,
    )
