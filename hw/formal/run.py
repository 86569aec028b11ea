"""Run the proofs in proofs.py: each must hold, reach its covers and catch its planted bugs."""

import argparse
import contextlib
import json
import os
import re
import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from proofs import PROOFS, Edit, Method, Proof

from aesha3 import sources, tools
from aesha3.errors import ToolError

PROPERTIES = Path(__file__).resolve().parent / "properties"
CPU_SECONDS = 300  # for each run of a tool; ABC's own limits are by the clock, so load would count

# Undriven wires and undefined values become inputs, and so does the start-up value of each register
# that has none.
READ = """\
read_slang --unroll-limit 1000000 {options}
hierarchy -top {top}
setundef -undriven -anyseq
opt_clean
"""
TO_AIGER = """\
async2sync
chformal -lower
{goal}
select -assert-min 1 t:$assert
delete -output
opt_clean
memory_collect
memory_map
opt_expr -keepdc
techmap
setundef -undriven -anyseq
opt_clean
{start}
dffunmap
aigmap
opt_clean
write_aiger -zinit -no-startoffset -ywmap {name}.json {name}.aig
"""
GOALS = {
    "assertions": "chformal -cover -remove",
    "covers": f"chformal -assert -remove; techmap -map {PROPERTIES.parent / 'cover_as_assert.v'}",
}

# Cells that stay wide join all their inputs to all their outputs, which can only add paths.
TO_BITS = """\
memory_collect
memory_map t:$mem_v2 r:WR_PORTS>0 %i
opt_expr -keepdc
opt_clean
simplemap
splitnets -ports
select -set reached {secrets} %% %co* o:* %i
tee -q -o reached.txt select -list @reached
"""

PROVE = {
    Method.PDR: "scleanup; pdr -nc",
    Method.MERGE: "scleanup; ifraig; scorr; addflop; bmc3 -F 5; orpos; ind -F 4",
    Method.INDUCTION: "scleanup; bmc3 -F 5; orpos; ind -F 4",
    Method.SAT: "ifraig; orpos; dsat",
    Method.BDD: "orpos; collapse; strash; dsat",
}
SEARCH = "scleanup; addflop; bmc3 -F 150"  # bmc3 needs a register
# ABC's exit status says nothing.
PROVED = r"Property proved|Networks are equivalent|UNSATISFIABLE"
TRACE = r"Output +(\d+) .*asserted in frame +(\d+)"


class ProofError(Exception):
    """A property, a cover or a planted bug did not behave as it must."""


