"""`aesha3 run` leaves a program as Python would run it, and accounts for all of its work."""

import hashlib
import signal
import subprocess
import sys

import pytest

from aesha3 import profiles
from aesha3.cli import main
from aesha3.offload import report
from aesha3.offload.ledger import Record

SURROUNDINGS = """
    import atexit, hashlib, os, secrets, sys, threading, time
    print(sys.argv, __name__, __file__, sys.path, secrets.OURS, input())
    atexit.register(lambda: print(early.hexdigest(), hashlib.sha3_256(b"last").hexdigest()))
    early = hashlib.sha3_256(b"early")
    threading.Thread(target=lambda: (time.sleep(0.1), print(early.hexdigest()))).start()
    sys.exit(7)
"""


@pytest.mark.parametrize("start", [["program.py"], ["-m", "program"]])
def test_a_program_finds_itself_as_under_python(script, python, run, start, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    script(SURROUNDINGS)
    script("OURS = 'not the standard one'", "secrets.py")
    args = [*start, "--profile", "-m", "--", "$HOME; *", "", "--help"]
    alone = python(*args, input="typed\n")
    ours = run(*args, input="typed\n")
    assert (ours.returncode, ours.stdout) == (7, alone.stdout)
    assert ours.report["algorithms"]["SHA3-256"]["transfers"] == 3


def test_a_traceback_has_none_of_our_frames(script, python, run):
    program = script("""
        from Crypto.Cipher import AES
        try:
            AES.new(bytes(16), AES.MODE_GCM).verify(bytes(16))
        finally:
            AES.new(bytes(5), AES.MODE_CBC)
    """)
    ours = run(program)
    traceback = ours.stderr.partition("aesha3: profile")[0]
    assert ours.returncode == 1
    assert "ValueError: MAC check failed" in traceback
    assert "aesha3/" not in traceback
    assert traceback.partition("During")[2] == python(program).stderr.partition("During")[2]


def test_every_kind_of_child_is_in_the_report(script, run):
    done = run(script("""
        import hashlib, multiprocessing, os, subprocess, sys
        early = hashlib.sha3_256(b"before the fork ")

        def finish(data):
            twin = early.copy()
            twin.update(data)
            return twin.hexdigest()

        if __name__ == "__main__":
            for method in ("fork", "spawn", "forkserver"):
                with multiprocessing.get_context(method).Pool(1) as pool:  # which ends by a kill
                    print(pool.apply(finish, [b"and after"]), flush=True)
            subprocess.run([sys.executable, "-c", "import hashlib; hashlib.shake_128().digest(9)"])
            os._exit(3)
    """))  # fmt: skip
    assert done.returncode == 3
    assert done.stdout.split() == [hashlib.sha3_256(b"before the fork and after").hexdigest()] * 3
    algorithms = done.report["algorithms"]
    assert (algorithms["SHA3-256"]["transfers"], algorithms["SHAKE128"]["transfers"]) == (3, 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_program_and_the_report_still_comes(script, number):
    program = script("""
        import hashlib, time
        print(hashlib.sha3_224().hexdigest(), flush=True)
        time.sleep(60)
    """)
    command = [sys.executable, "-m", "aesha3", "run", program]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, text=True, **options) as child:
        child.stdout.readline()
        child.send_signal(number)
        assert "SHA3-224" in child.communicate(timeout=30)[1]
    assert child.returncode == 128 + number


def test_the_counts_are_the_device_s_and_software_has_its_reasons(script, run):
    done = run("--profile", "groestl", script("""
        import hashlib, aesha3
        from Crypto.Cipher import AES
        AES.new(bytes(32), AES.MODE_CTR).encrypt(bytes(300_000))
        AES.new(bytes(16), AES.MODE_ECB).decrypt(bytes(16))
        hashlib.sha3_256().digest(), hashlib.new("sha3_256").digest(), hashlib.new("md5")
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
        Cipher(algorithms.AES(bytes(16)), modes.CTR(bytes(16))).encryptor().update(b"abc")
        counters = aesha3.default_device().counters()
        print(counters.transfers, counters.busy)
    """))  # fmt: skip
    totals = [done.report[name] for name in ("calls", "bytes", "transfers", "cycles")]
    assert totals == [2, 300_000, *map(int, done.stdout.split())]
    assert list(done.report["algorithms"]) == ["AES-256-CTR"]
    kept = {each["algorithm"]: each for each in done.report["software"]}
    assert {name: each["calls"] for name, each in kept.items()} == {
        "AES-128-ECB": 1,
        "AES-CTR": 1,
        "MD5": 1,
        "SHA3-256": 2,
    }
    assert "profile groestl has no ECB decryption" in kept["AES-128-ECB"]["reason"]
    assert all(each["reason"] in done.stderr for each in kept.values())


def test_our_own_mistakes_stop_it_before_the_program_starts(script, tmp_path, capsys):
    program = str(script(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    assert main(["run", "--report", str(tmp_path / "absent/report"), program]) == 1
    assert main(["run", "--profile", "absent", program]) == 1
    with pytest.raises(SystemExit, match="2"):
        main(["run", "-m"])
    assert capsys.readouterr().err.count("absent") == 2
    assert not (tmp_path / "ran").exists()


def test_the_projection_tells_long_messages_from_short_ones():
    def summary(*records, profile="pynq-z2"):
        return report.summarise(records, profile and profiles.load(profile), "sim")

    long = Record("SHA3-256", "hashlib", "", 2, 2**20, 1, 186_000, 1)
    short = Record("SHA3-256", "hashlib", "", 2000, 32_000, 1000, 70_000, 1000)
    assert "times as fast" in report.text(summary(long))
    assert "times as long, at 32 bytes a transfer" in report.text(summary(short))
    assert "projected for the pynq-z2 board, not measured" in report.text(summary(long))
    assert summary(long)["projected"]["cpu_seconds"] == pytest.approx(2**20 / 25e6, rel=0.01)
    assert summary(long, short)["algorithms"]["SHA3-256"]["cycles"] == 256_000
    assert "rojected" not in report.text(summary(long, profile=None))
