"""What ``pynq get-notebooks`` delivers: it copies the folder that this module's path names."""

from aesha3.sources import ROOT

__path__ = [str(ROOT / "notebooks")]
