"""The back end for a PYNQ board. Importing this package alone does not import pynq."""

import platform
from pathlib import Path

FPGA_MANAGER = Path("/sys/class/fpga_manager/fpga0")


def is_present() -> bool:
    """Tell whether this machine is a Zynq, with or without a working pynq."""
    return platform.machine().startswith(("arm", "aarch64")) and FPGA_MANAGER.exists()
