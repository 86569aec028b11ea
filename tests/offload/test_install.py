"""`aesha3.install()` changes where a library's work is done, and nothing else."""

import copy
import hashlib
import hmac
import io
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha3_256
from importlib import import_module

import pytest
from Crypto.Cipher.AES import new as early_new

import aesha3
from aesha3 import profiles
from aesha3.offload import routes
from aesha3.sim import SimBackend
from aesha3.sim.backend import Channel, Fault

KEY, DATA = bytes(range(32)), bytes(range(96))
MODES = {
    "ECB": {},
    **{name: {"iv": KEY[:16]} for name in ("CBC", "CFB", "OFB", "OPENPGP")},
    **{name: {"nonce": KEY[:12]} for name in ("CTR", "CCM", "EAX", "SIV", "GCM", "OCB", "GCM_SIV")},
    "KW": {},
    "KWP": {},
    "XTS": {"tweak": KEY[:16]},
}


class Library:
    def __init__(self, package):
        self.package = package

    def __call__(self, name):
        return import_module(f"{self.package}.{name}")


@pytest.fixture(params=["Crypto", pytest.param("Cryptodome", marks=pytest.mark.more_programs)])
def library(request):
    return Library(request.param)


@pytest.fixture
def same(device):
    """Checks that work gives the same when installed, and whether it used the device."""

    def check(work, *, offloaded=True):
        expected, before = work(), device.counters().transfers
        with aesha3.install(device):
            assert work() == expected
        assert (device.counters().transfers > before) == offloaded

    return check


def outcome(work):
    try:
        return work()
    except Exception as error:  # noqa: BLE001
        return type(error)


def test_every_mode(library, same):
    aes = library("Cipher.AES")
    for name in (name for name in MODES if hasattr(aes, f"MODE_{name}")):

        def work(name=name):
            cipher = aes.new(KEY, getattr(aes, f"MODE_{name}"), **MODES[name])
            method = next(filter(None, (getattr(cipher, it, None) for it in ENCRYPTING)))
            return method(DATA), cipher.__class__, getattr(cipher, "nonce", None)

        same(work)


ENCRYPTING = ("encrypt_and_digest", "seal", "encrypt")


@pytest.mark.parametrize("name", [*routes._HASHES, "HMAC", "CMAC"])
def test_every_hash(library, same, name):
    options = {
        "keccak": {"digest_bits": 256},
        "HMAC": {"key": KEY, "digestmod": library("Hash.SHA3_384")},
        "CMAC": {"key": KEY, "ciphermod": library("Cipher.AES")},
        **{each: {"key": KEY} for each in ("KMAC128", "KMAC256")},
    }.get(name, {})

    def work():
        hashed = library(f"Hash.{name}").new(**options)
        assert hashed.update(DATA) is hashed
        return hashed.read(40) if hasattr(hashed, "read") else hashed.digest(), hashed.__class__

    same(work)


def test_what_pycryptodome_builds_on_them(library, same):
    sha3, kdf, ecc = library("Hash.SHA3_256"), library("Protocol.KDF"), library("PublicKey.ECC")
    key = ecc.construct(curve="Ed448", seed=DATA[:57])
    signer = library("Signature.eddsa").new(key, "rfc8032")
    protection = {"protection": "PBKDF2WithHMAC-SHA3-256AndAES256-GCM", "passphrase": "p"}
    protection["prot_params"] = {"iteration_count": 1000}
    same(lambda: signer.sign(library("Hash.SHAKE256").new(DATA)))
    same(lambda: kdf.HKDF(KEY, 70, DATA, sha3))
    same(lambda: library("Hash.HMAC").new(KEY, DATA, sha3.new()).digest())
    same(
        lambda: (
            library("Hash.Poly1305")
            .new(key=KEY, nonce=KEY[:16], cipher=library("Cipher.AES"))
            .digest()
        )
    )
    same(lambda: ecc.import_key(key.export_key(format="DER", **protection), "p") == key)
    same(lambda: kdf.PBKDF2(KEY, DATA, 40, 9, hmac_hash_module=sha3), offloaded=False)
    same(
        lambda: library("Hash.HMAC").new(KEY, DATA, library("Hash.SHA256")).digest(),
        offloaded=False,
    )
    same(
        lambda: library("Hash.CMAC").new(KEY[:24], DATA, library("Cipher.DES3")).digest(),
        offloaded=False,
    )


def test_exceptions_are_the_library_s(library, same):
    aes = library("Cipher.AES")
    mistakes = [
        lambda: aes.new(KEY, aes.MODE_CTR, nonce=KEY[:15]).encrypt(bytes(5000)),
        lambda: aes.new(KEY, aes.MODE_GCM).decrypt_and_verify(DATA, KEY[:16]),
        lambda: aes.new(KEY, aes.MODE_CCM, msg_len=1).encrypt(DATA),
        lambda: aes.new(KEY, aes.MODE_CBC).encrypt("text"),
        lambda: aes.new(KEY, 16, tweak=KEY),
        lambda: aes.new(KEY[:5], aes.MODE_CBC),
        lambda: aes.new(aes.MODE_ECB, KEY),
        lambda: aes.new(KEY),
        lambda: hashlib.new("sha3_256", "text"),
        lambda: hashlib.new("sHaKe-_128"),
        lambda: hashlib.sha3_256(device=None),
        lambda: hmac.new("text", DATA, "sha3_256"),
        lambda: hmac.digest(KEY, None, "sha3_256"),
        lambda: pickle.dumps(hashlib.sha3_256()),
        lambda: copy.deepcopy(hashlib.sha3_256()),
    ]
    assert all(issubclass(outcome(each), Exception) for each in mistakes)
    same(lambda: [outcome(each) for each in mistakes])


