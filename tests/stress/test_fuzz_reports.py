"""The report reader on damaged reports: figures or a `ReportError`, and nothing else."""

import dataclasses
import json

import pytest

from aesha3 import reports
from reports import sample_reports

ODD_WORDS = [
    b"",
    b"NA",
    b"-",
    b"inf",
    b"nan",
    b"1e999",
    b"<0.001",
    b"|",
    b"\0",
    b"\xff",
    b"9" * 5000,
]


def damage(rng, report):
    lines = report.splitlines()
    for _ in range(rng.choice([1, 1, 2, 6])):
        index, kind = rng.randrange(len(lines)), rng.random()
        if kind < 0.2:
            lines[index] = b""
        elif kind < 0.3:
            lines.insert(index, rng.choice(lines))
        elif kind < 0.45:
            lines[index] = lines[index][: rng.randint(0, len(lines[index]))]
        elif words := lines[index].split():
            lines[index] = lines[index].replace(rng.choice(words), rng.choice(ODD_WORDS), 1)
    return b"\n".join(lines)


def check(rng, report, cases, path):
    refused = 0
    for _ in range(cases):
        path.write_bytes(damage(rng, report))
        try:
            figures = reports.read(path)
        except reports.ReportError:
            refused += 1
        else:
            json.dumps(dataclasses.asdict(figures), allow_nan=False, default=str)
    return refused


@pytest.mark.parametrize("kind", ["utilization", "hierarchy", "timing", "power"])
def test_our_samples(rng, effort, tmp_path, kind):
    report, cases = getattr(sample_reports, kind)().encode(), 500 * effort
    assert 0 < check(rng, report, cases, tmp_path / "report.rpt") < cases


def test_several_reports_in_one_file(rng, effort, tmp_path):
    older = sample_reports.timing(state="", paths=sample_reports.path("routed", "estimated"))
    report, cases = (
        (older + sample_reports.timing() + sample_reports.power()).encode(),
        200 * effort,
    )
    assert 0 < check(rng, report, cases, tmp_path / "report.rpt") < cases


def test_real_reports(rng, effort, tmp_path, test_data):
    files = sorted(test_data.glob("reports/*.rpt"))
    refused = [check(rng, file.read_bytes(), 40 * effort, tmp_path / "r.rpt") for file in files]
    assert 0 < sum(refused) < 40 * effort * len(files)
