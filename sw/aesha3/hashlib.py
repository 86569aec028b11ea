"""SHA-3 and SHAKE on the device, as the standard ``hashlib``."""

from __future__ import annotations

import errno
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, SupportsIndex, TypeVar, overload

from aesha3 import algorithms
from aesha3.buffers import Readable, releasing
from aesha3.device import Device
from aesha3.Hash._sponge import Sponge
from aesha3.opening import default_device

__all__ = [
    "algorithms_available",
    "algorithms_guaranteed",
    "file_digest",
    "new",
    "sha3_224",
    "sha3_256",
    "sha3_384",
    "sha3_512",
    "shake_128",
    "shake_256",
]

algorithms_guaranteed = set(algorithms.FIPS_202)
algorithms_available = set(algorithms.FIPS_202)

_FILE_CHUNK = 1 << 20
_ABSENT: Any = object()

Self = TypeVar("Self", bound="_Hash")
Result = TypeVar("Result")


class _Hash:
    __slots__ = ("_sponge",)

    _algorithm: ClassVar[algorithms.Algorithm]
    name: ClassVar[str]
    digest_size: ClassVar[int]
    block_size: ClassVar[int]

    def __init_subclass__(cls) -> None:
        if algorithm := algorithms.FIPS_202.get(cls.__name__):
            cls._algorithm, cls.name = algorithm, algorithm.name
            cls.digest_size, cls.block_size = algorithm.digest_size, algorithm.rate

    def __init__(
        self,
        data: Readable = _ABSENT,
        *,
        usedforsecurity: bool = True,
        string: Readable = _ABSENT,  # the older name of `data`
        device: Device | None = None,
    ) -> None:
        if string is not _ABSENT:
            if data is not _ABSENT:
                raise TypeError("'data' and 'string' are mutually exclusive")
            data = string
        self._sponge = Sponge(device or default_device(), self._algorithm)
        if data is not _ABSENT:
            self._sponge.absorb(data)

    @releasing
    def update(self, data: Readable, /) -> None:
        with self._sponge.device.turn():
            self._sponge.absorb(data)

    def copy(self: Self) -> Self:
        twin = object.__new__(type(self))
        with self._sponge.device.turn():
            twin._sponge = self._sponge.copy()
        return twin

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle a {self.name} object; use its copy()")


class _Sha3(_Hash):
    __slots__ = ()

    def digest(self) -> bytes:
        """Return the hash of the data so far. More may follow."""
        with self._sponge.device.turn():
            return self._sponge.digest(self.digest_size)

    def hexdigest(self) -> str:
        return self.digest().hex()


class _Shake(_Hash):
    __slots__ = ()

    def digest(self, length: SupportsIndex) -> bytes:
        """Return the first `length` bytes of output for the data so far. More may follow."""
        size = operator.index(length)
        if size < 0:
            raise ValueError("length must not be negative")
        with self._sponge.device.turn():
            return self._sponge.digest(size)

    def hexdigest(self, length: SupportsIndex) -> str:
        return self.digest(length).hex()


class sha3_224(_Sha3):
    __slots__ = ()


class sha3_256(_Sha3):
    __slots__ = ()


class sha3_384(_Sha3):
    __slots__ = ()


class sha3_512(_Sha3):
    __slots__ = ()


class shake_128(_Shake):
    __slots__ = ()


class shake_256(_Shake):
    __slots__ = ()


_BY_NAME = {
    kind.name: kind for kind in (sha3_224, sha3_256, sha3_384, sha3_512, shake_128, shake_256)
}


def new(name: str, data: Readable = _ABSENT, **options: Any) -> Any:
    """Start the named hash. The options are its constructor's."""
    return _BY_NAME[algorithms.by_name(name, algorithms.FIPS_202).name](data, **options)


@overload
def file_digest(fileobj: Any, digest: str, /, *, device: Device | None = None) -> Any: ...


@overload
def file_digest(
    fileobj: Any, digest: Callable[..., Result], /, *, device: Device | None = None
) -> Result: ...


def file_digest(
    fileobj: Any, digest: str | Callable[..., Any], /, *, device: Device | None = None
) -> Any:
    """Hash the rest of a binary file, or the whole of a `BytesIO`, and return the hash object."""
    options: dict[str, Any] = {"device": device} if device else {}
    hashed = new(digest, **options) if isinstance(digest, str) else digest(**options)
    if hasattr(fileobj, "getbuffer"):
        with fileobj.getbuffer() as whole:
            hashed.update(whole)
        return hashed
    if not (hasattr(fileobj, "readinto") and hasattr(fileobj, "readable") and fileobj.readable()):
        kind = type(fileobj).__name__
        raise ValueError(f"this {kind} is not a file-like object in binary reading mode")
    chunk = memoryview(bytearray(_FILE_CHUNK))
    while size := fileobj.readinto(chunk):
        hashed.update(chunk[:size])
    if size is None:
        raise BlockingIOError(errno.EAGAIN, "the file is non-blocking and has no data ready")
    return hashed


if not TYPE_CHECKING:  # a type checker would take every name to exist

    def __getattr__(name: str) -> NoReturn:
        raise AttributeError(f"{__name__} has no {name}; its hashes are {', '.join(_BY_NAME)}")
