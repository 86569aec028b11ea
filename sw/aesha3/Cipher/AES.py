"""AES on the device, as ``Crypto.Cipher.AES``."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Literal, overload

from aesha3 import jobs
from aesha3.buffers import Readable
from aesha3.Cipher._cbc import CbcMode
from aesha3.Cipher._ccm import CcmMode
from aesha3.Cipher._ctr import CtrMode
from aesha3.Cipher._eax import EaxMode
from aesha3.Cipher._ecb import EcbMode
from aesha3.Cipher._feedback import CfbMode, OfbMode, OpenPgpMode
from aesha3.Cipher._gcm import GcmMode
from aesha3.Cipher._key_wrap import KWMode, KWPMode
from aesha3.Cipher._ocb import OcbMode
from aesha3.Cipher._siv import GcmSivMode, SivMode
from aesha3.Cipher._xts import XtsMode
from aesha3.device import Device
from aesha3.opening import default_device
from aesha3.Util.Counter import CounterParams

MODE_ECB: Final = 1
MODE_CBC: Final = 2
MODE_CFB: Final = 3
MODE_OFB: Final = 5
MODE_CTR: Final = 6
MODE_OPENPGP: Final = 7
MODE_CCM: Final = 8
MODE_EAX: Final = 9
MODE_SIV: Final = 10
MODE_GCM: Final = 11
MODE_OCB: Final = 12
MODE_KW: Final = 13
MODE_KWP: Final = 14
MODE_GCM_SIV: Final = 15
MODE_XTS: Final = 16

block_size: Final = 16
key_size: Final = (16, 24, 32)

_MODE_NAMES: Final = ", ".join([name for name in globals() if name.startswith("MODE_")])
_MODES: Final[dict[int, Callable[..., Any]]] = {
    MODE_ECB: EcbMode,
    MODE_CBC: CbcMode,
    MODE_CFB: CfbMode,
    MODE_OFB: OfbMode,
    MODE_CTR: CtrMode,
    MODE_OPENPGP: OpenPgpMode,
    MODE_CCM: CcmMode,
    MODE_EAX: EaxMode,
    MODE_SIV: SivMode,
    MODE_GCM: GcmMode,
    MODE_OCB: OcbMode,
    MODE_KW: KWMode,
    MODE_KWP: KWPMode,
    MODE_GCM_SIV: GcmSivMode,
    MODE_XTS: XtsMode,
}
_TWO_KEYS: Final = frozenset({MODE_SIV, MODE_XTS})
"""These get the key as it was given, and split it themselves."""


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


@overload
def new(
    key: Readable,
    mode: Literal[3],
    IV: Readable | None = None,  # noqa: N803
    *,
    iv: Readable | None = None,
    segment_size: int = 8,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> CfbMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[5],
    IV: Readable | None = None,  # noqa: N803
    *,
    iv: Readable | None = None,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> OfbMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[7],
    IV: Readable | None = None,  # noqa: N803
    *,
    iv: Readable | None = None,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> OpenPgpMode: ...


@overload
def new(
    key: Readable, mode: Literal[13], *, use_aesni: bool = ..., device: Device | None = None
) -> KWMode: ...


@overload
def new(
    key: Readable, mode: Literal[14], *, use_aesni: bool = ..., device: Device | None = None
) -> KWPMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[16],
    *,
    tweak: Readable,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> XtsMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[8],
    nonce: Readable | None = None,
    *,
    mac_len: int = 16,
    msg_len: int | None = None,
    assoc_len: int | None = None,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> CcmMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[9],
    nonce: Readable | None = None,
    *,
    mac_len: int = 16,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> EaxMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[10],
    nonce: Readable | None = None,
    *,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> SivMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[12],
    nonce: Readable | None = None,
    *,
    mac_len: int = 16,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> OcbMode: ...


@overload
def new(
    key: Readable,
    mode: Literal[15],
    nonce: Readable | None = None,
    *,
    use_aesni: bool = ...,
    device: Device | None = None,
) -> GcmSivMode: ...


def new(
    key: Readable,
    mode: int,
    *args: Any,
    use_aesni: bool = True,
    device: Device | None = None,
    **kwargs: Any,
) -> Any:
    """Make a cipher. The arguments are pycryptodome's, with `device` added."""
    if mode not in _MODES:
        # Never its value, which is the key if the arguments are out of order.
        raise ValueError(f"This mode is not supported; there are {_MODE_NAMES}")
    field = key if mode in _TWO_KEYS else jobs.key_field(key)
    device = device or default_device()
    if not device.has_aes:  # cheaper than the call
        device.require_aes()
    return _MODES[mode](device, field, *args, **kwargs)
