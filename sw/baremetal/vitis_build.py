"""Creates a Vitis platform from a build's XSA, and builds the application. From Vitis 2023.2:

vitis -s sw/baremetal/vitis_build.py BUILD [WORKSPACE]
"""

# This runs in Vitis's own Python, which can be 3.8 and has no aesha3 package.

import re
import shutil
import sys
from pathlib import Path

import vitis  # type: ignore[import-not-found]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PARTS = ("baremetal/app", "c/include", "c/jobs", "c/driver", "c/ports/baremetal")
PLATFORM, DOMAIN, APP = "aesha3_platform", "standalone_domain", "aesha3_app"


def require(product: Path) -> Path:
    """A failed build raises nothing, and what it returns differs between releases."""
    if not product.is_file():
        sys.exit(f"aesha3: the build made no {product}; see the messages above")
    return product


def build(name: str, folder: str = "") -> None:
    """`name` is a folder in overlays/, or the path of any other that a build wrote."""
    ours = ROOT / "overlays" / name
    outputs = ours if ours.is_dir() else Path(name).resolve()
    xsa, handoff = outputs / "aesha3.xsa", outputs / "aesha3.hwh"
    if not (xsa.is_file() and handoff.is_file()):
        sys.exit(f"aesha3: no build {name} has aesha3.xsa and .hwh; run vivado_build.tcl first")
    is_ultrascale = b"zynq_ultra_ps_e" in handoff.read_bytes()
    processor = "psu_cortexa53_0" if is_ultrascale else "ps7_cortexa9_0"
    workspace = Path(folder or ROOT / "build/vitis" / outputs.name).resolve()
    if re.search(r"\s", str(workspace)):
        sys.exit(f"aesha3: Vitis cannot work in {workspace}; name a workspace with no spaces")
    if workspace.exists():
        sys.exit(f"aesha3: {workspace} exists; delete it, or name another workspace")

    workspace.mkdir(parents=True)
    client = vitis.create_client()
    try:
        client.set_workspace(path=str(workspace))
        # Vitis sees only copies, so the checkout's own path may have spaces.
        inputs = workspace / "inputs"
        inputs.mkdir()
        sources = sorted(file for part in PARTS for file in (ROOT / "sw" / part).glob("*.[ch]"))
        for file in (xsa, *sources):
            shutil.copy(file, inputs)

        # By position: the second argument is `hw` in 2023.2 and `hw_design` later.
        platform = client.create_platform_component(
            PLATFORM, str(inputs / xsa.name), os="standalone", cpu=processor, domain_name=DOMAIN
        )
        platform.build()
        xpfm = require(workspace / PLATFORM / "export" / PLATFORM / f"{PLATFORM}.xpfm")
        app = client.create_app_component(
            name=APP, platform=str(xpfm), domain=DOMAIN, template="empty_application"
        )
        names = [file.name for file in sources]
        app.import_files(from_loc=str(inputs), files=names, dest_dir_in_cmp="src")
        app.set_app_config(key="USER_COMPILE_OPTIMIZATION_LEVEL", values="-O2")
        app.build()
    finally:
        vitis.dispose()
    print("Built", require(workspace / APP / "build" / f"{APP}.elf"))


if len(sys.argv) not in {2, 3}:
    sys.exit("usage: vitis -s vitis_build.py BUILD [WORKSPACE]")
build(*sys.argv[1:])
