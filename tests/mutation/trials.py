"""A pytest plug-in that collects once, then runs the tests in a fork for each mutant."""

import contextlib
import functools
import itertools
import json
import os
import re
import resource
import signal
import time
from collections import Counter, defaultdict
from multiprocessing import Pipe
from pathlib import Path

import hypothesis
import mutant_switch
import pytest
from _pytest.runner import runtestprotocol

from aesha3 import profiles

LEDGER = Path(__file__).with_name("ledger.json")
"""Each mutant's file, description and, once there is one, killer."""

MEMORY_BYTES = 4 << 30


def pytest_addoption(parser):
    parser.addoption("--seconds", type=float)
    parser.addoption("--files")


def pytest_collection_modifyitems(config, items):
    """Leave out the cases that name another design, since each would need a build."""
    names = sorted([*profiles.names(), "odd"], key=len, reverse=True)
    designs, ours = re.compile(rf"\b(?:{'|'.join(names)})\b"), {config.option.profile}
    items[:] = [item for item in items if set(designs.findall(item.name)) <= ours]


def pytest_sessionstart():
    # Shrinking an example takes long, and tells nothing more.
    phases = [hypothesis.Phase.explicit, hypothesis.Phase.generate]
    hypothesis.settings.register_profile("mutants", hypothesis.settings(), phases=phases)
    hypothesis.settings.load_profile("mutants")


def _run_in_child(number, tests, pipe):
    os.setpgid(0, 0)
    os.environ["AESHA3_MUTANT"] = str(number)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    for test, following in zip(tests, [*tests[1:], None], strict=True):
        reports = runtestprotocol(test, log=False, nextitem=following)
        pipe.send("".join(report.longreprtext or "failed" for report in reports if report.failed))


def _trial(number, tests, seconds):
    """Return the first test that fails, with why. With no mutant on, fill in `seconds`."""
    ours, theirs = Pipe(duplex=False)
    if not (child := os.fork()):
        try:
            _run_in_child(number, tests, theirs)
        finally:
            os._exit(0)
    theirs.close()
    try:
        for test in tests:
            start = time.monotonic()
            if not ours.poll(5 + 5 * seconds[test] if number else None):
                return test, "timed out"
            try:
                if failure := ours.recv():
                    return test, failure
            except EOFError:
                return test, "crashed"
            if not number:
                seconds[test] = time.monotonic() - start
        return None, ""
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)


def pytest_runtestloop(session):
    if session.testsfailed or not session.items:
        pytest.exit("the tests cannot be collected", 1)
    say = functools.partial(print, flush=True)
    session.config._tmp_path_factory.getbasetemp()  # or each fork would empty it

    seconds = {}
    test, failure = _trial(0, session.items, seconds)
    if test:
        pytest.exit(f"{test.nodeid} fails with no mutant on:\n{failure}", 1)
    say(f"{len(seconds)} tests pass with no mutant on, in {sum(seconds.values()):.0f} s")

    reached = defaultdict(set)
    mutant_switch.REACHED.touch()
    for line in mutant_switch.REACHED.read_text().splitlines():
        number, _, name = line.partition(" ")
        reached[int(number)].add(name)

    ledger, kills = json.loads(LEDGER.read_text()), defaultdict(Counter)
    for number, entry in enumerate(ledger, 1):
        if entry["killer"] or not re.search(session.config.option.files, entry["file"]):
            continue
        language = Path(entry["file"]).suffix
        tests = [t for t in session.items if language == ".sv" or t.nodeid in reached[number]]
        # Cheap tests first, and those that have killed before.
        tests.sort(key=lambda t, k=kills[language]: (seconds[t] + 0.02) / (1 + 30 * k[t]))
        spent = itertools.accumulate((seconds[test] for test in tests), initial=0)
        tests = tests[: sum(before < session.config.option.seconds for before in spent)]
        start = time.monotonic()
        test, failure = _trial(number, tests, seconds) if tests else (None, "")
        verdict = "SURVIVED"
        if test:
            kills[language][test] += 1
            entry["killer"] = test.nodeid
            verdict = f"{failure if failure in {'timed out', 'crashed'} else 'failed'} {test.name}"
        say(f"{entry['about']}\n    {verdict} ({time.monotonic() - start:.1f} s)")
        LEDGER.write_text(json.dumps(ledger))
    return True
