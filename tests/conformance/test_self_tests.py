"""pycryptodome's own self-tests, run on our objects. `pytest -s` shows the counts."""

from importlib import import_module

import pytest
from redirection import Redirection

import aesha3

Crypto = pytest.importorskip("Crypto", minversion="4")  # older self-tests are not pytest's
pytest.importorskip("pycryptodome_test_vectors")

AES = ["Cipher.AES", "Util.Counter"]
SHA3 = [f"Hash.SHA3_{bits}" for bits in (224, 256, 384, 512)]

# For each module of self-tests: what it must find replaced, then the least number of its tests
# that call us, and of those that run jobs. The counts are of pycryptodome 4.8.1.
SUITES = {
    "Cipher.test_AES": (AES, 1575, 1567),
    "Cipher.test_CBC": (AES, 21, 12),
    "Cipher.test_CTR": (AES, 98, 84),
    "Cipher.test_GCM": (AES, 41, 34),
    "Cipher.test_CFB": (AES, 55, 46),
    "Cipher.test_OFB": (AES, 36, 28),
    "Cipher.test_OpenPGP": (AES, 15, 12),
    "Cipher.test_XTS": (AES, 579, 474),
    "Cipher.test_CCM": (AES, 591, 517),
    "Cipher.test_EAX": (AES, 273, 266),
    "Cipher.test_SIV": (AES, 29, 28),
    "Cipher.test_OCB": (AES, 60, 58),
    "Cipher.test_GCM_SIV": (AES, 882, 863),
    "Cipher.test_KW": (AES, 12, 11),
    "Cipher.test_message_too_long": (AES, 6, 3),
    "Util.test_Counter": (AES, 6, 0),
    "Util.test_Padding": (["Util.Padding"], 17, 0),
    "Hash.test_SHA3_224": (SHA3, 262, 260),
    "Hash.test_SHA3_256": (SHA3, 262, 260),
    "Hash.test_SHA3_384": (SHA3, 262, 260),
    "Hash.test_SHA3_512": (SHA3, 262, 260),
    "Hash.test_oneshot_digest": (SHA3, 16, 12),
    "Hash.test_SHAKE": (["Hash.SHAKE128", "Hash.SHAKE256"], 526, 524),
    "Hash.test_cSHAKE": (["Hash.cSHAKE128", "Hash.cSHAKE256"], 42, 40),
    "Hash.test_TurboSHAKE": (["Hash.TurboSHAKE128", "Hash.TurboSHAKE256"], 47, 43),
    "Hash.test_KangarooTwelve": (["Hash.KangarooTwelve"], 33, 29),
    "Hash.test_KMAC": (["Hash.KMAC128", "Hash.KMAC256"], 29, 23),
    "Hash.test_keccak": (["Hash.keccak"], 1292, 1289),
    "Hash.test_TupleHash": (["Hash.TupleHash128", "Hash.TupleHash256"], 23, 17),
    "Hash.test_CMAC": (["Hash.CMAC"], 327, 322),
    "Hash.test_HMAC": (["Hash.HMAC", *SHA3], 20, 16),
}

# Tests that cannot apply. Each still runs, and must fail.
INAPPLICABLE = {
    # It reads the size of pycryptodome's thread pool from a private attribute.
    "Cipher.test_CTR": {"TestCtrThreads::test_threads_all_cores"},
    "Cipher.test_GCM": {"TestGcmThreads::test_threads_all_cores"},
    "Cipher.test_OCB": {
        "TestOcbThreads::test_threads_all_cores",
        # It gives a bytearray whose `len` is false. We measure the buffer itself.
        "TestOcbThreads::test_assoc_data_shrunk",
        # It calls pycryptodome's C library with the object's private state.
        "TestOcbThreads::test_c_ranges",
    },
    "Cipher.test_GCM_SIV": {
        # These lower private limits of pycryptodome's.
        "TestLongData::test_message_limit",
        "TestLongData::test_associated_data_limit",
    },
    # Their 4 GiB is an object with a `len` and no bytes, which is a TypeError here.
    "Cipher.test_message_too_long": {f"TestKeyWrap::test_too_long[{mode}]" for mode in (13, 14)},
}

SELECTIONS = {
    # The Monte Carlo files take 600,000 calls, and test_nist_vectors.py has the same others.
    "Cipher.test_CBC": "not TestNistCbcVectors",
    # It puts 55 MB through pycryptodome's thread pool, which takes the simulator too long.
    "Cipher.test_CTR": "not test_long_random_chunks",
    # tests/api/test_gcm.py has these vectors, and the long data takes the simulator too long.
    "Cipher.test_GCM": "not (NISTTestVectors or Wycheproof or NoClmul or test_long_data)",
    # The simulator takes too long over 24 MB.
    "Hash.test_TurboSHAKE": "not test_ptn_17_6",
    # The same, and the rest is about pycryptodome's two C libraries and its threads.
    "Hash.test_KangarooTwelve": "portable and not (test_ptn_17_6 or test_hash_leaves or "
    "test_threads_all_cores or test_leaf_boundaries or test_long_random_chunks)",
    # The rest is about other ciphers, or sets private attributes.
    "Cipher.test_message_too_long": "TestCTR or TestCCM or TestKeyWrap",
    # It puts 288 MiB through pycryptodome's thread pool, or calls a private method.
    "Cipher.test_GCM_SIV": "not (TestLongData and (test_threads or test_counter_wraps_around))",
}

# Tests that only `make monte-carlo` runs, and their counts. tests/api has the vectors of the
# CAVP and of Wycheproof that are among them, but for the Monte Carlo files.
LONG = {
    "Cipher.test_CFB": ("mct", 6, 6),
    "Cipher.test_OFB": ("mct", 3, 3),
    "Cipher.test_XTS": ("TestCavp or TestDataLimit", 5603, 5603),
    "Cipher.test_SIV": ("Wycheproof", 1342, 1342),
    "Cipher.test_OCB": ("test3 or test_3 or range_boundaries or long_random_chunks", 13, 13),
    "Cipher.test_KW": ("Wycheproof", 419, 362),
}


@pytest.mark.parametrize("module", SUITES)
def test_self_tests(device, monkeypatch, module):
    selection = f"not ({LONG[module][0]})" if module in LONG else SELECTIONS.get(module, "")
    failures = run(device, monkeypatch, module, selection, *SUITES[module][1:])
    assert failures.keys() == INAPPLICABLE.get(module, set()), "\n".join(failures.values())


@pytest.mark.monte_carlo_full
@pytest.mark.parametrize("module", LONG)
def test_long_self_tests(device, monkeypatch, module):
    assert run(device, monkeypatch, module, *LONG[module]) == {}


def run(device, monkeypatch, module, selection, tests, in_hardware):
    """Return the failures, if enough tests have passed on us."""
    redirection = Redirection(device, monkeypatch)
    for name in SUITES[module][0]:
        redirection.replace(name)
    monkeypatch.setattr(Crypto, "MessageTooLongError", aesha3.MessageTooLongError)
    ccm = import_module("Crypto.Cipher._mode_ccm")
    monkeypatch.setattr(ccm, "CCMMessageTooLongError", aesha3.MessageTooLongError)

    status = redirection.run(module, selection)
    print(module, dict(redirection.totals))

    assert status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    assert redirection.totals["tests"] >= tests, redirection.failures
    assert redirection.totals["in_hardware"] >= in_hardware
    return redirection.failures
