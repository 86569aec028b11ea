"""The exceptions that are ours. Bad arguments raise what pycryptodome raises instead."""

from collections.abc import Sequence


class DeviceError(Exception):
    """The device could not be opened, or failed during a call."""

    completed = 0
    """How many bytes of a cipher's ``output=`` are right."""

    consumed = 0
    """How many may have been written. A CTR object has moved on by this many."""


class JobError(DeviceError):
    """The hardware refused a job."""


class DmaError(DeviceError):
    """The DMA reported an error, or moved the wrong number of bytes."""


class DeviceTimeoutError(DeviceError, TimeoutError):
    """The device did not finish before its deadline."""


class ToolError(DeviceError):
    """Verilator or Yosys could not be installed, or failed."""


class UnsupportedError(Exception):
    """The loaded profile lacks the operation."""


class MessageTooLongError(ValueError, OverflowError):
    """The message would make a keystream repeat. pycryptodome 3 and 4 raise one parent each."""


class AuthenticationError(ValueError):
    """A tag was wrong: the message, its nonce or its `aad` has changed, or the key is another."""

    failed: Sequence[int] = ()
    """From `decrypt_many`: the indices of the packets that failed."""

    plaintexts: Sequence[bytes | None] = ()
    """From `decrypt_many`: each packet's plaintext, or None if it failed."""
