"""Known answers through every part of the hardware. A board runs them as it is opened."""

from __future__ import annotations

import random
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from aesha3 import algorithms, jobs
from aesha3.algorithms import Algorithm
from aesha3.driver.core import Capabilities
from aesha3.driver.transport import Transport
from aesha3.errors import DeviceError
from aesha3.jobs.batches import run_whole

_NOISE = random.Random(0).randbytes(2048)
_CTR = jobs.ctr(0, 15, little_endian=False)
_HASHES = (*algorithms.FIPS_202.values(), algorithms.KECCAK_R144C256, algorithms.GROESTL256)
_SLOTS = 8  # that have answers

# A block takes the first free place in the lanes, so a slow stream would never reach the last
# lanes. In a sweep each job brings a key, and its blocks queue up while that expands. Then they
# enter together, and are enough to fill the two places of each of ten lanes.
_BURST = 20
# A fast scheduler lets blocks follow a key for encryption at once, so one to decrypt goes first.
_DELAY = jobs.ecb_job(jobs.key_field(bytes(32)), b"", jobs.ECB_DECRYPT)
_BURSTS_A_BATCH = 41  # as many as one exchange holds
_BATCHES_A_SWEEP = 3
# A block reads two of a table's 256 last-round entries, so these miss one in 4 million.
_BLOCKS_A_LANE = 1950

ANSWERS = {
    "AES-128 decryption or its key schedule": 0x0A91D67D,
    "AES-128 encryption or its key schedule": 0xAE45BAEA,
    "AES-192 decryption or its key schedule": 0xB7DBB24D,
    "AES-192 encryption or its key schedule": 0x4D22B990,
    "AES-256 decryption or its key schedule": 0x9570C902,
    "AES-256 encryption or its key schedule": 0x193085E7,
    "CBC decryption": 0x26998F99,
    "CBC encryption": 0x60418973,
    "CBC encryption of one message": 0x7524E787,
    "CBC-MAC": 0x690C9E26,
    "CFB decryption": 0xBF74B73F,
    "CFB128 encryption": 0x46A344D0,
    "CFB8 encryption": 0xD9275305,
    "CTR": 0x003CC471,
    "GHASH": 0x6512915F,
    "OFB": 0xAE39D2A5,
    "POLYVAL": 0x8AA11AFB,
    "XTS decryption": 0xF2A67E3B,
    "XTS encryption": 0xA739C90B,
    "an AES lane or its tables, in decryption sweep 0": 0x095FDE6F,
    "an AES lane or its tables, in decryption sweep 1": 0x5F889CC8,
    "an AES lane or its tables, in decryption sweep 2": 0xC5970083,
    "an AES lane or its tables, in decryption sweep 3": 0x81DEBE4C,
    "an AES lane or its tables, in decryption sweep 4": 0x8923FA1A,
    "an AES lane or its tables, in decryption sweep 5": 0xCB538643,
    "an AES lane or its tables, in decryption sweep 6": 0x853DB045,
    "an AES lane or its tables, in decryption sweep 7": 0x9D82144F,
    "an AES lane or its tables, in encryption sweep 0": 0x8CCAE147,
    "an AES lane or its tables, in encryption sweep 1": 0x87138E05,
    "an AES lane or its tables, in encryption sweep 2": 0x2651D0C6,
    "an AES lane or its tables, in encryption sweep 3": 0x0631BEDB,
    "an AES lane or its tables, in encryption sweep 4": 0x7411238A,
    "an AES lane or its tables, in encryption sweep 5": 0x96D21B4B,
    "an AES lane or its tables, in encryption sweep 6": 0x18B4E885,
    "an AES lane or its tables, in encryption sweep 7": 0x8559CE6A,
    "hash slot 0, in groestl_256": 0x21087F3F,
    "hash slot 0, in keccak_r144c256": 0xCB99DCB5,
    "hash slot 0, in sha3_224": 0x3F05245B,
    "hash slot 1, in sha3_224": 0x51CA167C,
    "hash slot 2, in sha3_224": 0x46ABFEDC,
    "hash slot 3, in sha3_224": 0x7C3A5CD4,
    "hash slot 4, in sha3_224": 0x742893AB,
    "hash slot 5, in sha3_224": 0x0253DEC8,
    "hash slot 6, in sha3_224": 0xF5D95436,
    "hash slot 7, in sha3_224": 0xB9C5D819,
    "serial AES or its S-boxes": 0xC9264C37,
    "the hash core, in groestl_256": 0x1C5474D8,
    "the hash core, in keccak_r144c256": 0x1B3EC88E,
    "the hash core, in sha3_224": 0x27A90AA4,
    "the hash core, in sha3_256": 0x63216B61,
    "the hash core, in sha3_384": 0xFC5B3E9A,
    "the hash core, in sha3_512": 0x23AF4F6F,
    "the hash core, in shake_128": 0xC580C42F,
    "the hash core, in shake_256": 0xD6F29878,
    "the hash core, in twelve rounds": 0xC0F4172A,
    "the stored contexts or the outer hash, in groestl_256": 0x35644C36,
    "the stored contexts or the outer hash, in sha3_224": 0xE1D2CE72,
    "the tap from AES to groestl_256": 0x92268166,
    "the tap from AES to keccak_r144c256": 0xD47A91DD,
    "the tap from AES to sha3_224": 0x8E05D961,
}
"""The CRC-32 of each check's results. A test computes them, and prints any that differ."""


