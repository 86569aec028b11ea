"""The reports in one folder: the one of each kind that counts, and what could not be read."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TypeVar

from aesha3.reports import stages
from aesha3.reports.files import Report, read_all
from aesha3.reports.text import ForeignError, ReportError, describe

_Kind = TypeVar("_Kind", bound=Report)


class Folder:
    def __init__(self, path: Path) -> None:
        self.reports: list[tuple[Path, Report]] = []
        self.errors: list[str] = []
        for file in sorted(filter(Path.is_file, path.iterdir())):
            try:
                self.reports += [(file, report) for report in read_all(file)]
            except ForeignError:  # noqa: PERF203
                pass  # a run also leaves logs, checkpoints and other reports
            except (ReportError, OSError) as error:
                self.errors.append(describe(error))
        if not self.reports:
            return
        # The fullest spelling of the device must begin with every other.
        one, fullest = max(self.reports, key=lambda found: len(_part(found[1].device)))
        part = _part(fullest.device)
        for other, report in self.reports:
            if report.design != fullest.design or not part.startswith(_part(report.device)):
                raise ReportError(
                    f"{str(path)!r} mixes designs or devices, as in {one.name!r} and"
                    f" {other.name!r}; name its files"
                )

    def latest(self, kind: type[_Kind]) -> _Kind | None:
        """Return the latest stage's report on the whole design. Files that disagree give none."""
        found = [
            (file, report)
            for file, report in self.reports
            if isinstance(report, kind) and not report.scope
        ]
        if not found:
            return None
        last = max(stages.rank(report.stage) for _, report in found)
        # Within a file, a later report replaces an earlier one.
        rivals = {file: report for file, report in found if stages.rank(report.stage) == last}
        (one, best), *others = rivals.items()
        for other, report in others:
            if report.headline() != best.headline():
                self.errors.append(
                    f"{str(one)!r} and {str(other)!r} are {kind.kind} reports of the same stage"
                    " that differ; move one away"
                )
                return None
        return best


def _part(device: str) -> str:
    """Drop the maker's prefix and the speed: xc7z020clg400-1 is also 7z020-clg400."""
    return re.sub(r"^x[caq]|-L?\d.*|-", "", device)
