"""Register word indices, bit fields and job codes.

Generated from hw/regs by `make generate`. Do not edit.
"""

from enum import IntEnum

from aesha3.bitfield import Field

IDENTITY = 0
IDENTITY_MAGIC = Field(0, 32)
IDENTITY_MAGIC_VALUE = 0x41455333

VERSION = 1
VERSION_FORMAT = Field(0, 16)
VERSION_FORMAT_VALUE = 0x1

CAPABILITIES = 2
CAPABILITIES_STREAM_BYTES = Field(0, 8)
CAPABILITIES_AES_LANES = Field(8, 8)
CAPABILITIES_SLOTS = Field(16, 5)
CAPABILITIES_SHARED_XOR = Field(24, 1)
CAPABILITIES_GHASH = Field(25, 1)
CAPABILITIES_SERIAL_AES = Field(26, 1)
CAPABILITIES_FAST_KEYS = Field(27, 1)
CAPABILITIES_HASH_CORE = Field(28, 4)

RESET = 3
RESET_WINDOW = Field(0, 1)
RESET_SESSION = Field(16, 16)

STATUS = 4
STATUS_BUSY = Field(0, 1)
STATUS_WIPING = Field(1, 1)
STATUS_WINDOW = Field(2, 1)
STATUS_WINDOW_FAULT = Field(3, 1)
STATUS_FAULT = Field(8, 4)
STATUS_SESSION = Field(16, 16)

EVENTS = 5
EVENTS_DONE = Field(0, 1)
EVENTS_FAULT = Field(1, 1)

EVENT_ENABLE = 6
EVENT_ENABLE_DONE = Field(0, 1)
EVENT_ENABLE_FAULT = Field(1, 1)

ALGORITHMS = 7
ALGORITHMS_ECB = Field(0, 1)
ALGORITHMS_INVERSE_CIPHER = Field(1, 1)
ALGORITHMS_CTR = Field(2, 1)
ALGORITHMS_CBC = Field(3, 1)
ALGORITHMS_GCM = Field(4, 1)
ALGORITHMS_TAP = Field(5, 1)
ALGORITHMS_XTS = Field(6, 1)
ALGORITHMS_CFB = Field(7, 1)
ALGORITHMS_OFB = Field(8, 1)
ALGORITHMS_CBC_MAC = Field(9, 1)
ALGORITHMS_POLYVAL = Field(10, 1)
ALGORITHMS_SHA3 = Field(16, 1)
ALGORITHMS_KECCAK_400 = Field(17, 1)
ALGORITHMS_GROESTL_256 = Field(18, 1)
ALGORITHMS_TWELVE_ROUNDS = Field(19, 1)
ALGORITHMS_OUTER_HASH = Field(20, 1)

WINDOW_LEVEL = 8
WINDOW_LEVEL_ROOM = Field(0, 8)
WINDOW_LEVEL_READY = Field(8, 8)

WINDOW_IN = 9
WINDOW_IN_DATA = Field(0, 32)

WINDOW_OUT = 10
WINDOW_OUT_DATA = Field(0, 32)

BUSY_LOW = 16
BUSY_LOW_COUNT = Field(0, 32)

BUSY_HIGH = 17
BUSY_HIGH_COUNT = Field(0, 32)

STARVED_LOW = 18
STARVED_LOW_COUNT = Field(0, 32)

STARVED_HIGH = 19
STARVED_HIGH_COUNT = Field(0, 32)

BLOCKED_LOW = 20
BLOCKED_LOW_COUNT = Field(0, 32)

BLOCKED_HIGH = 21
BLOCKED_HIGH_COUNT = Field(0, 32)

JOBS = 22
JOBS_COUNT = Field(0, 32)

CLOCK = 23
CLOCK_COUNT = Field(0, 32)

