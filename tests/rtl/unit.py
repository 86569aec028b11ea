"""Steps one unit of units.sv a cycle at a time."""

import random

import cocotb
from cocotb.triggers import Timer

WIPE_ACTIVE = 1 << 5


class Unit:
    """The unit that ``+unit=`` names. An attribute is the value of the port of that name."""

    def __init__(self, dut):
        self.ports = dut[cocotb.plusargs["unit"]]

    def __getattr__(self, name):
        return int(self.ports[name].value)

    async def step(self, **inputs):
        """End the cycle, and start the next with these inputs changed and the outputs settled."""
        self.ports.clk_i.value = 1
        await Timer(1, "ns")
        self.ports.clk_i.value = 0
        for name, value in inputs.items():
            self.ports[name].value = value
        await Timer(1, "ns")

    async def wipe(self, **inputs):
        for cycle in range(64):
            await self.step(wipe_i=WIPE_ACTIVE | cycle % 32, **inputs)
        await self.step(wipe_i=0)


def chance(share):
    return int(random.random() < share)


def number(data):
    """Return bytes as a bus carries them."""
    return int.from_bytes(data, "little")


async def run(core, *users):
    """Step until every user has nothing to offer and nothing due. Return the cycles."""
    cycle = 0
    while any(user.offers or user.due for user in users):
        await core.step(**{name: value for user in users for name, value in user.inputs().items()})
        for user in users:
            user.observe(core, cycle)
        cycle += 1
    return cycle