class Check(NamedTuple):
    part: str
    jobs: list[bytes]
    result_size: int


def run(transport: Transport, *, sweep_tables: bool) -> None:
    """Raise `DeviceError` at the first wrong answer. The modes follow what they rely on."""
    capabilities = transport.core.capabilities
    serial = serial_sweep(capabilities) if sweep_tables else ()
    _run_together(transport, [*cipher_checks(capabilities), *serial])
    for check in table_sweeps(capabilities) if sweep_tables else ():
        crc, size = 0, check.result_size // _BATCHES_A_SWEEP
        count = len(check.jobs) // _BATCHES_A_SWEEP
        for first in range(0, len(check.jobs), count):
            batch = check.jobs[first : first + count]
            crc = zlib.crc32(run_whole(transport, batch, size), crc)
        _compare(check.part, crc)
    _run_together(transport, list(engine_checks(capabilities)))


def cipher_checks(capabilities: Capabilities) -> Iterator[Check]:
    for direction, opcode in _directions(capabilities):
        for size in jobs.KEY_BITS:
            job = _cipher_job(opcode, 0, 16 * _BURST, key_size=size)
            yield Check(f"AES-{8 * size} {direction} or its key schedule", [job], 16 * _BURST)


def serial_sweep(capabilities: Capabilities) -> Iterator[Check]:
    """Yield 4,464 rounds, which miss an entry of an S-box once in 38 million."""
    if capabilities.serial_aes:
        macs = [_cipher_job(jobs.CBC_MAC, 16, 16 * 124, size) for size in jobs.KEY_BITS]
        yield Check("serial AES or its S-boxes", macs, 16 * len(macs))


def engine_checks(capabilities: Capabilities) -> Iterator[Check]:
    """Yield a short check of each mode, hash and slot. Together they fit one exchange."""
    has = capabilities.algorithms
    yield from _mode_checks(has)
    hashes = [each for each in _HASHES if each in capabilities.hashes]
    for algorithm in hashes:
        yield _hash_check(algorithm)
    if "twelve_rounds" in has:
        bits = _squeeze(hashes[0]) | jobs.TWELVE_ROUNDS
        yield Check("the hash core, in twelve rounds", [_job(bits, 0, hashes[0].rate + 5)], 32)
    if "outer_hash" in has:
        yield _outer_check(hashes[0])
    yield from _slot_checks(hashes[0], min(capabilities.slots, _SLOTS))
    if "tap" in has:
        yield _tap_check(hashes[0])


