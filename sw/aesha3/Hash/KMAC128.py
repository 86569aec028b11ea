"""KMAC128 on the device, as ``Crypto.Hash.KMAC128``."""

from aesha3 import algorithms
from aesha3.Hash._kmac import Kmac


class KMAC128_Hash(Kmac):
    __slots__ = ()
    algorithm, oid, shortest_key = algorithms.CSHAKE128, "2.16.840.1.101.3.4.2.19", 16


new = KMAC128_Hash
