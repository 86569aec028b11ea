"""SHA3-512 on the device, as ``Crypto.Hash.SHA3_512``."""

from aesha3 import algorithms
from aesha3.Hash._fixed import FixedHash

digest_size = algorithms.SHA3_512.digest_size
block_size = algorithms.SHA3_512.rate


class SHA3_512_Hash(FixedHash):
    __slots__ = ()
    algorithm, oid = algorithms.SHA3_512, "2.16.840.1.101.3.4.2.10"
    digest_size, block_size = digest_size, block_size


new = SHA3_512_Hash
digest = SHA3_512_Hash.digest_of
