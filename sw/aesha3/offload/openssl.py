"""Writes an OpenSSL configuration that includes the one in force, and prefers our provider.

The one in force is read by OpenSSL's own parser, since its includes and variables decide which
sections count. Ours only adds to its initialisation: a further instance of three modules.
"""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_long, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

Section = dict[str, str]

_APPLICATIONS = ("openssl_conf", "nodejs_conf")  # Node.js ignores the usual name
_FALSE = ("0", "n", "no", "false", "off")
_CLAUSE = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")
_ON_PROVIDER = re.compile(r"[?-]?\s*provider\s*(!?=|$)", re.IGNORECASE)
_PREFER, _AVOID = "?provider=aesha3", "provider!=aesha3"


class Configuration(NamedTuple):
    text: bytes
    obstacle: str
    """Why the one in force keeps programs from our provider, if it does."""


class _Value(ctypes.Structure):
    _fields_ = (("section", c_char_p), ("name", c_char_p), ("value", c_char_p))


_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "CONF_get1_default_config_file": (c_char_p,),
    "NCONF_new": (c_void_p, c_void_p),
    "NCONF_load": (c_int, c_void_p, c_char_p, POINTER(c_long)),
    "NCONF_free": (None, c_void_p),
    "NCONF_get_section_names": (c_void_p, c_void_p),
    "NCONF_get_section": (c_void_p, c_void_p, c_void_p),
    "OPENSSL_sk_num": (c_int, c_void_p),
    "OPENSSL_sk_value": (c_void_p, c_void_p, c_int),
    "OPENSSL_sk_free": (None, c_void_p),
    "ERR_clear_error": (None,),
}


def preferring(provider: Path) -> Configuration:
    crypto = _libcrypto()
    source = Path(os.fsdecode(crypto.CONF_get1_default_config_file())).absolute()
    is_there = source.exists() and not source.is_dir()  # OpenSSL does without one
    theirs = _read(crypto, source) if is_there else {}
    ours = {"aesha3_provider": {"module": str(provider), "soft_load": "1", "activate": "1"}}
    chosen = theirs.get("default", {})
    starts = {name: chosen.get(name, "aesha3_start") for name in _APPLICATIONS}
    for number, start in enumerate(dict.fromkeys(starts.values())):
        ours[start] = {}
        for module, settings in _additions(theirs, start).items():
            ours[start][f"{module}.aesha3"] = name = f"aesha3_{module}_{number}"
            ours[name] = settings
    ours |= {"aesha3_active": {"activate": "1"}, "default": starts}

    lines = [f".include {_quoted(str(source))}"] if is_there else []
    for name, section in ours.items():
        lines += ["", "[" + re.sub(r"[^\w\n]", r"\\\g<0>", name, flags=re.ASCII) + "]"]
        lines += [f"{key} = {_quoted(value)}" for key, value in section.items()]
    query = ours["aesha3_alg_section_0"]["default_properties"]
    obstacle = "" if _PREFER in query else f"{source} asks for {query}"
    return Configuration(os.fsencode("\n".join([*lines, ""])), obstacle)


def _additions(theirs: dict[str, Section], start: str) -> dict[str, Section]:
    """Return the settings of each module that is added to an initialisation section."""

    def settings(module: str) -> Iterator[tuple[str, str]]:
        for name, section in theirs.get(start, {}).items():
            if (name.rpartition(".")[0] or name) == module:
                yield from theirs.get(section, {}).items()

    query = ""
    for name, value in settings("alg_section"):
        if name == "default_properties":
            query = value
        elif name == "fips_mode" and value.lower() not in _FALSE and "fips=yes" not in query:
            query += ",fips=yes"
    # OpenSSL loads its default provider only while no other has been asked for.
    has_active = any(
        theirs.get(section, {}).get("activate", "0").lower() not in _FALSE
        for _, section in settings("providers")
    )
    providers = {} if has_active else {"default": "aesha3_active"}
    return {
        # The generator fetches its cipher with these too.
        "random": {"properties": _with(dict(settings("random")).get("properties", ""), _AVOID)},
        "providers": {**providers, "aesha3": "aesha3_provider"},
        "alg_section": {"default_properties": _with(query, _PREFER)},
    }


def _with(query: str, ours: str) -> str:
    """A query may name `provider` once. Our clause replaces a preference, but not a demand."""
    clauses = [each.strip() for each in _CLAUSE.findall(query) if each.strip()]
    kept = [each for each in clauses if not (each[0] in "?-" and _ON_PROVIDER.match(each))]
    return ",".join(kept if any(map(_ON_PROVIDER.match, kept)) else [*kept, ours])


def _quoted(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + escaped.replace("\n", r'"\n"').replace("\r", r'"\r"') + '"'


def _libcrypto() -> ctypes.CDLL:
    crypto = ctypes.CDLL("libcrypto.so.3")
    for name, (result, *arguments) in _PROTOTYPES.items():
        function = getattr(crypto, name)
        function.restype, function.argtypes = result, arguments
    return crypto


def _read(crypto: ctypes.CDLL, path: Path) -> dict[str, Section]:
    def items(stack: int) -> list[int]:
        return [crypto.OPENSSL_sk_value(stack, at) for at in range(crypto.OPENSSL_sk_num(stack))]

    path.open("rb").close()  # for the cause, if it cannot be read
    parsed, line, names = crypto.NCONF_new(None), c_long(), None
    try:
        if crypto.NCONF_load(parsed, os.fsencode(path), line) <= 0:
            raise ValueError(
                f"OpenSSL cannot parse {str(path)!r}: line {line.value}, counting its includes"
            )
        names = crypto.NCONF_get_section_names(parsed)
        return {
            os.fsdecode(ctypes.string_at(name)): {
                os.fsdecode(each.name): os.fsdecode(each.value)
                for each in map(_Value.from_address, items(crypto.NCONF_get_section(parsed, name)))
            }
            for name in items(names)
        }
    finally:
        crypto.OPENSSL_sk_free(names)
        crypto.NCONF_free(parsed)
        crypto.ERR_clear_error()
