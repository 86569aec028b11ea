"""The packaged top level on its three buses, with a watch on both streams."""

import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.handle import Immediate
from cocotb.triggers import ClockCycles, FallingEdge
from cocotbext.axi import (
    AxiLiteBus,
    AxiLiteMaster,
    AxiResp,
    AxiStreamBus,
    AxiStreamFrame,
    AxiStreamSink,
    AxiStreamSource,
)

from aesha3 import layout

PERIOD_NS = 10
TIMEOUT = {"timeout_time": 200_000 * PERIOD_NS, "timeout_unit": "ns"}


def spells(share, longest=1):
    """Pause for that share of cycles, in spells of up to `longest`."""
    while True:
        yield from [random.random() < share] * random.randint(1, longest)


class Harness:
    def __init__(self, dut):
        self.dut = dut
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.aclk)
        self.source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.aclk)
        self.sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.aclk)
        self.beat_bytes = len(dut.s_axis_tkeep)
        self.cycle = self.blocked = 0
        self.first_in = self.last_out = self._waiting_beat = None
        self._resetting = False
        cocotb.start_soon(self._watch())

    @classmethod
    async def start(cls, dut):
        """Reset for one cycle, the least allowed, and return once the wipe is over."""
        # At once, or a random start-up value of the clock is an edge with the reset not yet low.
        for port in ("s_axi_awvalid", "s_axi_wvalid", "s_axi_arvalid", "s_axis_tvalid", "aresetn"):
            dut[port].value = Immediate(0)
        Clock(dut.aclk, PERIOD_NS, "ns").start(start_high=False)
        await ClockCycles(dut.aclk, 1)
        dut.aresetn.value = 1
        harness = cls(dut)
        await harness.until_wiped()
        return harness

    async def _watch(self):
        """Put junk on the idle input, and check that a stalled output holds."""
        dut = self.dut
        while True:
            await FallingEdge(dut.aclk)
            self.cycle += 1
            if not dut.s_axis_tvalid.value:
                for port in (dut.s_axis_tdata, dut.s_axis_tkeep, dut.s_axis_tlast):
                    port.value = random.getrandbits(len(port))
            elif self.first_in is None and dut.s_axis_tready.value:
                self.first_in = self.cycle

            beat = None
            if dut.m_axis_tvalid.value:
                beat = int(dut.m_axis_tdata.value), int(dut.m_axis_tlast.value)
            assert self._resetting or self._waiting_beat in (None, beat), "a stalled beat changed"
            self._waiting_beat = None
            if beat and dut.m_axis_tready.value:
                self.last_out = self.cycle
            elif beat:
                self._waiting_beat = beat
                self.blocked += 1

    async def wait(self, cycles):
        await ClockCycles(self.dut.aclk, cycles)

    def stall(self, send=0.0, receive=0.0, longest=1):
        for stream, share in ((self.source, send), (self.sink, receive)):
            stream.set_pause_generator(spells(share, longest) if share else None)
            stream.pause = False

    async def read(self, word):
        answer = await self.bus.read(4 * word, 4)
        assert answer.resp == AxiResp.OKAY
        return int.from_bytes(answer.data, "little")

    async def write(self, word, value):
        answer = await self.bus.write(4 * word, value.to_bytes(4, "little"))
        assert answer.resp == AxiResp.OKAY

    async def until_wiped(self):
        while layout.STATUS_WIPING.get(await self.read(layout.STATUS)):
            await self.wait(16)

    async def reset(self, *, hard=False, window=0, session=0):
        """Reset the IP and both ends of the streams. The wipe is still running on return."""
        self._resetting = True
        self.source.clear()
        self.source.assert_reset()
        if hard:
            self.dut.aresetn.value = 0
            await self.wait(1)
            self.dut.aresetn.value = 1
        else:
            value = layout.RESET_WINDOW.put(window) | layout.RESET_SESSION.put(session)
            await self.write(layout.RESET, value)
        self.sink.assert_reset()
        await self.wait(1)
        self.sink.clear()
        self._resetting = False

    def send(self, jobs):
        """Queue bytes as transfers that end anywhere, with any TKEEP: both must be ignored."""
        while jobs:
            size = self.beat_bytes * random.randint(1, 60)
            piece, jobs = jobs[:size], jobs[size:]
            keep = random.choices((0, 1), k=len(piece))
            self.source.send_nowait(AxiStreamFrame(piece, tkeep=keep))

    async def expect(self, results):
        """Check the next output packet, which is everything up to TLAST."""
        frame = await self.sink.recv(compact=False)
        assert all(frame.tkeep)
        for at in range(0, max(len(frame.tdata), len(results)), 16):
            given, due = frame.tdata[at : at + 16].hex(), results[at : at + 16].hex()
            assert given == due, f"at byte {at} of {len(results)}"

    async def check(self, *batches):
        """Run batches back to back."""
        finished = [batch.finished() for batch in batches]
        self.send(b"".join(jobs for jobs, _ in finished))
        for _, results in finished:
            await self.expect(results)

    async def expect_silence(self):
        await self.wait(60)
        assert self.sink.empty()
        assert not self.sink.active
        assert not self.dut.m_axis_tvalid.value

    async def through_window(self, jobs, result_size):
        """Write and read as much as WINDOW_LEVEL allows, until the results are whole."""
        results = b""
        while jobs or len(results) < result_size:
            level = await self.read(layout.WINDOW_LEVEL)
            room = 16 * layout.WINDOW_LEVEL_ROOM.get(level)
            piece, jobs = jobs[:room], jobs[room:]
            for i in range(0, len(piece), 4):
                await self.write(layout.WINDOW_IN, int.from_bytes(piece[i : i + 4], "little"))
            for _ in range(4 * layout.WINDOW_LEVEL_READY.get(level)):
                results += (await self.read(layout.WINDOW_OUT)).to_bytes(4, "little")
        return results
