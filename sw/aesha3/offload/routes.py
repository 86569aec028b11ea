"""Which functions of which libraries are redirected, and where each call of them should go.

A planner takes the arguments of the function that it plans for, and does none of the work.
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
from aesha3.Hash import HMAC
from aesha3.offload.proxies import size_of

_PACKAGES = ("Crypto", "Cryptodome")
_ABSENT = "the device has only AES and the Keccak family"
_ITERATED = "each iteration would be a transfer"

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
    algorithm: str
    size: int
    """The bytes of data that come with the call."""
    their_class: str | type
    make: Callable[[Device], Any]
    """Gives our object, or the bytes of a function that does everything in one call."""
    deliver: Callable[[Any], Any] = lambda made: made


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
        if plan and caller and _is_pbkdf2(caller):
            return Stay(f"PBKDF2-{plan.algorithm}", getattr(plan, "reason", _ITERATED))
        return plan


def of(module: ModuleType) -> dict[str, Route]:
    """Return the route of each function in one of `MODULES`."""
    library, name = module.__name__.partition(".")[0], module.__name__.rpartition(".")[2]
    planners: dict[str, Callable[..., Plan]]
    if name == "hashlib":
        planners = {each: functools.partial(_hashlib_new, each) for each in algorithms.FIPS_202}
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


def _is_pbkdf2(caller: FrameType) -> bool:
    """pycryptodome's hands an HMAC's inner state to C, or calls HMAC from a lambda."""
    if caller.f_code.co_name not in ("PBKDF2", "<lambda>"):
        return False
    return caller.f_globals.get("__name__") in [f"{each}.Protocol.KDF" for each in _PACKAGES]


def _aes(
    library: str, modes: dict[int, str], /, key: Any, mode: int, *args: Any, **kwargs: Any
) -> Plan:
    if not (name := modes.get(mode)):
        return None

    def make(device: Device) -> Any:
        if name in _WITH_INVERSE_CIPHER:  # nobody knows yet which way the cipher will go
            device.require_aes()
            device.require(f"{name} decryption", "inverse_cipher")
        return _ours("Cipher.AES").new(key, mode, *args, device=device, **kwargs)

    bits = size_of(key) * (4 if name in _WITH_TWO_KEYS else 8)
    segment = kwargs.get("segment_size", 8) if name == "CFB" else ""
    algorithm = f"AES-{bits}-{name.replace('_', '-')}{segment}"
    return Offload(algorithm, 0, f"{library}.Cipher._mode_{_MODES[name]}", make)


def _hash(library: str, name: str, function: str, /, *args: Any, **kwargs: Any) -> Plan:
    algorithm = name.replace("_", "-")
    if name == "keccak":
        algorithm = f"Keccak-{kwargs.get('digest_bits') or 8 * kwargs.get('digest_bytes', 0)}"
    if not (ours := getattr(_ours(f"Hash.{name}"), function, None)):
        return Stay(algorithm, f"the driver has no {name}.{function}")
    size = size_of(args[0] if args else kwargs.get("data")) + kwargs.get("length", 0)
    their_class = f"{library}.Hash.{_HASHES[name]}"
    return Offload(algorithm, size, their_class, lambda it: ours(*args, device=it, **kwargs))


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
    make = functools.partial(HMAC.new, key, msg, digestmod)
    return Offload(algorithm, size_of(msg), f"{library}.Hash.HMAC:HMAC", lambda it: make(device=it))


def _cmac(
    library: str, /, key: Any, msg: Any = None, ciphermod: Any = None, *args: Any, **kwargs: Any
) -> Plan:
    if (name := _module_name(ciphermod)) != "AES":
        return Stay(f"{name}-CMAC", _ABSENT)

    def make(device: Device) -> Any:
        return _ours("Hash.CMAC").new(key, msg, _ours("Cipher.AES"), *args, device=device, **kwargs)

    return Offload(f"AES-{8 * size_of(key)}-CMAC", size_of(msg), f"{library}.Hash.CMAC:CMAC", make)


@functools.lru_cache(maxsize=64)
def _standard_name(name: str) -> tuple[str, str | None]:
    """Return a name of hashlib's as a report has it, and as we do if it is in FIPS 202."""
    try:
        ours = algorithms.by_name(name, algorithms.FIPS_202).name
    except ValueError:
        return name.upper(), None
    return ours.upper().replace("SHAKE_", "SHAKE").replace("_", "-"), ours


@functools.cache
def _hashlib_class(name: str) -> type:
    """Raise `ValueError` for a spelling that hashlib does not know."""
    return type(sys.modules["hashlib"].new(name))


def _hashlib_new(name: str, *args: Any, **kwargs: Any) -> Plan:
    algorithm, ours = _standard_name(name)
    if not ours:
        return Stay(algorithm, _ABSENT)
    size = size_of(args[0] if args else kwargs.get("data", kwargs.get("string")))
    kind = getattr(our_hashlib, ours)
    return Offload(
        algorithm, size, _hashlib_class(name), lambda it: kind(*args, device=it, **kwargs)
    )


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


def _standard_hmac(key: Any, msg: Any, digestmod: Any) -> Plan:
    name = digestmod
    if not isinstance(name, str):
        if getattr(digestmod, "__module__", None) not in ("_hashlib", "_sha3", "_blake2"):
            return None  # hmac builds on whatever objects this one makes
        name = digestmod.__name__.removeprefix("openssl_")
    algorithm, ours = _standard_name(name)
    if not ours or ours.upper() not in _SHA3:
        return Stay(f"HMAC-{algorithm}", _ABSENT)
    _hashlib_class(name)

    def make(device: Device) -> _OpenHmac:
        return _OpenHmac(HMAC.new(key, msg, _ours(f"Hash.{ours.upper()}"), device=device), ours)

    return Offload(f"HMAC-{algorithm}", size_of(msg), hmac.HMAC, make)


def _hmac_init(self: Any, key: Any, msg: Any = None, digestmod: Any = "") -> Plan:
    def deliver(inner: Any) -> None:
        self._hmac, self._inner, self._outer = inner, None, None
        self.digest_size, self.block_size = inner.digest_size, inner.block_size

    plan = _standard_hmac(key, msg, digestmod) if isinstance(key, bytes | bytearray) else None
    return plan._replace(deliver=deliver) if isinstance(plan, Offload) else plan


def _hmac_digest(key: Any, msg: Any, digest: Any) -> Plan:
    plan = None if msg is None else _standard_hmac(key, msg, digest)
    if not isinstance(plan, Offload):
        return plan
    make = plan.make
    return plan._replace(make=lambda device: make(device).digest())
