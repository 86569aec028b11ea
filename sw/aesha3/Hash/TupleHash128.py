"""TupleHash128 on the device, as ``Crypto.Hash.TupleHash128``."""

from aesha3 import algorithms
from aesha3.Hash._tuple import TupleHash


class TupleHash128_Hash(TupleHash):
    __slots__ = ()
    algorithm = algorithms.CSHAKE128


new = TupleHash128_Hash
