import pytest

import reference
from aesha3.Cipher import AES


@pytest.mark.parametrize("shift", [-16, 0, 16, 800_000])
def test_output_may_overlap_the_input(device, shift):
    key, size = bytes(range(16)), 1_700_000
    memory = memoryview(bytearray(reference.noise(size + 1_100_000)))
    data, output = memory[300_000:][:size], memory[300_000 + shift :][:size]
    expected = reference.AES.new(key, AES.MODE_ECB).encrypt(bytes(data))
    AES.new(key, AES.MODE_ECB, device=device).encrypt(data, output=output)
    assert output == expected
