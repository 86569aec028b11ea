"""Measures the RTL's line coverage and the package's branch coverage, and fails below 95%."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import coverage

from aesha3 import profiles, sources

ROOT = Path(__file__).resolve().parents[2]
# Slow when traced, and they reach little Python that the others do not.
LEFT_OUT = ("rtl", "vivado", "baremetal", "notebooks")
# These count what a child process does, and coverage.py would add its own imports and SHA-3 hashes.
COUNTING = (
    "cli/test_bench_board.py::test_callgrind_counts_a_known_loop_and_the_same_bytes",
    "offload/test_exec.py::test_short_pieces_of_a_hash_share_transfers",
    "offload/test_exec_openssl.py::test_hashlib_and_hmac",
    "offload/test_exec_openssl.py::test_cryptography_with_the_openssl_that_it_carries",
    "offload/test_run.py::test_a_program_finds_itself_as_under_python",
    "offload/test_run.py::test_every_kind_of_child_is_in_the_report",
    "offload/test_run.py::test_the_counts_are_the_device_s_and_software_has_its_reasons",
)


def run(*arguments, **variables):
    command = [sys.executable, "-m", *arguments]
    if subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=False).returncode:
        sys.exit("the tests failed")


def rtl_lines(folder):
    """Return how many of Verilator's line and branch points the benches reach, and the total."""
    benches = ["tests/rtl", "-k", f"{profiles.DEFAULT} or test_unit"]
    run("pytest", "-q", f"--basetemp={folder}", *benches, AESHA3_VERILATOR_FLAGS="--coverage-line")
    hits, design = Counter(), {file.name for file in sources.rtl_files()}
    for file in folder.rglob("coverage.dat"):
        for point, count in re.findall(r"(?m)^C '(.*)' (\d+)$", file.read_text()):
            fields = dict(field.split("\x02") for field in point.split("\x01")[1:])
            # A cached build names the files of whichever checkout made it.
            if (name := Path(fields["f"]).name) in design:
                hits[name, int(fields["l"]), fields["n"], fields["o"]] += int(count)
    missed = sorted(point for point, count in hits.items() if not count)
    for path, line, _, kind in missed:
        print(f"not reached: {path}:{line} ({kind})")
    return len(hits) - len(missed), len(hits)


def python_branches(folder):
    """Return how many branches the tests take, and the total."""
    data = str(folder / "coverage")
    ignored = [f"--ignore=tests/{suite}" for suite in LEFT_OUT]
    ignored += [f"--deselect=tests/{test}" for test in COUNTING]
    run("coverage", "run", "-m", "pytest", "-q", "-n", "auto", *ignored, COVERAGE_FILE=data)
    measured = coverage.Coverage(data, config_file=ROOT / "pyproject.toml")
    measured.combine()
    measured.report(show_missing=True, skip_covered=True)
    files = measured.get_data().measured_files()
    exits = [counts for file in files for counts in measured.branch_stats(file).values()]
    return sum(taken for _, taken in exits), sum(total for total, _ in exits)


def main():
    measures = {"rtl": rtl_lines, "python": python_branches}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=measures)
    only = parser.parse_args().only
    os.chdir(ROOT)
    low = []
    for name in [only] if only else measures:
        with tempfile.TemporaryDirectory() as folder:
            reached, total = measures[name](Path(folder))
        print(f"{measures[name].__name__}: {reached} of {total}, {reached / total:.1%}")
        if 100 * reached < 95 * total:
            low.append(name)
    sys.exit(f"coverage is below 95%: {', '.join(low)}" if low else None)


if __name__ == "__main__":
    main()
