"""AES on the device, as ``Crypto.Cipher.AES``."""

from __future__ import annotations

from typing import Any, Final, Literal, overload

from aesha3 import jobs
from aesha3.buffers import Readable
from aesha3.Cipher._cbc import CbcMode
from aesha3.Cipher._ctr import CtrMode
from aesha3.Cipher._ecb import EcbMode
from aesha3.Cipher._gcm import GcmMode
from aesha3.device import Device
from aesha3.opening import default_device
from aesha3.Util.Counter import CounterParams

MODE_ECB: Final = 1
MODE_CBC: Final = 2
MODE_CTR: Final = 6
MODE_GCM: Final = 11

# pycryptodome's other modes, which `new` refuses by name.
MODE_CFB: Final = 3
MODE_OFB: Final = 5
MODE_OPENPGP: Final = 7
MODE_CCM: Final = 8
MODE_EAX: Final = 9
MODE_SIV: Final = 10
MODE_OCB: Final = 12
MODE_KW: Final = 13
MODE_KWP: Final = 14
MODE_GCM_SIV: Final = 15
MODE_XTS: Final = 16

block_size: Final = 16
key_size: Final = (16, 24, 32)

_MODE_NAMES: Final = {mode: name for name, mode in globals().items() if name.startswith("MODE_")}
_MODES: Final[dict[int, type[EcbMode | CbcMode | CtrMode | GcmMode]]] = {
    MODE_ECB: EcbMode,
    MODE_CBC: CbcMode,
    MODE_CTR: CtrMode,
    MODE_GCM: GcmMode,
}


@overload
def new(
    key: Readable, mode: Literal[1], *, use_aesni: bool = ..., device: Device | None = None
) -> EcbMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[2],
    IV: Readable | None = None,  # noqa: N803
    *,
    iv: Readable | None = None,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> CbcMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[6],
    *,
    nonce: Readable | None = None,
    initial_value: int | Readable | None = None,
    counter: CounterParams | None = None,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> CtrMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[11],
    nonce: Readable | None = None,
    *,
    mac_len: int = 16,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> GcmMode: ...


def new(
    key: Readable,
    mode: int,
    *args: Any,
    use_aesni: bool = True,
    device: Device | None = None,
    **kwargs: Any,
) -> EcbMode | CbcMode | CtrMode | GcmMode:
    """Make a cipher. The arguments are pycryptodome's, with `device` added."""
    if mode not in _MODES:
        # Never its value, which is the key if the arguments are out of order.
        name = _MODE_NAMES.get(mode, "This mode")
        ours = ", ".join(map(_MODE_NAMES.__getitem__, _MODES))
        raise ValueError(f"{name} is not supported; there are {ours}")
    field = jobs.key_field(key)
    device = device or default_device()
    if not device.has_aes:  # cheaper than the call
        device.require_aes()
    return _MODES[mode](device, field, *args, **kwargs)
