"""cSHAKE128 on the device, as ``Crypto.Hash.cSHAKE128``."""

from aesha3 import algorithms
from aesha3.Hash._shake import CustomShake


class cSHAKE128_XOF(CustomShake):
    __slots__ = ()
    algorithm, customised = algorithms.SHAKE128, algorithms.CSHAKE128


new = cSHAKE128_XOF
