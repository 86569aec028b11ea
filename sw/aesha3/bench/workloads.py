"""The work that the cycle benchmark measures."""

from __future__ import annotations

import hashlib
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import Any

from aesha3 import Device, algorithms
from aesha3.bench.libraries import GROESTL, Library

MESSAGE_BYTES = 64
_SECTOR_BYTES = 4096
HASH_BATCH = f"SHA3-256 batch of {MESSAGE_BYTES} B"
HMAC_BATCH = f"HMAC-SHA3-256 batch of {MESSAGE_BYTES} B"
SHAKE_BATCH = "SHAKE128 batch of 34 B in and 840 B out"
TURBO, KANGAROO = "TurboSHAKE128", "KangarooTwelve"
CTR_ONE_KEY = f"AES-128 CTR packets of {MESSAGE_BYTES} B, one key"
CTR_KEY_EACH = f"AES-128 CTR packets of {MESSAGE_BYTES} B, a key each"
CBC_SERIAL = "AES-128 CBC encrypt"
CBC_PAGES = "AES-128 CBC encrypt batch of 4 KiB"
CBC_MIXED = "AES-128 CBC encrypt batch of 16 B to 4 KiB"
HASH_PAGES = "SHA3-256 batch of 4 KiB"
HASH_MIXED = "SHA3-256 batch of 64 B to 64 KiB"
GCM_LONG = "AES-128 GCM encrypt"
GCM_LARGE = "AES-128 GCM packets of 1,536 B"
GCM_SMALL = f"AES-128 GCM packets of {MESSAGE_BYTES} B"
XTS_ENCRYPT = "AES-128 XTS encrypt sectors of 4 KiB"
XTS_DECRYPT = "AES-128 XTS decrypt sectors of 4 KiB"
CFB_ENCRYPT, CFB_DECRYPT = "AES-128 CFB-128 encrypt", "AES-128 CFB-128 decrypt"
OFB, CMAC, CCM = "AES-128 OFB", "AES-128 CMAC", "AES-128 CCM encrypt"
OCB, GCM_SIV = "AES-128 OCB encrypt", "AES-128 GCM-SIV encrypt"
SEAL_LONG = "AES-128 CtrHmac, one message"
SEAL_LARGE = "AES-128 CtrHmac packets of 1,536 B"
SEAL_SMALL = "AES-128 CtrHmac packets of 40 B"

# Of a million letters "a". Grøstl's is sphlib's, and Keccak's is from tests/keccak_model.py.
_ANSWERS = {
    "Groestl-256": "a43cb4311fb1b53e2b207b1345e4e81c4279cf7afc9531ef10fb9edf4e705daf",
    "Keccak-r144c256": "b107181b1919b7eefe656e2f7dcf39aa6e00ea59d51989b8164bec9d06434e09",
}

# Fingerprints of `sealing` with Grøstl, by length and count, from tests/groestl_model.py.
_SEALED_WITH_GROESTL = {
    (2**16, 1): "2c9b6ef492a5d7f1b820ed816f8a16dc9a205026ad486d7d052e7aee7adcf05d",
    (1536, 62): "5b683161af730633c35208888a603d7fc71faa23a62e39f4b8089d397ed3147c",
    (40, 62): "2579b7167e35e37cd41fd92a106affc519f06decd7100d346be1f106350dfb58",
    (2**20, 1): "1147b7528e46ab8fae8551ed9bbcc4189e0a1aaacdc42f45efee94ed0ec9077d",
    (1536, 1000): "82a6c2021ee5c4c183ff8a1c59ce59e6bd9802acae6197d97e28c95fd02e191e",
    (40, 1000): "6b87cfa1e5a1cf66bb7fc7426f6a8b44b064e54d751c3ca439db194a4da0042f",
}

