"""Our cipher and hash objects as a program gets them: with the library's class and exceptions."""

from __future__ import annotations

import contextlib
import functools
import pkgutil
import sys
from collections.abc import Callable
from importlib import import_module
from types import FunctionType
from typing import Any, ClassVar, NoReturn

from aesha3.buffers import LARGEST_RESULT
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.offload import ledger, patching
from aesha3.offload.session import Session

REFUSALS = (TypeError, ValueError, BufferError, OverflowError)
"""What a call raises for its arguments."""

_TAKING_DATA = {
    *("update", "encrypt", "decrypt", "encrypt_and_digest", "decrypt_and_verify"),
    *("seal", "unseal", "new"),
}
_STARTING = ("copy", "new")
_DATA_NAMES = ("data", "msg", "plaintext", "ciphertext", "assoc_data", "component")


class Proxy:
    """`class_for` makes each subclass, with the library's name and our class's public methods."""

    __slots__ = ("__dict__", "__weakref__", "_ours", "_session")

    _label: ClassVar[ledger.Label]
    _their_class: ClassVar[str | type]
    """The class that the library would have given, or ``module:name`` to find it by."""

    def __init__(self, ours: Any, session: Session) -> None:
        self._ours, self._session = ours, session

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` believes this. pycryptodome's EdDSA asks, for one."""
        theirs = self._their_class
        return pkgutil.resolve_name(theirs) if isinstance(theirs, str) else theirs

    @property
    def _is_squeezing(self) -> bool:
        """pycryptodome's signatures refuse an XOF that has been read."""
        return self._ours._squeezer is not None

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            with contextlib.suppress(AttributeError):
                return getattr(self._ours, name)
        raise AttributeError(f"{self.__class__.__name__!r} object has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(name for name in dir(self._ours) if name[0] != "_")})

    def __copy__(self) -> Proxy:
        """A shallow copy shares the state, as it does in pycryptodome."""
        return type(self)(self._ours, self._session)

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(f"cannot pickle {self.__class__.__name__!r} object")

    def __repr__(self) -> str:
        return f"<{getattr(self, 'name', self._label[0])} object on aesha3 at {id(self):#x}>"


def as_digestmod(value: Any) -> Any:
    """Return the library's module for a SHA-3 object that only names its hash, as in PKCS#8."""
    kind = type(value)
    is_sha3 = issubclass(kind, Proxy) and ".SHA3_" in kind.__module__
    return sys.modules[kind.__module__] if is_sha3 else value


def size_of(data: Any) -> int:
    """Return a buffer's bytes, and zero for anything else."""
    if type(data) is bytes:
        return len(data)
    try:
        with memoryview(data) as view:
            return view.nbytes
    except (TypeError, ValueError):
        return 0


def hide_our_frames(error: BaseException) -> None:
    """Leave the traceback that the program would have had. A fault of ours keeps it all."""
    entry = error.__traceback__
    while entry and patching.is_ours(entry.tb_frame.f_globals):
        entry = entry.tb_next
    if entry or isinstance(error, (*REFUSALS, KeyboardInterrupt)):
        error.__traceback__ = entry


@functools.cache
def class_for(ours: type, theirs: str | type, label: ledger.Label) -> type[Proxy]:
    names = (name for name in dir(ours) if name[0] != "_")
    functions = {name: getattr(ours, name, None) for name in names}
    methods: dict[str, Any] = {
        name: _method(name, it) for name, it in functions.items() if type(it) is FunctionType
    }
    path = theirs if isinstance(theirs, str) else f"{theirs.__module__}:{theirs.__name__}"
    module, _, name = path.partition(":")
    return type(
        name, (Proxy,), methods | {"__module__": module, "_label": label, "_their_class": theirs}
    )


def _method(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Proxy, /, *args: Any, **kwargs: Any) -> Any:
        try:
            return _call(self, name, function, args, kwargs)
        except BaseException as error:
            del args, kwargs
            hide_our_frames(error)
            raise

    return functools.wraps(function)(method)


def _call(
    proxy: Proxy, name: str, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]
) -> Any:
    ours, label = proxy._ours, proxy._label
    proxy._session.device()
    try:
        if ledger.is_open():
            # First, since a tag that fails has cost as much as one that passes.
            ledger.add_call(label, _size(name, args, kwargs), starts=name in _STARTING)
            result = ledger.charged(label, function, ours, *args, **kwargs)
        else:
            result = function(ours, *args, **kwargs)
    except (AuthenticationError, MessageTooLongError) as error:
        theirs = _their_exception(error, label)
    else:
        if result is ours:
            return proxy
        return type(proxy)(result, proxy._session) if name in _STARTING else result
    raise theirs


def _size(name: str, args: Any, kwargs: dict[str, Any]) -> int:
    """Return the bytes that a method takes in, or is asked to squeeze out."""
    if name in _TAKING_DATA:
        if len(args) == 1:
            return size_of(args[0])
        given = args if name == "update" else args[:1]  # TupleHash takes several
        return sum(map(size_of, given or map(kwargs.get, _DATA_NAMES)))
    length = args[0] if args else kwargs.get("length")
    return length if type(length) is int and 0 < length <= LARGEST_RESULT else 0


def _their_exception(error: ValueError, label: ledger.Label) -> Exception:
    algorithm, library, _ = label
    if isinstance(error, AuthenticationError):
        return ValueError(*error.args)
    before_version_4: type[Exception] = OverflowError if algorithm.endswith("CTR") else ValueError
    if algorithm.endswith("CCM"):
        ccm = import_module(f"{library}.Cipher._mode_ccm")
        before_version_4 = getattr(ccm, "CCMMessageTooLongError", ValueError)
    kind = getattr(sys.modules.get(library), "MessageTooLongError", before_version_4)
    return kind(*error.args)
