"""Vivado's reports as typed objects: `read` for one file, `read_build` for a build's folder."""

from aesha3.reports.build import Build, Speed, read_build
from aesha3.reports.files import (
    Area,
    Clock,
    Hierarchy,
    Power,
    Report,
    Timing,
    Utilization,
    foremost,
    read,
    read_all,
)
from aesha3.reports.rates import bits_per_cycle
from aesha3.reports.text import ReportError
from aesha3.reports.workloads import Workload

__all__ = [
    "Area",
    "Build",
    "Clock",
    "Hierarchy",
    "Power",
    "Report",
    "ReportError",
    "Speed",
    "Timing",
    "Utilization",
    "Workload",
    "bits_per_cycle",
    "foremost",
    "read",
    "read_all",
    "read_build",
]
