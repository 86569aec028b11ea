"""Plants a seeded sample of bugs in a copy of the tree, and counts how many the tests catch."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import mutants

ROOT = Path(__file__).resolve().parents[2]
EXPLANATIONS = Path(__file__).with_name("survivors.txt")
LEDGER = "tests/mutation/ledger.json"
SOURCES = {"rtl": mutants.RTL, "driver": mutants.DRIVER}

_FUZZER = "stress/test_fuzz_jobs.py"
_WIPE = ("secrets/test_wipe.py", "transport/test_sending_during_a_wipe.py")
# Planted, a design with AES lanes fails the comparison of whole states with every mutant off.
_MARKS = "secrets/test_wipe.py::test_marked_secrets_are_found_before_a_reset_and_not_after"
_WAITING = "sim/test_waiting.py"
_GHASH = [f"rtl/test_rtl.py::test_unit[ghash_{rate}_rate]" for rate in ("half", "full")]
_LINKS = "transport/test_links.py"
# For each part and profile in turn: the files whose living mutants it tries, and on which suites.
PASSES = {
    "rtl": {
        "pynq-z2": (
            "^(?!.*(groestl|dsp|folded|keccak_ring|keccak_round|slot_scheduler))",
            (_FUZZER, "sim/test_cycles.py", "sim/test_latency.py", _WAITING, _MARKS, *_GHASH),
        ),
        "groestl": ("groestl|/shell/|/core/", ("stress/test_groestl_jobs.py", *_WIPE)),
        "zcu104-multi": ("^(?!.*(groestl|dsp|folded))", (_FUZZER, _WAITING)),
        "base": ("sponge", (_FUZZER, _WAITING, _MARKS)),
        "keccak-folded": ("folded", (_LINKS, *_WIPE)),
        "keccak-dsp-compact": ("/dsp/(?!.*dsp_round)", (_LINKS, _WAITING, *_WIPE)),
        "keccak-dsp": ("dsp_round|dsp_bank", (_LINKS, *_WIPE)),
    },
    "driver": {
        "pynq-z2": ("", ("transport", "api")),
        "zcu104-multi": (
            "",
            (
                "transport/test_scheduling.py",
                "transport/test_limits_and_shares.py",
                "api/test_aead.py",
            ),
        ),
    },
}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rtl", type=int, default=120, help="how many mutants of the RTL")
    parser.add_argument("--driver", type=int, default=80, help="how many mutants of the driver")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--profiles", nargs="+", choices=PASSES["rtl"], help="only their passes")
    parser.add_argument("--only", nargs="+", metavar="MUTANT", help="these in place of a sample")
    parser.add_argument(
        "--suites", nargs="+", help="paths under tests/, in place of the usual ones"
    )
    parser.add_argument(
        "--seconds", default="inf", help="call a mutant a survivor after this long; a lower bound"
    )
    return parser.parse_args()


def try_on(snapshot, profile, files, suites, seconds):
    """Try the mutants of `files` that the snapshot's ledger still has alive."""
    ledger = json.loads((snapshot / LEDGER).read_text())
    if all(entry["killer"] or not re.search(files, entry["file"]) for entry in ledger):
        return
    folders = [str(snapshot / name) for name in ("sw", "tests/mutation")]
    environment = {"AESHA3_TEST_DATA": str(ROOT / "../shared/data"), **os.environ}
    environment |= {"AESHA3_MUTANT": "0", "PYTHONPATH": os.pathsep.join(folders)}
    environment |= {"AESHA3_TEST_PROFILES": "all"}
    pytest = [sys.executable, "-m", "pytest", "-p", "trials", "-qq", "--tb=line"]
    pytest += ["--profile", profile, f"--files={files}", "--seconds", seconds]
    pytest += [f"--basetemp={snapshot / 'tmp'}", *(f"tests/{suite}" for suite in suites)]
    if subprocess.run(pytest, cwd=snapshot, env=environment, check=False).returncode:
        sys.exit("the mutants could not be tried")


def find_killers(snapshot, chosen, passes, arguments):
    """Return, for each mutant, the test that killed it in any pass, or None."""
    mutants.plant(snapshot, chosen)
    (snapshot / LEDGER).write_text(
        json.dumps([{"file": each.file, "about": str(each), "killer": None} for each in chosen])
    )
    for profile, (files, suites) in passes.items():
        if profile in (arguments.profiles or passes):
            try_on(snapshot, profile, files, arguments.suites or suites, arguments.seconds)
    return [entry["killer"] for entry in json.loads((snapshot / LEDGER).read_text())]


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
            found = find_killers(snapshot, chosen, PASSES[part], arguments)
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
