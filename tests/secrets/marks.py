"""Secrets that can be recognised, what the hardware derives from them, and the search for both."""

import random
from functools import reduce
from operator import xor

import numpy as np

from aes_field import multiply, round_keys


class Marked(random.Random):
    """For `batches.Batch`: `shape` fixes the jobs' kinds and sizes, and `secret` their bytes."""

    def __init__(self, shape, secret):
        super().__init__(shape)
        self._secret = random.Random(f"secret {secret}")
        self.given = []

    def randbytes(self, size):
        self.given.append(self._secret.randbytes(size))
        return self.given[-1]


def words(*blobs):
    """Return the aligned 32-bit words of each blob, which is how the model stores wide values."""
    return {word for blob in blobs for word in np.frombuffer(blob, "<u4", len(blob) // 4).tolist()}


def traces(*secrets):
    """Return the words that betray the secrets, in either byte order."""
    whole = [secret[: len(secret) & -4] for secret in secrets]
    return words(*whole, *(secret[::-1] for secret in whole)) - {0}


def as_queued(secret):
    """Return pieces of it as a queue of beats holds them, above each beat's five other bits."""
    beats = (int.from_bytes(secret[i : i + 16], "little") << 5 for i in range(0, len(secret), 16))
    return [beat.to_bytes(17, "little")[4:16] for beat in beats]


def inverse_round_keys(key):
    """Return those columns of the equivalent inverse cipher (5.3.5) that `round_keys` lacks."""
    return [
        bytes(reduce(xor, map(multiply, (2 * column)[row:], (14, 11, 13, 9))) for row in range(4))
        for column in round_keys(key)[:-4]
    ]
