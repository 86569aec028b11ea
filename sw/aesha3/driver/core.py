"""The IP's own registers: identity, capabilities, reset, status and counters."""

from __future__ import annotations

import operator
import secrets
from dataclasses import astuple, dataclass, replace

from aesha3 import layout
from aesha3.algorithms import Algorithm, of_bits
from aesha3.backend import Backend
from aesha3.driver.deadline import Deadline
from aesha3.errors import DeviceError, DeviceTimeoutError, JobError

SETTLED = ~layout.STATUS_BUSY.put(1) & 0xFFFF_FFFF
_DISOWNED = -1  # no status is this


@dataclass(frozen=True)
class Capabilities:
    """What the hardware says that it was built with."""

    stream_bits: int
    aes_lanes: int
    slots: int
    shared_xor: bool
    hash_core: int
    ghash: bool
    serial_aes: bool
    fast_keys: bool
    algorithms: tuple[str, ...]
    """The names of the bits that are set in ALGORITHMS."""

    @property
    def hashes(self) -> frozenset[Algorithm]:
        return of_bits(self.algorithms)

    @classmethod
    def decode(cls, word: int, bits: int) -> Capabilities:
        return cls(
            stream_bits=8 * layout.CAPABILITIES_STREAM_BYTES.get(word),
            aes_lanes=layout.CAPABILITIES_AES_LANES.get(word),
            slots=layout.CAPABILITIES_SLOTS.get(word),
            shared_xor=bool(layout.CAPABILITIES_SHARED_XOR.get(word)),
            hash_core=layout.CAPABILITIES_HASH_CORE.get(word),
            ghash=bool(layout.CAPABILITIES_GHASH.get(word)),
            serial_aes=bool(layout.CAPABILITIES_SERIAL_AES.get(word)),
            fast_keys=bool(layout.CAPABILITIES_FAST_KEYS.get(word)),
            algorithms=tuple(name for name, bit in layout.ALGORITHM_BITS.items() if bit.get(bits)),
        )

    def encode(self) -> tuple[int, int]:
        """Return the words of CAPABILITIES and ALGORITHMS."""
        word = (
            layout.CAPABILITIES_STREAM_BYTES.put(self.stream_bits // 8)
            | layout.CAPABILITIES_AES_LANES.put(self.aes_lanes)
            | layout.CAPABILITIES_SLOTS.put(self.slots)
            | layout.CAPABILITIES_SHARED_XOR.put(self.shared_xor)
            | layout.CAPABILITIES_HASH_CORE.put(self.hash_core)
            | layout.CAPABILITIES_GHASH.put(self.ghash)
            | layout.CAPABILITIES_SERIAL_AES.put(self.serial_aes)
            | layout.CAPABILITIES_FAST_KEYS.put(self.fast_keys)
        )
        return word, sum(layout.ALGORITHM_BITS[name].put(1) for name in self.algorithms)


@dataclass(frozen=True)
class Counters:
    """Totals since the last hard reset. All but `jobs` and `transfers` are cycles."""

    busy: int
    starved: int
    blocked: int
    jobs: int
    transfers: int
    """Batches sent. The driver counts these, so they are this process's since it opened."""

    def less(self, other: Counters) -> Counters:
        return Counters(
            busy=self.busy - other.busy,
            starved=self.starved - other.starved,
            blocked=self.blocked - other.blocked,
            jobs=self.jobs - other.jobs & layout.JOBS_COUNT.largest,
            transfers=self.transfers - other.transfers,
        )


class Core:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.registers = backend.core
        self.capabilities = self._identify()
        self._window = backend.dma is None
        self.healthy = _DISOWNED
        """STATUS, in its `SETTLED` bits, while nothing has failed or been reset."""
        self.transfers = 0
        """The link adds each batch that it starts."""
        self._uncounted: Counters | None = None

    def check(self) -> None:
        """Raise the reason why the IP is not healthy, if it is not."""
        status = self.registers[layout.STATUS]
        if status & SETTLED == self.healthy:
            return
        self.check_session()
        if fault := layout.STATUS_FAULT.get(status):
            cause = layout.FAULT_CAUSES.get(fault, f"fault {fault}")
            raise JobError(f"the device refused a job: {cause}")
        if layout.STATUS_WINDOW_FAULT.get(status):
            raise DeviceError("the register window was overrun; is another program using it?")
        raise DeviceError(f"the device has an unexpected status, {status:#010x}")

    def check_session(self) -> None:
        session, status = layout.STATUS_SESSION.get, self.registers[layout.STATUS]
        if self.healthy == _DISOWNED or session(status) != session(self.healthy):
            raise DeviceError("the device was reset or reloaded during the call")

    def disown(self) -> None:
        """Make every check fail until the next `reset`, so that a call under way does too."""
        self.healthy = _DISOWNED

    def confirm_design(self) -> None:
        """Refuse a design other than the one that was opened. Comes first in every recovery.

        Another process's session ends here, before the DMA is touched. Were this process killed
        in between, that one would otherwise find its session intact, and the DMA halted.
        """
        if (found := self._identify()) != self.capabilities:
            raise DeviceError(f"another design has been loaded, with {found}; open it afresh")
        session = layout.STATUS_SESSION.get(self.registers[layout.STATUS])
        ours = self._backend.sessions
        if session and session not in ours:
            # With the window chosen, the IP takes nothing from a DMA that is still running.
            request = layout.RESET_SESSION.put(ours[0]) | layout.RESET_WINDOW.put(1)
            self.registers[layout.RESET] = request

    def reset(self) -> None:
        """Abandon all jobs, and wipe every key, state and buffer in the IP."""
        if self._uncounted and not layout.STATUS_SESSION.get(self.registers[layout.STATUS]):
            self._uncounted = None  # a hard reset has zeroed the counters
        sessions = self._backend.sessions
        session = sessions[secrets.randbelow(len(sessions))]
        self.healthy = layout.STATUS_SESSION.put(session) | layout.STATUS_WINDOW.put(self._window)
        request = layout.RESET_SESSION.put(session) | layout.RESET_WINDOW.put(self._window)
        self.registers[layout.RESET] = request
        deadline = Deadline(self._backend, 0)
        while layout.STATUS_WIPING.get(self.registers[layout.STATUS]):
            if deadline.passed():
                raise DeviceTimeoutError("timed out: the device did not finish its reset")

    def busy_cycles(self) -> int:
        return self.registers[layout.BUSY_HIGH] << 32 | self.registers[layout.BUSY_LOW]

    def counters(self) -> Counters:
        """Read the counters. They must be at rest, as they are between calls."""
        words = self.registers
        totals = Counters(
            busy=self.busy_cycles(),
            starved=words[layout.STARVED_HIGH] << 32 | words[layout.STARVED_LOW],
            blocked=words[layout.BLOCKED_HIGH] << 32 | words[layout.BLOCKED_LOW],
            jobs=words[layout.JOBS],
            transfers=self.transfers,
        )
        if self._uncounted and totals.busy < self._uncounted.busy:
            self._uncounted = None  # another process has loaded the design again
        return totals.less(self._uncounted) if self._uncounted else totals

    def leave_out(self, work: Counters) -> None:
        """Keep the driver's own work out of `counters`."""
        earlier = self._uncounted or Counters(0, 0, 0, 0, 0)
        self.transfers -= work.transfers  # which no hard reset zeroes
        work = replace(work, transfers=0)
        self._uncounted = Counters(*map(operator.add, astuple(earlier), astuple(work)))

    def _identify(self) -> Capabilities:
        self._backend.confirm_loaded()
        identity = self.registers[layout.IDENTITY]
        if identity != layout.IDENTITY_MAGIC_VALUE:
            raise DeviceError(f"the loaded design is not aesha3: its identity is {identity:#010x}")
        version = layout.VERSION_FORMAT.get(self.registers[layout.VERSION])
        if version != layout.VERSION_FORMAT_VALUE:
            raise DeviceError(
                f"the bitstream has format version {version}, and this driver needs "
                f"{layout.VERSION_FORMAT_VALUE}; build both from the same release"
            )
        bits = self.registers[layout.ALGORITHMS]
        # Every hash core but Keccak-f[400] finishes HMAC itself, and the driver counts on that.
        if not (layout.ALGORITHMS_OUTER_HASH.get(bits) or layout.ALGORITHMS_KECCAK_400.get(bits)):
            lack = "cannot finish an HMAC" if bits else "lists no algorithms"
            raise DeviceError(
                f"the bitstream is too old for this driver, since it {lack}; "
                "rebuild it from this release"
            )
        return Capabilities.decode(self.registers[layout.CAPABILITIES], bits)
