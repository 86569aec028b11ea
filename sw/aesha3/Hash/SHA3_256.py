"""SHA3-256 on the device, as ``Crypto.Hash.SHA3_256``."""

from aesha3 import algorithms
from aesha3.Hash._fixed import FixedHash

digest_size = algorithms.SHA3_256.digest_size
block_size = algorithms.SHA3_256.rate


class SHA3_256_Hash(FixedHash):
    __slots__ = ()
    algorithm, oid = algorithms.SHA3_256, "2.16.840.1.101.3.4.2.8"
    digest_size, block_size = digest_size, block_size


new = SHA3_256_Hash
digest = SHA3_256_Hash.digest_of
