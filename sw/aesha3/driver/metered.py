"""A link that measures each batch. The counters alone would include other processes' work."""

from __future__ import annotations

from collections.abc import Callable

from aesha3.backend import Memory
from aesha3.driver.core import Core
from aesha3.driver.link import Link


class MeteredLink:
    """Implements `aesha3.driver.link.Link` over another. A batch that fails is not reported."""

    def __init__(self, link: Link, core: Core, report: Callable[[int], None]) -> None:
        self._link, self._core, self._report = link, core, report
        self._before = 0
        self.max_transfer = link.max_transfer

    @property
    def pace(self) -> float:
        return self._link.pace

    @pace.setter
    def pace(self, seconds: float) -> None:
        self._link.pace = seconds

    def start(
        self, memory: Memory, offset: int, size: int, results: tuple[Memory, int, int], /
    ) -> None:
        self._before = self._core.busy_cycles()
        self._link.start(memory, offset, size, results)

    def send(self, memory: Memory, offset: int, size: int, /) -> None:
        self._link.send(memory, offset, size)

    def finish(self) -> None:
        self._link.finish()
        self._report(self._core.busy_cycles() - self._before)

    def stop(self) -> None:
        self._link.stop()

    def reset(self) -> None:
        self._link.reset()
