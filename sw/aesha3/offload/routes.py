"""Which functions of which libraries are redirected, and where each call of them should go.

A planner takes the arguments of the function that it plans for, and does none of the work. A plan
holds none of those arguments, so it is made once for all the calls like it.
"""

from __future__ import annotations

import functools
import hmac
import sys
from collections.abc import Callable
from importlib import import_module
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from aesha3 import algorithms
from aesha3 import hashlib as our_hashlib
from aesha3.buffers import Readable
from aesha3.device import Device
from aesha3.Hash import CMAC, HMAC
from aesha3.offload.proxies import size_of

_PACKAGES = ("Crypto", "Cryptodome")
_ABSENT = "the device has only AES and the Keccak family"
_ITERATED = "each iteration would be a transfer"
# pycryptodome's PBKDF2 hands an HMAC's inner state to C, or calls HMAC from a lambda.
_PBKDF2_CODE = ("PBKDF2", "<lambda>")

# Each mode's module and class in pycryptodome.
_MODES = {
    **{name: f"{name.lower()}:{name.title()}Mode" for name in ("ECB", "CBC", "CFB", "OFB", "CTR")},
    **{name: f"{name.lower()}:{name.title()}Mode" for name in ("CCM", "EAX", "SIV", "GCM", "OCB")},
    "OPENPGP": "openpgp:OpenPgpMode",
    "KW": "kw:KWMode",
    "KWP": "kwp:KWPMode",
    "GCM_SIV": "gcm_siv:GcmSivMode",
    "XTS": "xts:XtsMode",
}
_WITH_INVERSE_CIPHER = ("ECB", "CBC", "OCB", "KW", "KWP", "XTS")
_WITH_TWO_KEYS = ("SIV", "XTS")

# The modules of ``Crypto.Hash`` that need no other algorithm, each with the class of its objects.
_SHA3 = ("SHA3_224", "SHA3_256", "SHA3_384", "SHA3_512")
_HASHES = {
    **{name: f"{name}:{name}_Hash" for name in _SHA3},
    **{name: f"{name}:{name}_XOF" for name in ("SHAKE128", "SHAKE256")},
    **dict.fromkeys(("cSHAKE128", "cSHAKE256"), "cSHAKE128:cSHAKE_XOF"),
    **dict.fromkeys(("KMAC128", "KMAC256"), "KMAC128:KMAC_Hash"),
    **dict.fromkeys(("TupleHash128", "TupleHash256"), "TupleHash128:TupleHash"),
    **dict.fromkeys(("TurboSHAKE128", "TurboSHAKE256"), "TurboSHAKE128:TurboSHAKE"),
    "KangarooTwelve": "KangarooTwelve:K12_XOF",
    "keccak": "keccak:Keccak_Hash",
}
_PARTS = ("Cipher.AES", *(f"Hash.{name}" for name in (*_HASHES, "HMAC", "CMAC")))

_PYCA_CIPHERS = "cryptography.hazmat.primitives.ciphers.base"

MODULES = frozenset(
    ["hashlib", "hmac", _PYCA_CIPHERS, *(f"{a}.{b}" for a in _PACKAGES for b in _PARTS)]
)


class Offload(NamedTuple):
    """Its functions take the arguments of the call."""

    algorithm: str
    their_class: str | type
    make: Callable[..., Any]
    """Also takes `device`. Gives our object, or the bytes of a function that does everything."""
    size: Callable[..., int]
    """Gives the bytes of data that come with the call."""
    adopt: Callable[[Any, Any], None] | None = None
    """For an ``__init__``: takes the library's object, and ours to put inside it."""


class Stay(NamedTuple):
    algorithm: str
    reason: str


Plan = Offload | Stay | None
"""None leaves the call to the library, unlisted: it will refuse it, or call a stand-in itself."""


class Route(NamedTuple):
    library: str
    planner: Callable[..., Plan]

    def plan(self, caller: FrameType | None, args: Any, kwargs: dict[str, Any]) -> Plan:
        try:
            plan = self.planner(*args, **kwargs)
        except (TypeError, ValueError):  # the library will say what is wrong, in its own words
            return None
        if plan and caller and caller.f_code.co_name in _PBKDF2_CODE and _is_in_kdf(caller):
            return Stay(f"PBKDF2-{plan.algorithm}", getattr(plan, "reason", _ITERATED))
        return plan


