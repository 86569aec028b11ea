"""An overlay's files as the real build script makes them under the stand-in, for pynq to load."""

import shutil
import tempfile
from pathlib import Path

from aesha3 import profiles
from vivado import standin


def write_hwh(profile_name, folder) -> Path:
    """Write aesha3.hwh and an empty aesha3.bit in `folder`, and return the former's path."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    scenario = standin.Scenario(profiles.load(profile_name).resources)
    with tempfile.TemporaryDirectory() as scratch:
        root = standin.copy_checkout(Path(scratch))
        vivado = standin.run(root / "vivado_build.tcl", ["--profile", profile_name], scenario)
        if vivado.status:
            raise RuntimeError(f"the build failed:\n{vivado.log}")
        for name in ("aesha3.bit", "aesha3.hwh"):
            shutil.copyfile(root / "overlays" / profile_name / name, folder / name)
    return folder / "aesha3.hwh"