HEADER_OPCODE = Field(0, 4)
HEADER_LAST = Field(4, 1)
HEADER_KEY_SIZE = Field(5, 2)
HEADER_LITTLE_ENDIAN = Field(7, 1)
HEADER_START = Field(8, 2)
HEADER_FINISH = Field(10, 2)
HEADER_RATE = Field(12, 4)
HEADER_SLOT = Field(16, 4)
HEADER_TAP = Field(20, 2)
HEADER_TWELVE_ROUNDS = Field(22, 1)
HEADER_DOMAIN = Field(24, 8)
HEADER_LENGTH = Field(32, 28)
HEADER_OUTER = Field(60, 1)
HEADER_AAD_LENGTH = Field(64, 24)
HEADER_CHAINS = Field(88, 6)
HEADER_OUTPUT_LENGTH = Field(96, 24)
HEADER_COUNTER_FIRST = Field(120, 4)
HEADER_COUNTER_LAST = Field(124, 4)

STATUS_RECORD_MAGIC = Field(0, 32)
STATUS_RECORD_MAGIC_VALUE = 0x54415453
STATUS_RECORD_FAULT = Field(32, 4)


class Opcode(IntEnum):
    ECB_ENCRYPT = 1
    ECB_DECRYPT = 2
    CTR = 3
    SPONGE = 4
    CBC_ENCRYPT = 5
    CBC_DECRYPT = 6
    GCM_ENCRYPT = 7
    GCM_DECRYPT = 8
    XTS_ENCRYPT = 9
    XTS_DECRYPT = 10
    CFB_ENCRYPT = 11
    CFB_DECRYPT = 12
    OFB = 13
    CBC_MAC = 14
    POLYVAL = 15


class KeySize(IntEnum):
    REUSE = 0
    AES128 = 1
    AES192 = 2
    AES256 = 3


class Start(IntEnum):
    FRESH = 0
    CONTEXT = 1
    LAST_CONTEXT = 2
    SLOT = 3


class Finish(IntEnum):
    SQUEEZE = 0
    SAVE = 1
    KEEP = 2
    STORE = 3


class Rate(IntEnum):
    BYTES_72 = 1
    BYTES_104 = 2
    BYTES_136 = 3
    BYTES_144 = 4
    BYTES_168 = 5
    BYTES_18 = 6
    BYTES_64 = 7


class Tap(IntEnum):
    NONE = 0
    RESULT = 1
    PAYLOAD = 2


class Fault(IntEnum):
    NONE = 0
    OPCODE = 1
    RESERVED = 2
    VALUE = 3
    LENGTH = 4
    NO_KEY = 5
    NO_CONTEXT = 6
    SLOT = 7


ALGORITHM_BITS = {
    "ecb": ALGORITHMS_ECB,
    "inverse_cipher": ALGORITHMS_INVERSE_CIPHER,
    "ctr": ALGORITHMS_CTR,
    "cbc": ALGORITHMS_CBC,
    "gcm": ALGORITHMS_GCM,
    "tap": ALGORITHMS_TAP,
    "xts": ALGORITHMS_XTS,
    "cfb": ALGORITHMS_CFB,
    "ofb": ALGORITHMS_OFB,
    "cbc_mac": ALGORITHMS_CBC_MAC,
    "polyval": ALGORITHMS_POLYVAL,
    "sha3": ALGORITHMS_SHA3,
    "keccak_400": ALGORITHMS_KECCAK_400,
    "groestl_256": ALGORITHMS_GROESTL_256,
    "twelve_rounds": ALGORITHMS_TWELVE_ROUNDS,
    "outer_hash": ALGORITHMS_OUTER_HASH,
}

FAULT_CAUSES = {
    0: "no fault",
    1: "the opcode is unknown, or this design lacks its engine",
    2: "a reserved bit, or a field that the job does not use, is not zero",
    3: "the rate, start, finish, tap, chain count or counter position is not a legal value",
    4: "the length or output length does not suit the mode",
    5: "the job reuses a key, but this batch has loaded none for that direction",
    6: "the job needs a context, or an outer one, but this batch has loaded none",
    7: "the slot does not exist, or holds no open message with that rate and those rounds",
}
