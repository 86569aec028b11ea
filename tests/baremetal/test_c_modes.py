"""XTS, CFB, OFB, CBC-MAC, TurboSHAKE, HMAC and the batch call, and what a port is asked to do."""

import ctypes
import hashlib
import hmac
import random
from ctypes import CFUNCTYPE, c_int, c_size_t, c_void_p

import pytest
from c_driver import _HOOKS, ALGORITHMS, Board, DriverError, Error, anywhere, sizes, xts

import reference
from aesha3.sim.backend import Channel, Fault
from reference import AES, digest, noise

KEY, IV, NONCE, DATA = noise(32), noise(16, 1), noise(12, 2), noise(5000, 3)
WAYS = ["encrypt", "decrypt"]


def started(board, mode, *arguments):
    context = board.new(mode)
    board.call(f"{mode}_init", context, *arguments)
    return context


@pytest.mark.parametrize("way", WAYS)
def test_xts(board, way):
    rng = random.Random(way)
    for size in 16, 17, 31, 32, 512, 2048 + 15, 4096, 4999:
        key = rng.randbytes(rng.choice([32, 64]))
        text = board.place(DATA[:size], anywhere(rng))
        board.call(f"xts_{way}", board.device, key, len(key), IV, text, text, size)
        assert (text.raw, board.progress()) == (xts(way, key, IV, DATA[:size]), (size, 0))


@pytest.mark.parametrize(
    ("function", "segment"),
    [*[(f"cfb_{way}", segment) for way in WAYS for segment in (1, 16)], ("ofb_crypt", None)],
)
def test_feedback_in_pieces_and_in_place(board, function, segment):
    rng = random.Random(function)
    key = KEY[: rng.choice([16, 24, 32])]
    if segment:
        ours = started(board, "cfb", key, len(key), IV, segment)
        theirs = getattr(AES.new(key, AES.MODE_CFB, IV, segment_size=8 * segment), function[4:])
    else:
        ours, theirs = (
            started(board, "ofb", key, len(key), IV),
            AES.new(key, AES.MODE_OFB, IV).encrypt,
        )
    for size in 2560, 3, 4, 9, *sizes(rng, 6, 16):
        data = rng.randbytes(size % 300 if segment == 1 else size)
        text = board.place(data, anywhere(rng))
        board.call(function, board.device, ours, text, text, len(data))
        assert (text.raw, board.progress()) == (theirs(data), (len(data), 0))


@pytest.mark.parametrize(("mode", "more"), [("cbc", []), ("cfb", [16]), ("ofb", [])])
def test_a_new_key_may_take_the_contexts_own_iv(plain, mode, more):
    context = started(plain, mode, KEY, 32, IV, *more)
    own = ctypes.byref(context, plain.constant("iv_offset"))
    plain.call(f"{mode}_init", context, DATA, 16, own, *more)
    assert context.raw == started(plain, mode, DATA, 16, IV, *more).raw
    assert IV in context.raw


def test_ctr_takes_a_transfer_only_for_a_new_block(plain):
    context = plain.ctr(KEY, bytes(16))
    output = b"".join(plain.crypt(context, DATA[at : at + 5]) for at in range(0, 160, 5))
    assert (output, plain.transfers()) == (reference.ctr(KEY, DATA[:160]), 10)


def test_cbc_mac_in_pieces(board):
    rng, mac, tag = random.Random(1), started(board, "cbc_mac", KEY, 32), board.place(bytes(16))
    assert board.attempt("cbc_mac_final", board.device, mac, tag, 16) == Error.LENGTH
    pieces = [rng.randbytes(size) for size in (3, 5, 8, 16, *sizes(rng, 8, 16))]
    pieces.append(bytes(-sum(map(len, pieces)) % 16 + 15))
    for piece in pieces:
        board.call(
            "cbc_mac_update", board.device, mac, board.place(piece, anywhere(rng)), len(piece)
        )
    assert board.attempt("cbc_mac_final", board.device, mac, tag, 16) == Error.LENGTH
    board.call("cbc_mac_update", board.device, mac, b"!", 1)
    board.call("cbc_mac_final", board.device, mac, tag, 16)
    assert tag.raw == reference.cbc("encrypt", KEY, bytes(16), b"".join(pieces) + b"!")[-16:]
    assert not any(mac.raw)


