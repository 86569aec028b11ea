"""The measured process for OpenSSL's calls. ``evp.c`` makes them, and says when to count."""

from __future__ import annotations

import ctypes
import mmap
import os
import sys
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_bool, c_int, c_int64, c_uint64, c_void_p
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import aesha3
from aesha3.bench.board import calls, evp, stand_in
from aesha3.bench.board.model import PAGE
from aesha3.bench.board.worker import Worker
from aesha3.errors import DeviceError

_EVENTS = ("read", "write", "now", "sleep", "sync", "allocate")
_KINDS = (*_EVENTS, "nothing", "real read", "real write", "real now")
_TRIALS, _WARM_UPS = 3, 2
_DIGEST_SIZE, _TAG_SIZE = 32, 16


class EvpWorker(Worker):
    def __init__(self, connection: Connection, provider: Path) -> None:
        super().__init__(connection)
        self._path, self._library = provider, ctypes.CDLL(str(provider))
        self._callback = CFUNCTYPE(c_int64, c_int, c_uint64, c_uint64)(self._serve)
        c_void_p.in_dll(self._library, "evp_event").value = ctypes.cast(
            self._callback, c_void_p
        ).value

    def run(self, release: str, profile: str, bitfile: Path, names: list[str]) -> None:
        stand_in.install(self.event, release, bitfile)
        aesha3.open(profile, backend="pynq", bitfile=bitfile).close()  # which leaves C's record
        os.chdir(bitfile.parent)
        self._call("evp_load", os.fsencode(self._path))
        self._ask(("opened",))
        self._start()
        for number, name in enumerate(_KINDS):
            for _ in range(0 if name == "allocate" else _TRIALS):
                self._measure(name, partial(self._library.evp_trial, number))
        self._ask(("calibrated",))
        for call in map(evp.CALLS.__getitem__, names):
            self._repeat(call, "warm-up", _WARM_UPS)
            result = self._repeat(call, call.name, call.repeats)
            self._ask(("result", call.name, calls.fingerprint(result)))
        self._ask(("done",))

    def _repeat(self, call: calls.Call, name: str, times: int) -> bytes:
        """Return the last result."""
        kind, data = evp.kind_of(call.name), calls.data_of(call.size)
        if kind.function == "evp_digest":
            self._call("evp_start_digest", kind.algorithm.encode())
            size = _DIGEST_SIZE
        else:
            self._call("evp_start_cipher", kind.algorithm.encode(), calls.KEY, kind.iv)
            size = call.size + _TAG_SIZE * (kind.function == "evp_seal")
        output = ctypes.create_string_buffer(b"\xff" * size, size)  # with no page untouched
        for _ in range(times):
            self._measure(name, partial(self._call, kind.function, data, output, call.size))
        return output.raw

    def _measure(self, name: str, work: Callable[[], object]) -> None:
        self._ask(("begin",))
        work()
        self._ask(("end", name))

    def _call(self, name: str, *arguments: object) -> None:
        function = self._library[name]
        function.restype = c_bool
        if not function(*arguments):
            raise DeviceError(f"{name} failed in the provider")

    def _serve(self, kind: int, first: int, second: int) -> int:
        register = first - first % PAGE, first % PAGE // 4
        match _EVENTS[kind]:
            case "read":
                return self.event("read", *register) or 0  # a trial gets no answer
            case "write":
                self.event("write", *register, second)
            case "now":
                return int(1e6 * (self.event("now") or 0))
            case "sleep":
                self.event("sleep", first / 1e6)
            case "sync":
                self.event("sync", first)
            case "allocate":
                return self._allocate(first)
        return 0

    def _allocate(self, size: int) -> int:
        address, path = self.event("allocate", size)
        c_uint64.in_dll(self._library, "evp_dma_address").value = address
        with Path(path).open("r+b") as file:
            self._kept.append(memory := ctypes.c_char.from_buffer(mmap.mmap(file.fileno(), size)))
        return ctypes.addressof(memory)


if __name__ == "__main__":
    parent = Connection(int(sys.argv[1]))
    provider, *job = parent.recv()
    EvpWorker(parent, provider).run(*job)
    os._exit(0)  # the board has gone, so the provider cannot close it
