import hashlib
import random
import sys
import tracemalloc
from pathlib import Path

import pytest

from aesha3.bench import libraries, roundtrip

pytestmark = pytest.mark.usefixtures("lent_device")


@pytest.mark.parametrize("size", [0, 1, 4096, 10_001])
def test_any_file_goes_through_in_chunks(report, tmp_path, monkeypatch, size):
    monkeypatch.setattr(roundtrip, "CHUNK_BYTES", 4096)
    data = random.Random(size).randbytes(size)
    (path := tmp_path / "a file").write_bytes(data)
    result = report("demo", path)
    assert (result["size"], result["sha3_256"]) == (size, hashlib.sha3_256(data).hexdigest())


def test_the_steps_account_for_every_cycle(report, device):
    before = device.cycles
    result = report("demo")
    assert result["size"] == Path(result["file"]).stat().st_size
    assert sum(step["cycles"] for step in result["steps"]) == device.cycles - before
    for step in result["steps"]:
        assert step["bits_per_cycle"] == 8 * result["size"] / step["cycles"]


def test_the_text_has_the_papers_rates(command):
    status, out, _ = command("demo")
    last_cell = {line.split("  ")[0]: line.split()[-1] for line in out.splitlines() if line}
    assert status == 0
    assert (last_cell["AES-128 ECB decrypt"], last_cell["SHA3-256"]) == ("25.60", "45.33")


def test_memory_does_not_grow_with_the_file(report, tmp_path, monkeypatch):
    monkeypatch.setattr(roundtrip, "CHUNK_BYTES", 8192)
    report("demo")  # imports, and the driver's buffers
    (path := tmp_path / "zeros").write_bytes(bytes(2**19))
    tracemalloc.start()
    try:
        report("demo", path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2**18


@pytest.mark.parametrize(
    ("method", "work"),
    [("encrypt", "CTR encrypt"), ("decrypt", "CTR decrypt"), ("hexdigest", "SHA3-256")],
)
def test_a_wrong_last_byte_fails(command, device, monkeypatch, method, work):
    ours = libraries.OnDevice(device)
    kind = type(ours.hash("SHA3-256") if method == "hexdigest" else ours.aes(bytes(16), "CTR"))
    right = getattr(kind, method)

    def wrong(*args):
        result = right(*args)
        return result[:-1] + ("x" if isinstance(result, str) else bytes([result[-1] ^ 1]))

    monkeypatch.setattr(kind, method, wrong)
    status, out, err = command("demo")
    assert (status, out) == (1, "")
    assert f"{work}: the device's result differs" in err


@pytest.fixture
def no_pycryptodome(monkeypatch):
    for name in ("Crypto", "Cryptodome"):
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.usefixtures("no_pycryptodome")
def test_without_pycryptodome_it_says_what_it_checked(command):
    status, out, _ = command("demo")
    assert (status, "With no pycryptodome" in out, "Every byte" in out) == (0, True, False)


@pytest.mark.usefixtures("no_pycryptodome")
@pytest.mark.parametrize("mode", ["ECB", "CTR"])
def test_without_pycryptodome_a_cipher_that_does_nothing_fails(command, device, monkeypatch, mode):
    kind = type(libraries.OnDevice(device).aes(bytes(16), mode))
    for method in ("encrypt", "decrypt"):
        monkeypatch.setattr(kind, method, lambda self, data: data)
    status, _, err = command("demo")
    assert (status, f"{mode} known answer" in err) == (1, True)
