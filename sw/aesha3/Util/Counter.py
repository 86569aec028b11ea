"""The layout of CTR counter blocks, as ``Crypto.Util.Counter``."""

import operator
from typing import TypedDict


class CounterParams(TypedDict):
    counter_len: int
    prefix: bytes
    suffix: bytes
    initial_value: int
    little_endian: bool


def new(
    nbits: int,
    prefix: bytes = b"",
    suffix: bytes = b"",
    initial_value: int = 1,
    little_endian: bool = False,
    allow_wraparound: bool = False,
) -> CounterParams:
    """Describe blocks of `prefix`, an `nbits` counter and `suffix`, for ``AES.new(counter=)``.

    `allow_wraparound` has no effect: a counter may pass zero, and may never reach its first value.
    """
    nbits, initial_value = operator.index(nbits), operator.index(initial_value)
    if nbits % 8:
        raise ValueError("'nbits' must be a multiple of 8")
    if initial_value.bit_length() > nbits:
        raise ValueError(
            f"Initial value takes {initial_value.bit_length()} bits "
            f"but it is longer than the counter ({nbits} bits)"
        )
    return {
        "counter_len": nbits // 8,
        "prefix": prefix,
        "suffix": suffix,
        "initial_value": initial_value,
        "little_endian": little_endian,
    }
