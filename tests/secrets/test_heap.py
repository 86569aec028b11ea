"""After a wrong tag, no plaintext is left anywhere in the process, not even in freed memory.

The calls run in a child that is given only ciphertext, and its memory is searched from outside.
"""

import os
import pickle
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import reference
from reference import noise

KEY, NONCE = noise(32, seed=1), noise(12, seed=2)

CHILD = """
import pickle, sys
import aesha3
from aesha3.Cipher import AES
from aesha3.modes import composed

composed._PIECE = 8192
while sys.stdin.buffer.peek():
    arguments, method, data, tag, output = pickle.load(sys.stdin.buffer)
    outputs = {"returned": [], "separate": [bytearray(len(data))], "in place": [data]}[output]
    try:
        kept = getattr(AES.new(*arguments), method)(data, *tag, *outputs)
        verdict = "passed"
    except ValueError:
        verdict = "refused"
    aesha3.default_device().backend.run(100)  # a real clock goes on, and the IP wipes itself
    print(verdict, flush=True)
"""


@pytest.fixture(scope="module")
def child():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    lean = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each has 40 MB to search
    with subprocess.Popen([sys.executable, "-c", CHILD], env=lean, **pipes) as process:
        yield process


def ask(child, *call):
    pickle.dump(call, child.stdin)
    child.stdin.flush()
    return child.stdout.readline().decode().strip()


def holds(child, mark):
    """Tell whether its memory has 12 bytes of the mark, as they are or in an integer's digits.

    Eight would be found in the beats that the simulator's DMA has queued.
    """
    number = int.from_bytes(mark, "big")
    forms = mark[:12], struct.pack("3I", *(number >> 30 * at & 2**30 - 1 for at in range(3)))
    folder = Path(f"/proc/{child.pid}")
    with (folder / "mem").open("rb", buffering=0) as memory:
        for span, rights, *_, name in map(str.split, (folder / "maps").read_text().splitlines()):
            if rights == "rw-p" and name in ("0", "[heap]"):
                start, end = (int(bound, 16) for bound in span.split("-"))
                memory.seek(start)
                if any(map(memory.read(end - start).__contains__, forms)):
                    return True
    return False


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("OCB", "returned"),
        *[
            (name, output)
            for name in ("GCM", "CCM", "EAX", "SIV", "GCM_SIV")
            for output in ("returned", "separate", "in place")
        ],
    ],
)
def test_a_wrong_tag_leaves_no_plaintext(child, name, output):
    arguments = KEY, getattr(reference.AES, f"MODE_{name}"), NONCE
    for size in (12, 16, 1000, 5016, 16_394, 20_009):
        mark = noise(min(size, 16), seed=f"{name} {output} {size}")
        sealer = reference.AES.new(*arguments)
        sealer.update(b"the child leaves this out, so the tag fails but the plaintext is right")
        secret, tag = sealer.encrypt_and_digest((mark * size)[:size])
        call = "decrypt_and_verify", bytearray(secret), [tag]
        assert ask(child, arguments, *call, output) == "refused"
        assert not holds(child, mark), size


def test_the_search_finds_plaintext_that_has_passed(child):
    mark, arguments = noise(16, seed="passed"), (KEY, reference.AES.MODE_CCM, NONCE)
    secret, tag = reference.AES.new(*arguments).encrypt_and_digest(mark)
    assert not holds(child, mark)
    assert ask(child, arguments, "decrypt_and_verify", secret, [tag], "returned") == "passed"
    assert holds(child, mark)


def test_a_failed_unwrapping_leaves_no_key(child):
    mark = noise(16, seed="wrapped")
    padded = reference.AES.new(KEY, reference.AES.MODE_KWP).seal(2 * mark)
    assert ask(child, (KEY, reference.AES.MODE_KW), "unseal", padded, [], "returned") == "refused"
    assert not holds(child, mark)
