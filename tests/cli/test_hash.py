import hashlib
import io
import os
import random
import re
import shutil
import subprocess
import sys
import tracemalloc
from importlib import import_module
from pathlib import Path

import pytest

import reference
from aesha3 import algorithms
from aesha3.cli import files, main
from aesha3.errors import DeviceTimeoutError

pytestmark = pytest.mark.usefixtures("lent_device", "folder")

NAMES = ["a", "x y", " lead", "*star", "b\\c", "n\nl", "é", os.fsdecode(b"\xff"), "p) = q"]
MISSING = ["no", "no such", "no\nx", "it's", "it's $x", os.fsdecode(b"\xffz"), "", "a:b", "#", "\t"]
A = hashlib.sha3_256(b"a").hexdigest()
SHAKE = hashlib.shake_128(b"a").hexdigest(32)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        Path(name).write_bytes(os.fsencode(name))
    Path("dir").mkdir()


@pytest.fixture
def run(capsysbinary, monkeypatch):
    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(["hash", *args])
        return status, *map(os.fsdecode, capsysbinary.readouterr())

    return run


def to_sha3(text):
    """Turn what sha256sum says of our files into what we should say."""
    for data in map(os.fsencode, NAMES):
        text = text.replace(hashlib.sha256(data).hexdigest(), hashlib.sha3_256(data).hexdigest())
    text = re.sub("Try .*\n", "", text)
    return text.replace("SHA256", "SHA3-256").replace("sha256sum:", "aesha3:")


@pytest.fixture
def sha256sum():
    def run(*args, stdin=b""):
        env = {**os.environ, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(
            ["sha256sum", *args], input=stdin, capture_output=True, env=env, check=False
        )
        return done.returncode, os.fsdecode(done.stdout), os.fsdecode(done.stderr)

    if not shutil.which("sha256sum") or "GNU coreutils" not in run("--version")[1]:
        pytest.skip("needs GNU sha256sum")
    return run


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["a", "-"],
        NAMES,
        *([flag, *NAMES] for flag in ("--tag", "-b", "-t", "-z")),
        ["a", "dir", *MISSING, "x y"],
        *([flag, "a"] for flag in ("--quiet", "--status", "-w", "--strict", "--ignore-missing")),
        *(["-c", flag, "a"] for flag in ("--tag", "-z", "-b")),
        ["-c", "no", "a", "-"],
    ],
)
def test_it_says_what_sha256sum_says(run, sha256sum, args):
    status, out, err = sha256sum(*args, stdin=b"a")
    assert run(*args, stdin=b"a") == (status, to_sha3(out), to_sha3(err))


@pytest.mark.parametrize(
    "flags", ["", "--quiet", "--status", "-w", "--strict", "--ignore-missing", "--status --quiet"]
)
@pytest.mark.parametrize(
    "text",
    [
        "{all}",
        "{tagged}",
        "{a}  a\nnonsense\n",
        "{a}  no\n",
        "{a}  no\n{a} *a\n",
        "{a}  x y\n{a}  dir\n\n# note\n{a}  no\n?\n?\n{a}  é\n{a}  a",
    ],
)
def test_it_checks_as_sha256sum_checks(run, sha256sum, flags, text):
    lists = {"all": sha256sum(*NAMES)[1], "tagged": sha256sum("--tag", *NAMES)[1]}
    text = text.format(a=hashlib.sha256(b"a").hexdigest(), **lists)
    status, out, err = sha256sum("-c", *flags.split(), stdin=os.fsencode(text))
    ours = run("-c", *flags.split(), stdin=os.fsencode(to_sha3(text)))
    assert ours == (status, out, to_sha3(err))


@pytest.mark.parametrize("name", algorithms.FIPS_202)
def test_every_size_in_order_and_tags_choose_the_algorithm(run, monkeypatch, name):
    monkeypatch.setattr(files, "CHUNK_BYTES", 1024)
    length = {"shake_128": [32], "shake_256": [64]}.get(name, [])
    sizes, expected = ["0", "1023", "1024", "1", "1025", "70000", "600", "601", "2"], ""
    for size in sizes:
        Path(size).write_bytes(data := random.Random(size).randbytes(int(size)))
        expected += f"{hashlib.new(name, data).hexdigest(*length)}  {size}\n"
    assert run("-a", name, *sizes) == (0, expected, "")
    mixed = f"{A}  a\n" + run("-a", name, "--tag", "1")[1] + f"{A}  a\n"
    assert run("-c", stdin=mixed.encode()) == (0, "a: OK\n1: OK\na: OK\n", "")


