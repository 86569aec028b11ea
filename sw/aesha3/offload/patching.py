"""Reaches modules as they are imported, and the names that others have already taken from them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# hashlib takes its functions from these, which look them up again to recognise them.
_SOURCES = ("_hashlib", "_sha3")


class Watcher:
    """A finder for `sys.meta_path`, which passes each named module to `patch` once it has run."""

    def __init__(self, names: Collection[str], patch: Callable[[ModuleType], object]) -> None:
        self._names, self._patch = names, patch
        self._undoings: list[Callable[[], None]] = []

    def start(self) -> list[ModuleType]:
        """Return those of the modules that are imported already."""
        sys.meta_path.insert(0, self)
        return [module for name in self._names if (module := sys.modules.get(name))]

    def on_stop(self, undo: Callable[[], None]) -> None:
        self._undoings.append(undo)

    def stop(self) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        while self._undoings:
            self._undoings.pop()()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._names:
            return None
        # Only later finders, since an earlier one may be asking all the others too.
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                spec.loader = _Loader(spec, self._patch)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, spec: ModuleSpec, patch: Callable[[ModuleType], object]) -> None:
        self._spec, self._patch = spec, patch
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._patch(module)


def is_ours(namespace: Mapping[str, Any]) -> bool:
    """Tell whether these are a module's globals in aesha3, which checks itself against software."""
    return f"{namespace.get('__name__')}.".startswith("aesha3.")


def rebind(replacement: Callable[[Any], Any]) -> None:
    """Replace each global of each module by what the function gives for it."""
    for module in list(sys.modules.values()):
        if not issubclass(type(module), ModuleType):
            continue
        namespace = object.__getattribute__(module, "__dict__")  # a lazy module stays unloaded
        if namespace.get("__name__") not in _SOURCES:
            for name, value in list(namespace.items()):
                if (other := replacement(value)) is not value:
                    namespace[name] = other
