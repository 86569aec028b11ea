"""SHAKE128 on the device, as ``Crypto.Hash.SHAKE128``."""

from aesha3 import algorithms
from aesha3.Hash._shake import Shake


class SHAKE128_XOF(Shake):
    __slots__ = ()
    algorithm, oid = algorithms.SHAKE128, "2.16.840.1.101.3.4.2.11"


new = SHAKE128_XOF
