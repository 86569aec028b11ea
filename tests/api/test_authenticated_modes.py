"""CCM, EAX, SIV, OCB, GCM-SIV and CMAC against pycryptodome, on the paths that long data takes."""

import copy
import itertools
import pickle
import tracemalloc
from importlib import import_module

import pytest

import reference
from aesha3.Cipher import AES
from aesha3.errors import AuthenticationError, MessageTooLongError
from aesha3.Hash import CMAC
from aesha3.modes import chain, composed, gcm_siv
from reference import noise

KEY, NONCE = noise(32, seed=1), noise(12, seed=2)
MODES = ["CCM", "EAX", "SIV", "OCB", "GCM_SIV"]
WITH_OUTPUT = [name for name in MODES if name != "OCB"]
LONG = 70_001
"""Long enough for zero-copy."""


@pytest.fixture
def pair(device):
    """Makes our cipher and pycryptodome's, skipping what the profile or an old release lacks."""

    def make(name, key=KEY, nonce=NONCE, **options):
        if not hasattr(reference.AES, f"MODE_{name}"):
            pytest.skip(f"this pycryptodome has no {name}")
        if name == "OCB" and not device.has_ecb_decryption:
            pytest.skip("it needs the inverse cipher")
        if name == "GCM_SIV" and not device.capabilities.ghash:
            pytest.skip("it needs GHASH")
        mode = getattr(AES, f"MODE_{name}")
        ours = AES.new(key, mode, nonce, device=device, **options)
        return ours, reference.AES.new(key, mode, nonce, **options)

    return make


def their_cmac(data):
    module = import_module(f"{reference.Hash.__name__}.CMAC")
    return module.new(KEY, data, reference.AES).digest()


def cut(data, sizes):
    bounds = [0, *itertools.accumulate(sizes), len(data)]
    return [data[start:stop] for start, stop in itertools.pairwise(bounds)]


@pytest.mark.parametrize("name", MODES)
@pytest.mark.parametrize(
    ("size", "aad_size"),
    [
        (0, 0),
        (1, 0),
        (0, 16),
        (15, 14),
        (16, 15),
        (33, 32),
        (4096, 4096),
        (4097, 4097),
        (16400, 0xFF00),
    ],
)
def test_a_whole_message(pair, name, size, aad_size):
    data, aad = noise(size), noise(aad_size, seed=3)
    ours, theirs = pair(name)
    theirs.update(aad)  # older releases do not return the cipher
    sealed = ours.update(aad).encrypt_and_digest(data)
    assert sealed == theirs.encrypt_and_digest(data)
    assert pair(name)[0].update(aad).decrypt_and_verify(*sealed) == data


@pytest.mark.parametrize("name", ["CCM", "EAX", "OCB"])
@pytest.mark.parametrize("way", ["encrypt", "decrypt"])
def test_a_message_in_pieces(pair, name, way):
    sizes = [0, 1, 14, 1, 17, 4090, 5, 17000, 3, 16]
    data, aad = noise(21200), noise(21190, seed=3)
    options = {"msg_len": len(data), "assoc_len": len(aad)} if name == "CCM" else {}
    if way == "decrypt":
        data, tag = pair(name, **options)[1].update(aad).encrypt_and_digest(data)
    ours, theirs = pair(name, **options)
    for piece in cut(aad, sizes):
        ours.update(piece), theirs.update(piece)
    for piece in cut(data, sizes) + [None] * (name == "OCB"):
        assert getattr(ours, way)(piece) == getattr(theirs, way)(piece)
    if way == "decrypt":
        ours.hexverify(tag.hex())
    else:
        assert ours.hexdigest() == theirs.hexdigest()


@pytest.mark.parametrize(
    "sizes", [[], [131_000, 100, 7]], ids=["whole", "a short piece on a boundary"]
)
def test_ocb_across_its_spans(pair, sizes):
    ours, theirs = pair("OCB")
    for piece in [*cut(noise(3 * 131_072 + 5000), sizes), None]:
        assert ours.encrypt(piece) == theirs.encrypt(piece)
    assert ours.digest() == theirs.digest()


@pytest.mark.parametrize("name", MODES)
@pytest.mark.parametrize("strings", [[], [b""], [b"a", noise(40)]])
def test_a_tag_with_no_text(pair, name, strings):
    ours, theirs, verifier = *pair(name), pair(name)[0]
    for each, string in itertools.product((ours, theirs, verifier), strings):
        each.update(string)
    assert ours.digest() == theirs.digest()
    verifier.verify(theirs.digest())


