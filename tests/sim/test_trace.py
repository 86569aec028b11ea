"""Waveforms. Each format costs a simulator, so all are of one profile."""

import hashlib
import random
import re
import stat
import struct

import pytest
from Crypto.Cipher import AES as THEIR_AES

import aesha3
from aesha3 import cli
from aesha3.bench import workloads
from aesha3.Cipher import AES
from aesha3.errors import DeviceError, UnsupportedError

PROFILE = "pynq-z2"
KEY = bytes(range(16))


@pytest.fixture
def dev():
    with aesha3.open(PROFILE, backend="sim") as device:
        yield device


@pytest.fixture
def vcd(tmp_path):
    return tmp_path / "a job é.vcd"


def shows(path, beat):
    """Whether these eight bytes were on the input stream."""
    text = path.read_text()
    code = re.search(r"\$var wire +64 (\S+) s_axis_tdata", text)[1]
    return f"\nb{int.from_bytes(beat, 'little'):064b} {code}\n" in text


def hashed(dev, message):
    assert dev.hash_many("sha3_256", [message]) == [hashlib.sha3_256(message).digest()]


def test_it_records_only_the_calls_inside_and_privately(dev, vcd):
    vcd.write_text("an older file")
    vcd.chmod(0o644)
    hashed(dev, b"before..")
    with dev.trace(vcd):
        hashed(dev, b"inside..")
    hashed(dev, b"after...")
    assert [shows(vcd, beat) for beat in (b"before..", b"inside..", b"after...")] == [0, 1, 0]
    assert stat.S_IMODE(vcd.stat().st_mode) == 0o600


def test_the_counters_are_those_of_an_untraced_device(dev, vcd):
    hashed(dev, b"abc")
    once = dev.counters()
    with dev.trace(vcd):
        assert dev.counters() == once
        hashed(dev, b"abc")
        assert dev.counters().less(once) == once
    hashed(dev, b"abc")
    assert dev.counters().less(once).less(once) == once


def test_objects_and_dma_buffers_carry_on_across_both_ends(dev, tmp_path):
    data = random.Random(1).randbytes(1 << 16)
    ours = AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev)
    theirs = THEIR_AES.new(KEY, THEIR_AES.MODE_CTR, nonce=b"")
    idle = dev.backend.live_bytes
    hole, early = dev.allocate(1 << 16), dev.allocate(1 << 16)
    hole.free()  # so that the other's address changes
    early[:] = memoryview(data)
    with dev.trace(tmp_path / "long.fst"):
        late = dev.allocate(1 << 16)
        ours.encrypt(early, output=late)
    ours.encrypt(late, output=early)
    assert late.tobytes() == theirs.encrypt(data)
    assert early.tobytes() == theirs.encrypt(late.tobytes())
    early.free()
    late.free()
    assert dev.backend.live_bytes == idle


def test_an_exception_or_closing_completes_the_file(dev, vcd):
    def fail():
        with dev.trace(vcd):
            hashed(dev, b"raising.")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert shows(vcd, b"raising.")
    with dev.trace(vcd):
        hashed(dev, b"closing.")
        dev.close()
    assert shows(vcd, b"closing.")


def test_the_suffix_chooses_fst(dev, tmp_path):
    path, before = tmp_path / "job.fst", dev.cycles
    with dev.trace(path):
        hashed(dev, b"abc")
    kind, length, start, end = struct.unpack_from(">BQQQ", path.read_bytes())
    assert (kind, length, start) == (0, 329, 0)  # FST's header block
    assert end >= (dev.cycles - before) * 1e6 / dev.profile.clock_mhz


@pytest.mark.parametrize("name", ["full.vcd", "full.fst"])
def test_a_full_disk_is_an_error_and_no_crash(dev, tmp_path, name):
    (tmp_path / name).symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"), dev.trace(tmp_path / name):
        hashed(dev, b"inside")
    hashed(dev, b"after")


def test_mistakes_are_named_and_harm_no_trace(dev, vcd, tmp_path):
    with (
        pytest.raises(ValueError, match=r"\.vcd, \.fst or \.saif"),
        dev.trace(tmp_path / "job.txt"),
    ):
        pass
    with pytest.raises(FileNotFoundError), dev.trace(tmp_path / "absent/job.vcd"):
        pass
    assert not any(tmp_path.iterdir())
    with dev.trace(vcd):
        hashed(dev, b"earlier.")
        with pytest.raises(DeviceError, match="already being traced"), dev.trace(vcd):
            pass
    assert shows(vcd, b"earlier.")


def test_a_board_refuses(dev, vcd, monkeypatch):
    monkeypatch.setattr(dev.backend, "name", "pynq")
    with pytest.raises(UnsupportedError, match="a board cannot record"):
        dev.trace(vcd)


@pytest.mark.parametrize("command", ["hash", "demo", "run"])
def test_a_command_records_its_work(command, vcd, tmp_path, monkeypatch):
    monkeypatch.setenv("AESHA3_BACKEND", "sim")
    file = tmp_path / "input.py"
    file.write_text("# marked\nimport hashlib\nhashlib.sha3_256(b'# marked').digest()\n")
    assert cli.main([command, "--profile", PROFILE, "--trace", str(vcd), str(file)]) == 0
    assert shows(vcd, b"# marked")


def test_a_benchmark_records_only_the_rows_that_are_named(vcd, capsys, monkeypatch):
    monkeypatch.setenv("AESHA3_BACKEND", "sim")
    monkeypatch.setattr(workloads, "bulk", lambda size, bulk=workloads.bulk: bulk(64))
    command = ["bench", "--cycles", "--quick", "--json", "--profile", PROFILE, "--trace", str(vcd)]
    assert cli.main(command) == cli.main([*command, "--row", "AES"]) == 1
    assert re.search("(?s)needs --row.*there are .*'SHA3-256'", capsys.readouterr().err)
    assert cli.main([*command, "--row", "SHA3-256"]) == 0
    assert capsys.readouterr().out.count('"work"') == 1
    assert re.search(r"\n#[1-9]", vcd.read_text())
