"""Importing, opening and closing."""

import os
import subprocess
import sys

import pytest
from cross_section import check_one_call

import aesha3
from aesha3 import layout, profiles
from aesha3.Cipher import AES
from aesha3.sim import SimBackend


def run_python(code, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    return subprocess.check_output(command, env=environment, text=True, timeout=600).split()


def test_importing_opens_no_device_and_needs_no_extra():
    # Opening would fail on this profile.
    code = """
import sys, aesha3
from aesha3.Cipher import *
from aesha3.Hash import *
from aesha3.Util import *
print(*sys.modules)
"""
    modules = set(run_python(code, AESHA3_PROFILE="none"))
    assert {"aesha3.Cipher.AES", "aesha3.Hash.SHAKE256", "aesha3.Util.Counter"} <= modules
    assert not modules & {"aesha3.sim", "pynq", "Crypto", "rattler"}


def test_the_default_device_follows_the_environment():
    code = """
import aesha3
from aesha3.Hash import SHA3_256
print(SHA3_256.new().hexdigest()[:8], aesha3.default_device().profile.name)
print(aesha3.default_device().cycles > 0)
"""
    printed = run_python(code, AESHA3_PROFILE="zcu104", AESHA3_BACKEND="sim")
    assert printed == ["a7ffc6f8", "zcu104", "True"]


def test_a_forked_child_cannot_repeat_its_parents_keystream():
    code = """
import os, aesha3
from aesha3.Cipher import AES
cipher = AES.new(bytes(16), AES.MODE_CTR, nonce=b"")
child = os.fork()
if child:
    os.waitpid(child, 0)
try:
    print(cipher.encrypt(bytes(4)).hex())
except aesha3.DeviceError:
    print("refused")
"""
    assert run_python(code, AESHA3_BACKEND="sim") == ["refused", "66e94bd4"]


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(ValueError, match="pynq-z3") as raised:
        aesha3.open("pynq-z3")
    assert {"pynq-z2", "zcu104"} <= set(profiles.names())
    assert all(name in str(raised.value) for name in profiles.names())


def test_an_unknown_back_end_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"software.*sim"):
        aesha3.open(backend="software")


def test_a_closed_device_refuses_work_and_leaves_others_alone(dev):
    with aesha3.open(backend="sim") as closed:
        cipher = AES.new(bytes(16), AES.MODE_ECB, device=closed)
    closed.close()
    with pytest.raises(aesha3.DeviceError, match="closed"):
        cipher.encrypt(bytes(16))
    check_one_call(dev)


@pytest.mark.parametrize("kept", [0, ~layout.ALGORITHMS_OUTER_HASH.put(1)], ids=["none", "no HMAC"])
def test_a_bitstream_that_lacks_algorithms_is_refused_untouched(kept):
    sim = SimBackend(profiles.load(profiles.DEFAULT))
    words = (layout.IDENTITY, layout.VERSION, layout.CAPABILITIES)
    old = {word: sim.core[word] for word in words} | {
        layout.ALGORITHMS: sim.core[layout.ALGORITHMS] & kept
    }
    sim.core = dict(old)
    with pytest.raises(aesha3.DeviceError, match=r"too old.*rebuild"):
        aesha3.Device(sim)
    assert sim.core == old