@pytest.mark.parametrize("name", WITH_OUTPUT)
@pytest.mark.parametrize(("size", "in_dma"), [(40, False), (5000, False), (LONG, True)])
def test_in_place_a_bad_tag_loses_nothing(device, pair, monkeypatch, name, size, in_dma):
    monkeypatch.setattr(composed, "_PIECE", 4000 if size < LONG else 66_000)
    data = noise(size)
    buffer = memoryview(device.allocate(size) if in_dma else bytearray(size))
    buffer[:] = data
    ours, theirs = pair(name)
    secret, tag = theirs.encrypt_and_digest(data)
    assert ours.encrypt_and_digest(buffer, output=buffer) == (None, tag)
    with pytest.raises(AuthenticationError):
        pair(name)[0].decrypt_and_verify(buffer, tag[::-1], output=buffer)
    assert buffer == secret
    pair(name)[0].decrypt_and_verify(buffer, tag, output=buffer)
    assert buffer == data


@pytest.mark.parametrize("name", WITH_OUTPUT)
@pytest.mark.parametrize("size", [40, 5000])
@pytest.mark.parametrize("distance", [-3, 3])
def test_an_output_may_overlap_its_input(pair, name, size, distance):
    data, room = noise(size), memoryview(bytearray(size + 6))
    source, output = room[3:][:size], room[3 + distance :][:size]
    secret, tag = pair(name)[1].encrypt_and_digest(data)
    source[:] = data
    assert (pair(name)[0].encrypt_and_digest(source, output)[1], output) == (tag, secret)
    source[:] = secret
    pair(name)[0].decrypt_and_verify(source, tag, output)
    assert output == data


@pytest.mark.parametrize("name", WITH_OUTPUT)
@pytest.mark.parametrize("size", [40, 5000])
def test_a_bad_tag_zeroes_a_separate_output(pair, name, size):
    secret, tag = pair(name)[1].encrypt_and_digest(noise(size))
    for wrong in (tag[::-1], tag[:-1], tag + b"\0", b""):
        output = bytearray(b"\xff" * size)
        with pytest.raises(AuthenticationError):
            pair(name)[0].decrypt_and_verify(secret, wrong, output=output)
        unread = name == "GCM_SIV" and len(wrong) != 16  # as in pycryptodome
        assert output == (b"\xff" if unread else b"\0") * size


def test_checking_in_place_takes_no_copy_of_the_message(pair, monkeypatch):
    monkeypatch.setattr(composed, "_PIECE", 8192)
    buffer, cipher = bytearray(200_000), pair("GCM_SIV")[0]
    tracemalloc.start()
    with pytest.raises(AuthenticationError):
        cipher.decrypt_and_verify(buffer, bytes(16), output=buffer)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(buffer)


def test_ccm_is_unchanged_by_a_wrong_length(pair):
    ours, theirs = pair("CCM", msg_len=20, assoc_len=4)
    refusals = [
        (ours.update, b"abcde", "over assoc_len"),
        (ours.encrypt, b"x", "short of assoc_len"),
        (ours.update, b"abcd", None),
        (ours.encrypt, bytes(21), "would have 21"),
        (ours.decrypt, bytes(5000), "would have 5000"),
        (ours.encrypt_and_digest, bytes(19), "only 19"),
        (ours.verify, bytes(16), "only 0"),
    ]
    for call, argument, cause in refusals:
        if cause is None:
            call(argument)
            continue
        with pytest.raises(ValueError, match=cause):
            call(argument)
    assert ours.encrypt_and_digest(bytes(20)) == theirs.update(b"abcd").encrypt_and_digest(
        bytes(20)
    )


def test_ccm_refuses_what_its_length_field_cannot_hold(pair):
    with pytest.raises(MessageTooLongError):
        pair("CCM", nonce=bytes(13), msg_len=2**16)
    ours, theirs = pair("CCM", nonce=bytes(13))
    with pytest.raises(MessageTooLongError):
        ours.encrypt(bytes(2**16))
    assert ours.encrypt(b"abc") == theirs.encrypt(b"abc")
    with pytest.raises(TypeError):
        ours.encrypt(b"abc")
    assert ours.digest() == theirs.digest()


def test_gcm_siv_is_unchanged_by_too_much(pair, monkeypatch):
    monkeypatch.setattr(gcm_siv, "LONGEST", 16)
    ours, theirs = (each.update(bytes(16)) for each in pair("GCM_SIV"))
    for call, *arguments in [
        (ours.update, b"a"),
        (ours.encrypt_and_digest, bytes(17)),
        (ours.decrypt_and_verify, bytes(17), bytes(16)),
    ]:
        with pytest.raises(MessageTooLongError):
            call(*arguments)
    assert ours.encrypt_and_digest(bytes(16)) == theirs.encrypt_and_digest(bytes(16))


