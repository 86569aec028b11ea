"""aesha3_event_counter across the carry between its halves."""

import cocotb
from unit import Unit, chance


@cocotb.test
async def halves_change_together(dut):
    counter = Unit(dut)
    for share in (1, 0.5, 0.2):
        await counter.step(rst_i=1, event_i=0)
        await counter.step(rst_i=0)
        assert (counter.high_o, counter.low_o) == (0, 0)

        counted = counter.ports.u_unit.low_o.value = 2**32 - 5
        while counted < 2**32 + 5:
            late = counter.event_i
            await counter.step(event_i=chance(share))
            assert counter.high_o << 32 | counter.low_o == counted
            counted += late
