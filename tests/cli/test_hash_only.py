"""A profile with no AES refuses it by name, and every command works without it."""

import math

import pytest

import aesha3
from aesha3 import cli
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
    ("command", "shown"),
    [
        ("info", "aes_lanes"),
        ("demo", "has no AES"),
        ("bench --quick", "SHA3-256, batched"),
        ("bench --host", "hash_list"),
    ],
)
def test_commands(capsys, monkeypatch, command, shown):
    monkeypatch.setattr(host, "TARGETS", dict.fromkeys(host.TARGETS, math.inf))  # timings vary
    assert cli.main([*command.split(), "--profile", PROFILE]) == 0
    assert shown in capsys.readouterr().out