@pytest.mark.parametrize("bits", [8, 2**16])
def test_shakes_length(run, bits):
    args = ["-a", "SHAKE128", "-l", str(bits)]
    line = f"{hashlib.shake_128(b'a').hexdigest(bits // 8)}  a\n"
    assert run(*args, "a") == (0, line, "")
    assert run(*args, "-c", stdin=line.encode()) == (0, "a: OK\n", "")
    assert run(*args[:2], "-c", stdin=line.encode())[:2] == (1, "")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("-a md5", "there are sha3_224"),
        ("-l 256", "needs -a shake_128"),
        *((f"-a shake128 -l {bits}", "a multiple of 8") for bits in (0, -8, 12, 2**16 + 8)),
    ],
)
def test_a_bad_option(run, args, cause):
    status, out, err = run(*args.split(), "a")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    "line",
    [
        f"{A}  a\r\n",
        f"{A}  a\r",
        f"\ufeff{A}  a\n",
        f"{A.upper()}  a\n",
        f"\n \t\n  # note\n  {A}  a\n\n",
        f"{A} a\n",
        f"{A}\ta\n",
        f"SHA3-256(a)= {A}\n",
        f"sha3_256 (a) = {A} \r\n",
    ],
)
def test_a_list_as_people_save_it(run, line):
    assert run("-c", "--strict", stdin=2 * line.encode()) == (0, "a: OK\n" * 2, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{A}  a\n".encode("utf-16"), "UTF-16"),
        (f"{A}{A}  a\n".encode(), "512 bits, not 256"),
        (f"SHA256 (a) = {A}\n".encode(), "unsupported hash type 'SHA256'"),
        (f"SHA3-512 (a) = {A}{A}\n".encode(), "tagged SHA3-512"),
        (f"\\{A}  a\\t\n".encode(), "an escape"),
        (f"{A}  -\n".encode(), "the list itself"),
        pytest.param(b"x" * 2**16 + f"{A}  a\n".encode(), "characters or more", id="long"),
    ],
)
def test_a_list_that_cannot_be_used_names_the_cause(run, text, cause):
    status, out, err = run("-c", "-a", "sha3_256", stdin=text)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert re.search(f"line 1: .*{cause}", err)


@pytest.mark.parametrize("flags", ["", "--quiet", "--status", "--ignore-missing", "-w"])
@pytest.mark.parametrize(
    "line",
    [
        *(f"{digest}  a" for digest in (A[1:], A[:-2], A[:2], A + "0", A + A)),
        f"{A[1:]} a",
        f"\\{A[1:]} *b\\\\c",
        f"SHA3-256 (a) = {A[1:]}",
        *(f"SHAKE128 (a) = {SHAKE[:digits]}" for digits in (2, 30, 63)),
    ],
)
def test_a_digest_of_the_wrong_length_fails_the_check(run, line, flags):
    status, _, err = run("-c", *flags.split(), stdin=f"{A}  a\n{line}\n{A}  a\n".encode())
    assert status == 1
    assert ("line 2: its digest has" in err) == (flags != "--status")


def test_a_signatures_armour_and_prose_are_only_warnings(run):
    text = (
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n2024 release\na list\n{A}  a\n"
        "-----BEGIN PGP SIGNATURE-----\n\niQIzBAEBCgAdFiEE\n=AbCd\n-----END PGP SIGNATURE-----\n"
    )
    warning = "aesha3: WARNING: 8 lines are improperly formatted\n"
    assert run("-c", stdin=text.encode()) == (0, "a: OK\n", warning)


def test_a_short_shake_line_needs_its_length_given(run):
    short, least = (f"SHAKE128 (a) = {SHAKE[:digits]}\n".encode() for digits in (16, 32))
    assert run("-c", stdin=least) == (0, "a: OK\n", "")
    for flags in [], ["-a", "shake128"]:
        status, out, err = run("-c", *flags, stdin=short)
        assert (status, out, "give -l 64" in err) == (1, "", True)
        assert run("-c", *flags, "-l", "64", stdin=short) == (0, "a: OK\n", "")
    mixed = short + least + f"{A}  a\n".encode()
    assert run("-c", "-l", "64", stdin=mixed) == (0, "a: OK\n" * 3, "")
    assert run("-c", "-l", "72", stdin=mixed)[0] == 1
    assert run("-c", "-a", "shake128", "-l", "64", stdin=short + least)[0] == 1