def of(module: ModuleType) -> dict[str, Route]:
    """Return the route of each function in one of `MODULES`."""
    library, name = module.__name__.partition(".")[0], module.__name__.rpartition(".")[2]
    planners: dict[str, Callable[..., Plan]]
    if name == "hashlib":
        planners = {it: functools.partial(_hashlib_constructor, it) for it in algorithms.FIPS_202}
        planners |= {"new": _hashlib_new, "pbkdf2_hmac": _pbkdf2_hmac}
    elif name == "hmac":
        planners = {"HMAC.__init__": _hmac_init, "digest": _hmac_digest}
    elif module.__name__ == _PYCA_CIPHERS:
        planners = {"Cipher.__init__": _pyca_cipher}
    elif getattr(sys.modules[library], "version_info", (0,)) < (3,):
        planners = {}  # PyCrypto, which has the same name and other rules
    elif name == "AES":
        modes = {number: mode for mode in _MODES if (number := vars(module).get(f"MODE_{mode}"))}
        planners = {"new": functools.partial(_aes, library, modes)}
    elif name in _HASHES:
        planners = {it: functools.partial(_hash, library, name, it) for it in ("new", "digest")}
    else:
        planners = {"new": functools.partial(_cmac if name == "CMAC" else _crypto_hmac, library)}
    return {path: Route(library, planner) for path, planner in planners.items()}


@functools.cache
def _ours(name: str) -> Any:
    return import_module(f"aesha3.{name}")


def _is_in_kdf(caller: FrameType) -> bool:
    return caller.f_globals.get("__name__") in [f"{each}.Protocol.KDF" for each in _PACKAGES]


def _size_at(place: int, *names: str) -> Callable[..., int]:
    """Return a `size` for data in that place or under those names, and any output's `length`."""

    def size(*args: Any, **kwargs: Any) -> int:
        given = args[place : place + 1] or map(kwargs.get, names)
        return sum(map(size_of, given)) + int(kwargs.get("length", 0))

    return size


_MESSAGE_SIZE = _size_at(1, "msg")


def _aes(
    library: str, modes: dict[int, str], /, key: Any, mode: int, *_: Any, **kwargs: Any
) -> Plan:
    if not (name := modes.get(mode)):
        return None
    segment = kwargs.get("segment_size", 8) if name == "CFB" else ""
    return _aes_plan(library, name, size_of(key), segment)


@functools.lru_cache(maxsize=256)
def _aes_plan(library: str, name: str, key_size: int, segment: int | str) -> Plan:
    new = _ours("Cipher.AES").new

    def either_way(*args: Any, device: Device, **kwargs: Any) -> Any:
        device.require_aes()
        device.require(f"{name} decryption", "inverse_cipher")
        return new(*args, device=device, **kwargs)

    bits = key_size * (4 if name in _WITH_TWO_KEYS else 8)
    algorithm = f"AES-{bits}-{name.replace('_', '-')}{segment}"
    make = either_way if name in _WITH_INVERSE_CIPHER else new
    return Offload(algorithm, f"{library}.Cipher._mode_{_MODES[name]}", make, lambda *_, **__: 0)


def _hash(library: str, name: str, function: str, /, *_: Any, **kwargs: Any) -> Plan:
    bits = name == "keccak" and (kwargs.get("digest_bits") or 8 * kwargs.get("digest_bytes", 0))
    return _hash_plan(library, name, function, bits)


@functools.lru_cache(maxsize=256)
def _hash_plan(library: str, name: str, function: str, bits: int) -> Plan:
    algorithm = f"Keccak-{bits}" if name == "keccak" else name.replace("_", "-")
    if not (ours := getattr(_ours(f"Hash.{name}"), function, None)):
        return Stay(algorithm, f"the driver has no {name}.{function}")
    return Offload(algorithm, f"{library}.Hash.{_HASHES[name]}", ours, _size_at(0, "data"))


def _module_name(module: Any) -> str:
    """Return the last part of the name of a module of pycryptodome's, or of an object's module."""
    name: str = getattr(module, "__name__", type(module).__module__)
    if name.partition(".")[0] not in (*_PACKAGES, "aesha3"):
        raise ValueError("not pycryptodome's")
    return name.rpartition(".")[2]


def _crypto_hmac(library: str, /, key: Any, msg: Any = b"", digestmod: Any = None) -> Plan:
    name = "MD5" if digestmod is None else _module_name(digestmod)
    algorithm = f"HMAC-{name.replace('_', '-')}"
    if name not in _SHA3:
        return Stay(algorithm, _ABSENT)
    return Offload(algorithm, f"{library}.Hash.HMAC:HMAC", HMAC.new, _MESSAGE_SIZE)


def _cmac(
    library: str, /, key: Any, msg: Any = None, ciphermod: Any = None, *_: Any, **__: Any
) -> Plan:
    if (name := _module_name(ciphermod)) != "AES":
        return Stay(f"{name}-CMAC", _ABSENT)
    algorithm = f"AES-{8 * size_of(key)}-CMAC"
    return Offload(algorithm, f"{library}.Hash.CMAC:CMAC", CMAC.new, _MESSAGE_SIZE)


