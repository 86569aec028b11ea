"""An open coprocessor, and the calls that work on whole batches."""

from __future__ import annotations

import operator
import os
import threading
import weakref
from collections.abc import Iterable
from types import TracebackType
from typing import overload

import numpy as np

from aesha3 import algorithms, jobs, many
from aesha3.backend import Backend
from aesha3.buffers import Readable
from aesha3.driver.core import Capabilities, Counters
from aesha3.driver.transport import Transport
from aesha3.many import Rows
from aesha3.profiles import Profile
from aesha3.sponge import Sponge

_open_devices: weakref.WeakSet[Device] = weakref.WeakSet()
_transports: dict[Backend, tuple[Transport, int]] = {}
"""Each back end's one transport, and how many open devices use it."""
_opening_lock = threading.RLock()


class Device:
    """Get one from `aesha3.open`. Any number of objects and threads may share it.

    Devices on one back end take turns on one transport, which closes with the last of them.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.profile: Profile | None = backend.profile
        self.transport = _join(backend)
        self.state_lock = threading.RLock()
        """Guards the stream position of every cipher and hash object on this device."""
        self._closer = weakref.finalize(self, _leave, backend)
        _open_devices.add(self)

    @property
    def capabilities(self) -> Capabilities:
        return self.transport.core.capabilities

    @property
    def cycles(self) -> int:
        """The hardware's count of busy cycles: each batch's first beat in to its last beat out."""
        return self.counters().busy

    @property
    def clock_mhz(self) -> float | None:
        """The IP's clock, measured now against the CPU's for 50 ms. None in the simulator."""
        return self.transport.measure_clock()

    @property
    def closed(self) -> bool:
        return not self._closer.alive

    def counters(self) -> Counters:
        return self.transport.counters()

    @overload
    def hash_many(self, name: str, messages: Rows, *, length: int | None = None) -> Rows: ...

    @overload
    def hash_many(
        self, name: str, messages: Iterable[Readable], *, length: int | None = None
    ) -> list[bytes]: ...

    def hash_many(
        self, name: str, messages: Iterable[Readable] | Rows, *, length: int | None = None
    ) -> list[bytes] | Rows:
        """Hash each message. A list gives a list of bytes, and a 2-D uint8 array gives an array.

        `name` is hashlib's. SHAKE needs `length`, the bytes of output for each message.
        """
        algorithm = algorithms.by_name(name)
        size = _output_size(algorithm, length)
        items = many.checked(messages)
        if size == 0:
            count = len(items)
            return (
                np.empty((count, 0), np.uint8) if isinstance(items, np.ndarray) else [b""] * count
            )

        def alone(index: int) -> bytes:
            sponge = Sponge(self, algorithm)
            item = items[index]
            sponge.absorb(np.ascontiguousarray(item).data if isinstance(item, np.ndarray) else item)
            return sponge.digest(size)

        template = many.Template(algorithm.closing | size << jobs.OUTPUT_SHIFT, size)
        return many.run(self.transport, template, items, alone)

    def close(self) -> None:
        """Make its objects refuse work. The last to close wipes the IP and frees the buffers."""
        self.transport = self.transport.closed_copy()
        self._closer()

    def __enter__(self) -> Device:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def __repr__(self) -> str:
        profile = f" {self.profile.name}" if self.profile else ""
        return f"<aesha3.Device{profile} on {self.backend.name}{', closed' if self.closed else ''}>"


def opening_lock() -> threading.RLock:
    """Return the lock under which devices open and close."""
    return _opening_lock


def close_all(backend: Backend) -> None:
    for device in list(_open_devices):
        if device.backend is backend:
            device.close()


def _join(backend: Backend) -> Transport:
    with _opening_lock:
        try:
            transport, users = _transports.get(backend) or (Transport(backend), 0)
        except BaseException:
            backend.close()
            raise
        _transports[backend] = transport, users + 1
        return transport


def _leave(backend: Backend) -> None:
    with _opening_lock:
        transport, users = _transports.pop(backend)
        if users > 1:
            _transports[backend] = transport, users - 1
        else:
            transport.close()


def _output_size(algorithm: algorithms.Algorithm, length: int | None) -> int:
    if length is None:
        if not algorithm.digest_size:
            raise TypeError(f"{algorithm.name} needs a length")
        return algorithm.digest_size
    if operator.index(length) < 0:
        raise ValueError("length must not be negative")
    if algorithm.digest_size not in (0, length):
        raise ValueError(f"{algorithm.name} gives {algorithm.digest_size} bytes, not {length}")
    return int(length)


def _disown_after_fork() -> None:
    # Two processes would share one DMA, and a CTR object in both would repeat its keystream.
    global _opening_lock  # noqa: PLW0603
    _opening_lock = threading.RLock()
    for device in _open_devices:
        device._closer.detach()
        device.state_lock = threading.RLock()
        device.transport.disown()


os.register_at_fork(after_in_child=_disown_after_fork)
