"""Authenticated encryption in one pass over the data: AES-CTR, then HMAC."""

from aesha3.aead._ctr_hmac import AuthenticationError, CtrHmac

__all__ = ["AuthenticationError", "CtrHmac"]