def _mode_checks(has: tuple[str, ...]) -> Iterator[Check]:
    def check(part: str, bits: int, extra: int, length: int) -> Check:
        return Check(part, [_cipher_job(bits, extra, length)], jobs.padded(length))

    def chains(count: int) -> int:
        return count << jobs.CHAINS_SHIFT

    if "ctr" in has:
        yield check("CTR", _CTR, 16, 61)
    if "cbc" in has:
        yield check("CBC encryption", jobs.CBC_ENCRYPT | chains(32), 32 * 16, 64 * 16)
        yield check("CBC encryption of one message", jobs.CBC_ENCRYPT | chains(1), 16, 48)
        if "inverse_cipher" in has:
            yield check("CBC decryption", jobs.CBC_DECRYPT, 16, 64)
    if "cbc_mac" in has:
        yield Check("CBC-MAC", [_cipher_job(jobs.CBC_MAC, 16, 48)], 16)
    if "cfb" in has:
        for size in (16, 1):
            yield check(f"CFB{8 * size} encryption", jobs.cfb_encrypt(size), 16, 48)
        yield check("CFB decryption", jobs.CFB_DECRYPT, 16, 45)
    if "ofb" in has:
        yield check("OFB", jobs.OFB, 16, 45)
    if "xts" in has:
        ways = {"encryption": jobs.XTS_ENCRYPT}
        ways |= {"decryption": jobs.XTS_DECRYPT} if "inverse_cipher" in has else {}
        for way, opcode in ways.items():
            # Two tweaks, and the sector that the header's length leaves out.
            job = _cipher_job(opcode | chains(2), 32 + 48, 48)
            yield Check(f"XTS {way}", [job], 2 * 48)
    if "gcm" in has:
        # The counter, the associated data, and the trailer's two blocks.
        bits, extra = 256 << jobs.AAD_SHIFT, 16 + 256 + 32
        encrypt = _cipher_job(jobs.GCM_ENCRYPT | bits, extra, 64)
        decrypt = _cipher_job(jobs.GCM_DECRYPT | bits | jobs.FROM_CONTEXT, extra + 16, 64, 32)
        yield Check("GHASH", [encrypt, decrypt], 2 * 80)
    if "polyval" in has:
        yield Check("POLYVAL", [_job(jobs.POLYVAL | jobs.FROM_CONTEXT, 32, 48)], 16)


