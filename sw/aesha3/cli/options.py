"""Options that several commands take."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, _ActionsContainer

from aesha3 import profiles


def add_profile(parser: ArgumentParser) -> None:
    names = ", ".join(profiles.names())
    parser.add_argument("--profile", metavar="NAME", help=f"an .ini file, or one of {names}")


def add_json(parser: _ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
