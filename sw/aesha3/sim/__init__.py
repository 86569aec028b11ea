"""The simulator: the packaged RTL under Verilator, in this process, behind a model of AXI DMA."""

from aesha3.sim.backend import Channel, Fault, SimBackend, ViolationError

__all__ = ["Channel", "Fault", "SimBackend", "ViolationError"]
