"""``aesha3 hash``, which behaves as ``sha256sum`` does."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial

from aesha3 import algorithms
from aesha3.algorithms import Algorithm
from aesha3.cli import checksums, files, options, tracing
from aesha3.cli.checksums import Entry, Malformed, quoted

HELP = "print or check SHA-3 checksums of files, as sha256sum does"

_REPORTS = {
    ("--quiet",): "print no OK lines",
    ("--status",): "print no results; the exit status tells",
    ("-w", "--warn"): "name each improperly formatted line",
}
_WARNINGS = {
    "malformed": ("line is", "lines are", "improperly formatted"),
    "wrong_length": ("line was", "lines were", "NOT checked, for a digest of the wrong length"),
    "unreadable": ("listed file", "listed files", "could not be read"),
    "mismatched": ("computed checksum", "computed checksums", "did NOT match"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="- or none: standard input")
    names = ", ".join(checksums.HASHES)
    add("-a", "--algorithm", metavar="NAME", help=f"one of {names}; default: sha3_256")
    add(
        "-l",
        "--length",
        metavar="BITS",
        type=int,
        help="of output, if it may vary; default: 256 or 512",
    )
    add("-c", "--check", action="store_true", help="read checksums from the FILEs and check them")
    add("--tag", action="store_true", help="write BSD-style lines, which name the algorithm")
    add("-z", "--zero", action="store_true", help="end lines with NUL, and do not escape names")
    add("-b", "--binary", action="store_const", const=True, help="mark names with *")
    add("-t", "--text", action="store_const", const=False, dest="binary", help="do not (default)")
    options.add_profile(parser)
    tracing.add_option(parser)
    add = parser.add_argument_group("with --check").add_argument
    add("--ignore-missing", action="store_true", help="pass over files that do not exist")
    add("--strict", action="store_true", help="fail on an improperly formatted line")
    for flags, text in _REPORTS.items():
        add(*flags, action="store_const", const=flags[-1], dest="report", help=text)


def run(args: Namespace) -> int:
    asked = None if args.algorithm is None else algorithms.by_name(args.algorithm, checksums.HASHES)
    _refuse_conflicts(args, asked)
    passed = True
    with tracing.opened(args, may_replace=False) as device:
        command = _Command(args, asked, files.Hasher(device))
        for name in args.files or ["-"]:
            passed &= command.check_list(name) if args.check else command.print_sum(name)
        command.hasher.flush()
    return 0 if passed else 1


def _refuse_conflicts(args: Namespace, asked: Algorithm | None) -> None:
    if args.check:
        if args.zero:
            raise ValueError("the --zero option is not supported when verifying checksums")
        if args.tag or args.binary is not None:
            which = "--tag option is" if args.tag else "--binary and --text options are"
            raise ValueError(f"the {which} meaningless when verifying checksums")
    elif flag := (
        (args.ignore_missing and "--ignore-missing") or args.report or (args.strict and "--strict")
    ):
        raise ValueError(f"the {flag} option is meaningful only when verifying checksums")
    if args.length is not None:
        if asked.digest_size if asked else not args.check:
            raise ValueError("--length needs -a shake_128, or another hash of no fixed size")
        if args.length % 8 or not 0 < args.length <= checksums.MAX_BITS:
            raise ValueError(f"--length is in bits: a multiple of 8, up to {checksums.MAX_BITS}")


class _Command:
    def __init__(self, args: Namespace, asked: Algorithm | None, hasher: files.Hasher) -> None:
        self.hasher = hasher
        self._args = args
        self._asked = asked
        self._algorithm = asked or algorithms.SHA3_256
        self._counts: Counter[str] = Counter()

    def print_sum(self, name: str) -> bool:
        args, algorithm = self._args, self._algorithm

        def done(digest: bytes) -> None:
            entry = Entry(name, algorithm, digest)
            _write(checksums.line(entry, tagged=args.tag, binary=args.binary, zero=args.zero))

        try:
            self.hasher.add(name, algorithm, checksums.digest_size(algorithm, args.length), done)
        except files.UnreadableError as error:
            self._complain(f"{quoted(name)}: {error}")
            return False
        return True

    def check_list(self, name: str) -> bool:
        label = quoted("standard input" if name == "-" else name)
        counts = self._counts = Counter()
        hint = wrong_length = ""
        try:
            for item in self._items(name):
                if isinstance(item, Entry):
                    counts["entries"] += 1
                    self._check_file(item)
                    continue
                counts["wrong_length" if item.wrong_length else "malformed"] += 1
                cause = item.cause and f": {item.cause}"
                hint = hint or (cause and f"; line {item.number}{cause}")
                if item.wrong_length and not wrong_length:
                    wrong_length = f"line {item.number}{cause}"
                if self._args.report == "--warn":
                    kind = f"{checksums.tag(self._algorithm)} checksum line"
                    self._complain(f"{label}: {item.number}: improperly formatted {kind}{cause}")
        except files.UnreadableError as error:
            self._complain(f"{label}: {error}")
            return False
        if not counts["entries"]:
            self._complain(f"{label}: no properly formatted checksum lines found{hint}")
            return False
        self.hasher.flush()
        if self._args.report != "--status":
            if wrong_length:
                self._complain(f"{label}: {wrong_length}")
            self._summarise(label)
        failed = (
            wrong_length or counts["unreadable"] or counts["mismatched"] or not counts["matched"]
        )
        return not (failed or (self._args.strict and counts["malformed"]))

    def _items(self, name: str) -> Iterator[Entry | Malformed]:
        with files.opened(name) as file:
            yield from checksums.read(file, self._asked, self._args.length, stdin=name == "-")

    def _check_file(self, entry: Entry) -> None:
        done = partial(self._compare, entry)
        try:
            self.hasher.add(entry.name, entry.algorithm, len(entry.digest), done)
        except files.UnreadableError as error:
            # A name may end in a space, so the file without one is not taken in its place.
            trimmed = entry.name.rstrip()
            stray_space = error.missing and trimmed != entry.name and os.path.lexists(trimmed)
            if stray_space or not (error.missing and self._args.ignore_missing):
                hint = "; remove the space that ends its line in the list" if stray_space else ""
                self._complain(f"{quoted(entry.name)}: {error}{hint}")
                self._record(entry, "unreadable", "FAILED open or read")

    def _compare(self, entry: Entry, digest: bytes) -> None:
        if digest == entry.digest:
            self._record(entry, "matched", "OK")
        else:
            self._record(entry, "mismatched", "FAILED")

    def _record(self, entry: Entry, outcome: str, text: str) -> None:
        self._counts[outcome] += 1
        report = self._args.report
        if report != "--status" and (report, outcome) != ("--quiet", "matched"):
            _write(checksums.verdict(entry.name, text))

    def _summarise(self, label: str) -> None:
        for outcome, (one, many, fault) in _WARNINGS.items():
            if count := self._counts[outcome]:
                self._complain(f"WARNING: {count} {one if count == 1 else many} {fault}")
        if self._args.ignore_missing and not self._counts["matched"]:
            self._complain(f"{label}: no file was verified")

    def _complain(self, message: str) -> None:
        self.hasher.flush()  # earlier files' lines come first
        print(f"aesha3: {message}", file=sys.stderr)


def _write(text: str) -> None:
    sys.stdout.buffer.write(os.fsencode(text))
