"""Checksum lists, and file names in messages, as GNU coreutils writes them."""

from __future__ import annotations

import io
import itertools
import os
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from aesha3 import algorithms
from aesha3.algorithms import Algorithm

HASHES = algorithms.FIPS_202 | algorithms.KECCAK | algorithms.RFC_9861
MAX_BITS = 2**16
MIN_BITS = 128
"""A line cannot choose a shorter SHAKE digest for itself, as other files would match it."""
_WORD_DIGITS = 16  # prose starts with shorter runs of them: "a", "add", "2024"
_MAX_LINE = 2**16  # room for the longest digest and the longest path, escaped

_PLAIN = re.compile(r"(?P<digest>[0-9a-fA-F]+)[ \t](?P<mark>[ *]?)(?P<name>.+)")
_TAGGED = re.compile(r"(?P<tag>[\w-]+) ?\((?P<name>.+)\)[ \t]*=[ \t]*(?P<digest>[0-9a-fA-F]+)\s*")
_ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r"}
_NEEDS_ESCAPE = re.compile(r"[\\\n\r]")
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_SHELL_ESCAPES = dict(zip(b"\a\b\t\n\v\f\r", "abtnvfr", strict=True))


class Entry(NamedTuple):
    name: str
    algorithm: Algorithm
    digest: bytes


class Malformed(NamedTuple):
    number: int
    cause: str
    """Empty where the line is nothing like a checksum."""
    wrong_length: bool = False
    """It has a digest and a name, so a file that was meant to be checked has not been."""


class _LengthError(ValueError):
    pass


def tag(algorithm: Algorithm) -> str:
    if algorithm is algorithms.KANGAROO_TWELVE:
        return "KT128"
    name = algorithm.name.upper().replace("TURBO", "Turbo")
    return name.replace("SHAKE_", "SHAKE").replace("_", "-")


def digest_size(algorithm: Algorithm, bits: int | None) -> int:
    """SHAKE's default is the sponge's capacity: the least output that has its full strength."""
    return algorithm.digest_size or (bits // 8 if bits else 200 - algorithm.rate)


def line(entry: Entry, *, tagged: bool, binary: bool, zero: bool) -> str:
    name = entry.name if zero else _escaped(entry.name)
    if tagged:
        text = f"{tag(entry.algorithm)} ({name}) = {entry.digest.hex()}"
    else:
        text = f"{entry.digest.hex()} {'*' if binary else ' '}{name}"
    return ("" if name == entry.name else "\\") + text + ("\0" if zero else "\n")


def verdict(name: str, result: str) -> str:
    return f"\\{_escaped(name)}: {result}\n" if "\n" in name else f"{name}: {result}\n"


def read(
    file: BinaryIO, asked: Algorithm | None, bits: int | None, *, stdin: bool
) -> Iterator[Entry | Malformed]:
    """Yield each line that is not blank or a comment. Tags decide what the user has not."""
    lines = io.TextIOWrapper(file, "utf-8", "surrogateescape")
    pieces = iter(lambda: lines.readline(_MAX_LINE), "")
    try:
        for number, raw in enumerate(pieces, 1):
            if len(raw) == _MAX_LINE:
                rest = raw
                while not rest.endswith("\n"):
                    rest = next(pieces, "\n")
                yield Malformed(number, f"it has {_MAX_LINE:,} characters or more")
                continue
            # Lists that were joined have byte-order marks in the middle.
            text = raw.lstrip("\ufeff \t").removesuffix("\n")
            if text.strip() and not text.startswith("#"):
                try:
                    yield _parse(text, asked, bits, stdin)
                except ValueError as error:
                    yield Malformed(number, str(error), isinstance(error, _LengthError))
    finally:
        if not file.closed:
            lines.detach()  # or it would close standard input


def quoted(name: str) -> str:
    """Quote a name for a message, so that it is one line and can be pasted into a shell."""
    if not name.isprintable():
        runs = itertools.groupby(name, str.isprintable)
        parts = [(_single_quoted if plain else _dollar_quoted)("".join(run)) for plain, run in runs]
        return ("" if name[0].isprintable() else "''") + "".join(parts)
    if not re.search(r"""[ !"$&'()*:;<=>?[\\^`|]|^[#~]|^[{}]?$""", name):
        return name
    if "'" in name and re.fullmatch(r"[#~]?[\w %'+,./:@\]-]*", name):
        return f'"{name}"'
    return _single_quoted(name)


def _parse(text: str, asked: Algorithm | None, bits: int | None, stdin: bool) -> Entry:
    if "\0" in text:
        raise ValueError("it has NUL bytes; save the list as UTF-8, not UTF-16, and without --zero")
    body = text.removeprefix("\\")
    if match := _PLAIN.fullmatch(body):
        algorithm = asked or algorithms.SHA3_256
        if not match["mark"] and len(match["digest"]) < min(
            _WORD_DIGITS, 2 * digest_size(algorithm, bits)
        ):
            raise ValueError
    elif match := _TAGGED.fullmatch(body):
        algorithm = algorithms.by_name(match["tag"], HASHES)
        if asked not in (None, algorithm):
            raise ValueError(f"it is tagged {tag(algorithm)}; leave out -a")
        if not algorithm.digest_size and not (asked and bits):
            bits = _own_length(4 * len(match["digest"]), bits or MIN_BITS)
    else:
        raise ValueError
    found, wanted = 4 * len(match["digest"]), 8 * digest_size(algorithm, bits)
    if found != wanted:
        raise _LengthError(f"its digest has {found} bits, not {wanted}; see -a and --length")
    name = match["name"] if body == text else re.sub(r"\\.?", _unescaped, match["name"])
    if stdin and name == "-":
        raise ValueError("it names standard input, which is the list itself")
    name = os.fsdecode(name.encode("utf-8", "surrogateescape"))
    return Entry(name, algorithm, bytes.fromhex(match["digest"]))


def _own_length(bits: int, least: int) -> int:
    if bits % 8 or bits > MAX_BITS:
        raise _LengthError(f"its digest has {bits} bits, not a multiple of 8 up to {MAX_BITS}")
    if bits < least:
        raise _LengthError(f"its digest has only {bits} bits; give -l {bits} to accept that")
    return bits


def _escaped(name: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: _ESCAPES[match[0]], name)


def _unescaped(match: re.Match[str]) -> str:
    if match[0] not in _UNESCAPES:
        raise ValueError(r"its name has an escape other than \\, \n and \r")
    return _UNESCAPES[match[0]]


def _single_quoted(text: str) -> str:
    return "'" + text.replace("'", r"'\''") + "'"


def _dollar_quoted(text: str) -> str:
    codes = (_SHELL_ESCAPES.get(byte, f"{byte:03o}") for byte in os.fsencode(text))
    return "$'\\" + "\\".join(codes) + "'"