# Fingerprints, by length, of the algorithms that are newer than Ubuntu's pycryptodome.
_NEWER = {
    (TURBO, 2**16): "bcc70b96d7927822fe4910e1c98664eb1e5444f49b70e6e0d8a3b70b2ab47325",
    (TURBO, 2**20): "08239ed6f0f6bbf4c52bd9e60214b2de8df467a9a39074cd23779bdc3a3d08b7",
    (KANGAROO, 2**18): "1d91aec3050095d9bec244b47d47558d113cb225a0ebbd9d0d7406828382fc94",
    (KANGAROO, 2**22): "55e36bf5ca3b9e24d99d8d24a27c9a6d82fd4953e8feed7a5d906390db493c46",
    (XTS_ENCRYPT, 2**14): "77cef37d010a957bafa1696bf948e165ca4bc0a3d7b6faedfe28383d06b1fa57",
    (XTS_ENCRYPT, 2**18): "70776f83e978351420c8f6437a80cf5d3a9697460394329d5803f4a898408c67",
    (XTS_DECRYPT, 2**14): "df00b689e508de3a1ce5e08257a42da240ffc469d8287be5a7fd0c35e3ef17c1",
    (XTS_DECRYPT, 2**18): "b45f2af8436bb0f2d9bf6ab9c60c5d8b7e82b02b76c5ff64bd45479be6e2310c",
    (GCM_SIV, 2**14): "85fbf40b48d529c6fb21be80b56061d929d24454c101643bccda3ba8a91f9cb1",
    (GCM_SIV, 2**18): "432fb2c8ada5bec18e303387cc7271e6f8083349d78c7599b1bb31b319e142fd",
}


@dataclass(frozen=True)
class Workload:
    name: str
    algorithm: str
    """The key to published figures. Those are for a block, so a longer packet's matches none."""
    size: int
    """The bytes that count towards its rate."""
    run: Callable[[Library], object]
    messages: int | None = None
    """How many, if it is a batch."""
    by_rate: bool = False
    """Whether a batch is measured in bits a cycle, rather than in cycles a message."""
    answer: str | None = None
    """The result's `fingerprint`, if pycryptodome cannot give it."""
    needs: tuple[str, ...] = ()
    """The bits of ALGORITHMS that it takes, beyond AES or the hash that it is named for."""

    def runs_on(self, device: Device) -> bool:
        if not set(self.needs) <= set(device.capabilities.algorithms):
            return False
        if self.algorithm.startswith("AES"):
            return device.has_aes
        return algorithms.by_name(self.algorithm.removeprefix("HMAC-")) in device.hashes


def fingerprint(results: Any) -> str:
    """Return a short stand-in for a list of byte strings."""
    return hashlib.sha256(b" ".join(each.hex().encode() for each in results)).hexdigest()


