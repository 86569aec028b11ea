"""A device for unmodified pynq whose fabric is our RTL under Verilator.

As a program, it runs the Python script that its arguments name on that board.
"""

import dataclasses
import os
import runpy
import sys
import tempfile
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from host_simulator import Channel, SimBackend
from pynq import interrupt
from pynq.buffer import PynqBuffer
from pynq.pl_server import Device, embedded_device, global_state
from pynqmetadata.frontends import Metadata

from aesha3 import board, profiles
from aesha3.board import lock


class Block:
    """The registers at an address, in whichever design is loaded at the time."""

    def __init__(self, device, address):
        self.device, self.address = device, address

    def __getitem__(self, word):
        return self.target()[word]

    def __setitem__(self, word, value):
        assert type(value) is int
        self.target()[word] = value

    def target(self):
        assert self.address in self.device.blocks, "nothing answers here, so a board would hang"
        return self.device.blocks[self.address]


TO_DEVICE, FROM_DEVICE = "to the device", "from the device"
PYXRT = SimpleNamespace(
    xclBOSyncDirection=SimpleNamespace(
        XCL_BO_SYNC_BO_TO_DEVICE=TO_DEVICE, XCL_BO_SYNC_BO_FROM_DEVICE=FROM_DEVICE
    )
)


class Handle:
    """An allocation as pynq 3.0 has it, which only the device can sync."""

    def __init__(self, device, memory):
        self.device, self.memory = device, memory

    def sync_range(self, direction, size, offset):
        self.device.synced += size
        work = {TO_DEVICE: self.memory.flush, FROM_DEVICE: self.memory.invalidate}[direction]
        work(offset, size)


class BufferObject(Handle):
    """``pyxrt.bo``, which later versions have."""

    def sync(self, direction, size, offset):
        self.sync_range(direction, size, offset)


HAS_PYXRT = hasattr(global_state, "_get_state_path")


class SimulatedDevice(Device):
    name = "simulated"

    def __init__(self):
        super().__init__("simulated")
        self.capabilities = {"MEMORY_MAPPED": True}
        self.sim = None
        self.blocks = {}
        self.intc_address = None
        self.downloads = []
        self.address_offset = 0
        self.synced = 0
        self.coherent = set(Channel)
        """The channels that are so, in a design whose DMA is on the ACP."""
        self.make_fabric = SimBackend

    def get_bitfile_metadata(self, bitfile_name, partial=False):
        hwh = bitfile_name.removesuffix(".bit") + ".hwh"
        parser = embedded_device.RuntimeMetadataParser(Metadata(input=hwh))
        parser.clock_dict = {}  # there is no processing system to set
        return parser

    def download(self, bitstream, parser=None):
        # pynq's own code records the design. Given no systemgraph, it pickles nothing.
        summary = SimpleNamespace(ip_dict=parser.ip_dict, mem_dict={})
        embedded_device.EmbeddedDevice.gen_cache(self, bitstream, summary)
        self.hwh = Path(bitstream.bitfile_name).with_suffix(".hwh").read_text()
        self.configure({ip["type"].split(":")[2]: ip for ip in parser.ip_dict.values()})
        (board.FPGA_MANAGER / "state").write_text("operating\n")
        self.downloads.append(bitstream.bitfile_name)
        self.post_download(bitstream, parser)

    def configure(self, ips):
        self.blocks = {}
        self.intc_address = ips.get("axi_intc", {}).get("phys_addr")
        if not (core := ips.get("aesha3")):
            return
        dma, profile = ips.get("axi_dma"), profiles.load(profiles.DEFAULT)
        parameters = {name: int(core["parameters"][name]) for name in profile.parameters}
        bits = int(dma["parameters"]["c_sg_length_width"]) if dma else 26
        self.sim = self.make_fabric(
            dataclasses.replace(profile, parameters=parameters),
            length_bits=bits,
            coherent=self.coherent if 'NAME="S_AXI_ACP"' in self.hwh else (),
        )
        self.blocks[core["phys_addr"]] = self.sim.core
        if dma:
            self.blocks[dma["phys_addr"]] = self.sim.dma

    def mmap(self, base_addr, length):
        if base_addr == self.intc_address:  # only pynq's own code touches it
            return np.zeros(length // 4, np.uint32)
        return Block(self, base_addr)

    def allocate(self, shape, dtype, cacheable=False):
        (size,) = shape
        assert (cacheable, size >= 8192, np.dtype(dtype).itemsize) == (True, True, 1)
        try:
            memory = self.sim.allocate(size)
        except MemoryError:
            raise RuntimeError("Allocate failed") from None
        memory.view[:] = b"\xa5" * size
        address = memory.address + self.address_offset
        bo = (BufferObject if HAS_PYXRT else Handle)(self, memory)
        buffer = PynqBuffer(
            shape, dtype, buffer=memory.view, device=self, device_address=address, bo=bo
        )
        weakref.finalize(buffer, memory.free).atexit = False
        return buffer

    def flush(self, bo, offset, ptr, size):
        bo.sync_range(TO_DEVICE, *self.extent(bo, offset, size))

    def invalidate(self, bo, offset, ptr, size):
        bo.sync_range(FROM_DEVICE, *self.extent(bo, offset, size))

    @staticmethod
    def extent(bo, offset, size):
        """pynq 3.0 synchronises what is asked, and later versions the whole allocation."""
        return (len(bo.memory.view), 0) if HAS_PYXRT else (size, offset)


def power_on(patch, folder):
    """Make this process a PYNQ-Z2 that has just booted, with its files in `folder`."""
    (folder / "state").write_text("unknown\n")
    (folder / "flags").write_text("0\n")
    patch.setattr(board, "FPGA_MANAGER", folder)
    patch.setattr(lock, "PATH", folder / "lock")
    patch.setattr(global_state, "STATE_DIR", str(folder))
    if HAS_PYXRT:
        patch.setitem(sys.modules, "pyxrt", PYXRT)
    os.mkfifo(folder / "uio")  # the fabric's interrupt, which never comes
    patch.setattr(interrupt, "get_uio_irq", lambda _: str(folder / "uio"))
    patch.setenv("BOARD", "Pynq-Z2")
    patch.setenv("AESHA3_BACKEND", "pynq")
    for name in ("AESHA3_PROFILE", "AESHA3_BITFILE"):
        patch.delenv(name, raising=False)
    Device.active_device = SimulatedDevice()
    return Device.active_device


if __name__ == "__main__":
    del sys.argv[0]
    with tempfile.TemporaryDirectory() as scratch:
        power_on(pytest.MonkeyPatch(), Path(scratch))
        runpy.run_path(sys.argv[0], run_name="__main__")
