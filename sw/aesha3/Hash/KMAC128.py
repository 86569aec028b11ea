"""KMAC128 on the device, as ``Crypto.Hash.KMAC128``."""

from aesha3.Hash._kmac import Kmac
from aesha3.modes import kmac


class KMAC128_Hash(Kmac):
    __slots__ = ()
    _kind, oid = kmac.KMAC128, "2.16.840.1.101.3.4.2.19"


new = KMAC128_Hash
