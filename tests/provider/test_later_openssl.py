"""The provider, built with the system's headers, in the OpenSSL of cryptography's wheel."""

import sys

import use_later_openssl
from evp_program import run_with_provider


def test_results_match_and_come_from_the_device():
    result = run_with_provider(lambda _: [sys.executable, use_later_openssl.__file__])
    assert result.output.split() == [each.hex() for each in use_later_openssl.results()]
    counted = result.totals("bytes")
    for mode in ("ECB", "CBC", "CTR"):
        assert counted[f"AES-256-{mode}"] == 2 * 480
    assert counted["AES-128-XTS"] == 99
    assert counted["AES-256-GCM"] == 4 * (480 + 32) + 2 * (480 + 16)
    for name in ("AES-128-CBC", "SHA3-224", "SHA3-256", "SHA3-512", "SHAKE128", "SHAKE256"):
        assert counted[name] >= 480, name
