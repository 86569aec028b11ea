"""TurboSHAKE128 of RFC 9861 on the device, as ``Crypto.Hash.TurboSHAKE128``."""

from aesha3 import algorithms
from aesha3.Hash._shake import TurboShake


class TurboSHAKE128_XOF(TurboShake):
    __slots__ = ()
    algorithm = algorithms.TURBOSHAKE128


new = TurboSHAKE128_XOF
