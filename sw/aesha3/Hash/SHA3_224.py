"""SHA3-224 on the device, as ``Crypto.Hash.SHA3_224``."""

from aesha3 import algorithms
from aesha3.Hash._fixed import FixedHash

digest_size = algorithms.SHA3_224.digest_size
block_size = algorithms.SHA3_224.rate


class SHA3_224_Hash(FixedHash):
    __slots__ = ()
    algorithm, oid = algorithms.SHA3_224, "2.16.840.1.101.3.4.2.7"
    digest_size, block_size = digest_size, block_size


new = SHA3_224_Hash
digest = SHA3_224_Hash.digest_of
