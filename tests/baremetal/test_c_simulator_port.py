"""The simulator port, and every call with every DMA fault, under the sanitizers."""

import hmac
import subprocess

import pytest
import toolchain
from c_driver import xts

import reference
from aesha3 import profiles
from aesha3.sim import build
from reference import AES, digest, noise

KEY, IV, TEXT = noise(32), noise(16, 1), noise(12400, 2)
ODD = TEXT[:211]


@pytest.fixture(scope="module")
def simulator():
    return build.library(profiles.load("pynq-z2").parameters)


@pytest.fixture(scope="module")
def run(tmp_path_factory, simulator):
    program = tmp_path_factory.mktemp("sanitized") / "every_fault"
    checks = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    sources = [*toolchain.PORTABLE, *toolchain.HOSTED, toolchain.HERE / "every_fault.c", simulator]
    options = [*toolchain.OPTIONS, *checks, "-I", toolchain.ROOT / "hw/sim"]
    subprocess.run(["cc", *options, *sources, "-ldl", "-o", program], check=True)
    return lambda library: subprocess.run(
        [program, library], input=KEY + IV + TEXT, capture_output=True, check=False
    )


def test_every_call_survives_every_fault(run, simulator):
    counted = AES.new(KEY, AES.MODE_CTR, nonce=b"", initial_value=IV).encrypt(TEXT[:-1])
    expected = [
        AES.new(KEY, AES.MODE_ECB).encrypt(TEXT),
        reference.cbc("decrypt", KEY, IV, TEXT),
        counted,
        *reference.gcm(KEY, IV, TEXT[:-1], ODD),
        xts("encrypt", KEY, IV, ODD),
        AES.new(KEY, AES.MODE_CFB, IV, segment_size=128).encrypt(ODD),
        AES.new(KEY, AES.MODE_CFB, IV).decrypt(ODD),
        AES.new(KEY, AES.MODE_OFB, IV).encrypt(ODD),
        reference.cbc("encrypt", KEY, bytes(16), TEXT[:1024])[-16:],
        digest("shake_128", TEXT, len(ODD)),
        hmac.digest(KEY, ODD, "sha3_256"),
        digest("sha3_256", ODD),
        counted[: len(ODD)],
    ]
    done = run(simulator)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    assert done.stdout == b"".join(expected)


@pytest.mark.parametrize(
    ("library", "cause"), [("/absent.so", "absent.so"), ("libm.so.6", "sim_open")]
)
def test_another_library_is_refused_in_one_line(run, library, cause):
    done = run(library)
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert line.startswith("cannot open the simulator: ")
    assert cause in line
