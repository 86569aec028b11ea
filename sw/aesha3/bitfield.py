"""A run of bits in a register or a job header."""

from typing import NamedTuple


class Field(NamedTuple):
    shift: int
    width: int

    @property
    def largest(self) -> int:
        return (1 << self.width) - 1

    def get(self, word: int) -> int:
        return word >> self.shift & self.largest

    def put(self, value: int) -> int:
        if not 0 <= value <= self.largest:
            raise OverflowError(f"{value} does not fit in {self.width} bits")
        return value << self.shift
