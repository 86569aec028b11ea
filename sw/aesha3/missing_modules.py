"""A clear error for each module of pycryptodome's that we lack."""

from collections.abc import Callable, Sequence
from typing import NoReturn


def refusal(package: str, present: Sequence[str], absent: str) -> Callable[[str], NoReturn]:
    """Return a package's ``__getattr__``. `absent` is a list of names, with spaces between."""

    def refuse(name: str) -> NoReturn:
        # An import replaces the text of an AttributeError, and needs one to go on to a submodule.
        kind = ImportError if name in absent.split() else AttributeError
        raise kind(f"{package} has no {name}; the device runs {', '.join(present)}")

    return refuse