def test_hashlib(same):
    class Holder:
        def work(self):
            type(self).make = hashlib.sha3_512  # which does not become a method
            hashed = self.make(DATA, usedforsecurity=False)
            return hashed.digest(), hashed.name, hashed.block_size, hashed.__class__

    same(Holder().work)
    same(lambda: hashlib.new("SHAKE128", data=DATA).hexdigest(200))
    same(lambda: hashlib.file_digest(io.BytesIO(DATA), "sha3_224").digest())
    same(lambda: pickle.loads(pickle.dumps(hashlib.shake_256))(DATA).digest(3))
    same(lambda: hashlib.new("sha256", DATA).digest(), offloaded=False)
    same(lambda: hashlib.pbkdf2_hmac("sha3_256", KEY, DATA, 9), offloaded=False)


@pytest.mark.parametrize(
    "digestmod", ["sha3_256", "SHA3-512", hashlib.sha3_384, lambda data=b"": hashlib.sha3_224(data)]
)
def test_hmac(same, digestmod):
    def work():
        mac = hmac.new(DATA * 2, KEY, digestmod)
        first, twin = mac.digest(), mac.copy()
        mac.update(DATA)
        return first, mac.hexdigest(), twin.digest(), type(mac), mac.name, mac.block_size

    same(work)
    same(lambda: hmac.digest(KEY, DATA, digestmod))


def test_hmac_of_a_module_and_of_another_hash(library, same):
    same(lambda: hmac.new(KEY, DATA, library("Hash.SHA3_256")).digest())
    same(lambda: hmac.new(KEY, DATA, hashlib.sha1).digest(), offloaded=False)


def test_names_taken_before_follow(same):
    same(lambda: sha3_256(DATA).digest())
    same(lambda: early_new(KEY, 1).encrypt(DATA))


def test_our_own_references_stay_in_software(same):
    namespace = {"__name__": "aesha3.bench.libraries", "hashlib": hashlib}
    same(lambda: eval("hashlib.sha3_256().digest()", namespace), offloaded=False)


def test_installations_nest_and_end_in_any_order(device):
    def state():
        return [
            id(it) for it in (sha3_256, hashlib.new, vars(hmac.HMAC)["__init__"], *sys.meta_path)
        ]

    before, expected = state(), sha3_256().digest()
    with aesha3.open() as other:
        first, second = aesha3.install(device), aesha3.install(other)
        kept, made = [hashlib.sha3_256], hashlib.sha3_256()
        first.undo()
        first.undo()
        assert sha3_256().digest() == expected
        second.undo()
        assert state() == before
        assert kept[0]().digest() == made.digest() == expected
        assert other.counters().transfers == 2
        assert {sha3_256: "found"}[kept[0]] == "found"


def test_a_module_imported_later_is_reached_and_released(script, python):
    done = python(script("""
        import aesha3
        with aesha3.install():
            from Crypto.Hash.SHA3_256 import new
            from Crypto.Hash import SHA3_256
            new().digest()
        new().digest()
        print(aesha3.default_device().counters().transfers, type(new).__name__)
        print(type(SHA3_256.__loader__).__name__, SHA3_256.__spec__.loader is SHA3_256.__loader__)
    """))  # fmt: skip
    assert done.stdout.split() == ["1", "function", "SourceFileLoader", "True"], done.stderr


def test_threads(same):
    def work():
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(lambda size: sha3_256(bytes(size)).digest(), range(60)))

    same(work)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_object_carries_on_in_a_forked_child(device):
    expected = early_new(KEY, 2, KEY[:16]).encrypt(DATA)
    with aesha3.install(device):
        cipher = early_new(KEY, 2, KEY[:16])
        start = cipher.encrypt(DATA[:32])
        if not (child := os.fork()):
            os._exit(outcome(lambda: start + cipher.encrypt(DATA[32:])) != expected)
        assert start + cipher.encrypt(DATA[32:]) == expected
    assert os.waitpid(child, 0)[1] == 0


def test_a_fault_is_an_error():
    backend = SimBackend(profiles.load(profiles.DEFAULT))
    with aesha3.Device(backend) as device, aesha3.install(device):
        for work in (lambda: sha3_256().digest(), lambda: hmac.digest(KEY, DATA, "sha3_256")):
            backend.inject(Channel.SEND, Fault.SLAVE_ERROR)
            with pytest.raises(aesha3.DmaError):
                work()
        device.close()
        with pytest.raises(aesha3.DeviceError, match="closed"):
            sha3_256().digest()


@pytest.mark.parametrize("profile", ["groestl", "keccak-basic", "base"])
def test_what_a_profile_lacks_stays_with_the_library(profile):
    aes = import_module("Crypto.Cipher.AES")

    def work():
        results = [sha3_256(DATA).digest(), hmac.digest(KEY, DATA, "sha3_256")]
        for name, options in MODES.items():
            one, other = (aes.new(KEY, getattr(aes, f"MODE_{name}"), **options) for _ in range(2))
            if hasattr(one, "seal"):
                results.append(other.unseal(one.seal(DATA)))
            elif hasattr(one, "decrypt_and_verify"):
                results.append(other.decrypt_and_verify(*one.encrypt_and_digest(DATA)))
            else:
                results += [one.encrypt(DATA), other.decrypt(DATA)]
        return results

    expected = work()
    with aesha3.open(profile) as device, aesha3.install(device):
        assert work() == expected
        assert device.counters().transfers > 0


@pytest.mark.parametrize("dma", [True, False])
def test_transfers_count_batches(dma):
    with aesha3.Device(SimBackend(profiles.load(profiles.DEFAULT), dma=dma)) as device:
        device.hash_many("sha3_256", [DATA] * 5)
        assert device.counters().transfers == 1
