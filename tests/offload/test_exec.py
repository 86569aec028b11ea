"""`aesha3 exec` leaves a command and its OpenSSL configuration as they were, but for the device."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys

import pytest

from aesha3 import cache, opening, provider, sources
from aesha3.cli import main
from aesha3.offload import openssl

ODD = "a b\"c'd\\e$HOME#é\udcff\n "
DIGEST = "printf abc | openssl dgst -sha3-256"


def test_arguments_streams_and_status_are_the_command_s(execute):
    words = ["--profile", "--", "$HOME; *", "", "--help"]
    reader, writer = os.pipe()
    script = f'printf "[%s]" "$@"; cat; echo said >&2; echo more >&{writer}; exit 7'
    done = execute("bash", "-c", script, "-", *words, input="typed", pass_fds=[writer])
    os.close(writer)
    assert (done.returncode, done.stdout) == (7, "".join(f"[{w}]" for w in words) + "typed")
    assert "said\naesha3: profile pynq-z2, RTL simulation\nNo call went to" in done.stderr
    assert os.read(reader, 99) == b"more\n"
    os.close(reader)


def test_a_signal_reaches_the_command_and_the_report_still_comes():
    command = [sys.executable, "-m", "aesha3", "exec", "sh", "-c", f"{DIGEST}; exec sleep 60"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, text=True, **options) as child:
        child.stdout.readline()
        child.terminate()
        assert "SHA3-256" in child.communicate(timeout=30)[1]
    assert child.returncode == 128 + signal.SIGTERM


def test_forked_and_killed_children_are_in_the_report(execute, script):
    done = execute(sys.executable, script(f"""
        import hashlib, os, signal
        early = hashlib.sha3_224(bytes(1000))
        if not os.fork():
            early.update(bytes(500))
            print(early.hexdigest(), flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
        os.wait()
        early.update(bytes(500))
        print(early.hexdigest(), flush=True)
        os.system({DIGEST!r})
        os.kill(os.getpid(), signal.SIGKILL)
    """))  # fmt: skip
    assert done.returncode == 128 + signal.SIGKILL
    child, parent, *_ = done.stdout.split()
    assert child == parent
    assert done.bytes == {"SHA3-224": 2000, "SHA3-256": 3}


@pytest.mark.parametrize("kind", ["vcd", "fst"])
def test_each_process_that_uses_the_device_leaves_a_private_trace(run, script, tmp_path, kind):
    program = script(f"""
        import hashlib, os, sys
        os.system("openssl version")
        hashlib.sha3_256(bytes(2000)).digest()
        if not os.fork():
            hashlib.sha3_256(bytes(20000)).digest()
            sys.exit()
        os.wait()
        os.system({DIGEST!r})
    """)
    (tmp_path / f"job.{kind}").write_text("an earlier one, which others may read")
    done = run("--trace", f"job.{kind}", sys.executable, program, command="exec")
    names = [f"job.{kind}", f"job.2.{kind}", f"job.3.{kind}"]
    assert done.stderr.splitlines()[-3:] == [f"aesha3: wrote {name!r}" for name in names]
    assert {each.name for each in tmp_path.iterdir()} == {*names, "program.py", "report.json"}
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in names} == {0o600}
    first, second, third = (last_time(tmp_path / name) for name in names)
    assert 0 < third < first < second
    assert first + second + third >= done.report["algorithms"]["SHA3-256"]["cycles"] * 8000


def last_time(trace):
    """In picoseconds. An FST file has it only once it is complete."""
    contents = trace.read_bytes()
    if trace.suffix == ".fst":
        return int.from_bytes(contents[17:25], "big")
    return int(contents.rpartition(b"\n#")[2].split()[0])


def test_a_run_with_no_work_keeps_an_earlier_trace(tmp_path, capsys):
    (earlier := tmp_path / "job.vcd").write_text("earlier")
    assert main(["exec", "--trace", str(earlier), "true"]) == 0
    assert "there is no trace" in capsys.readouterr().err
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_short_pieces_of_a_hash_share_transfers(execute):
    program = "import hashlib; h = hashlib.sha3_256(); [h.update(bytes(17)) for _ in range(200)]"
    done = execute(sys.executable, "-c", f"{program}; print(h.hexdigest())")
    assert done.stdout.strip() == hashlib.sha3_256(bytes(3400)).hexdigest()
    assert done.report["algorithms"]["SHA3-256"]["transfers"] <= 3400 // 1024 + 1


def test_what_the_profile_lacks_stays_in_software(execute):
    ctr = f"head -c 160 /dev/zero | openssl enc -aes-128-ctr -K {'0' * 32} -iv {'0' * 32} -a"
    done = execute("sh", "-ec", f"{DIGEST}; {ctr}", profile="groestl")
    assert (done.returncode, done.bytes) == (0, {"AES-128-CTR": 160})


def test_a_provider_that_offers_nothing_says_why(execute):
    done = execute("env", "AESHA3_SIMULATOR=absent/library.so", "sh", "-c", DIGEST)
    assert (done.returncode, done.bytes) == (0, {})
    assert "3a985da74fe225b2" in done.stdout
    (kept,) = done.report["software"]
    assert "absent/library.so" in kept["reason"]
    assert kept["reason"] in done.stderr


def test_odd_characters_in_paths(execute, tmp_path, monkeypatch):
    folder = tmp_path / ODD
    folder.mkdir()
    (folder / "sim").symlink_to(cache.folder("sim"))
    shutil.copytree(built := provider.build().parent, folder / built.parent.name / built.name)
    (folder / ODD).write_text(POLICY)
    for name in ("AESHA3_CACHE", "TMPDIR"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("OPENSSL_CONF", f"{ODD}/{ODD}")
    done = execute("sh", "-ec", f"cd /; {DIGEST}; openssl ciphers -s -tls1_2")
    assert done.stdout.splitlines()[1] == "ECDHE-RSA-AES128-GCM-SHA256"
    assert done.bytes == {"SHA3-256": 3}


def test_our_own_mistakes_stop_it_before_the_command_starts(tmp_path, capsys, monkeypatch):
    def failure(*options):
        assert main(["exec", *options, "--", "/bin/mkdir", str(tmp_path / "ran")]) == 1
        assert not (tmp_path / "ran").exists()
        return capsys.readouterr().err.splitlines()[-1]

    assert "absent" in failure("--report", str(tmp_path / "absent/report"))
    assert "absent" in failure("--profile", "absent")
    assert "absent':" in failure("--trace", str(tmp_path / "absent/job.vcd"))
    assert ".vcd or .fst" in failure("--trace", str(tmp_path / "job.txt"))
    (tmp_path / "folder.vcd").mkdir()
    assert "not an ordinary file" in failure("--trace", str(tmp_path / "folder.vcd"))
    (tmp_path / "broken.cnf").write_text("[fine]\n[broken\n")
    monkeypatch.setenv("OPENSSL_CONF", str(tmp_path / "broken.cnf"))
    assert "broken.cnf': line 2" in failure()

    monkeypatch.setenv("AESHA3_CACHE", str(tmp_path / "cache"))
    (tmp_path / "stdio.h").touch()
    monkeypatch.setenv("CC", f"cc -nostdinc -I {tmp_path}")
    assert "libssl-dev" in failure()
    monkeypatch.setenv("PATH", str(tmp_path / "absent"))
    assert "gcc" in failure()


def test_a_command_that_cannot_start_has_a_shell_s_status(tmp_path, capsys):
    assert main(["exec", str(tmp_path / "absent")]) == 127
    assert main(["exec", str(tmp_path)]) == 126
    assert capsys.readouterr().err.count("aesha3: cannot run") == 2
    with pytest.raises(SystemExit, match="2"):
        main(["exec", "--"])


def test_on_a_board_it_replaces_no_overlay_and_names_no_simulator(monkeypatch, capfd):
    def on_a_board(*args, may_replace):
        assert not may_replace
        device = real(*args, may_replace=may_replace)
        device.backend.name = "pynq"
        return device

    real = opening._open
    monkeypatch.setattr(opening, "_open", on_a_board)
    monkeypatch.setenv("AESHA3_SIMULATOR", "left over")
    assert main(["exec", "sh", "-c", "echo ${AESHA3_SIMULATOR-unset}"]) == 0
    assert capfd.readouterr().out == "unset\n"
    assert main(["exec", "--trace", "job.vcd", "true"]) == 1
    assert "a board cannot record" in capfd.readouterr().err


POLICY = """
config_diagnostics = 1
name = their_start
openssl_conf = $name
[their_start]
ssl_conf = tls
[tls]
system_default = policy
[policy]
CipherString = ECDHE-RSA-AES128-GCM-SHA256
[their_start]
"""
LISTED = "providers = listed\n[listed]\n"
PROPERTIES = "alg_section = algorithms\n[algorithms]\n"
ACTIVE = "[active]\nactivate = 1\n"


@pytest.fixture
def under(tmp_path, monkeypatch):
    """Generates a configuration over the given one, and returns a way to run OpenSSL with it."""

    def generate(text, layers=1):
        path = tmp_path / "theirs.cnf"
        if text is not None:
            path.write_text(text)
        for layer in range(layers):
            monkeypatch.setenv("OPENSSL_CONF", str(path))
            path = tmp_path / f"ours{layer}.cnf"
            path.write_bytes(openssl.preferring(provider.build()).text)
        monkeypatch.setenv("OPENSSL_CONF", str(path))
        return lambda line: subprocess.getoutput(f"openssl {line}")

    return generate


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize(
    ("text", "others"),
    [
        (None, ["default"]),
        ("", ["default"]),
        (POLICY + LISTED + "default = idle\n[idle]\n", ["default"]),
        (POLICY + LISTED + "default = active\nlegacy = active\n" + ACTIVE, ["default", "legacy"]),
        (POLICY + LISTED + "base = active\n" + ACTIVE, ["base"]),
    ],
    ids=["missing", "empty", "none active", "legacy", "no default"],
)
def test_the_same_providers_are_active_and_ours(under, monkeypatch, text, others, layers):
    monkeypatch.setenv("AESHA3_SIMULATOR", "absent/library.so")
    listed = under(text, layers)("list -providers").splitlines()[1:]
    assert sorted(line.strip() for line in listed if ":" not in line) == ["aesha3", *others]


@pytest.mark.parametrize(
    ("theirs", "on_device"),
    [("?provider=default, ?fips=yes", True), ("provider = 'default'", False)],
)
def test_a_preferred_provider_gives_way_and_a_demanded_one_stays(
    execute, tmp_path, monkeypatch, theirs, on_device
):
    (tmp_path / "theirs.cnf").write_text(f"{POLICY}{PROPERTIES}default_properties = {theirs}\n")
    monkeypatch.setenv("OPENSSL_CONF", "theirs.cnf")
    done = execute("sh", "-c", DIGEST)
    assert (done.returncode, bool(done.bytes)) == (0, on_device)
    assert ("theirs.cnf asks for provider" in done.stderr) != on_device


@pytest.mark.parametrize("theirs", ["default_properties = fips=yes", "fips_mode = yes"])
def test_a_demand_for_fips_holds(under, theirs):
    said = under(f"{POLICY}{PROPERTIES}{theirs}\n")("dgst -sha3-256 /dev/null")
    assert "Error setting digest" in said


def test_the_system_s_tls_policy_holds(execute):
    command = ["openssl", "ciphers", "-s"]
    assert execute(*command).stdout == subprocess.check_output(command, text=True)


def test_the_random_generator_and_its_cipher_stay_in_software(execute, tmp_path):
    hashing = "random = generator\n[generator]\nrandom = HASH-DRBG\ndigest = SHA3-256\n"
    (tmp_path / "theirs.cnf").write_text(POLICY + hashing)
    script = f"openssl rand -hex 4096; openssl list -random-instances; {DIGEST}"
    for variables, kind in [({}, "CTR-DRBG"), ({"OPENSSL_CONF": "theirs.cnf"}, "HASH-DRBG")]:
        done = execute("sh", "-ec", script, env=os.environ | variables)
        assert f"{kind} @ default" in done.stdout
        assert (done.returncode, done.bytes) == (0, {"SHA3-256": 3})


def test_the_documented_configuration_for_one_service(execute, tmp_path):
    manual = (sources.ROOT / "docs/openssl.md").read_text()
    text = manual.split("```ini\n")[1].partition("```")[0]
    (tmp_path / "ours.cnf").write_text(text.replace("/opt/aesha3/aesha3.so", str(provider.build())))
    done = execute("env", "OPENSSL_CONF=ours.cnf", "sh", "-ec", f"openssl rand -hex 9; {DIGEST}")
    assert (done.returncode, done.bytes) == (0, {"SHA3-256": 3})
