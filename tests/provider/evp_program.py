"""Builds the provider and ``program/`` with the same sanitizers, and runs one on the other."""

import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from aesha3 import cache, profiles, provider, sources
from aesha3.offload import ledger, openssl
from aesha3.sim import build

HERE = Path(__file__).parent
SIMULATOR_API = sources.ROOT / "hw/sim/aesha3_sim.h"

_CHECKED = ("-O1", "-DAESHA3_SIMULATOR_PATIENCE=100000")  # hangs are waited out sooner
SANITIZERS = {
    "none": (),
    "address": (*_CHECKED, "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    "thread": (*_CHECKED, "-fsanitize=thread"),
}


def compiled(name, files, options):
    def compile_into(folder):
        units = [file for file in files if file.suffix == ".c"]
        flags = ["-std=gnu11", "-D_GNU_SOURCE", "-g", "-Wall", "-Wextra", "-Werror"]
        command = ["cc", *flags, "-I", SIMULATOR_API.parent, *units, *options, "-o", folder / name]
        subprocess.run(command, check=True)

    key = cache.key([*files, SIMULATOR_API], options)
    return cache.entry("provider-tests", key, compile_into) / name


def simulator(profile=profiles.DEFAULT):
    options = ["-shared", "-fPIC", "-Wl,--no-as-needed"]
    real = build.library(profiles.load(profile).parameters)
    return compiled("simulator.so", [HERE / "watched_simulator.c"], [*options, real])


@dataclass
class Result:
    output: str
    records: list

    def lines(self, word):
        rows = (line.partition(" ") for line in self.output.splitlines())
        return [rest for first, _, rest in rows if first == word]

    def totals(self, field):
        totals = Counter()
        for record in self.records:
            totals[record.algorithm] += getattr(record, field)
        return totals

    def check_counts(self):
        """All that the program gave our algorithms reached the device, and nothing else did."""
        given = {name: sizes for name, *sizes in map(str.split, self.lines("gave"))}
        counted, cycles = self.totals("bytes"), self.totals("cycles")
        assert given
        assert set(counted) == set(given)
        for name, (size, unsure) in given.items():
            assert int(size) - int(unsure) <= counted[name] <= int(size), name
            assert cycles[name] >= counted[name] / 16, name  # the stream's width at the most
        return self


def run(command, sanitizer="address", *, seed=1, text="", edit=lambda text: text, **variables):
    files = sorted((HERE / "program").iterdir())
    program = compiled("program", files, [*SANITIZERS[sanitizer], "-lssl", "-lcrypto"])
    return run_with_provider(
        lambda configuration: [program, configuration, command, str(seed)],
        sanitizer,
        text,
        edit,
        {"OPENSSL_CONF": os.devnull, **variables},
    )


def run_with_provider(command, sanitizer="none", text="", edit=lambda text: text, variables=()):
    """`command` is given the path of the configuration that ``aesha3 exec`` would use."""
    with tempfile.TemporaryDirectory() as name:
        configuration, folder = Path(name, "openssl.cnf"), Path(name, "ledger")
        configuration.write_bytes(
            edit(openssl.preferring(provider.build(SANITIZERS[sanitizer])).text)
        )
        folder.mkdir()
        environment = {
            **os.environ,
            "OPENSSL_CONF": configuration,
            "AESHA3_LEDGER": folder,
            "AESHA3_SIMULATOR": simulator(),
            "TSAN_OPTIONS": "halt_on_error=1",
            **dict(variables),
        }
        done = subprocess.run(
            command(configuration),
            input=text,
            env=environment,
            capture_output=True,
            text=True,
            timeout=80,
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return Result(done.stdout, list(ledger.read(folder)))
