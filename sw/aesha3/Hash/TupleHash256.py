"""TupleHash256 on the device, as ``Crypto.Hash.TupleHash256``."""

from aesha3 import algorithms
from aesha3.Hash._tuple import TupleHash


class TupleHash256_Hash(TupleHash):
    __slots__ = ()
    algorithm = algorithms.CSHAKE256


new = TupleHash256_Hash
