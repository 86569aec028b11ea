"""Sends other libraries' AES and Keccak calls to the device, and reports on what they cost."""

from aesha3.offload.installation import Installation, install

__all__ = ["Installation", "install"]
