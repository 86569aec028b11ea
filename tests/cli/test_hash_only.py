"""A profile with no AES refuses it by name, and the commands leave out what a profile lacks."""

import math

import pytest

import aesha3
from aesha3.bench import host
from aesha3.Cipher import AES

PROFILE = "keccak-basic"


def test_aes_is_refused_with_the_profiles_that_have_it():
    cause = f"{PROFILE} has no AES; these profiles do: .*pynq-z2, zcu104"
    with aesha3.open(PROFILE) as device:
        for mode in (AES.MODE_ECB, AES.MODE_CTR):
            with pytest.raises(aesha3.UnsupportedError, match=cause):
                AES.new(bytes(16), mode, device=device)
        with pytest.raises(aesha3.UnsupportedError, match=cause):
            device.ctr_many(bytes(16), [bytes(16)], [b"a"])
        assert device.counters().jobs == 0


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("info", "aes_lanes"),
        ("demo", "has no AES"),
        ("bench --quick", "SHA3-256, batched"),
        ("bench --host", "hash_list"),
    ],
)
def test_commands(command, monkeypatch, words, shown):
    monkeypatch.setattr(host, "TARGETS", dict.fromkeys(host.TARGETS, math.inf))  # timings vary
    status, out, _ = command(*words.split(), "--profile", PROFILE)
    assert (status, shown in out) == (0, True)


@pytest.mark.parametrize(
    ("profile", "rows"),
    [
        (PROFILE, ["hash_list", "hash_mixed", "hash_array", "hash_call", "bulk_hash"]),
        ("groestl", ["ctr_list", "ctr_call", "bulk_encrypt"]),
    ],
)
def test_the_host_cost_has_the_rows_that_a_profile_can_run(report, monkeypatch, profile, rows):
    monkeypatch.setattr(host, "_ratio", lambda ours, baseline: [ours(), baseline(), 0][-1])
    assert list(report("bench", "--host", "--profile", profile)) == rows
