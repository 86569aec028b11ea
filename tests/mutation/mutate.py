"""Plants a seeded sample of bugs in a copy of the tree, and counts how many the tests catch."""

import argparse
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import mutants

ROOT = Path(__file__).resolve().parents[2]
LEDGER = "tests/mutation/ledger.json"
SOURCES = {"rtl": mutants.RTL, "driver": mutants.DRIVER}

_FUZZER = "stress/test_fuzz_jobs.py"
_WIPE = (
    "secrets/test_wipe.py",
    "secrets/test_isolation.py",
    "transport/test_sending_during_a_wipe.py",
)
_WAITING = "sim/test_waiting.py"
_BENCHES = ("rtl/test_rtl.py::test_unit", "rtl/test_rtl.py::test_packaged_top[pynq-z2-registers]")
_LINKS = "transport/test_links.py"
# For each part and profile in turn: the files whose living mutants it tries, and on which suites.
PASSES = {
    "rtl": {
        "pynq-z2": (
            "^(?!.*(groestl|dsp|folded|keccak_ring|keccak_round|wired_round|slot_scheduler))",
            (_FUZZER, "sim/test_cycles.py", "sim/test_latency.py", _WAITING, *_WIPE, *_BENCHES),
        ),
        "groestl": (
            "groestl|/bus/|/jobs/|aesha3_(hash|tap|core|unified_xor)\\.",
            ("stress/test_groestl_jobs.py", _LINKS, *_WIPE),
        ),
        "zcu104-multi": ("^(?!.*(groestl|dsp|folded))", (_FUZZER, _WAITING)),
        "zcu104-fast": ("aesha3_(keccak|core|aes|key_scheduler)\\.", (_FUZZER, *_WIPE)),
        "base": ("/sponge/|aesha3_(hash|tap)\\.", (_FUZZER, _WAITING, *_WIPE)),
        "keccak-folded": ("folded|aesha3_control", (_LINKS, *_WIPE)),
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
    parser.add_argument(
        "--seed",
        type=int,
        default=secrets.randbits(32),
        help="to repeat a sample; default a new one",
    )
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
        try_on(snapshot, profile, files, arguments.suites or suites, arguments.seconds)
    return [entry["killer"] for entry in json.loads((snapshot / LEDGER).read_text())]


def try_part(part, arguments):
    """Return how many mutants the part has in the chosen passes, and each tried one's killer."""
    profiles = arguments.profiles or PASSES[part]
    passes = {profile: each for profile, each in PASSES[part].items() if profile in profiles}
    with tempfile.TemporaryDirectory(prefix="aesha3-mutants-") as folder:
        snapshot = Path(folder).resolve() / "tree"
        shutil.copytree(ROOT, snapshot, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        population = [
            mutant
            for mutant in mutants.find(snapshot, SOURCES[part])
            if any(re.search(files, mutant.file) for files, _ in passes.values())
        ]
        if arguments.only:
            chosen = [mutant for mutant in population if mutant.name in arguments.only]
        else:
            chosen = mutants.sample(population, getattr(arguments, part), arguments.seed)
        killers = find_killers(snapshot, chosen, passes, arguments)
    return len(population), dict(zip(chosen, killers, strict=True))


def complaints(killers, named):
    """Yield what is wrong with a run. `killers` has, for each part, each mutant's killer or None.

    No score is too low: a gate would invite tests that are written for the sample.
    """
    if named:
        found = {mutant.name: by for part in killers.values() for mutant, by in part.items()}
        yield from (f"there is no mutant {name}" for name in named if name not in found)
        yield from (f"{name} survived" for name, by in found.items() if not by)
    elif not any(killers.values()):
        yield "no mutant was tried"
    else:
        for part, tried in killers.items():
            if tried and not any(tried.values()):
                yield f"{part}: none was killed, so the switch may not turn them on"


def score(killers):
    killed = sum(map(bool, killers))
    return f"{killed} of {len(killers)} killed" + (
        f" ({killed / len(killers):.1%})" if killers else ""
    )


def main():
    arguments = parse_arguments()
    title = "By name" if arguments.only else f"Seed {arguments.seed}"
    print(title, flush=True)
    possible, killers = {}, {}
    for part in SOURCES:
        possible[part], killers[part] = try_part(part, arguments)

    survivors = [mutant for tried in killers.values() for mutant, by in tried.items() if not by]
    print("\nSurvivors:", *survivors, "", title, sep="\n")
    for part, tried in killers.items():
        print(f"{part}: {score(tried.values())}, drawn from {possible[part]}")
    print(f"both: {score([by for tried in killers.values() for by in tried.values()])}")
    sys.exit("\n".join(complaints(killers, arguments.only)) or None)


if __name__ == "__main__":
    main()
