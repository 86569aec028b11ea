"""An open coprocessor, and the calls that work on whole batches."""

from __future__ import annotations

import contextlib
import functools
import os
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn, overload

from aesha3 import algorithms, profiles, self_test
from aesha3.algorithms import Algorithm
from aesha3.backend import Backend
from aesha3.buffers import Readable, Writable, readable, releasing
from aesha3.driver import raw, sharing
from aesha3.driver.core import Capabilities, Counters
from aesha3.driver.turns import Turns
from aesha3.driver.user_memory import DeviceBuffer
from aesha3.errors import DeviceError, UnsupportedError
from aesha3.jobs.arguments import Items, messages_of
from aesha3.jobs.columns import Rows
from aesha3.modes import cbc, ctr, hash_batch, hmac, kangaroo, kmac
from aesha3.modes.hash_batch import Length
from aesha3.modes.sectors import many as xts_many
from aesha3.profiles import Profile

_open_devices: weakref.WeakSet[Device] = weakref.WeakSet()
_ABSENT: Any = object()


class Device:
    """Get one from `aesha3.open`. Any number of objects and threads may share it.

    Devices on one back end take turns on one transport, which closes with the last of them.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.profile: Profile | None = backend.profile
        self.transport = sharing.join(backend)
        self.hashes = self.capabilities.hashes
        """The algorithms that its hash core has."""
        self.has_sha3 = algorithms.SHA3_256 in self.hashes
        is_groestl = algorithms.GROESTL256 in self.hashes
        self.default_hash = algorithms.GROESTL256 if is_groestl else algorithms.SHA3_256
        """What a MAC uses if no hash is named."""
        self.has_aes = "ecb" in self.capabilities.algorithms
        self.has_ecb_decryption = "inverse_cipher" in self.capabilities.algorithms
        self._state_lock = Turns()
        self.turn = functools.partial(self._state_lock.take, self.transport.turns)
        """Gives the lock under which a cipher or hash object reads and changes its state."""
        self._closer = weakref.finalize(self, sharing.leave, backend)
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

    def require(self, what: str, bit: str) -> None:
        """Raise `UnsupportedError` if the hardware lacks that bit of ALGORITHMS."""
        if bit not in self.transport.core.capabilities.algorithms:
            self._refuse(what, lambda bits: bit in bits)

    def require_aes(self) -> None:
        """Raise `UnsupportedError` if the hardware only hashes."""
        self.require("AES", "ecb")

    def require_hash(self, algorithm: Algorithm) -> None:
        """Raise `UnsupportedError` if the hash core is of another kind."""
        if algorithm not in self.hashes:
            self._refuse(algorithm.name, lambda bits: algorithm in algorithms.of_bits(bits))

    def _refuse(self, what: str, has_it: Callable[[tuple[str, ...]], bool]) -> NoReturn:
        name = f"profile {self.profile.name}" if self.profile else "the loaded design"
        having = [each.name for each in profiles.usable() if has_it(each.algorithms)]
        raise UnsupportedError(f"{name} has no {what}; these profiles do: {', '.join(having)}")

    def counters(self) -> Counters:
        return self.transport.counters()

    def self_test(self) -> None:
        """Check every part against known answers, or raise `DeviceError` and name the part."""
        # The register window is too slow for the sweeps, and could never fill the lanes.
        self_test.run(self.transport, sweep_tables=self.backend.dma is not None)

    @overload
    def hash_many(self, name: str, messages: Rows, *, length: int | None = None) -> Rows: ...

    @overload
    def hash_many(
        self, name: str, messages: Iterable[Readable], *, length: Length | None = None
    ) -> list[bytes]: ...

    @releasing
    def hash_many(
        self, name: str, messages: Items, *, length: Length | None = None
    ) -> list[bytes] | Rows:
        """Hash each message. A list gives a list of bytes, and a 2-D uint8 array gives an array.

        `name` is hashlib's, or one such as ``TurboSHAKE128``, ``KangarooTwelve`` or
        ``groestl_256``. A hash of no fixed size needs `length`, the bytes of output: one number,
        or one for each message, which always gives a list.
        """
        self.require_hash(algorithm := algorithms.by_name(name))
        items = messages_of(messages, hash_batch.listed(length))
        sizes = hash_batch.output_sizes(algorithm, length, len(items))
        if algorithm is algorithms.KANGAROO_TWELVE:
            return kangaroo.many(self.transport, items, sizes)
        return hash_batch.run(self.transport, hash_batch.Recipe(algorithm), items, sizes)

    @overload
    def hmac_many(self, name: str, keys: Readable | Items, messages: Rows) -> Rows: ...

    @overload
    def hmac_many(
        self, name: str, keys: Readable | Items, messages: Iterable[Readable]
    ) -> list[bytes]: ...

    @overload
    def hmac_many(self, name: str, *, key: Readable, messages: Rows) -> Rows: ...

    @overload
    def hmac_many(
        self, name: str, *, key: Readable, messages: Iterable[Readable]
    ) -> list[bytes]: ...

    @releasing
    def hmac_many(
        self,
        name: str,
        keys: Readable | Items = _ABSENT,
        messages: Items = _ABSENT,
        *,
        key: Readable = _ABSENT,  # the older name of `keys`
    ) -> list[bytes] | Rows:
        """Return each message's HMAC, under one key or a key each, as `hash_many` would."""
        if (keys is _ABSENT) == (key is _ABSENT) or messages is _ABSENT:
            raise TypeError("hmac_many takes a name, the keys or one key, and the messages")
        self.require_hash(algorithm := algorithms.by_name(name))
        return hmac.many(self.transport, algorithm, key if keys is _ABSENT else keys, messages)

    @overload
    def kmac_many(
        self,
        name: str,
        keys: Readable | Items,
        messages: Rows,
        *,
        length: int,
        custom: Readable = b"",
    ) -> Rows: ...

    @overload
    def kmac_many(
        self,
        name: str,
        keys: Readable | Items,
        messages: Iterable[Readable],
        *,
        length: Length,
        custom: Readable = b"",
    ) -> list[bytes]: ...

    @releasing
    def kmac_many(
        self,
        name: str,
        keys: Readable | Items,
        messages: Items,
        *,
        length: Length,
        custom: Readable = b"",
    ) -> list[bytes] | Rows:
        """Return each message's ``KMAC128`` or ``KMAC256``, under one key or a key each.

        `length` and the results are as in `hash_many`.
        """
        self.require_hash((kind := kmac.by_name(name)).algorithm)
        return kmac.many(self.transport, kind, keys, messages, length, custom)

    @overload
    def ctr_many(
        self, keys: Readable | Items, counters: Items, messages: Rows, *, allow_reuse: bool = False
    ) -> Rows: ...

    @overload
    def ctr_many(
        self,
        keys: Readable | Items,
        counters: Items,
        messages: Iterable[Readable],
        *,
        allow_reuse: bool = False,
    ) -> list[bytes]: ...

    @releasing
    def ctr_many(
        self, keys: Readable | Items, counters: Items, messages: Items, *, allow_reuse: bool = False
    ) -> list[bytes] | Rows:
        """Encrypt or decrypt each message in AES-CTR, under one key or a key each.

        `counters` holds each message's first counter block, which counts as a 128-bit big-endian
        number. Ranges that overlap under one key are refused, unless `allow_reuse` is set.
        """
        self.require_aes()
        return ctr.many(self.transport, keys, counters, messages, allow_reuse)

    @overload
    def cbc_encrypt_many(
        self, key: Readable | Items, ivs: Items, messages: Rows, *, allow_reuse: bool = False
    ) -> Rows: ...

    @overload
    def cbc_encrypt_many(
        self,
        key: Readable | Items,
        ivs: Items,
        messages: Iterable[Readable],
        *,
        allow_reuse: bool = False,
    ) -> list[bytes]: ...

    @releasing
    def cbc_encrypt_many(
        self, key: Readable | Items, ivs: Items, messages: Items, *, allow_reuse: bool = False
    ) -> list[bytes] | Rows:
        """Encrypt each message of whole blocks in AES-CBC, under one key or a key each.

        Equal IVs under one key are refused, unless `allow_reuse` is set.
        """
        self.require_aes()
        return cbc.encrypt_many(self.transport, key, ivs, messages, allow_reuse)

    @overload
    def cbc_decrypt_many(self, key: Readable | Items, ivs: Items, messages: Rows) -> Rows: ...

    @overload
    def cbc_decrypt_many(
        self, key: Readable | Items, ivs: Items, messages: Iterable[Readable]
    ) -> list[bytes]: ...

    @releasing
    def cbc_decrypt_many(
        self, key: Readable | Items, ivs: Items, messages: Items
    ) -> list[bytes] | Rows:
        """Decrypt each message of whole blocks in AES-CBC, under one key or a key each."""
        self.require("CBC decryption", "inverse_cipher")
        return cbc.decrypt_many(self.transport, key, ivs, messages)

    @overload
    def xts_encrypt_many(
        self, key: Readable | Items, tweaks: Items, sectors: Items, *, output: Writable
    ) -> None: ...

    @overload
    def xts_encrypt_many(
        self, key: Readable | Items, tweaks: Items, sectors: Rows, *, output: None = None
    ) -> Rows: ...

    @overload
    def xts_encrypt_many(
        self,
        key: Readable | Items,
        tweaks: Items,
        sectors: Iterable[Readable],
        *,
        output: None = None,
    ) -> list[bytes]: ...

    @releasing
    def xts_encrypt_many(
        self,
        key: Readable | Items,
        tweaks: Items,
        sectors: Items,
        *,
        output: Writable | None = None,
    ) -> list[bytes] | Rows | None:
        """Encrypt each sector in AES-XTS with its 16-byte tweak, under one key or a key each.

        With `output`, which may be the sectors' own memory, the results go there, end to end.
        """
        self.require("XTS", "xts")
        return xts_many(self.transport, False, key, tweaks, sectors, output)

    @overload
    def xts_decrypt_many(
        self, key: Readable | Items, tweaks: Items, sectors: Items, *, output: Writable
    ) -> None: ...

    @overload
    def xts_decrypt_many(
        self, key: Readable | Items, tweaks: Items, sectors: Rows, *, output: None = None
    ) -> Rows: ...

    @overload
    def xts_decrypt_many(
        self,
        key: Readable | Items,
        tweaks: Items,
        sectors: Iterable[Readable],
        *,
        output: None = None,
    ) -> list[bytes]: ...

    @releasing
    def xts_decrypt_many(
        self,
        key: Readable | Items,
        tweaks: Items,
        sectors: Items,
        *,
        output: Writable | None = None,
    ) -> list[bytes] | Rows | None:
        """Decrypt each sector in AES-XTS. The arguments are those of `xts_encrypt_many`."""
        self.require("XTS", "xts")
        self.require("XTS decryption", "inverse_cipher")
        return xts_many(self.transport, True, key, tweaks, sectors, output)

    @releasing
    def run_jobs(self, jobs: Readable, result_size: int) -> bytes:
        """Send one batch, written as ``docs/reference.md`` says, and return its results.

        `result_size` is their length, with or without the last one's padding. A job that the
        hardware refuses raises `JobError`. A wrong size, or a batch that does not end, raises
        another `DeviceError`. The device stays usable.
        """
        return raw.run(self.transport, readable(jobs), result_size)

    def trace(self, path: str | os.PathLike[str]) -> contextlib.AbstractContextManager[None]:
        """Record every signal during a ``with`` block, in a ``.vcd``, ``.fst`` or ``.saif`` file.

        It needs the simulator. The file shows keys and data, so only its owner may read it.
        """
        if self.backend.name != "sim":
            raise UnsupportedError('a board cannot record waveforms; open with backend="sim"')
        from aesha3.sim import SimBackend, trace  # it needs the sim extra

        assert isinstance(self.backend, SimBackend)
        return trace.recording(self.backend, self.transport, Path(path))

    def allocate(self, nbytes: int) -> DeviceBuffer:
        """Return zeroed DMA memory. Passed as data or ``output=``, it is not copied."""
        return self.transport.allocate(nbytes)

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


def tested(device: Device) -> Device:
    """Self-test a device that nobody uses yet, without counting that work. Close it if it fails."""
    try:
        before = device.counters()
        device.self_test()
        device.transport.core.leave_out(device.counters().less(before))
    except BaseException:
        with contextlib.suppress(DeviceError):  # the first error says more
            device.close()
        raise
    return device


def close_all(backend: Backend) -> None:
    for device in list(_open_devices):
        if device.backend is backend:
            device.close()


def _disown_after_fork() -> None:
    # Two processes would share one DMA, and a CTR object in both would repeat its keystream.
    for device in _open_devices:
        device._closer.detach()
        device.turn = functools.partial(Turns().take)
        device.transport.disown()


os.register_at_fork(after_in_child=_disown_after_fork)
