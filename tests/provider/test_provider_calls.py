"""The provider beside the default one, under sanitizers. The checks themselves are in program/."""

import re
import subprocess

import pytest
from evp_program import run, simulator

from aesha3 import provider
from aesha3.errors import ToolError
from aesha3.sim.backend import Channel, Fault

DIGESTS = {"SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE128", "SHAKE256"}
TLS = {"1.0": "769", "1.1": "770", "1.2": "771", "1.3": "772"}


def ciphers(*modes):
    return {f"AES-{bits}-{mode}" for bits in (128, 192, 256) for mode in modes} - {"AES-192-XTS"}


EVERYTHING = DIGESTS | ciphers("ECB", "CBC", "CTR", "GCM", "XTS", "CFB", "CFB8", "OFB")


@pytest.mark.parametrize("seed", [1, 2])
def test_random_splits_and_call_orders(seed):
    assert set(run("random_calls", seed=seed).check_counts().totals("bytes")) == EVERYTHING


def test_bad_input_is_refused_with_its_reason():
    run("misuse").check_counts()


def test_right_and_wrong_tls_records():
    run("records").check_counts()


@pytest.mark.parametrize(
    ("version", "suite", "algorithm", "mac_first"),
    [
        ("1.3", "TLS_AES_128_GCM_SHA256", "AES-128-GCM", False),
        ("1.3", "TLS_AES_256_GCM_SHA384", "AES-256-GCM", False),
        ("1.2", "ECDHE-ECDSA-AES128-GCM-SHA256", "AES-128-GCM", False),
        ("1.2", "ECDHE-ECDSA-AES128-SHA256", "AES-128-CBC", False),
        ("1.2", "ECDHE-ECDSA-AES128-SHA256", "AES-128-CBC", True),
        ("1.2", "ECDHE-ECDSA-AES256-SHA384", "AES-256-CBC", True),
        ("1.1", "ECDHE-ECDSA-AES256-SHA", "AES-256-CBC", True),
        ("1.0", "ECDHE-ECDSA-AES128-SHA", "AES-128-CBC", True),
        ("1.0", "ECDHE-ECDSA-AES128-SHA", "AES-128-CBC", False),
    ],
)
def test_connections(version, suite, algorithm, mac_first):
    # With AES-NI, libssl would take the default provider's joint CBC and HMAC instead.
    options = {"TLS_MAC_FIRST": "1", "OPENSSL_ia32cap": "0"} if mac_first else {}
    result = run("connections", TLS_VERSION=TLS[version], TLS_SUITE=suite, **options)
    assert result.totals("bytes")[algorithm] > 2 * 16384


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
@pytest.mark.parametrize("command", ["threads", "forks"])
def test_sharing(command, sanitizer):
    run(command, sanitizer).check_counts()


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_fault_is_an_error_with_its_cause(sanitizer):
    causes = {}
    for line in run("faults", sanitizer).check_counts().lines("fault"):
        channel, fault, cause = re.fullmatch(r"(\d) (\d) aesha3 device error: (.*)", line).groups()
        causes.setdefault((Channel(int(channel)), Fault(int(fault))), []).append(cause)
    for channel in Channel:
        for fault in (Fault.INTERNAL_ERROR, Fault.SLAVE_ERROR, Fault.DECODE_ERROR):
            assert all("the DMA failed" in cause for cause in causes[channel, fault])
        assert all("timed out" in cause for cause in causes[channel, Fault.HANG])
    assert causes[Channel.RECEIVE, Fault.DROP_TLAST]
    assert causes[Channel.RECEIVE, Fault.EARLY_TLAST]


def test_no_secret_outlives_its_context():
    run("secrets", "none").check_counts()


def test_the_random_generator_stays_in_software():
    assert not run("random_bytes").records
    careless = run("random_bytes", edit=lambda text: text.replace(b"provider!=aesha3", b""))
    assert careless.totals("bytes")["AES-256-CTR"] >= 2000


@pytest.mark.parametrize(
    ("profile", "offers"),
    [
        ("pynq-z2", EVERYTHING),
        ("keccak-basic", DIGESTS),
        ("groestl", ciphers("CTR", "CFB", "CFB8", "OFB")),
    ],
)
def test_it_offers_what_the_hardware_reports(profile, offers):
    result = run("offers", AESHA3_SIMULATOR=simulator(profile))
    assert set(result.lines("offers")) == offers


def test_without_a_device_it_offers_nothing_and_says_why(tmp_path):
    result = run("offers", AESHA3_SIMULATOR=tmp_path / "missing.so")
    assert not result.lines("offers")
    [record] = result.records
    assert "missing.so" in record.reason


def test_it_exports_one_name_and_needs_no_libcrypto():
    def listing(*command):
        return subprocess.check_output([*command, provider.build()], text=True)

    assert listing("nm", "-D", "--defined-only", "-j").split() == ["OSSL_provider_init"]
    assert not re.search("libcrypto|libssl", listing("readelf", "-d"))


@pytest.mark.parametrize(
    ("compiler", "package"), [("no-such-compiler", "gcc"), ("cc -nostdinc", "libc6-dev")]
)
def test_a_missing_tool_is_one_line_that_names_its_package(monkeypatch, compiler, package):
    monkeypatch.setenv("CC", compiler)
    with pytest.raises(ToolError, match=rf"\A[^\n]*install {package}\Z"):
        provider.build()
