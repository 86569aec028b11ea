"""cSHAKE256 on the device, as ``Crypto.Hash.cSHAKE256``."""

from aesha3 import algorithms
from aesha3.Hash._shake import CustomShake


class cSHAKE256_XOF(CustomShake):
    __slots__ = ()
    algorithm, customised = algorithms.SHAKE256, algorithms.CSHAKE256


new = cSHAKE256_XOF
