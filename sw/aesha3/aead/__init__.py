"""Authenticated encryption in one pass over the data: AES-GCM, or AES-CTR and then HMAC."""

from aesha3.aead._ctr_hmac import CtrHmac
from aesha3.aead._gcm import Gcm
from aesha3.errors import AuthenticationError

__all__ = ["AuthenticationError", "CtrHmac", "Gcm"]
