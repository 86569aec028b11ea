"""The permutation interface: the cores behind it, and a user for the benches."""

import random
from collections import defaultdict, deque
from typing import NamedTuple

from unit import chance

from keccak_model import permute

SLOT, LOAD, TWELVE, PERMUTE, EMIT = 256, 0b11111000, 4, 2, 1
LOAD_AFTER = {0b11110000: 28, 0b11100000: 32, 0b11000000: 48, 0b10000000: 64}
"""The commands that load all but a digest, and its bytes."""


class Core(NamedTuple):
    messages: int  # at once
    cycles: int  # a block, with the core kept full
    alone: int  # a block, with one message
    twelve: int  # the same, of twelve rounds
    last: int | None = None  # a message's last block, where there is one slot


# By their names in keccak_cores.sv.
CORES = {
    "basic": Core(messages=1, cycles=24, alone=24, twelve=12, last=25),
    "pipelined": Core(messages=2, cycles=24, alone=48, twelve=24),
    "unrolled": Core(messages=4, cycles=12, alone=48, twelve=24),
    "x2": Core(messages=2, cycles=12, alone=24, twelve=12),
    "x3": Core(messages=3, cycles=8, alone=24, twelve=12),
    "x4": Core(messages=4, cycles=6, alone=24, twelve=12),
    "folded": Core(messages=1, cycles=96, alone=96, twelve=48, last=100),
    "dsp_compact": Core(messages=1, cycles=175, alone=175, twelve=91, last=175),
    "dsp": Core(messages=4, cycles=24, alone=96, twelve=48),
    "two_rounds": Core(messages=1, cycles=12, alone=12, twelve=6, last=12),
}


def absorb(state, block, command):
    """Return the state with the block loaded into some parts of it, and added to the rest."""
    bits = 8 * {0: 200, LOAD: 0, **LOAD_AFTER}[command & LOAD]
    masks = [(1 << bits) - 1 >> 64 * lane for lane in range(25)]
    return [old & mask ^ new for old, mask, new in zip(state, masks, block, strict=True)]


class Permutation:
    """Gives blocks with the commands, and checks each result and its tag.

    Where there are slots, whatever follows a result without loading all of the state is a squeeze.
    """

    def __init__(self, core, commands, pace):
        self.pace, self.offered, self.has_room = pace, False, False
        self.offers, self.due, self.taken = deque(), deque(), []
        lane_bits, states, emitted = core.LANE_BITS, defaultdict(lambda: [0] * 25), {}
        for tag, wanted in enumerate(commands):
            slot, command = divmod(wanted, SLOT)
            block = [random.getrandbits(lane_bits) for _ in range(25)]
            if core.SLOTS > 1 and emitted.get(slot) and command & LOAD != LOAD:
                command, block = command & ~LOAD | PERMUTE, [0] * 25
            state = absorb(states[slot], block, command)
            if command & PERMUTE:
                state = permute(state, lane_bits, command & TWELVE)
            states[slot], emitted[slot] = state, command & EMIT
            if command & EMIT:
                self.due.append((tag, state))
            self.offers.append(
                {
                    "keccak_block_i": block,
                    "keccak_command_i": SLOT * slot | command,
                    "keccak_tag_i": tag,
                }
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


def any_commands(core, count, slots=(0,)):
    """Each slot's first XORs into the wiped state and its last shows the final one."""
    loads, rounds = [0, 0, LOAD], [0, PERMUTE, PERMUTE | EMIT]
    if core.LANE_BITS == 64:
        loads = 2 * loads + list(LOAD_AFTER)
        rounds += [TWELVE | each for each in rounds]
    show = [SLOT * slot | PERMUTE | EMIT for slot in slots]
    choices = [SLOT * slot for slot in slots], loads, rounds
    return [*show, *(sum(map(random.choice, choices)) for _ in range(count)), *show]
