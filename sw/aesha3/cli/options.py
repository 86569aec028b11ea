"""Options that several commands take."""

from __future__ import annotations

from argparse import ArgumentParser, _ActionsContainer

from aesha3 import profiles


def add_profile(parser: ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="NAME", help=f"one of {', '.join(profiles.names())}")


def add_json(parser: _ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