def test_siv_takes_127_strings(pair):
    ours, theirs = pair("SIV")
    for _ in range(125):
        ours.update(b"a"), theirs.update(b"a")
    assert ours.encrypt_and_digest(b"b") == theirs.encrypt_and_digest(b"b")
    ours = pair("SIV")[0]
    for _ in range(126):
        ours.update(b"a")
    with pytest.raises(TypeError, match="127"):
        ours.encrypt_and_digest(b"b")
    with pytest.raises(TypeError, match="127"):
        ours.update(b"a").update(b"a")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *[("CCM", {"nonce": bytes(size)}) for size in (6, 14)],
        *[("CCM", {"mac_len": size}) for size in (2, 5, 18)],
        *[("CCM", {length: -1}) for length in ("msg_len", "assoc_len")],
        *[(name, {"nonce": b""}) for name in MODES],
        *[("EAX", {"mac_len": size}) for size in (1, 17)],
        *[("OCB", {"mac_len": size}) for size in (7, 17)],
        ("OCB", {"nonce": bytes(16)}),
        ("SIV", {"key": bytes(16)}),
        ("GCM_SIV", {"key": bytes(24)}),
        ("GCM_SIV", {"nonce": bytes(13)}),
    ],
)
def test_bad_parameters(device, name, options):
    with pytest.raises(ValueError, match=r"[Nn]once|_len|key"):
        AES.new(mode=getattr(AES, f"MODE_{name}"), device=device, **{"key": KEY} | options)


@pytest.mark.parametrize("name", MODES)
def test_a_cipher_cannot_be_copied(pair, name):
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="copied"):
            duplicate(pair(name)[0])


@pytest.mark.parametrize(
    ("name", "sealing", "opening"),
    [("CCM", 1, 2), ("EAX", 4, 3), ("SIV", 4, 4), ("OCB", 2, 3), ("GCM_SIV", 4, 4)],
)
def test_transfers_for_a_short_message(device, pair, monkeypatch, name, sealing, opening):
    calls, finish = [], type(device.transport.link).finish
    monkeypatch.setattr(
        type(device.transport.link), "finish", lambda link: calls.append(finish(link))
    )
    sealed = pair(name)[0].update(noise(20)).encrypt_and_digest(noise(1500))
    assert len(calls) == sealing
    pair(name)[0].update(noise(20)).decrypt_and_verify(*sealed)
    assert len(calls) == sealing + opening


@pytest.mark.parametrize("size", [0, 1, 16, 17, 32, 16384, 16385, 40_000])
def test_cmac(device, monkeypatch, size):
    monkeypatch.setattr(chain, "_JOB_LENGTH", 16_000)
    data, mac = noise(size), CMAC.new(KEY, ciphermod=AES, device=device)
    for piece in cut(data, [5, 16379]):
        mac.update(piece)
    assert (
        mac.digest()
        == CMAC.new(KEY, data, reference.AES, device=device).digest()
        == their_cmac(data)
    )


def test_cmac_after_its_tag(device):
    mac = CMAC.new(KEY, b"a", AES, mac_len=8, device=device)
    twin = mac.copy()
    mac.verify(their_cmac(b"a")[:8])
    with pytest.raises(TypeError):
        mac.update(b"b")
    assert twin.update(b"b").digest() == their_cmac(b"ab")[:8]
    going = CMAC.new(KEY, b"a", AES, {"device": device}, update_after_digest=True)
    assert (going.digest(), going.update(b"b").digest()) == (their_cmac(b"a"), their_cmac(b"ab"))
    with pytest.raises(ValueError, match="MAC check"):
        going.verify(their_cmac(b"a"))


@pytest.mark.parametrize(
    ("length", "prefix"), [(2**32 - 1, "fffeffffffff"), (2**32, "ffff0000000100000000")]
)
def test_ccm_gives_4_gib_of_associated_data_its_long_prefix(device, monkeypatch, length, prefix):
    """SP 800-38C, A.2.2. So much data would take too long to send."""
    opened, cbc_mac = [], chain.cbc_mac
    monkeypatch.setattr(chain, "cbc_mac", lambda *given: opened.append(given[1]) or cbc_mac(*given))
    AES.new(bytes(16), AES.MODE_CCM, bytes(11), msg_len=0, assoc_len=length, device=device)
    assert [first[16:].hex() for first in opened] == [prefix]