def bulk(size: int) -> list[Workload]:
    """Return one call on `size` bytes for each algorithm, mode and direction."""
    rng = random.Random(0)
    data, key = rng.randbytes(size), rng.randbytes(32)
    workloads = []

    def add(algorithm: str, detail: str, run: Callable[[Library], object]) -> None:
        name = f"{algorithm} {detail}".strip()
        needs = ("inverse_cipher",) if detail in ("ECB decrypt", "CBC decrypt") else ()
        workloads.append(Workload(name, algorithm, size, run, needs=needs))

    for bits, mode, way in itertools.product(
        (128, 192, 256), ("ECB", "CTR"), ("encrypt", "decrypt")
    ):
        add(f"AES-{bits}", f"{mode} {way}", partial(_cipher, key[: bits // 8], mode, way, data))
    add("AES-128", "CBC decrypt", partial(_cipher, key[:16], "CBC", "decrypt", data))
    add(CBC_SERIAL, "", partial(_cipher, key[:16], "CBC", "encrypt", data))
    for name in ("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512"):
        add(name, "", partial(_digest, name, data))
    for name in ("SHAKE128", "SHAKE256"):
        add(name, "absorb", partial(_shake, name, data, 32))
        add(name, "squeeze", partial(_shake, name, key, size))
    return workloads


def other_hashes() -> list[Workload]:
    """Return one long message for each hash that pycryptodome lacks."""
    data = b"a" * 10**6
    return [
        Workload(name, name, len(data), methodcaller("hash_many", name, [data], 32), answer=known)
        for name, answer in _ANSWERS.items()
        for known in [fingerprint([bytes.fromhex(answer)])]
    ]


def twelve_rounds(size: int) -> list[Workload]:
    """Return one message for TurboSHAKE, and one four times as long for KangarooTwelve."""
    needs = ("twelve_rounds",)
    return [
        Workload(name, name, length, run, answer=_NEWER.get((name, length)), needs=needs)
        for name, length in ((TURBO, size), (KANGAROO, 4 * size))
        for run in [partial(_twelve_rounds, name, random.Random(0).randbytes(length))]
    ]


def batches(count: int) -> list[Workload]:
    """Return the calls that each take `count` short messages."""
    rng = random.Random(0)
    messages = [rng.randbytes(MESSAGE_BYTES) for _ in range(count)]
    keys, counters = ([rng.randbytes(16) for _ in messages] for _ in range(2))

    def batch(name: str, algorithm: str, *call: Any) -> Workload:
        return Workload(name, algorithm, count * MESSAGE_BYTES, methodcaller(*call), count)

    # As ML-KEM expands a seed and two indices into an entry of its matrix.
    expand = methodcaller("hash_many", "SHAKE128", [each[:34] for each in messages], 840)
    return [
        batch(HASH_BATCH, "SHA3-256", "hash_many", "SHA3-256", messages),
        batch(HMAC_BATCH, "HMAC-SHA3-256", "hmac_many", "SHA3-256", rng.randbytes(32), messages),
        Workload(SHAKE_BATCH, "SHAKE128", count * 840, expand, count),
        batch(CTR_ONE_KEY, "AES-128 CTR", "ctr_many", keys[0], counters, messages),
        batch(CTR_KEY_EACH, "AES-128 CTR", "ctr_many", keys, counters, messages),
    ]


def long_batches(count: int) -> list[Workload]:
    """Return the calls that each take `count` messages of many blocks."""
    rng = random.Random(0)
    log_uniform = [round(2 ** rng.uniform(6, 16)) for _ in range(count)]
    lengths = {HASH_PAGES: [4096] * count, HASH_MIXED: log_uniform}
    uniform = [16 * rng.randint(1, 256) for _ in range(count)]
    chained = [_chained(CBC_PAGES, [4096] * count), _chained(CBC_MIXED, uniform)]
    return [hashes(name, "SHA3-256", each) for name, each in lengths.items()] + chained


def sealing(algorithm: str, size: int, count: int) -> list[Workload]:
    """Return `CtrHmac` with that hash on one message of `size` bytes, and on `count` packets."""
    rng = random.Random(0)
    keys = rng.randbytes(16), rng.randbytes(32)

    def seal(name: str, length: int, number: int) -> Workload:
        packets = ([rng.randbytes(each) for _ in range(number)] for each in (12, length, 0))
        run = methodcaller("encrypt_many", algorithm, keys, *packets)
        messages = None if name == SEAL_LONG else number
        answer = _SEALED_WITH_GROESTL[length, number] if algorithm == GROESTL else None
        return Workload(name, name, length * number, run, messages, by_rate=True, answer=answer)

    return [seal(SEAL_LONG, size, 1), seal(SEAL_LARGE, 1536, count), seal(SEAL_SMALL, 40, count)]


def gcm(size: int, count: int) -> list[Workload]:
    """Return GCM on one message of `size` bytes, and on `count` packets with 16 bytes of `aad`."""
    rng = random.Random(0)
    key = rng.randbytes(16)

    def batch(name: str, length: int, by_rate: bool) -> Workload:
        packets = ([rng.randbytes(each) for _ in range(count)] for each in (12, length, 16))
        run = methodcaller("gcm_many", key, *packets)
        return Workload(name, name, length * count, run, count, by_rate, needs=("gcm",))

    long = methodcaller("gcm", key, rng.randbytes(12), rng.randbytes(size))
    return [
        Workload(GCM_LONG, GCM_LONG, size, long, needs=("gcm",)),
        batch(GCM_LARGE, 1536, by_rate=True),
        batch(GCM_SMALL, MESSAGE_BYTES, by_rate=False),
    ]


def other_modes(size: int) -> list[Workload]:
    """Return one message of `size` bytes for each mode, or an eighth of that for a serial one."""
    rng = random.Random(0)
    key, data = rng.randbytes(16), rng.randbytes(size)
    short = data[: size // 8]

    def one(name: str, bit: str, call: Callable[..., object], *arguments: Any) -> Workload:
        run, length = partial(call, key, *arguments), len(arguments[-1])
        return Workload(name, name, length, run, answer=_NEWER.get((name, length)), needs=(bit,))

    return [
        one(CFB_DECRYPT, "cfb", _cipher, "CFB", "decrypt", data),
        one(OCB, "ecb", _authenticated, "OCB", data),
        one(GCM_SIV, "polyval", _authenticated, "GCM_SIV", data),
        one(CFB_ENCRYPT, "cfb", _cipher, "CFB", "encrypt", short),
        one(OFB, "ofb", _cipher, "OFB", "encrypt", short),
        one(CMAC, "cbc_mac", _cmac, short),
        one(CCM, "cbc_mac", _authenticated, "CCM", short),
    ]


def sectors(size: int) -> list[Workload]:
    """Return XTS either way, on `size` bytes of a disk."""
    rng, count = random.Random(0), size // _SECTOR_BYTES
    key, texts = rng.randbytes(32), [rng.randbytes(_SECTOR_BYTES) for _ in range(count)]
    tweaks = [number.to_bytes(16, "little") for number in range(count)]

    def one(name: str, way: str, *needs: str) -> Workload:
        run, answer = methodcaller("xts_many", way, key, tweaks, texts), _NEWER.get((name, size))
        return Workload(name, name, size, run, count, by_rate=True, answer=answer, needs=needs)

    return [
        one(XTS_ENCRYPT, "encrypt", "xts"),
        one(XTS_DECRYPT, "decrypt", "xts", "inverse_cipher"),
    ]


def hashes(name: str, algorithm: str, lengths: list[int]) -> Workload:
    """Return one `hash_many` call, which is judged by its rate."""
    messages = list(map(random.Random(0).randbytes, lengths))
    run = methodcaller("hash_many", algorithm, messages)
    return Workload(name, algorithm, sum(lengths), run, len(lengths), by_rate=True)


def _chained(name: str, lengths: list[int]) -> Workload:
    draw = random.Random(0).randbytes
    ivs, messages = [draw(16) for _ in lengths], list(map(draw, lengths))
    run = methodcaller("cbc_many", "encrypt", draw(16), ivs, messages)
    return Workload(name, name, sum(lengths), run, len(lengths), by_rate=True)


def _cipher(key: bytes, mode: str, way: str, data: bytes, library: Library) -> object:
    return getattr(library.aes(key, mode), way)(data)


def _authenticated(key: bytes, mode: str, data: bytes, library: Library) -> object:
    return library.aes(key, mode).encrypt_and_digest(data)


def _cmac(key: bytes, data: bytes, library: Library) -> object:
    return library.cmac(key, data)


def _digest(algorithm: str, data: bytes, library: Library) -> object:
    return library.hash(algorithm, data).digest()


def _shake(algorithm: str, data: bytes, length: int, library: Library) -> object:
    return library.hash(algorithm, data).read(length)


def _twelve_rounds(algorithm: str, data: bytes, library: Library) -> object:
    return [_shake(algorithm, data, 32, library)]
