"""KMAC256 on the device, as ``Crypto.Hash.KMAC256``."""

from aesha3.Hash._kmac import Kmac
from aesha3.modes import kmac


class KMAC256_Hash(Kmac):
    __slots__ = ()
    _kind, oid = kmac.KMAC256, "2.16.840.1.101.3.4.2.20"


new = KMAC256_Hash