@pytest.mark.parametrize("flag", ["--strict", "--ignore-missing"])
def test_a_trailing_space_is_named_and_never_passed_over(run, flag):
    status, out, err = run("-c", flag, stdin=f"{A}  a\n{A}  a \n".encode())
    assert (status, out) == (1, "a: OK\na : FAILED open or read\n")
    assert "remove the space" in err


def test_small_files_share_a_call(run, device, monkeypatch):
    right, counts = type(device).hash_many, []

    def counted(self, name, messages, length):
        counts.append(len(messages))
        return right(self, name, messages, length=length)

    monkeypatch.setattr(type(device), "hash_many", counted)
    assert run(*["a"] * 1030) == (0, f"{A}  a\n" * 1030, "")
    assert counts == [1024, 6]


def test_a_stalled_device_is_not_an_unreadable_file(run, monkeypatch):
    def stall(self, data):
        raise DeviceTimeoutError("timed out")

    monkeypatch.setattr(files, "CHUNK_BYTES", 1)
    monkeypatch.setattr(files.Sponge, "absorb", stall)
    assert run("a", "x y") == (1, "", "aesha3: timed out\n")


def test_memory_does_not_grow_with_the_input(run, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 8192)
    Path("large").write_bytes(bytes(2**21))
    Path("small").write_bytes(bytes(8000))
    run("large", "small")  # imports, and the driver's buffers
    tracemalloc.start()
    try:
        assert (run("large", *["small"] * 200)[0], run("-c", "large")[0]) == (0, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2**20


def test_a_terminal_gets_a_bar_which_is_then_erased(run, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 100)
    Path("large").write_bytes(bytes(400))
    _, plain, silence = run("large")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = run("large")
    assert (out, silence) == (plain, "")
    assert err.startswith("\r[#####               ]  25%")
    assert err.endswith("\r\033[K")


@pytest.mark.parametrize(
    ("name", "tag", "size"),
    [
        ("TurboSHAKE128", "TurboSHAKE128", 32),
        ("TurboSHAKE256", "TurboSHAKE256", 64),
        ("KangarooTwelve", "KT128", 32),
    ],
)
def test_twelve_rounds(run, monkeypatch, name, tag, size):
    monkeypatch.setattr(files, "CHUNK_BYTES", 20_000)
    contents = {f"f{length}": random.Random(0).randbytes(length) for length in (1, 9000, 50_000)}
    lines = ""
    for file, data in contents.items():
        Path(file).write_bytes(data)
        digest = import_module(f"Crypto.Hash.{name}").new(data=data).read(size)
        lines += f"{tag} ({file}) = {digest.hex()}\n"
    assert run("-a", name, "--tag", *contents) == (0, lines, "")
    plain = run("-a", name, "-l", "128", *contents)[1].encode()
    assert run("-c", "--quiet", "-a", name, "-l", "128", stdin=plain) == (0, "", "")
    Path("f9000").write_bytes(b"changed")
    assert run("-c", stdin=lines.encode())[:2] == (1, "f1: OK\nf9000: FAILED\nf50000: OK\n")


@pytest.mark.parametrize("bits", [224, 256, 384, 512])
def test_the_original_keccak(run, monkeypatch, bits):
    monkeypatch.setattr(files, "CHUNK_BYTES", 2000)
    contents = {f"f{length}": reference.noise(length) for length in (0, 300, 5000)}
    lines = ""
    for file, data in contents.items():
        Path(file).write_bytes(data)
        lines += f"KECCAK-{bits} ({file}) = {reference.keccak(bits, data).hex()}\n"
    assert run("-a", f"keccak{bits}", "--tag", *contents) == (0, lines, "")
    plain = run("-a", f"Keccak-{bits}", *contents)[1].encode()
    assert run("-c", "--quiet", "-a", f"keccak_{bits}", stdin=plain) == (0, "", "")
    assert run("-c", "--status", "-a", f"sha3_{bits}", stdin=plain)[0] == 1
    Path("f300").write_bytes(b"changed")
    assert run("-c", stdin=lines.encode())[:2] == (1, "f0: OK\nf300: FAILED\nf5000: OK\n")