class Model:
    """A proof's design, with some edits, in a scratch folder."""

    def __init__(self, yosys: tools.Tool, proof: Proof, folder: Path, edits: Sequence[Edit] = ()):
        self.yosys, self.proof, self.folder = yosys, proof, folder
        folder.mkdir(parents=True, exist_ok=True)
        design = [*sources.primitive_files(), *sources.rtl_files()]
        texts = {path.name: path.read_text() for path in design}
        texts |= {name: (PROPERTIES / name).read_text() for name in proof.files}
        for file, old, new in (*proof.edits, *edits):
            parts = re.split(r"\s+".join(map(re.escape, old.split())), texts[file])
            if len(parts) != 2:
                raise ProofError(f"{file} must contain `{old}` exactly once")
            texts[file] = new.join(parts)
        # Only the ports stay. A black box would have one set of widths for all its instances.
        for file in (f"{module}.sv" for module in proof.abstract):
            texts[file] = texts[file][: texts[file].index("\n);")] + "\n);\nendmodule\n"
        for name, text in texts.items():
            (folder / name).write_text(text)
        options = [f"--top {proof.top}"]
        options += [f"-G {name}={value}" for name, value in proof.parameters.items()]
        self.read = READ.format(options=" ".join([*options, *texts]), top=proof.top)

    def elaborate(self, name: str, script: str) -> None:
        (self.folder / f"{name}.ys").write_text(self.read + script)
        self.yosys.run(["-q", f"{name}.ys"], cwd=self.folder)

    def write(self, goals: str) -> list[str]:
        """Write the circuit whose outputs are the assertions or the covers. Return their names."""
        start = "setundef -zero -init" if self.proof.starts_at_zero else ""
        self.elaborate(goals, TO_AIGER.format(goal=GOALS[goals], name=goals, start=start))
        paths = json.loads((self.folder / f"{goals}.json").read_text())["asserts"]
        return [".".join(path).replace("\\", "") for path in paths]

    def solve(self, goals: str, commands: str) -> str:
        abc = tools.Tool("yosys", self.yosys.path.with_name("yosys-abc"))
        return abc.run(["-c", f"read {goals}.aig; fold; strash; {commands}"], cwd=self.folder)

    def reached(self) -> set[str]:
        """Return the output ports to which a secret has a path."""
        secrets = " ".join(f"w:{name}[*" for name in self.proof.secrets)
        self.elaborate("paths", TO_BITS.format(secrets=secrets))
        return set(re.findall(r"/(\w+)", (self.folder / "reached.txt").read_text()))

    def violation(self) -> str | None:
        """Describe how the property fails, or return None if it is proved."""
        if self.proof.method is Method.CONE:
            reached = self.reached()
            if missed := set(self.proof.outlets) - reached:
                raise ProofError(f"cover missed: no secret reaches {', '.join(missed)}")
            leaks = sorted(reached - set(self.proof.outlets))
            return f"a secret reaches {', '.join(leaks)}" if leaks else None
        names = self.write("assertions")
        log = self.solve("assertions", PROVE[self.proof.method])
        trace = re.search(TRACE, log)
        if not trace and re.search(PROVED, log):
            return None
        # Only PDR and a base case give a trace. A step of induction can fail for want of a lemma.
        with contextlib.suppress(ToolError):  # out of time
            trace = trace or re.search(TRACE, self.solve("assertions", SEARCH))
        if not trace:
            raise ProofError(f"neither proved nor refuted: {log[-300:]}")
        return f"{names[int(trace[1])]} fails in cycle {trace[2]}"

    def cover(self) -> int:
        """Reach every cover, and return how many there are."""
        names = self.write("covers")
        reached = {
            int(index) for index, _ in re.findall(TRACE, self.solve("covers", f"{SEARCH} -a"))
        }
        if missed := [name for index, name in enumerate(names) if index not in reached]:
            raise ProofError(f"cover missed: {', '.join(missed)}")
        return len(names)


def steps(yosys: tools.Tool, proof: Proof, folder: Path, *, quick: bool) -> Iterator[str]:
    """Check one proof, and yield the outcome of each step."""
    model = Model(yosys, proof, folder)
    if violation := model.violation():
        raise ProofError(violation)
    yield "proved"
    if quick:
        return
    if proof.method is not Method.CONE:
        yield f"covers reached: {model.cover()}"
    for number, (bug, edit) in enumerate(proof.bugs.items(), 1):
        violation = Model(yosys, proof, folder / f"bug-{number}", [edit]).violation()
        if not violation:
            raise ProofError(f"proved in spite of a planted bug: {bug}")
        yield f"caught `{bug}`: {violation}"


def cpu_seconds() -> float:
    """Return what the tools that this process ran have used."""
    times = os.times()
    return times.children_user + times.children_system


def check(yosys: tools.Tool, proof: Proof, folder: Path, *, quick: bool) -> bool:
    """Report each step with its CPU time, and return whether all passed."""
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    before = cpu_seconds()

    def report(outcome: str) -> None:
        nonlocal before
        print(f"{proof.name:18} {cpu_seconds() - before:5.1f} s  {outcome}\n", end="", flush=True)
        before = cpu_seconds()

    try:
        for outcome in steps(yosys, proof, folder, quick=quick):
            report(outcome)
    except (ProofError, ToolError) as error:
        report(f"FAILED: {error}")
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the starts of the proofs' names; default all")
    parser.add_argument("--quick", action="store_true", help="fast proofs; no covers or bugs")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models here")
    parser.add_argument("--jobs", type=int, help="proofs at a time; default one for each core")
    args = parser.parse_args()
    chosen = [proof for proof in PROOFS if proof.name.startswith(tuple(args.names) or "")]
    chosen = [proof for proof in chosen if proof.quick or not args.quick]
    if not chosen:
        parser.error(f"no such proof; there are {', '.join(proof.name for proof in PROOFS)}")

    yosys = tools.find("yosys")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(args.jobs) as pool:
        folder = args.keep or Path(scratch)
        run = partial(check, yosys, quick=args.quick)
        passes = pool.map(run, chosen, [folder / proof.name for proof in chosen])
        failed = [proof.name for proof, passed in zip(chosen, passes, strict=True) if not passed]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    try:
        main()
    except ToolError as error:
        sys.exit(str(error))
