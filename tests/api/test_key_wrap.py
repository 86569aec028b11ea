"""KW and KWP, against pycryptodome."""

import pytest

import reference
from aesha3.aead import AuthenticationError
from aesha3.Cipher import AES
from reference import noise

KEY = noise(24)
KW, KWP = AES.MODE_KW, AES.MODE_KWP


def theirs(mode):
    if not hasattr(reference.AES, "MODE_KW"):
        pytest.skip("this pycryptodome has no key wrap")
    return reference.AES.new(KEY, mode)


@pytest.mark.parametrize(("mode", "size"), [(KW, 16), (KW, 400), (KWP, 1), (KWP, 8), (KWP, 9)])
def test_both_ways_and_only_once(device, mode, size):
    cipher = AES.new(KEY, mode, device=device)
    wrapped = cipher.seal(bytearray(noise(size)))
    assert wrapped == theirs(mode).seal(noise(size))
    with pytest.raises(ValueError, match="only once"):
        cipher.unseal(wrapped)
    assert AES.new(KEY, mode, device=device).unseal(memoryview(wrapped)) == noise(size)


@pytest.mark.parametrize(("mode", "sizes"), [(KW, [0, 8, 17]), (KWP, [0])])
def test_bad_input_leaves_the_object_as_it_was(device, mode, sizes):
    cipher, wrapped = AES.new(KEY, mode, device=device), theirs(mode).seal(KEY)
    for size in sizes:
        with pytest.raises(ValueError, match=f"plaintext has {size} bytes"):
            cipher.seal(bytes(size))
    for size in 8, 25:
        with pytest.raises(ValueError, match=f"ciphertext has {size} bytes"):
            cipher.unseal(bytes(size))
    with pytest.raises(AuthenticationError):
        cipher.unseal(wrapped[::-1])
    assert cipher.unseal(wrapped) == KEY
