"""The Keccak family: each profile's rates and its core's area, against its limits."""

from __future__ import annotations

from dataclasses import dataclass, replace

import aesha3
from aesha3 import Device, algorithms
from aesha3.bench import cycles, targets, workloads
from aesha3.profiles import Profile

# SHA3-512's block is the quickest over the stream, and four fit in a slot's queue as one job.
_MESSAGES, _BLOCKS, _FILLER = 240, 2, "SHA3-512"
_BATCH, _LONG_BYTES = 240, 2**18

BLOCK_BITS = 8 * algorithms.SHA3_256.rate


@dataclass(frozen=True)
class Member:
    profile: str
    aes_lanes: int
    """The area includes them."""
    block_cycles: float
    """With the core kept full."""
    batch_bits_per_cycle: float
    long_bits_per_cycle: float
    lut: int
    dsp: int
    arrival_ps: int | None
    ecp5_mhz: float | None = None
    ecp5_gbit_s: float | None = None
    """SHA3-256 at that clock, with the core kept full."""


@dataclass(frozen=True)
class Check:
    profile: str
    figure: str
    measured: int
    limit: int
    met: bool


def measure(profile: Profile) -> Member:
    """Simulate the whole IP, checking every digest, and synthesise its core."""
    from aesha3.synthesis import area  # it needs the sim extra, which a board does without

    def rate(name: str, lengths: list[int]) -> float:
        return 8 * sum(lengths) / _cycles(device, name, lengths)

    with aesha3.open(profile.source, backend="sim") as device:
        rates = (
            block_cycles(device),
            rate("SHA3-256", [4096] * _BATCH),
            rate("SHA3-256", [_LONG_BYTES]),
        )
        lanes = device.capabilities.aes_lanes
    core = area.of_core(profile)
    return Member(profile.name, lanes, *rates, core.lut, core.dsp, core.arrival_ps)


def routed(member: Member, profile: Profile, seeds: int, minutes: float) -> Member:
    """Add the clock of the member's core on an ECP5, unless it needs DSP slices."""
    from aesha3.synthesis import route

    if member.dsp:
        return member
    mhz = route.of_profile(profile, seeds, minutes, core=True)[0].mhz
    return replace(member, ecp5_mhz=mhz, ecp5_gbit_s=mhz * BLOCK_BITS / member.block_cycles / 1000)


def block_cycles(device: Device) -> float:
    """Return what a further block costs, so that filling and draining the core cancel out."""
    size = _BLOCKS * algorithms.by_name(_FILLER).rate
    short, long = (_cycles(device, _FILLER, [size * times - 1] * _MESSAGES) for times in (1, 2))
    return (long - short) / (_MESSAGES * _BLOCKS)


def checks(members: list[Member]) -> list[Check]:
    """Hold each member to its limits. A limit set by others needs them to be among `members`."""
    found = []
    for member in members:
        name = member.profile
        limits = list(targets.AREA.get(name, {}).get("core", {}).items())
        if name in targets.BLOCK_CYCLES:
            limits.insert(0, ("block_cycles", targets.BLOCK_CYCLES[name]))
        if name in targets.BELOW:
            figure, share, rivals = targets.BELOW[name]
            if theirs := [getattr(other, figure) for other in members if other.profile in rivals]:
                limits.append((figure, share * min(theirs) - 1))
        for figure, limit in limits:
            if (value := getattr(member, figure, None)) is not None:
                found.append(Check(name, figure, round(value), int(limit), round(value) <= limit))
    return found


def _cycles(device: Device, algorithm: str, lengths: list[int]) -> int:
    return cycles.checked(device, workloads.hashes(algorithm, algorithm, lengths)).cycles
