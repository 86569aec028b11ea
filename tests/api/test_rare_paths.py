"""Sizes and layouts that take a path which no common call does."""

import numpy as np
import pytest

import reference
from aesha3.aead import Gcm
from aesha3.Cipher import AES
from aesha3.Hash import CMAC
from aesha3.jobs import arguments
from aesha3.modes import chain
from reference import noise

KEY, NONCE = noise(16, 1), noise(12, 2)


@pytest.mark.parametrize("mode", ["CCM", "SIV"])
@pytest.mark.parametrize("size", [4096, 4097, 9001])
def test_a_mac_that_ends_with_more_than_one_job_holds(device, monkeypatch, mode, size):
    monkeypatch.setattr(chain, "_JOB_LENGTH", 4096)  # 16 MiB would take minutes
    given, data = (2 * KEY, getattr(AES, f"MODE_{mode}"), NONCE), noise(size)
    expected = reference.AES.new(*given).encrypt_and_digest(data)
    assert AES.new(*given, device=device).encrypt_and_digest(data) == expected


@pytest.mark.parametrize("aad_size", [1408, 1409, 5000])
def test_gathered_associated_data_before_a_long_text(device, aad_size):
    data, aad = noise(5003), noise(aad_size, 3)
    sealed = Gcm(KEY, device=device).encrypt(NONCE, data, aad)
    assert sealed == b"".join(reference.gcm(KEY, NONCE, data, aad))


def test_long_cbc_rows_that_are_not_contiguous(device, monkeypatch):
    monkeypatch.setattr(device.transport, "capacity", 4096)
    rows = np.frombuffer(noise(5 * 1024), np.uint8).reshape(5, -1)[:, 16:528]
    ivs = [noise(16, seed) for seed in range(5)]
    each = zip(ivs, map(bytes, rows), strict=True)
    expected = [reference.cbc("encrypt", KEY, *pair) for pair in each]
    assert list(map(bytes, device.cbc_encrypt_many(KEY, ivs, rows))) == expected


def test_more_counters_than_are_joined_at_once(device, monkeypatch):
    monkeypatch.setattr(arguments, "_JOINED", 16)
    nonces, data = [noise(12, seed) for seed in range(50)], noise(20)
    got = device.ctr_many(KEY, [nonce + bytes(4) for nonce in nonces], [data] * 50)
    assert got == [reference.ctr(KEY, data, nonce) for nonce in nonces]


def test_an_array_of_stolen_sectors_goes_to_an_output(device):
    sectors = np.frombuffer(noise(3 * 37), np.uint8).reshape(3, -1)
    key, tweaks = noise(32), [noise(16, seed) for seed in range(3)]
    output = bytearray(sectors.size)
    device.xts_encrypt_many(key, tweaks, sectors, output=output)
    alone = [AES.new(key, AES.MODE_XTS, tweak=tweak, device=device) for tweak in tweaks]
    assert output == b"".join(c.encrypt(bytes(s)) for c, s in zip(alone, sectors, strict=True))


def test_cmac_names_what_it_cannot_use(device):
    with pytest.raises(TypeError, match="needs ciphermod"):
        CMAC.new(KEY, device=device)
    with pytest.raises(TypeError, match="cipher_params may hold only"):
        CMAC.new(KEY, ciphermod=AES, cipher_params={"rounds": 9}, device=device)


def test_openpgp_has_no_output(device):
    cipher = AES.new(KEY, AES.MODE_OPENPGP, KEY, device=device)
    with pytest.raises(TypeError, match="output"):
        cipher.encrypt(KEY, output=bytearray(34))