@pytest.mark.parametrize(("bits", "algorithm"), [(128, 7), (256, 8)])
def test_turboshake(plain, bits, algorithm):
    theirs = reference.import_module(f"{reference.Hash.__name__}.TurboSHAKE{bits}")
    context = started(plain, "hash", algorithm)
    plain.call("hash_set_domain", context, 0x0B)
    plain.update(context, DATA[:7])
    plain.update(context, DATA[7:900])
    output = plain.shake(context, 200) + plain.final(context, 300)
    assert output == theirs.new(data=DATA[:900], domain=0x0B).read(500)


@pytest.mark.parametrize("name", ALGORITHMS[:4])
def test_hmac(plain, name):
    rate, mac = hashlib.new(name).block_size, plain.place(bytes(hashlib.new(name).digest_size))
    for key_size, size in (0, 0), (20, 3000), (rate, rate), (rate + 1, 5):
        key, algorithm = noise(key_size), ALGORITHMS.index(name) + 1
        plain.call("hmac", plain.device, algorithm, key, key_size, DATA, size, mac, len(mac))
        assert mac.raw == hmac.digest(key, DATA[:size], name)


def test_bad_calls_never_reach_the_hardware(plain):
    device, text, zeros = plain.device, plain.place(bytes(64)), bytes(1024)
    refusals = [
        (Error.ARGUMENT, "xts_encrypt", device, KEY, 16, IV, text, text, 16),
        (Error.ARGUMENT, "xts_encrypt", device, IV + IV, 32, IV, text, text, 16),
        (Error.ARGUMENT, "xts_decrypt", device, KEY, 32, None, text, text, 16),
        (Error.LENGTH, "xts_encrypt", device, KEY, 32, IV, text, text, 15),
        (Error.LENGTH, "xts_encrypt", device, KEY, 32, IV, text, text, 2**24 + 1),
        (Error.ARGUMENT, "cfb_init", plain.new("cfb"), KEY, 16, IV, 2),
        (Error.ARGUMENT, "ofb_init", plain.new("ofb"), KEY, 16, None),
        (Error.STATE, "cfb_encrypt", device, zeros, text, text, 1),
        (Error.STATE, "ofb_crypt", device, zeros, text, text, 1),
        (Error.STATE, "cbc_mac_update", device, zeros, text, 1),
        (Error.ARGUMENT, "hash_set_domain", plain.hash("shake_128"), 1),
        (Error.ARGUMENT, "hash_set_domain", started(plain, "hash", 7), 0x80),
        (Error.ARGUMENT, "hmac", device, 5, KEY, 32, text, 1, text, 32),
        (Error.ARGUMENT, "batch", device, None, 1),
    ]
    before = plain.sim.register_accesses
    assert [plain.attempt(*call) for _, *call in refusals] == [error for error, *_ in refusals]
    assert plain.sim.register_accesses == before


class Task(ctypes.Structure):
    _fields_ = (
        ("operation", c_int),
        *[(name, c_void_p) for name in ("input", "output")],
        ("size", c_size_t),
        *[(name, ctypes.c_char_p) for name in ("key", "iv")],
        *[(name, c_size_t) for name in ("key_size", "iv_size")],
        ("aad", ctypes.c_char_p),
        ("tag", c_void_p),
        *[(name, c_size_t) for name in ("aad_size", "tag_size")],
        ("algorithm", c_int),
        ("digest_size", c_size_t),
        ("error", c_int),
        ("allow_reuse", ctypes.c_bool),
        ("sorted", c_void_p),
    )


