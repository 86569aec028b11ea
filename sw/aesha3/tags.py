"""Checks one authenticated message's tag."""

import hmac

from aesha3.errors import AuthenticationError


def check_tag(right: bytes, given: bytes) -> None:
    """Raise unless `given` is the whole tag. The comparison takes constant time."""
    if not hmac.compare_digest(right, given):
        raise AuthenticationError("MAC check failed")
