"""Grøstl-256, in its final version of 2011, on the ``groestl`` profile. It is used as SHA3_256."""

from aesha3 import algorithms
from aesha3.Hash._fixed import FixedHash

digest_size = algorithms.GROESTL256.digest_size
block_size = algorithms.GROESTL256.rate


class Groestl256_Hash(FixedHash):
    __slots__ = ()
    algorithm = algorithms.GROESTL256
    digest_size, block_size = digest_size, block_size


new = Groestl256_Hash
digest = Groestl256_Hash.digest_of
