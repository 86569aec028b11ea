"""Python runs this as it starts, since ``aesha3 run`` puts this folder on ``PYTHONPATH``.

So the interpreter itself runs the program, and the Python processes that it starts do the same.
Any Python 3 may come this way, whether it has aesha3 or not.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path


def _start() -> None:
    sys.path[:] = [entry for entry in sys.path if entry != str(Path(__file__).parent)]
    folder = os.environ.get("AESHA3_LEDGER")
    if folder and sys.version_info >= (3, 10) and find_spec("aesha3"):
        try:
            _install(Path(folder))
        except Exception as error:  # noqa: BLE001 - Python would carry on, in software
            print(f"aesha3: {error}", file=sys.stderr, flush=True)
            os._exit(1)
    if PathFinder.find_spec(__name__):  # the one that this has hidden
        del sys.modules[__name__]
        import_module(__name__)


def _install(folder: Path) -> None:
    before = set(sys.modules)
    import_module("aesha3.offload.ledger").open_in(folder)
    import_module("aesha3").install()
    if os.environ.get("AESHA3_BACKEND") == "sim":
        import_module("aesha3.sim")  # while nothing of the program's can shadow what it imports
    if trace := os.environ.pop("AESHA3_TRACE", None):  # taken, so that no child overwrites it
        recording = import_module("aesha3.opening").default_device().trace(trace)
        recording.__enter__()
        import_module("atexit").register(recording.__exit__, None, None, None)
    # A program's own ``secrets.py`` must not lose to the standard one that we have imported.
    beside = Path() if sys.argv[0] in ("-m", "-c") else Path(sys.argv[0]).resolve().parent
    for name in set(sys.modules) - before - {"aesha3", *sys.builtin_module_names}:
        if (beside / f"{name}.py").exists() or (beside / name / "__init__.py").exists():
            del sys.modules[name]


_start()
