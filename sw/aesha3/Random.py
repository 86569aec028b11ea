"""Random bytes from the operating system, as in ``Crypto.Random``."""

import os

__all__ = ["get_random_bytes"]

get_random_bytes = os.urandom
