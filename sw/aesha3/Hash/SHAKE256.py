"""SHAKE256 on the device, as ``Crypto.Hash.SHAKE256``."""

from aesha3 import algorithms
from aesha3.Hash._shake import Shake


class SHAKE256_XOF(Shake):
    __slots__ = ()
    algorithm, oid = algorithms.SHAKE256, "2.16.840.1.101.3.4.2.12"


new = SHAKE256_XOF