def _standard_name(name: str) -> tuple[str, str | None]:
    """Return a name of hashlib's as a report has it, and as we do if it is in FIPS 202."""
    try:
        ours = algorithms.by_name(name, algorithms.FIPS_202).name
    except ValueError:
        return name.upper(), None
    return ours.upper().replace("SHAKE_", "SHAKE").replace("_", "-"), ours


def _hashlib_class(name: str) -> type:
    """Raise `ValueError` for a spelling that hashlib does not know."""
    return type(sys.modules["hashlib"].new(name))


def _hashlib_constructor(name: str, /, *_: Any, **__: Any) -> Plan:
    return _hashlib_plan(name, False)


def _hashlib_new(name: str, *_: Any, **__: Any) -> Plan:
    return _hashlib_plan(name, True)


@functools.lru_cache(maxsize=64)
def _hashlib_plan(spelling: str, by_name: bool) -> Plan:
    algorithm, ours = _standard_name(spelling)
    if not ours:
        return Stay(algorithm, _ABSENT)
    kind = getattr(our_hashlib, ours)
    make = (lambda name, *args, **kwargs: kind(*args, **kwargs)) if by_name else kind
    return Offload(algorithm, _hashlib_class(spelling), make, _size_at(by_name, "data", "string"))


def _pbkdf2_hmac(hash_name: str, *_: Any, **__: Any) -> Plan:
    algorithm, ours = _standard_name(hash_name)
    return Stay(f"PBKDF2-HMAC-{algorithm}", _ITERATED if ours else _ABSENT)


def _pyca_cipher(self: Any, algorithm: Any, mode: Any, backend: Any = None) -> Plan:
    """Only list it. Many programs prefer this package to pycryptodome if they find both."""
    name = "-".join(type(each).__name__ for each in (algorithm, mode) if each)
    return Stay(name, "the program uses the cryptography package, which is not redirected")


class _OpenHmac:
    """What ``hmac.HMAC`` keeps inside. Unlike pycryptodome's, it takes more data after a digest."""

    def __init__(self, mac: HMAC.HMAC, name: str) -> None:
        self._mac, self._hash = mac, algorithms.FIPS_202[name]
        self.name = f"hmac-{name}"
        self.digest_size, self.block_size = self._hash.digest_size, self._hash.rate

    def update(self, msg: Readable) -> None:
        self._mac.update(msg)

    def digest(self) -> bytes:
        return self._mac.copy().digest()

    def hexdigest(self) -> str:
        return self.digest().hex()

    def copy(self) -> _OpenHmac:
        return _OpenHmac(self._mac.copy(), self._hash.name)


def _standard_hmac(digestmod: Any, in_one_call: bool) -> Plan:
    if isinstance(digestmod, str):
        return _hmac_plan(digestmod, in_one_call)
    if getattr(digestmod, "__module__", None) not in ("_hashlib", "_sha3", "_blake2"):
        return None  # hmac builds on whatever objects this one makes
    return _hmac_plan(digestmod.__name__.removeprefix("openssl_"), in_one_call)


@functools.lru_cache(maxsize=64)
def _hmac_plan(spelling: str, in_one_call: bool) -> Plan:
    algorithm, ours = _standard_name(spelling)
    if not ours or ours.upper() not in _SHA3:
        return Stay(f"HMAC-{algorithm}", _ABSENT)
    _hashlib_class(spelling)
    module = _ours(f"Hash.{ours.upper()}")

    def digest(key: Any, msg: Any, digest: Any, *, device: Device) -> bytes:
        return HMAC.new(key, msg, module, device=device).digest()

    def start(
        self: Any, key: Any, msg: Any = None, digestmod: Any = "", *, device: Device
    ) -> _OpenHmac:
        return _OpenHmac(HMAC.new(key, msg, module, device=device), ours)

    if in_one_call:
        return Offload(f"HMAC-{algorithm}", hmac.HMAC, digest, _MESSAGE_SIZE)
    return Offload(f"HMAC-{algorithm}", hmac.HMAC, start, _size_at(2, "msg"), _adopt)


def _adopt(theirs: Any, inner: Any) -> None:
    theirs._hmac, theirs._inner, theirs._outer = inner, None, None
    theirs.digest_size, theirs.block_size = inner.digest_size, inner.block_size


def _hmac_init(self: Any, key: Any, msg: Any = None, digestmod: Any = "") -> Plan:
    return _standard_hmac(digestmod, False) if isinstance(key, bytes | bytearray) else None


def _hmac_digest(key: Any, msg: Any, digest: Any) -> Plan:
    return None if msg is None else _standard_hmac(digest, True)