def table_sweeps(capabilities: Capabilities) -> Iterator[Check]:
    """Yield enough random blocks for every lane to read every entry that it can."""
    lanes, count = capabilities.aes_lanes, _BURSTS_A_BATCH * _BATCHES_A_SWEEP
    payload = _NOISE[-16 * _BURST :]
    for direction, opcode in _directions(capabilities):
        # An even number of lanes is joined in pairs, and a block goes through both.
        blocks_a_lane = count * (_BURST // (2 * lanes) or 1) * (2 if lanes % 2 else 4)
        header = jobs.header(opcode | jobs.KEY_BITS[32], len(payload))
        hurries = opcode == jobs.ECB_ENCRYPT and capabilities.fast_keys
        delay = [_DELAY] if hurries and "inverse_cipher" in capabilities.algorithms else []
        for sweep in range(-(-_BLOCKS_A_LANE // blocks_a_lane)):
            starts = range(sweep * count, (sweep + 1) * count)
            bursts = (header + _NOISE[start : start + 32] + payload for start in starts)
            yield Check(
                f"an AES lane or its tables, in {direction} sweep {sweep}",
                [job for burst in bursts for job in (*delay, burst)],
                count * len(payload),
            )


def _directions(capabilities: Capabilities) -> Iterator[tuple[str, int]]:
    if "ecb" in capabilities.algorithms:
        yield "encryption", jobs.ECB_ENCRYPT
    if "inverse_cipher" in capabilities.algorithms:
        yield "decryption", jobs.ECB_DECRYPT


def _job(bits: int, extra: int, length: int, start: int = 0) -> bytes:
    """Return a job whose payload, and `extra` bytes of other fields, are noise."""
    return jobs.header(bits, length) + _NOISE[start : start + extra + jobs.padded(length)]


def _cipher_job(bits: int, extra: int, length: int, key_size: int = 16) -> bytes:
    return _job(bits | jobs.KEY_BITS[key_size], jobs.padded(key_size) + extra, length)


def _squeeze(algorithm: Algorithm, size: int = 32) -> int:
    return algorithm.closing | size << jobs.OUTPUT_SHIFT


def _hash_check(algorithm: Algorithm) -> Check:
    size = algorithm.digest_size or algorithm.rate + 1
    whole = _job(_squeeze(algorithm, size), 0, algorithm.rate + 5)
    suspended = _job(
        algorithm.absorbing | jobs.FROM_CONTEXT | jobs.SAVE, jobs.CONTEXT_SIZE, algorithm.rate
    )
    return Check(
        f"the hash core, in {algorithm.name}",
        [whole, suspended],
        jobs.padded(size) + jobs.CONTEXT_SIZE,
    )


def _outer_check(algorithm: Algorithm) -> Check:
    """Store both contexts, and hash a message from one and its digest from the other."""
    batch = [
        _job(algorithm.absorbing | jobs.STORE | jobs.OUTER, 0, algorithm.rate),
        _job(algorithm.absorbing | jobs.STORE, 0, algorithm.rate, 1),
        _job(_squeeze(algorithm) | jobs.FROM_LAST_CONTEXT | jobs.OUTER, 0, 7),
    ]
    return Check(f"the stored contexts or the outer hash, in {algorithm.name}", batch, 32)


def _slot_checks(algorithm: Algorithm, slots: int) -> Iterator[Check]:
    """Open every slot before any closes, with a message that goes all round its queue."""
    opening = [
        _job(
            algorithm.absorbing | jobs.KEEP | slot << jobs.SLOT_SHIFT,
            0,
            3 * algorithm.rate + 1,
            slot,
        )
        for slot in range(slots)
    ]
    for slot in range(slots):
        closing = _job(_squeeze(algorithm) | jobs.FROM_SLOT | slot << jobs.SLOT_SHIFT, 0, 7)
        yield Check(f"hash slot {slot}, in {algorithm.name}", [*opening, closing], 32)
        opening = []


def _tap_check(algorithm: Algorithm) -> Check:
    into_slot = _CTR | jobs.rate(algorithm.rate) | jobs.FROM_SLOT | jobs.KEEP
    batch = [
        _job(algorithm.absorbing | jobs.KEEP, 0, 3),
        *(_cipher_job(into_slot | tap, 16, 61) for tap in (jobs.TAP_RESULT, jobs.TAP_PAYLOAD)),
        _job(_squeeze(algorithm) | jobs.FROM_SLOT, 0, 0),
    ]
    return Check(f"the tap from AES to {algorithm.name}", batch, 2 * 64 + 32)


def _run_together(transport: Transport, checks: list[Check]) -> None:
    if not checks:
        return
    batch = [job for check in checks for job in check.jobs]
    results = run_whole(transport, batch, sum(check.result_size for check in checks))
    for check in checks:
        _compare(check.part, zlib.crc32(results[: check.result_size]))
        results = results[check.result_size :]


def _compare(part: str, crc: int) -> None:
    if crc != ANSWERS[part]:
        raise DeviceError(
            f"the self-test got a wrong answer from {part}. The clock may be too fast for this "
            "bitstream: build it again with a lower one (`--clock MHZ`)"
        )
