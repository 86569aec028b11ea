"""Each public name of pycryptodome's ciphers and hashes is here, or is refused by name."""

import pkgutil
from importlib import import_module

import pytest

import reference
from aesha3 import Hash
from aesha3.Cipher import AES
from ours import hash_module

MODES = [name for name in dir(reference.AES) if name.startswith("MODE_")]


@pytest.mark.parametrize("name", MODES)
def test_every_mode_has_its_number_and_makes_a_cipher(device, name):
    mode = getattr(AES, name)
    assert mode == getattr(reference.AES, name)
    options = {"tweak": bytes(16)} if name == "MODE_XTS" else {}
    assert AES.new(bytes(range(32)), mode, device=device, **options).block_size == 16


def test_a_key_in_the_place_of_the_mode_is_not_printed(device):
    with pytest.raises(ValueError, match=r"^This mode is not supported"):
        AES.new(AES.MODE_ECB, b"a sixteen secret", device=device)


@pytest.mark.parametrize("part", ["Cipher", "Hash"])
def test_a_module_that_we_lack_is_refused_at_its_import(part):
    ours = import_module(f"aesha3.{part}")
    theirs = import_module(reference.Hash.__name__.replace("Hash", part))
    names = {module.name for module in pkgutil.iter_modules(theirs.__path__)}
    absent = {name for name in names if name[0] != "_"} - set(ours.__all__)
    assert len(absent) > 5
    for name in absent:
        with pytest.raises(ImportError, match=f"has no {name}; the device runs {ours.__all__[0]}"):
            exec(f"from aesha3.{part} import {name}", {})
    assert not hasattr(ours, "__wrapped__")


@pytest.mark.parametrize("bits", [224, 256, 384, 512])
def test_one_shot_digests_and_hashes_by_name(device, bits):
    module, expected = hash_module(f"sha3_{bits}"), reference.digest(f"sha3_{bits}", b"abc")
    assert module.digest(b"abc", device=device) == expected
    with pytest.raises(TypeError):
        module.digest(None, device=device)
    for name in (f"SHA3-{bits}", f"sha-3-{bits}", module.new.oid):
        assert Hash.new(name, device=device).update(b"abc").digest() == expected
    with pytest.raises(ValueError, match="Unknown hash"):
        Hash.new(f"SHA{bits}", device=device)
