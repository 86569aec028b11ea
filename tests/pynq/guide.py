"""Runs the shell commands of docs/board.md, as written, on a replica of an image.

Only Vivado, ssh, apt and the fabric are stood in for, and the board's home is a scratch folder.
"""

import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

from image import Image

from aesha3 import profiles
from reports import sample_reports
from vivado import standin

ROOT = Path(__file__).resolve().parents[2]
HOME = "/home/xilinx"

STAND_INS = """
set -o pipefail
ssh() { (cd "$BOARD_HOME" && sh -c "$2"); }
apt() { [[ $* == "install python3-pycryptodome" ]] && pip install "pycryptodomex==$PYCRYPTODOME"; }
aesha3() { python3 -m simulated_board "$(type -P aesha3)" "$@"; }
"""


def commands() -> Iterator[str]:
    for block in re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/board.md").read_text("utf-8")):
        yield from block.replace("|\n", "|").splitlines()


def copy_tree(clone: Path) -> None:
    """Copy what a clone would hold, with the changes that are not yet committed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)


def vivado(words: list[str], clone: Path) -> int:
    script, profile = (words[words.index(option) + 1] for option in ("-source", "--profile"))
    scenario = standin.Scenario(profiles.load(profile).resources)
    done = standin.run(clone / script, words[words.index("-tclargs") + 1 :], scenario)
    if done.status:
        print(done.log)
    sample_reports.write_build(clone / "overlays" / profile)  # a notebook cannot read the stubs
    return done.status


def follow(image: Image, scratch: Path, variables: Mapping[str, str]) -> bool:
    """Tell whether every command succeeds. `variables` put the image's venv on PATH."""
    clone, home = scratch / "clone", scratch / "home"
    copy_tree(clone)
    home.mkdir()
    variables = {
        **variables,
        "BOARD_HOME": str(home),
        "PYCRYPTODOME": image.pycryptodome,
        "PYTEST_PLUGINS": "board_plugin",
        "PYTEST_ADDOPTS": "--quiet --disable-warnings",
        "PIP_QUIET": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
    for command in commands():
        print(f"$ {command}", flush=True)
        if command.startswith("vivado "):
            status = vivado(shlex.split(command), clone)
        else:
            script = STAND_INS + command.replace(HOME, '"$BOARD_HOME"')
            folder = clone if " ssh " in command else home
            status = subprocess.call(["bash", "-c", script], cwd=folder, env=variables)
        if status:
            return False
    return True
