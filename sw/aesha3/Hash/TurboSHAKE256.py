"""TurboSHAKE256 of RFC 9861 on the device, as ``Crypto.Hash.TurboSHAKE256``."""

from aesha3 import algorithms
from aesha3.Hash._shake import TurboShake


class TurboSHAKE256_XOF(TurboShake):
    __slots__ = ()
    algorithm = algorithms.TURBOSHAKE256


new = TurboSHAKE256_XOF
