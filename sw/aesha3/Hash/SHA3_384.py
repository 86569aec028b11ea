"""SHA3-384 on the device, as ``Crypto.Hash.SHA3_384``."""

from aesha3 import algorithms
from aesha3.Hash._fixed import FixedHash

digest_size = algorithms.SHA3_384.digest_size
block_size = algorithms.SHA3_384.rate


class SHA3_384_Hash(FixedHash):
    __slots__ = ()
    algorithm, oid = algorithms.SHA3_384, "2.16.840.1.101.3.4.2.9"
    digest_size, block_size = digest_size, block_size


new = SHA3_384_Hash
digest = SHA3_384_Hash.digest_of
