"""Plants a seeded sample of bugs in a copy of the tree, and counts how many the tests catch."""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import mutants

from aesha3 import profiles

ROOT = Path(__file__).resolve().parents[2]
EXPLANATIONS = Path(__file__).with_name("survivors.txt")
SOURCES = {"rtl": mutants.RTL, "driver": mutants.DRIVER}
SUITES = {
    "rtl": (
        *("stress/test_fuzz_jobs.py", "secrets/test_wipe.py", "sim/test_cycles.py"),
        *("sim/test_latency.py", "transport/test_links.py", "rtl/test_rtl.py::test_packaged_top"),
        "transport/test_sending_during_a_wipe.py",
    ),
    "driver": ("transport", "api"),
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rtl", type=int, default=120, help="how many mutants of the RTL")
    parser.add_argument("--driver", type=int, default=80, help="how many mutants of the driver")
    parser.add_argument("--seed", type=int, default=1)
    usual = runpy.run_path(str(ROOT / "tests/built_profiles.py"))["NAMES"]
    parser.add_argument("--profiles", nargs="+", default=usual, metavar="NAME")
    parser.add_argument("--only", nargs="+", metavar="MUTANT", help="these in place of a sample")
    parser.add_argument(
        "--suites", nargs="+", help="paths under tests/, in place of the usual ones"
    )
    parser.add_argument(
        "--seconds", default="inf", help="call a mutant a survivor after this long; a lower bound"
    )
    return parser.parse_args()


def find_killers(snapshot, chosen, suites, arguments):
    """Return, for each mutant, the test that killed it in any profile, or None."""
    mutants.plant(snapshot, chosen)
    ledger = snapshot / "tests/mutation/ledger.json"
    ledger.write_text(
        json.dumps([{"file": each.file, "about": str(each), "killer": None} for each in chosen])
    )
    folders = [str(snapshot / name) for name in ("sw", "tests/mutation")]
    environment = {"AESHA3_TEST_DATA": str(ROOT / "../shared/data"), **os.environ}
    environment |= {"AESHA3_MUTANT": "0", "PYTHONPATH": os.pathsep.join(folders)}
    for profile in arguments.profiles:
        others = " or ".join(name for name in [*profiles.names(), "odd-"] if name not in profile)
        pytest = [sys.executable, "-m", "pytest", "-p", "trials", "-qq", "--tb=line"]
        pytest += ["--profile", profile, "-k", f"not ({others})", "--seconds", arguments.seconds]
        pytest += [f"--basetemp={snapshot / 'tmp'}", *(f"tests/{suite}" for suite in suites)]
        if subprocess.run(pytest, cwd=snapshot, env=environment, check=False).returncode:
            sys.exit("the mutants could not be tried")
    return [entry["killer"] for entry in json.loads(ledger.read_text())]


def complaints(killers, known, explained):
    """Yield what is wrong with a run. `killers` maps each mutant tried to its killer or None."""
    for name in explained - known:
        yield f"{EXPLANATIONS.name} explains {name}, which no longer exists"
    for mutant, killer in killers.items():
        if killer and mutant.name in explained:
            yield f"{EXPLANATIONS.name} explains {mutant.name}, but {killer} kills it"
        if not killer and mutant.name not in explained:
            yield f"kill or explain {mutant}"
    if 100 * sum(map(bool, killers.values())) < 95 * len(killers):
        yield "fewer than 95% were killed"


def main():
    arguments = parse_arguments()
    known, killers, totals = set(), {}, []
    for part, patterns in SOURCES.items():
        with tempfile.TemporaryDirectory(prefix="aesha3-mutants-") as folder:
            snapshot = Path(folder).resolve() / "tree"
            shutil.copytree(ROOT, snapshot, ignore=shutil.ignore_patterns(".*", "__pycache__"))
            population = list(mutants.find(snapshot, patterns))
            known |= {mutant.name for mutant in population}
            chosen = mutants.sample(population, getattr(arguments, part), arguments.seed)
            if arguments.only:
                chosen = [mutant for mutant in population if mutant.name in arguments.only]
            if not chosen:
                continue
            found = find_killers(snapshot, chosen, arguments.suites or SUITES[part], arguments)
        killers |= zip(chosen, found, strict=True)
        killed = sum(map(bool, found))
        totals.append(f"{part}: {killed} of {len(found)} killed, drawn from {len(population)}")
    print(*totals, sep="\n")
    if unknown := set(arguments.only or ()) - known:
        sys.exit(f"there is no mutant {unknown.pop()}")
    lines = EXPLANATIONS.read_text().splitlines()
    explained = {line.split()[0] for line in lines if line[:1].isalnum()}
    sys.exit("\n".join(complaints(killers, known, explained)) or None)


if __name__ == "__main__":
    main()
