"""`install`, and the stand-ins that it puts in the place of other libraries' functions."""

from __future__ import annotations

import functools
import os
import pkgutil
import sys
import threading
from collections.abc import Callable
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from aesha3.device import Device
from aesha3.errors import DeviceError, UnsupportedError
from aesha3.offload import ledger, patching, proxies, routes
from aesha3.offload.routes import Offload, Route
from aesha3.offload.session import Session

_REFUSED = "the driver does not take these arguments"
_INTERRUPTING = "a signal handler or a __del__ called it during another call to the device"


class _Thread(threading.local):
    in_software = False
    """The library is building something of its own, from parts that must stay its own too."""


_thread = _Thread()
_sessions: list[Session] = []
"""Of the installations in force. The last one gets the work."""
_lock = threading.RLock()


class Installation:
    """What `install` returns. Leaving its ``with`` block undoes it."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def undo(self) -> None:
        """End this installation, if it has not ended. Objects made under it stay on the device."""
        with _lock:
            if self._session in _sessions:
                _sessions.remove(self._session)
                if not _sessions:
                    _watcher.stop()
                    patching.rebind(_original_of)

    def __enter__(self) -> Installation:
        return self

    def __exit__(self, *_: object) -> None:
        self.undo()


def install(device: Device | None = None) -> Installation:
    """Send the AES and Keccak calls of pycryptodome, ``hashlib`` and ``hmac`` to the device.

    It holds for every thread. Without `device`, the first call that needs one opens the default.
    """
    if not isinstance(device, Device | None):
        raise TypeError("install takes a device from aesha3.open, or nothing")
    session = Session(device)
    with _lock:
        _sessions.append(session)
        if len(_sessions) == 1:
            made = {
                id(each.original): each for module in _watcher.start() for each in _patch(module)
            }
            patching.rebind(lambda value: made.get(id(value), value))
    return Installation(session)


class StandIn:
    """Takes a function's place, and is like it to compare, pickle, inspect or put in a class."""

    def __init__(self, original: Callable[..., Any], route: Route, path: str) -> None:
        functools.update_wrapper(self, original)
        self.original, self._route, self._path = original, route, path

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        try:
            latest = _sessions[-1:]
            if not latest or _thread.in_software:
                return self.original(*args, **kwargs)
            return self._dispatch(latest[0], sys._getframe().f_back, args, kwargs)
        except BaseException as error:
            del args, kwargs
            proxies.hide_our_frames(error)
            raise

    def _dispatch(
        self, session: Session, caller: FrameType | None, args: Any, kwargs: dict[str, Any]
    ) -> Any:
        if caller and patching.is_ours(caller.f_globals):
            return self._in_software(args, kwargs)
        if not (plan := self._route.plan(caller, args, kwargs)):
            return self.original(*args, **kwargs)
        library = self._route.library
        if isinstance(plan, Offload):
            result, reason = _attempt(session, plan, library, args, kwargs)
            if not reason:
                return result
        else:
            reason = plan.reason
        result = self._in_software(map(proxies.as_digestmod, args), kwargs)
        # Only now, since a name that the library refuses may be a misplaced key.
        ledger.add_call((plan.algorithm, library, reason), 0, starts=True)
        return result

    def _in_software(self, args: Any, kwargs: dict[str, Any]) -> Any:
        try:
            _thread.in_software = True
            return self.original(*args, **kwargs)
        finally:
            _thread.in_software = False

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        binds = instance is not None and isinstance(self.original, FunctionType)
        return MethodType(self, instance) if binds else self

    def __eq__(self, other: object) -> bool:
        return self.original is _original_of(other)

    def __hash__(self) -> int:
        return hash(self.original)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (self._path,)

    def __repr__(self) -> str:
        return repr(self.original)


def _attempt(
    session: Session, plan: Offload, library: str, args: Any, kwargs: dict[str, Any]
) -> tuple[Any, str]:
    """Return the call's result, or why the library must make it. A `DeviceError` goes through."""
    device, (algorithm, their_class, make, size, adopt) = session.device(), plan
    if algorithm in session.lacks:
        return None, session.lacks[algorithm]
    try:
        device.turn()
    except DeviceError:
        return None, _INTERRUPTING
    label, counted = (algorithm, library, ""), ledger.is_open()
    try:
        if counted:
            made = ledger.charged(label, make, *args, device=device, **kwargs)
        else:
            made = make(*args, device=device, **kwargs)
    except UnsupportedError as error:
        session.lacks[algorithm] = str(error)
        return None, str(error)
    except proxies.REFUSALS:
        # The library then raises its own error, or has a version that allows more.
        return None, _REFUSED
    if counted:
        ledger.add_call(label, size(*args, **kwargs), starts=True)
    if type(made) is not bytes:
        kind: type = type(made)
        made = proxies.class_for(kind, their_class, label)(made, session)
    return adopt(args[0], made) if adopt else made, ""


def _patch(module: ModuleType) -> list[StandIn]:
    made = []
    for path, route in routes.of(module).items():
        holder, _, name = path.rpartition(".")
        owner = getattr(module, holder, None) if holder else module
        if original := getattr(owner, name, None):  # each version has its own functions
            made.append(StandIn(_original_of(original), route, f"{module.__name__}:{path}"))
            setattr(owner, name, made[-1])
            if holder:
                _watcher.on_stop(functools.partial(setattr, owner, name, original))
    return made


def _original_of(value: Any) -> Any:
    return value.original if type(value) is StandIn else value


def _renew_lock() -> None:
    global _lock  # noqa: PLW0603
    _lock = threading.RLock()


_watcher = patching.Watcher(routes.MODULES, _patch)
os.register_at_fork(after_in_child=_renew_lock)
