"""Other people's programs, unedited, give under `aesha3 run` and `exec` what they give alone."""

import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")


def output(done, *algorithms):
    assert done.returncode == 0, done.stderr
    for name in algorithms:
        assert done.report["algorithms"][name]["cycles"] > 0
    return done.stdout


@pytest.mark.more_programs
@pytest.mark.parametrize(
    ("name", "algorithm"),
    [
        ("pyzipper", "AES-256-CTR"),
        ("py7zr", "AES-256-CBC"),
    ],
)
def test_archives_pass_between_the_device_and_software(python, run, name, algorithm):
    program = PROGRAMS / f"use_{name}.py"
    output(python(program, "write", "theirs"))
    expected = output(python(program, "read", "theirs"))
    assert "300000.bin" in expected
    assert output(run(program, "read", "theirs"), algorithm) == expected
    output(run(program, "write", "ours"), algorithm)
    assert output(python(program, "read", "ours")) == expected


@pytest.mark.parametrize(
    ("name", "algorithms"),
    [
        ("kyber_py", ["AES-256-ECB", "SHA3-256", "SHA3-512", "SHAKE128", "SHAKE256"]),
        pytest.param("eth_hash", ["Keccak-256"], marks=pytest.mark.more_programs),
    ],
)
def test_results_are_the_same(python, run, name, algorithms):
    program = PROGRAMS / f"use_{name}.py"
    assert output(run(program), *algorithms) == output(python(program)) != ""


@pytest.mark.more_programs
@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("pyaescrypt", {"AES-256-CBC": 300_000}),
        ("jwcrypto", {"AES-256-GCM": 30_000, "AES-128-CBC": 30_000}),
    ],
)
def test_files_pass_between_the_provider_and_software(python, execute, name, least):
    program = PROGRAMS / f"use_{name}.py"
    output(python(program, "write", "theirs"))
    expected = output(python(program, "read", "theirs"))
    assert int(expected.split()[0]) in least.values()
    read = execute(sys.executable, program, "read", "theirs")
    written = execute(sys.executable, program, "write", "ours")
    assert output(read) == expected == output(python(program, "read", "ours"))
    for algorithm, size in least.items():
        assert min(read.bytes[algorithm], written.bytes[algorithm]) >= size
