"""The permutation interface: the cores behind it, and a user for the benches."""

import random
from collections import defaultdict, deque
from typing import NamedTuple

from unit import chance

from keccak_model import permute

SLOT, LOAD, PERMUTE, EMIT = 8, 4, 2, 1


class Core(NamedTuple):
    messages: int  # at once
    cycles: int  # a block, with the core kept full
    alone: int  # a block, with one message
    last: int | None = None  # a message's last block, where there is one slot


# By their names in keccak_cores.sv.
CORES = {
    "basic": Core(messages=1, cycles=24, alone=24, last=25),
    "pipelined": Core(messages=2, cycles=24, alone=48),
    "unrolled": Core(messages=4, cycles=12, alone=48),
    "x2": Core(messages=2, cycles=12, alone=24),
    "x3": Core(messages=3, cycles=8, alone=24),
    "x4": Core(messages=4, cycles=6, alone=24),
    "folded": Core(messages=1, cycles=96, alone=96, last=100),
    "dsp_compact": Core(messages=1, cycles=175, alone=175, last=175),
    "dsp": Core(messages=4, cycles=24, alone=96),
}


class Permutation:
    """Gives blocks with the commands, and checks each result and its tag."""

    def __init__(self, core, commands, pace):
        self.pace, self.offered, self.has_room = pace, False, False
        self.offers, self.due, self.taken = deque(), deque(), []
        lane_bits, states = core.LANE_BITS, defaultdict(lambda: [0] * 25)
        for tag, command in enumerate(commands):
            block = [random.getrandbits(lane_bits) for _ in range(25)]
            state = states[command // SLOT]
            state = block if command & LOAD else [a ^ b for a, b in zip(state, block, strict=True)]
            if command & PERMUTE:
                state = permute(state, lane_bits)
            states[command // SLOT] = state
            if command & EMIT:
                self.due.append((tag, state))
            self.offers.append(
                {"keccak_block_i": block, "keccak_command_i": command, "keccak_tag_i": tag}
            )

    def inputs(self):
        inputs = {}
        if not self.offered and self.offers and chance(self.pace**3):
            self.offered, inputs = True, self.offers[0]
        self.has_room = self.has_room or chance(self.pace**3)
        return inputs | {"keccak_valid_i": self.offered, "keccak_result_ready_i": self.has_room}

    def observe(self, core, cycle):
        assert core.keccak_result_soon_o or not core.keccak_result_valid_o
        if not core.keccak_result_soon_o:
            self.has_room = False
        elif core.keccak_result_valid_o and core.keccak_result_ready_i:
            self.has_room = False
            lanes = [int(lane) for lane in core.ports.keccak_result_o.value]
            assert (core.keccak_tag_o, lanes) == self.due.popleft()
        if self.offered and core.keccak_ready_o:
            self.offered = False
            self.offers.popleft()
            self.taken.append(cycle)


def any_commands(count, slots=(0,)):
    """Each slot's first XORs into the wiped state and its last shows the final one."""
    kinds = [0, LOAD, PERMUTE, PERMUTE | EMIT, LOAD | PERMUTE, LOAD | PERMUTE | EMIT]
    show = [SLOT * slot | PERMUTE | EMIT for slot in slots]
    mixed = [SLOT * random.choice(slots) | kind for kind in random.choices(kinds, k=count)]
    return [*show, *mixed, *show]