def make_task(board, operation, size, nonce=NONCE, allow_reuse=True):
    """Return a task, the buffers that it writes, and what they should then hold."""
    data, aad = DATA[: size & -16 if operation < 5 else size], DATA[: size % 40]
    sealed, tag = reference.gcm(KEY, nonce, data, aad)
    counter = AES.new(KEY, AES.MODE_CTR, nonce=b"", initial_value=IV)
    expected = [
        lambda: AES.new(KEY, AES.MODE_ECB).encrypt(data),
        lambda: AES.new(KEY, AES.MODE_ECB).decrypt(data),
        lambda: reference.cbc("encrypt", KEY, IV, data),
        lambda: reference.cbc("decrypt", KEY, IV, data),
        lambda: counter.encrypt(data),
        lambda: sealed,
        lambda: data,
        lambda: digest("sha3_256", data),
    ][operation - 1]()
    source = board.place(sealed if operation == 7 else data, 1)
    written = board.place(b"\xee" * len(expected), 1), board.place(tag if operation != 6 else IV, 1)
    addresses = [ctypes.addressof(each) for each in (source, *written)]
    iv = nonce if operation > 5 else IV
    fields = KEY, iv, 32, len(iv), aad, addresses[2], len(aad), 16, 2, 32, 99, allow_reuse
    return Task(operation, *addresses[:2], len(data), *fields), written, [expected, tag]


def run_batch(board, made):
    tasks = (Task * len(made))(*(task for task, _, _ in made))
    return board.attempt("batch", board.device, tasks, len(made)), [task.error for task in tasks]


def is_right(made):
    return [each.raw for each in made[1]] == made[2]


def test_a_batch_of_every_operation(board):
    rng = random.Random(2)
    plans = [(op, size) for op in range(1, 9) for size in (0, rng.randrange(200), 64, 2500)]
    plans += [*rng.sample(plans, 16), (6, 20, IV), (7, 20, IV)]
    made = [make_task(board, *plan) for plan in plans]
    assert run_batch(board, made) == (Error.OK, [Error.OK] * len(made))
    assert all(map(is_right, made))


def test_a_batch_is_one_exchange_and_a_bad_task_fails_alone(plain):
    made = [make_task(plain, operation, 48) for operation in (6, 7, 7, 3, 8, 8, 1)]
    made[1][1][1].raw = IV  # its tag
    made[3][0].key_size = made[6][0].operation = 17
    before = plain.sim.register_accesses
    errors = [Error[name] for name in ("OK", "TAG", "OK", "ARGUMENT", "OK", "OK", "ARGUMENT")]
    assert run_batch(plain, made) == (Error.TAG, errors)
    assert plain.sim.register_accesses - before == 9
    assert [is_right(each) for each in made] == [error == Error.OK for error in errors]
    assert made[1][1][0].raw == b"\xee" * 48


def test_a_batch_refuses_a_repeat_only_when_encrypting(plain):
    made = [make_task(plain, op, 48, allow_reuse=False) for op in (*range(1, 9), *range(1, 9))]
    errors = [Error.OK] * 8 + [Error.REUSE if op in (3, 5, 6) else Error.OK for op in range(1, 9)]
    assert run_batch(plain, made) == (Error.REUSE, errors)
    assert [is_right(each) for each in made] == [error == Error.OK for error in errors]
    assert {made[index][1][0].raw for index in (10, 12, 13)} == {b"\xee" * 48}


