"""KMAC256 on the device, as ``Crypto.Hash.KMAC256``."""

from aesha3 import algorithms
from aesha3.Hash._kmac import Kmac


class KMAC256_Hash(Kmac):
    __slots__ = ()
    algorithm, oid, shortest_key = algorithms.CSHAKE256, "2.16.840.1.101.3.4.2.20", 32


new = KMAC256_Hash
