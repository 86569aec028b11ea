"""The simulator, for a Python that lacks the sim extra, as a board's does.

The Python in ``HOST_PYTHON`` compiles it. Importing ``aesha3.sim`` still fails anywhere else, so a
test that a board could not collect cannot be collected here.
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import aesha3

COMPILE = """
import json, sys
from aesha3.sim import build
print(build.library(json.loads(sys.argv[1])))
"""

_libraries: dict[str, Path] = {}


def library(parameters: Mapping[str, int], *_: object) -> Path:
    design = json.dumps(parameters)
    if design not in _libraries:
        command = [os.environ["HOST_PYTHON"], "-I", "-c", COMPILE, design]
        _libraries[design] = Path(subprocess.check_output(command, encoding="utf-8").strip())
    return _libraries[design]


# Leaving the block also forgets the modules that were imported in it.
with mock.patch.dict(sys.modules, {"aesha3.sim.build": SimpleNamespace(library=library)}):
    from aesha3.sim import Channel, Fault, SimBackend
del aesha3.sim

__all__ = ["Channel", "Fault", "SimBackend"]
