"""OpenSSL's users get the default provider's results under `aesha3 exec`, and from the device."""

import random
import re
import subprocess
import sys

import pytest

SIZE = 20_000
KEY = bytes(range(64)).hex()
HASHES = ["SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE128", "SHAKE256"]


@pytest.fixture
def agree(tmp_path, execute):
    """Runs a command by itself and on the device, and returns each algorithm's bytes."""
    (tmp_path / "data").write_bytes(random.Random(0).randbytes(SIZE))

    def start(*command):
        alone = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        ours = execute(*command)
        assert ours.returncode == 0, ours.stderr
        assert ours.stdout == alone.stdout != ""
        return ours.bytes

    return start


def shell(*lines):
    return "bash", "-euc", "set -o pipefail\n" + "\n".join(lines)


def at_least(counted, least):
    """Padding, keys and output add a little."""
    assert counted.keys() == least.keys()
    assert {name: n for name, n in counted.items() if not 0 <= n - least[name] < 1024} == {}


def test_dgst(agree):
    lines = [f"openssl dgst -{name} {'-xoflen 300' * ('SHAKE' in name)} data" for name in HASHES]
    at_least(agree(*shell(*lines, "openssl dgst -sha256 data")), dict.fromkeys(HASHES, SIZE))


def test_enc_both_ways(agree):
    lines, names = [], []
    for bits in (128, 192, 256):
        for mode in ("ECB", "CBC", "CTR", "CFB", "OFB"):
            names.append(f"AES-{bits}-{mode}")
            enc = f"openssl enc -{names[-1]} -K {KEY[: bits // 4]} -iv {KEY[-32:]} -bufsize 7001"
            lines += [f"{enc} -in data -out secret", f"{enc} -d -in secret | cmp - data"]
            lines += ["cksum secret"]
    counted = agree(*shell(*lines))
    at_least(
        {name.removesuffix("128"): n for name, n in counted.items()}, dict.fromkeys(names, 2 * SIZE)
    )


def test_mac(agree):
    mac = f"openssl mac -in data -macopt hexkey:{KEY[:32]}"
    lines = [f"{mac} -digest SHA3-256 HMAC", f"{mac} -cipher AES-128-CBC CMAC"]
    lines += [f"{mac} -cipher AES-128-GCM -macopt hexiv:{KEY[:24]} GMAC"]
    counted = agree(*shell(*lines))
    at_least(counted, dict.fromkeys(["SHA3-256", "AES-128-CBC", "AES-128-GCM"], SIZE))


def test_speed_counts_what_the_device_did(execute):
    names = ["AES-128-CTR", "AES-256-GCM", "SHA3-256"]
    speed = "openssl speed -mr -elapsed -seconds 1 -bytes 1024 -evp"
    done = execute(*shell(*(f"{speed} {name} &" for name in names), "wait"))
    runs = re.findall(r"\+R:(\d+):([\w-]+):", done.stderr)
    claimed = {name.upper(): 1024 * int(count) for count, name in runs}
    assert sorted(claimed) == names, done.stderr
    for name, size in claimed.items():
        assert done.bytes[name] >= size > 0


# The server binds a port that the system chooses, and names it. Arguments: the client's options,
# and the server's and the client's OPENSSL_CONF.
TLS = """
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -nodes \\
  -keyout key.pem -out certificate.pem 2>/dev/null
exec 3< <(${2:+env $2} openssl s_server -accept 127.0.0.1:0 -naccept 1 -WWW \\
  -key key.pem -cert certificate.pem)
trap "kill $! 2>/dev/null || true" EXIT
while read -r word address <&3; do [[ $word != ACCEPT ]] || break; done
echo GET /data HTTP/1.0 | ${3:+env $3} openssl s_client -connect "$address" -quiet $1 >page
tail -c 20000 page | cmp - data
cat <&3 >/dev/null
"""
SOFTWARE = "-u OPENSSL_CONF"


@pytest.mark.parametrize(
    ("options", "algorithm"),
    [
        ("-tls1_3 -ciphersuites TLS_AES_256_GCM_SHA384", "AES-256-GCM"),
        ("-tls1_2 -no_ticket -cipher ECDHE-ECDSA-AES128-GCM-SHA256", "AES-128-GCM"),
        ("-tls1_2 -no_ticket -cipher ECDHE-ECDSA-AES128-SHA256", "AES-128-CBC"),
        ("-tls1_2 -no_ticket -no_etm -cipher ECDHE-ECDSA-AES256-SHA384", "AES-256-CBC"),
    ],
)
def test_tls_with_the_device_at_either_end(execute, tmp_path, options, algorithm):
    (tmp_path / "data").write_bytes(random.Random(0).randbytes(SIZE))
    (tmp_path / "tls.sh").write_text(TLS)
    ends = [f"'' '{SOFTWARE}'", f"'{SOFTWARE}' ''", "'' ''"]
    done = execute(*shell(*(f"bash -eu tls.sh '{options}' {each}" for each in ends)))
    assert done.returncode == 0, done.stderr
    assert 4 * SIZE <= done.bytes[algorithm] < 5 * SIZE


def test_hashlib_and_hmac(agree, script):
    program = script("""
        import hashlib, hmac
        data = open("data", "rb").read()
        first = hashlib.sha3_256(data[:7])
        twin = first.copy()
        twin.update(data[7:])
        print(first.hexdigest(), twin.hexdigest(), hashlib.shake_128(data).hexdigest(200))
        print(hmac.digest(b"key", data, "sha3_512").hex(), hashlib.sha256(data).hexdigest())
    """)
    names = ["SHA3-256", "SHAKE128", "SHA3-512"]
    at_least(agree(sys.executable, program), dict.fromkeys(names, SIZE))


def test_cryptography_with_the_openssl_that_it_carries(agree, script):
    program = script("""
        import zlib
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives import hashes
        from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes
        data, key, iv = open("data", "rb").read(), bytes(range(32)), bytes(range(16))
        for mode in (modes.CBC(iv), modes.CTR(iv), modes.XTS(iv)):
            cipher = Cipher(algorithms.AES(key), mode)
            secret = cipher.encryptor().update(data)
            print(zlib.crc32(secret), cipher.decryptor().update(secret) == data)
        gcm = aead.AESGCM(key)
        secret = gcm.encrypt(iv[:12], data, b"header")
        print(zlib.crc32(secret), gcm.decrypt(iv[:12], secret, b"header") == data)
        try:
            gcm.decrypt(iv[:12], secret[-17:], b"header")
        except InvalidTag:
            print("refused")
        digest = hashes.Hash(hashes.SHA3_384())
        digest.update(data + data)
        print(digest.finalize().hex())
    """)
    names = ["AES-256-CBC", "AES-256-CTR", "AES-128-XTS", "AES-256-GCM", "SHA3-384"]
    at_least(agree(sys.executable, program), dict.fromkeys(names, 2 * SIZE))
