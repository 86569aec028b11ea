"""AES and SHA-3 on an FPGA, behind the interfaces of pycryptodome and hashlib."""

from aesha3 import aead, hashlib
from aesha3.device import Device
from aesha3.errors import (
    DeviceError,
    DeviceTimeoutError,
    DmaError,
    JobError,
    MessageTooLongError,
    ToolError,
    UnsupportedError,
)
from aesha3.offload import Installation, install
from aesha3.opening import default_device, open

__all__ = [
    "Device",
    "DeviceError",
    "DeviceTimeoutError",
    "DmaError",
    "Installation",
    "JobError",
    "MessageTooLongError",
    "ToolError",
    "UnsupportedError",
    "aead",
    "default_device",
    "hashlib",
    "install",
    "open",
]
