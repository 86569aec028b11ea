"""Decides whether to attach to the loaded design or to load another, and opens the IP in it."""

from __future__ import annotations

import os
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aesha3 import profiles
from aesha3.board import coherence, fabric, handoff, record
from aesha3.board.backend import PynqBackend
from aesha3.board.lock import board_lock
from aesha3.board.memory import Pool
from aesha3.device import Device, close_all, tested
from aesha3.driver.sharing import opening_lock
from aesha3.errors import DeviceError
from aesha3.profiles import Profile

_BITFILE = "aesha3.bit"

_backends: dict[int, PynqBackend] = {}
"""Those that are open, by the IP's address."""


def open_device(profile: Profile | None, bitfile: Path | None, *, may_replace: bool) -> Device:
    """Open the design asked for; or, with none asked for or no `may_replace`, any with our IP."""
    with _holding_the_fabric():
        running = fabric.loaded()
        usable = _instances_running(running)
        if running and usable and not (may_replace and (profile or bitfile)):
            return _attach(running, usable[0], profile)

        wanted = _design(bitfile or _built(profile or _profile_of_board()))
        instance = _instance(wanted)
        if not running or running.fingerprint != wanted.fingerprint:
            if running and not (may_replace or running.is_boot_design):
                raise DeviceError(
                    f"the board is running another overlay, loaded from {running.bitfile}; "
                    "call aesha3.open() or run `aesha3 info` to replace it"
                )
            for backend in list(_backends.values()):
                close_all(backend)
            fabric.load(wanted.bitfile)
        return _attach(wanted, instance, profile)


def open_instance(bitfile: Path, name: str) -> Device:
    """Open one instance in a design that the user has loaded. Never loads."""
    with _holding_the_fabric():
        wanted, running = _design(bitfile), fabric.loaded()
        if not running or running.fingerprint != wanted.fingerprint:
            raise DeviceError(
                f"pynq does not record {bitfile} as loaded; call pynq.PL.reset() and load it again"
            )
        return _attach(wanted, _instance(wanted, name), None)


@contextmanager
def _holding_the_fabric() -> Iterator[None]:
    with opening_lock():
        fabric.device()
        with board_lock().opening():
            yield


def _attach(design: fabric.Design, instance: handoff.Instance, asked: Profile | None) -> Device:
    for backend in list(_backends.values()):
        if backend.design.fingerprint != design.fingerprint:
            close_all(backend)
    if shared := _backends.get(instance.address):
        _record(shared, instance)
        return Device(shared)

    def forget() -> None:
        del _backends[instance.address]

    if instance.obstacle:
        message = f"{instance.name} will use the slow register window: {instance.obstacle}"
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    profile = _profile_of(design, instance, asked)
    backend = _backends[instance.address] = PynqBackend(design, instance, profile, forget)
    device = Device(backend)
    try:
        if instance.on_coherent_port and backend.pool:
            _test_coherence(device, backend.pool)
        tested(device)
    except DeviceError:
        record.remove()  # C has no self-test of its own
        raise
    _record(backend, instance)
    return device


def _record(backend: PynqBackend, instance: handoff.Instance) -> None:
    fingerprint = backend.design.fingerprint
    record.write(instance, fingerprint, fabric.pynq_record(), coherent=backend.coherent)


def _test_coherence(device: Device, pool: Pool) -> None:
    try:
        before = device.counters()
        coherence.stop_syncing_if_coherent(device, pool)
        device.transport.core.leave_out(device.counters().less(before))
    except BaseException:
        with suppress(DeviceError):  # the first error says more
            device.close()
        raise


def _instances_running(design: fabric.Design | None) -> list[handoff.Instance]:
    if design and not design.is_boot_design and design.matches_its_file():
        with suppress(DeviceError):  # someone else's overlay need not have a .hwh
            return handoff.instances(design.bitfile)
    return []


def _design(bitfile: Path) -> fabric.Design:
    try:
        return fabric.Design.of(bitfile.expanduser().absolute())
    except OSError as error:
        raise DeviceError(f"cannot read the bitstream {bitfile}: {error.strerror}") from None


def _instance(design: fabric.Design, name: str | None = None) -> handoff.Instance:
    for instance in handoff.instances(design.bitfile):
        if name in (None, instance.name):
            return instance
    raise DeviceError(f"{design.bitfile} holds no {name or 'aesha3 IP'} that the CPU can reach")


def _built(profile: Profile) -> Path:
    if (moved := _built_for_this_board(profile)).exists():
        return moved
    bitfile, arguments = profile.outputs / _BITFILE, ["--profile", profile.source]
    if bitfile.exists():
        return bitfile
    if _board() != profile.board and _board() in profiles.boards():
        bitfile, arguments = moved, [*arguments, "--board", _board()]
    raise DeviceError(
        f"there is no bitstream {bitfile}; build it with `vivado -mode batch -source "
        f"vivado_build.tcl -tclargs {shlex.join(arguments)}` and copy it there with its "
        ".hwh, or set AESHA3_BITFILE"
    )


def _built_for_this_board(profile: Profile) -> Path:
    """Return where the build's ``--board`` puts the bitstream."""
    return profile.outputs / _board() / _BITFILE


def _board() -> str:
    return os.environ.get("BOARD", "").lower()  # PYNQ's images set it


def _profile_of_board() -> Profile:
    if _board() in profiles.names():
        return profiles.load(_board())
    built = [each for each in profiles.usable() if _built_for_this_board(each).exists()]
    if _board() and len(built) == 1:
        return built[0]
    raise DeviceError(
        f"no profile is named after this board (BOARD is {_board()!r}); "
        f"give a bitfile, or one of the profiles {', '.join(profiles.names())}"
    )


def _profile_of(
    design: fabric.Design, instance: handoff.Instance, asked: Profile | None
) -> Profile | None:
    """Return the profile that the design was built from, or None if it is a user's own."""
    candidates = [asked] if asked else []
    if design.bitfile.name == _BITFILE:
        for source in filter(None, (profiles.built_into(design.bitfile.parent), _board())):
            with suppress(ValueError):  # a guess, which need not be a profile
                candidates.append(profiles.load(source))
    for profile in candidates:
        if all(instance.parameters.get(k) == str(v) for k, v in profile.parameters.items()):
            return profile
    return None


os.register_at_fork(after_in_child=_backends.clear)