@pytest.mark.parametrize("operation", [3, 5, 6])
@pytest.mark.parametrize("middle", [0, 2**64])
def test_a_batch_refuses_all_repeats_and_nothing_else(plain, operation, middle):
    rng, made, uses = random.Random(operation), [], []
    for _ in range(60):
        size = rng.choice([1, 16, 17, 64]) if operation == 5 else 16
        key, first = rng.choice([KEY, KEY[:16], KEY[:31] + b"?"]), middle + rng.randrange(-15, 15)
        made.append(make_task(plain, operation, size, IV, allow_reuse=False))
        task = made[-1][0]
        task.key, task.key_size = bytes(bytearray(key)), len(key)  # equal keys at other addresses
        task.iv = (first % 2**128).to_bytes(16, "big")
        uses.append({(key, first + block) for block in range(-(-size // 16))})
    _, errors = run_batch(plain, made)
    assert set(errors) == {Error.OK, Error.REUSE}
    passed = [
        use for each, error in zip(uses, errors, strict=True) if error == Error.OK for use in each
    ]
    assert len(passed) == len(set(passed))
    assert all(each & set(passed) for each in uses)


def test_a_fault_fails_the_rest_of_a_batch(plain):
    made = [make_task(plain, 5, 1000) for _ in range(6)]
    plain.sim.inject(Channel.RECEIVE, Fault.SLAVE_ERROR, after_beats=300)
    assert run_batch(plain, made) == (Error.DMA, [Error.OK] * 2 + [Error.DMA] * 4)
    assert [each[1][0].raw == b"\xee" * 1000 for each in made] == [False] * 2 + [True] * 4
    assert plain.buffer_is_wiped()


class Port:
    """A table of the board's own functions, which logs the optional ones."""

    def __init__(self, board):
        self.log, self.refusal = [], Error.OK

        def dma_address(_, pointer, size, address):
            address[0] = board.dma_address(pointer, size)
            return bool(address[0])

        def logged(name, function):
            return lambda _, *arguments: (
                self.log.append((name, *arguments)),
                function(*arguments),
            )[1]

        self.functions = [
            CFUNCTYPE(kind._restype_, c_void_p, *kind._argtypes_)(
                logged(name, getattr(board, name))
            )
            for name, kind in _HOOKS.items()
        ]
        out = ctypes.POINTER(ctypes.c_uint32)
        self.functions[2] = CFUNCTYPE(ctypes.c_bool, c_void_p, c_size_t, c_size_t, out)(dma_address)
        self.functions += [
            None,
            CFUNCTYPE(c_int, c_void_p)(logged("acquire", lambda: self.refusal)),
        ]
        self.functions += [
            CFUNCTYPE(None, c_void_p)(logged(n, lambda: None)) for n in ("release", "close")
        ]
        self.table = (c_void_p * 14)(None, *(ctypes.cast(f, c_void_p) for f in self.functions))
        board.config.port = ctypes.addressof(self.table)
        board.open()
        self.log.clear()

    def take(self):
        names, self.log = [name for name, *_ in self.log], []
        return names


def test_each_call_holds_the_port_once(library):
    board = Board(library)
    port, text = Port(board), board.place(DATA, 1)
    for call in (
        lambda: board.call("xts_encrypt", board.device, KEY, 32, IV, text, text, 4999),
        lambda: board.digest("shake_128", DATA, 3000),
        lambda: run_batch(board, [make_task(board, op, 2500) for op in (6, 7, 8, 1)]),
    ):
        call()
        first, *between, last = port.take()
        assert (first, last) == ("acquire", "release")
        assert not {"acquire", "release"} & set(between)
    port.refusal = Error.UNAVAILABLE
    with pytest.raises(DriverError, match="UNAVAILABLE"):
        board.ecb("encrypt", KEY, IV)
    assert board.attempt("close", board.device) == Error.UNAVAILABLE
    assert port.take() == ["acquire", "acquire", "close"]


def test_a_long_call_syncs_each_byte_once_and_wipes_only_two_chunks(library):
    board, data = Board(library, buffer_size=3 * 65536), noise(65536)
    port, text = Port(board), board.place(data, None)
    board.call("ecb_encrypt", board.device, KEY, 32, text, text, len(data))
    assert text.raw == AES.new(KEY, AES.MODE_ECB).encrypt(data)
    synced = [sum(e[2] for e in port.log if e[0] == name) for name in ("flush", "invalidate")]
    assert synced == [(8 + 2) * (8192 + 48), len(data)]
    assert board.buffer_is_wiped()


def test_a_hash_of_aligned_input_wipes_only_what_it_staged(library):
    board = Board(library, buffer_size=3 * 65536)
    port = Port(board)
    assert board.digest("sha3_256", DATA[:1000], 32) == digest("sha3_256", DATA[:1000])
    assert sum(entry[2] for entry in port.log if entry[0] == "flush") == 1024 + 64 + 2 * 16
    assert board.buffer_is_wiped()
