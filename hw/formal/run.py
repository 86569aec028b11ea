"""Run the proofs in proofs.py: each must hold, reach its covers and catch its planted bugs."""

import argparse
import json
import re
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from proofs import PROOFS, Edit, Method, Proof

from aesha3 import sources, tools
from aesha3.errors import ToolError

PROPERTIES = Path(__file__).resolve().parent / "properties"
SOLVER_SECONDS = 600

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
dffunmap
aigmap
opt_clean
write_aiger -zinit -no-startoffset -ywmap model.json model.aig
"""
ASSERTIONS = "chformal -cover -remove"
COVERS = f"chformal -assert -remove; techmap -map {PROPERTIES.parent / 'cover_as_assert.v'}"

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

PDR = f"pdr -T {SOLVER_SECONDS}"
SOLVE = {
    Method.PDR: f"scleanup; {PDR}",
    Method.MERGE: f"scleanup; ifraig; scorr; {PDR}",
    Method.INDUCTION: "scleanup; bmc3 -F 5; orpos; ind -F 4",
    Method.SAT: "ifraig; orpos; dsat",
    Method.BDD: "orpos; collapse; strash; dsat",
}
SEARCH = f"scleanup; addflop; bmc3 -F 150 -T {SOLVER_SECONDS}"  # bmc3 needs a register
# ABC's exit status says nothing.
PROVED = r"Property proved|Networks are equivalent|UNSATISFIABLE"


class ProofError(Exception):
    """A property, a cover or a planted bug did not behave as it must."""


class Model:
    """A proof's design, with some edits, in a scratch folder."""

    def __init__(self, yosys: tools.Tool, proof: Proof, folder: Path, edits: Sequence[Edit] = ()):
        self.yosys, self.proof, self.folder = yosys, proof, folder
        design = [*sources.primitive_files(), *sources.rtl_files()]
        texts = {path.name: path.read_text() for path in design}
        texts |= {name: (PROPERTIES / name).read_text() for name in proof.files}
        for file, old, new in (*proof.edits, *edits):
            if texts[file].count(old) != 1:
                raise ProofError(f"{file} must contain `{old}` exactly once")
            texts[file] = texts[file].replace(old, new)
        # Only the ports stay. A black box would have one set of widths for all its instances.
        for file in (f"{module}.sv" for module in proof.abstract):
            texts[file] = texts[file][: texts[file].index("\n);")] + "\n);\nendmodule\n"
        for name, text in texts.items():
            (folder / name).write_text(text)
        options = [f"--top {proof.top}"]
        options += [f"-G {name}={value}" for name, value in proof.parameters.items()]
        self.read = READ.format(options=" ".join([*options, *texts]), top=proof.top)

    def elaborate(self, script: str) -> None:
        (self.folder / "model.ys").write_text(self.read + script)
        self.yosys.run(["-q", "model.ys"], cwd=self.folder)

    def solve(self, goal: str, commands: str) -> tuple[list[str], str]:
        """Return the names of the goals, and what ABC says of them."""
        self.elaborate(TO_AIGER.format(goal=goal))
        goals = json.loads((self.folder / "model.json").read_text())["asserts"]
        abc = tools.Tool("yosys", self.yosys.path.with_name("yosys-abc"))
        log = abc.run(["-c", f"read model.aig; fold; strash; {commands}"], cwd=self.folder)
        return [".".join(path).replace("\\", "") for path in goals], log

    def reached(self) -> set[str]:
        """Return the output ports to which a secret has a path."""
        self.elaborate(TO_BITS.format(secrets=" ".join(f"w:{s}[*" for s in self.proof.secrets)))
        return set(re.findall(r"/(\w+)", (self.folder / "reached.txt").read_text()))

    def violation(self, *, expected: bool) -> str | None:
        """Describe how the property fails, or return None if it is proved."""
        if self.proof.method is Method.CONE:
            reached = self.reached()
            if missed := set(self.proof.outlets) - reached:
                raise ProofError(f"cover missed: no secret reaches {', '.join(missed)}")
            leaks = sorted(reached - set(self.proof.outlets))
            return f"a secret reaches {', '.join(leaks)}" if leaks else None
        names, log = self.solve(ASSERTIONS, SEARCH if expected else SOLVE[self.proof.method])
        if failure := re.search(r"Output (\d+) .* asserted in frame (\d+)", log):
            return f"{names[int(failure[1])]} fails in cycle {failure[2]}"
        if not re.search(PROVED, log):
            if re.search(r"\bSATISFIABLE", log) and not expected:
                return self.violation(expected=True)  # for the assertion's name
            raise ProofError(f"undecided: {log[-300:]}")
        return None

    def cover(self) -> int:
        """Reach every cover, and return how many there are."""
        names, log = self.solve(COVERS, f"{SEARCH} -a")
        reached = {int(index) for index in re.findall(r"Output +(\d+) was asserted", log)}
        if missed := [name for index, name in enumerate(names) if index not in reached]:
            raise ProofError(f"cover missed: {', '.join(missed)}")
        return len(names)


def check(yosys: tools.Tool, proof: Proof, folder: Path, *, quick: bool) -> None:
    start = time.monotonic()

    def report(outcome: str) -> None:
        print(f"{proof.name:18} {time.monotonic() - start:5.1f} s  {outcome}", flush=True)

    model = Model(yosys, proof, folder)
    if violation := model.violation(expected=False):
        raise ProofError(violation)
    report("proved")
    if quick:
        return
    if proof.method is not Method.CONE:
        report(f"covers reached: {model.cover()}")
    for bug, edit in proof.bugs.items():
        violation = Model(yosys, proof, folder, [edit]).violation(expected=True)
        if not violation:
            raise ProofError(f"planted bug not caught: {bug}")
        report(f"caught `{bug}`: {violation}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the starts of the proofs' names; default all")
    parser.add_argument("--quick", action="store_true", help="fast proofs; no covers or bugs")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models here")
    args = parser.parse_args()
    chosen = [proof for proof in PROOFS if proof.name.startswith(tuple(args.names) or "")]
    chosen = [proof for proof in chosen if proof.quick or not args.quick]
    if not chosen:
        parser.error(f"no such proof; there are {', '.join(proof.name for proof in PROOFS)}")

    yosys = tools.find("yosys")
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for proof in chosen:
            folder = (args.keep or Path(scratch)) / proof.name
            folder.mkdir(parents=True, exist_ok=True)
            try:
                check(yosys, proof, folder, quick=args.quick)
            except (ProofError, ToolError) as error:
                print(f"{proof.name:18} FAILED   {error}", flush=True)
                failed.append(proof.name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    try:
        main()
    except ToolError as error:
        sys.exit(str(error))
