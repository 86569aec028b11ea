"""Checks one authenticated message's tag, and the size that is asked for one."""

import hmac
import operator

from aesha3.errors import AuthenticationError


def check_tag(right: bytes, given: bytes) -> None:
    """Raise unless `given` is the whole tag. The comparison takes constant time."""
    if not hmac.compare_digest(right, given):
        raise AuthenticationError("MAC check failed")


def checked_tag_size(size: int, name: str, least: int = 4) -> int:
    """Return the size of a tag that is cut from an AES block. `name` is the argument's."""
    if not least <= operator.index(size) <= 16:
        raise ValueError(f"'{name}' must be from {least} to 16")
    return int(size)
