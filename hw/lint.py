"""Lint the packaged RTL with all of Verilator's warnings on, for every profile."""

import sys

from aesha3 import profiles, tools
from aesha3.errors import ToolError
from aesha3.sim import build


def main() -> None:
    verilator = tools.find("verilator")
    for name in profiles.names():
        print(f"Linting {name}", flush=True)
        options = build.design_options(profiles.load(name).parameters)
        verilator.run(["--lint-only", "-Wall", *options, *build.design_files()])


if __name__ == "__main__":
    try:
        main()
    except ToolError as error:
        sys.exit(str(error))
