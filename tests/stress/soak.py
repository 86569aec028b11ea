"""Random public calls from eight threads, all checked against pycryptodome. `make soak` runs it.

The simulator stalls at random, and starts afresh with new values in its registers for each round.
"""

import argparse
import random
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from itertools import cycle

import numpy as np

import aesha3
import groestl_model
import keccak_model
from aesha3 import profiles
from aesha3.bench import libraries
from aesha3.sim import SimBackend

PROFILES = ["pynq-z2", "zcu104", "zcu104-multi", "zcu104-fast", "groestl", "base"]
THREADS = 8
ROUNDS = 24
MOST_GROWTH_MIB = 16
SHA3 = ["SHA3_224", "SHA3_256", "SHA3_384", "SHA3_512"]
TWELVE_ROUNDS = ["TurboSHAKE128", "TurboSHAKE256", "KangarooTwelve"]
KEY_SIZES = {"SIV": [32, 48, 64], "GCM_SIV": [16, 32]}
NONCE_SIZES = {
    "CCM": range(7, 14),
    "EAX": range(1, 40),
    "SIV": range(1, 40),
    "OCB": range(1, 16),
    "GCM_SIV": [12],
}


def both(name):
    return import_module(f"aesha3.{name}"), import_module(f"Crypto.{name}")


def size(rng, longest):
    return rng.randrange(rng.choice([20, 20, 300, longest]))


def key(rng):
    return rng.randbytes(rng.choice([16, 24, 32]))


def one_or_each(rng, items, make):
    """Return what to pass for a batch, which is one value or a list, and each item's value."""
    if rng.random() < 0.5:
        return (one := make()), [one] * len(items)
    each = [make() for _ in items]
    return each, each


def messages(rng, longest):
    count, length = rng.choice([1, 3, 40, 70]), size(rng, min(longest, 300))
    even = rng.random() < 0.4
    return [rng.randbytes(length if even else size(rng, longest)) for _ in range(count)]


def as_list_or_array(rng, call, items):
    if len(set(map(len, items))) > 1 or rng.random() < 0.5:
        return call(items)
    rows = np.frombuffer(b"".join(items), np.uint8).reshape(len(items), len(items[0]))
    return [bytes(row) for row in call(rows)]


def in_pieces(rng, cipher, reference, way, sizes):
    for length in sizes:
        data = bytearray(rng.randbytes(length))
        expected = getattr(reference, way)(data)
        getattr(cipher, way)(data, output=data)
        assert data == expected


def ecb(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    secret, way = key(rng), rng.choice(["encrypt", "decrypt"])
    data = rng.randbytes(size(rng, longest) & -16)
    expected = getattr(theirs.new(secret, theirs.MODE_ECB), way)(data)
    assert getattr(ours.new(secret, ours.MODE_ECB, device=device), way)(data) == expected


def ctr(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    secret, width = key(rng), rng.randint(2, 16)
    around, cut = rng.randbytes(16 - width), rng.randint(0, 16 - width)
    first = (256 ** rng.randint(0, width) - rng.randrange(4)) % 256**width
    counter = both("Util.Counter")[1].new(
        8 * width, around[:cut], around[cut:], first, little_endian=rng.random() < 0.5
    )
    cipher = ours.new(secret, ours.MODE_CTR, counter=counter, device=device)
    reference = theirs.new(secret, theirs.MODE_CTR, counter=counter)
    sizes = [size(rng, longest) for _ in range(rng.randint(1, 3))]
    in_pieces(rng, cipher, reference, "encrypt", sizes)


def either_way(device, rng):
    return rng.choice(["encrypt"] + ["decrypt"] * device.has_ecb_decryption)


def cbc(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    arguments, way = (key(rng), ours.MODE_CBC, rng.randbytes(16)), either_way(device, rng)
    cipher, reference = ours.new(*arguments, device=device), theirs.new(*arguments)
    sizes = [size(rng, longest) & -16 for _ in range(rng.randint(1, 3))]
    in_pieces(rng, cipher, reference, way, sizes)


def cbc_many(device, rng, longest):
    items = [message[: len(message) & -16] for message in messages(rng, longest)]
    given, keys = one_or_each(rng, items, lambda: key(rng))
    ivs, way, theirs = (
        [rng.randbytes(16) for _ in items],
        either_way(device, rng),
        both("Cipher.AES")[1],
    )
    expected = [
        getattr(theirs.new(secret, theirs.MODE_CBC, iv), way)(message)
        for secret, iv, message in zip(keys, ivs, items, strict=True)
    ]
    call = getattr(device, f"cbc_{way}_many")
    assert as_list_or_array(rng, lambda each: call(given, ivs, each), items) == expected


def feedback(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    mode, options = rng.choice([ours.MODE_CFB, ours.MODE_OFB]), {}
    if mode == ours.MODE_CFB:
        segment = rng.choice([1, 16, 16, rng.randint(2, 15)])
        options = {"segment_size": 8 * segment}
        longest = longest * segment // 16  # each segment takes a block
    arguments = key(rng), mode, rng.randbytes(16)
    pair = ours.new(*arguments, **options, device=device), theirs.new(*arguments, **options)
    sizes = [size(rng, longest) for _ in range(rng.randint(1, 3))]
    in_pieces(rng, *pair, rng.choice(["encrypt", "decrypt"]), sizes)


def openpgp(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    secret, iv, data = key(rng), rng.randbytes(16), rng.randbytes(size(rng, longest))
    sent = ours.new(secret, ours.MODE_OPENPGP, iv, device=device).encrypt(data)
    assert sent == theirs.new(secret, theirs.MODE_OPENPGP, iv).encrypt(data)
    assert ours.new(secret, ours.MODE_OPENPGP, sent[:18], device=device).decrypt(sent[18:]) == data


def xts(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    new = partial(ours.new, device=device), theirs.new
    secret, tweak = rng.randbytes(rng.choice([32, 64])), rng.randbytes(16)
    pair = (each(secret, ours.MODE_XTS, tweak=tweak) for each in new)
    sizes = [16 + size(rng, longest) & -16 for _ in range(rng.randint(0, 2))]
    in_pieces(rng, *pair, either_way(device, rng), [*sizes, 16 + size(rng, longest)])


def xts_many(device, rng, longest):
    items, way = [bytes(16) + each for each in messages(rng, longest)], either_way(device, rng)
    if rng.random() < 0.5:
        items = [each[: len(each) & -16] for each in items]
    secret, tweaks = rng.randbytes(rng.choice([32, 64])), [rng.randbytes(16) for _ in items]
    call = partial(getattr(device, f"xts_{way}_many"), secret, tweaks)
    expected = libraries.reference().xts_many(way, secret, tweaks, items)
    assert as_list_or_array(rng, call, items) == expected


def authenticated(mode, device, rng, longest):
    ours, theirs = both("Cipher.AES")
    secret = rng.randbytes(rng.choice(KEY_SIZES.get(mode, [16, 24, 32])))
    nonce = rng.randbytes(rng.choice(NONCE_SIZES[mode]))
    arguments, aad = (
        (secret, getattr(ours, f"MODE_{mode}"), nonce),
        rng.randbytes(size(rng, longest)),
    )
    plain = rng.randbytes(size(rng, min(longest, 65_536)))  # CCM's limit with the longest nonce

    def started(new, **options):
        cipher = new(*arguments, **options)
        cipher.update(aad)
        return cipher

    text, tag = started(theirs.new).encrypt_and_digest(plain)
    assert started(ours.new, device=device).encrypt_and_digest(plain) == (text, tag)
    if mode != "OCB" or device.has_ecb_decryption:
        assert started(ours.new, device=device).decrypt_and_verify(text, tag) == plain


def key_wrap(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    mode, length = rng.choice(
        [(ours.MODE_KW, 8 * rng.randint(2, 4)), (ours.MODE_KWP, 1 + size(rng, 20) % 32)]
    )
    secret, plain = key(rng), rng.randbytes(length)
    sealed = ours.new(secret, mode, device=device).seal(plain)
    assert sealed == theirs.new(secret, mode).seal(plain)
    if device.has_ecb_decryption:
        assert ours.new(secret, mode, device=device).unseal(sealed) == plain


def cmac(device, rng, longest):
    (ours, theirs), (our_aes, their_aes) = both("Hash.CMAC"), both("Cipher.AES")
    secret, head, tail = key(rng), *(rng.randbytes(size(rng, longest)) for _ in range(2))
    mac = ours.new(secret, head, our_aes, device=device)
    assert mac.copy().update(tail).digest() == theirs.new(secret, head + tail, their_aes).digest()
    assert mac.digest() == theirs.new(secret, head, their_aes).digest()


def keccak(device, rng, longest):
    ours, theirs = both("Hash.keccak")
    bits, items = rng.choice([224, 256, 384, 512]), messages(rng, longest)
    expected = [theirs.new(data=each, digest_bits=bits).digest() for each in items]
    assert as_list_or_array(rng, partial(device.hash_many, f"keccak_{bits}"), items) == expected
    assert ours.new(data=items[0], digest_bits=bits, device=device).digest() == expected[0]


def tuple_hash(device, rng, longest):
    ours, theirs = both(f"Hash.TupleHash{rng.choice([128, 256])}")
    options = {"digest_bytes": 8 + size(rng, 30), "custom": rng.randbytes(size(rng, 30))}
    items = [rng.randbytes(size(rng, longest)) for _ in range(rng.randint(0, 3))]
    expected = theirs.new(**options).update(*items).digest()
    assert ours.new(device=device, **options).update(*items).digest() == expected


def one_hash(device, rng, longest):
    ours, theirs = both(f"Hash.{rng.choice(SHA3)}")
    head, tail = rng.randbytes(size(rng, longest)), rng.randbytes(size(rng, longest))
    hashed = ours.new(head, device=device)
    assert hashed.copy().update(tail).digest() == theirs.new(head + tail).digest()
    assert hashed.digest() == theirs.new(head).digest()


def shake(device, rng, longest):
    ours, theirs = both(f"Hash.{rng.choice(['SHAKE128', 'SHAKE256', 'cSHAKE128', 'cSHAKE256'])}")
    data = rng.randbytes(size(rng, longest))
    options = {"custom": rng.randbytes(size(rng, 30))} if "cSHAKE" in ours.__name__ else {}
    xof, reference = ours.new(data, device=device, **options), theirs.new(data, **options)
    for length in (size(rng, longest) for _ in range(rng.choice([1, 1, 1, 3]))):
        assert xof.read(length) == reference.read(length)


def twelve_rounds(device, rng, longest):
    ours, theirs = both(f"Hash.{(name := rng.choice(TWELVE_ROUNDS))}")
    options = {"domain": rng.randint(1, 0x7F)}
    if name == "KangarooTwelve":
        options = {"custom": rng.randbytes(size(rng, 30))}
        longest = rng.choice([longest] * 9 + [30_000])  # a tree has leaves of 8 KiB
    xof, reference = ours.new(device=device, **options), theirs.new(**options)
    pieces = [rng.randbytes(size(rng, longest)) for _ in range(rng.randint(1, 3))]
    for piece in pieces:
        xof.update(piece)
    reference.update(b"".join(pieces))
    for length in (size(rng, 400) for _ in range(rng.choice([1, 1, 3]))):
        assert xof.read(length) == reference.read(length)


def hmac(device, rng, longest):
    ours, theirs = both("Hash.HMAC")
    our_hash, their_hash = both(f"Hash.{rng.choice(SHA3)}")
    secret, head, tail = (rng.randbytes(size(rng, longest)) for _ in range(3))
    mac = ours.new(secret, head, our_hash, device=device)
    assert mac.digest() == theirs.new(secret, head, their_hash).digest()
    mac = ours.new(secret, head, our_hash, device=device).update(tail)
    assert mac.digest() == theirs.new(secret, head + tail, their_hash).digest()


def kmac(device, rng, longest):
    ours, theirs = both(f"Hash.KMAC{rng.choice([128, 256])}")
    options = {"key": rng.randbytes(32 + size(rng, 30)), "data": rng.randbytes(size(rng, longest))}
    options["mac_len"] = 8 + size(rng, 30)
    assert ours.new(device=device, **options).digest() == theirs.new(**options).digest()


def hash_many(device, rng, longest):
    name, items = (
        rng.choice([*SHA3, "SHAKE128", "SHAKE256", *TWELVE_ROUNDS]),
        messages(rng, longest),
    )
    hashes = [both(f"Hash.{name}")[1].new(data=message) for message in items]
    if name in SHA3:
        length, expected = None, [each.digest() for each in hashes]
    else:
        length, lengths = one_or_each(rng, items, lambda: size(rng, 900))
        expected = [each.read(n) for each, n in zip(hashes, lengths, strict=True)]
    got = as_list_or_array(rng, lambda each: device.hash_many(name, each, length=length), items)
    assert got == expected


def hmac_many(device, rng, longest):
    name, items = rng.choice(SHA3), messages(rng, longest)
    given, keys = one_or_each(rng, items, lambda: rng.randbytes(size(rng, 30)))
    theirs, digestmod = both("Hash.HMAC")[1], both(f"Hash.{name}")[1]
    expected = [theirs.new(*pair, digestmod).digest() for pair in zip(keys, items, strict=True)]
    assert as_list_or_array(rng, lambda x: device.hmac_many(name, given, x), items) == expected


def kmac_many(device, rng, longest):
    name, items = rng.choice(["KMAC128", "KMAC256"]), messages(rng, longest)
    given, keys = one_or_each(rng, items, lambda: rng.randbytes(32 + size(rng, 30)))
    length, lengths = one_or_each(rng, items, lambda: 8 + size(rng, 30))
    theirs, custom = both(f"Hash.{name}")[1], rng.randbytes(size(rng, 30))
    expected = [
        theirs.new(key=secret, data=message, mac_len=n, custom=custom).digest()
        for secret, message, n in zip(keys, items, lengths, strict=True)
    ]
    call = partial(device.kmac_many, name, given, length=length, custom=custom)
    assert as_list_or_array(rng, call, items) == expected


def ctr_many(device, rng, longest):
    theirs, items = both("Cipher.AES")[1], messages(rng, longest)
    given, keys = one_or_each(rng, items, lambda: key(rng))
    counters = [rng.choice([rng.randbytes(16), b"\xff" * 16]) for _ in items]
    expected = [
        theirs.new(secret, theirs.MODE_CTR, nonce=b"", initial_value=counter).encrypt(message)
        for secret, counter, message in zip(keys, counters, items, strict=True)
    ]
    assert (
        as_list_or_array(
            rng, lambda x: device.ctr_many(given, counters, x, allow_reuse=True), items
        )
        == expected
    )


def ctr_hmac(device, rng, longest):
    name, keys, items = rng.choice(SHA3), (key(rng), rng.randbytes(33)), messages(rng, longest)
    nonces, aads = [rng.randbytes(12) for _ in items], [rng.randbytes(size(rng, 30)) for _ in items]
    aead = aesha3.aead.CtrHmac(*keys, digestmod=both(f"Hash.{name}")[0], device=device)
    expected = libraries.reference().encrypt_many(name, keys, nonces, items, aads)
    assert as_list_or_array(rng, lambda x: aead.encrypt_many(nonces, x, aads), items) == expected
    assert aead.decrypt_many(nonces, expected, aads) == items
    assert aead.encrypt(nonces[0], items[0], aads[0]) == expected[0]
    assert aead.decrypt(nonces[0], expected[0], aads[0]) == items[0]


def gcm(device, rng, longest):
    ours, theirs = both("Cipher.AES")
    arguments = key(rng), ours.MODE_GCM, rng.randbytes(rng.choice([12, 1 + size(rng, 30)]))
    cipher, reference = ours.new(*arguments, device=device), theirs.new(*arguments)
    aad, plain, secret = rng.randbytes(size(rng, longest)), b"", b""
    cipher.update(aad)
    for _ in range(rng.randint(0, 3)):
        data = rng.randbytes(size(rng, longest))
        plain, secret = plain + data, secret + cipher.encrypt(data)
    assert (secret, cipher.digest()) == reference.update(aad).encrypt_and_digest(plain)
    opener = ours.new(*arguments, device=device).update(aad)
    assert opener.decrypt_and_verify(secret, cipher.digest()) == plain


def gcm_many(device, rng, longest):
    items = messages(rng, longest)
    given, keys = one_or_each(rng, items, lambda: key(rng))
    nonces, aads = [rng.randbytes(12) for _ in items], [rng.randbytes(size(rng, 30)) for _ in items]
    aead = aesha3.aead.Gcm(given, device=device)
    expected = [
        libraries.reference().gcm_many(secret, [nonce], [message], [aad])[0]
        for secret, nonce, message, aad in zip(keys, nonces, items, aads, strict=True)
    ]
    assert as_list_or_array(rng, lambda x: aead.encrypt_many(nonces, x, aads), items) == expected
    assert aead.decrypt_many(nonces, expected, aads) == items


def other_hash(device, rng, longest):
    """pycryptodome has neither Grøstl nor Keccak-f[400], so the tests' models check them."""
    items = [rng.randbytes(size(rng, 150)) for _ in range(rng.randint(1, 3))]
    if device.default_hash.name == "groestl_256":
        assert device.hash_many("groestl_256", items) == list(map(groestl_model.digest, items))
    else:
        expected = [keccak_model.sponge(bytes(50), item, 18, 0x01, 20)[0] for item in items]
        assert device.hash_many("keccak_r144c256", items, length=20) == expected


def calls(device):
    """Return the calls that a device offers."""
    offered = [other_hash]
    if device.has_sha3:
        offered = [one_hash, shake, twelve_rounds, keccak, tuple_hash, hmac, kmac]
        offered += [hash_many, hmac_many, kmac_many] + [ctr_hmac] * device.has_aes
    if device.has_aes:
        offered += [cbc, cbc_many, ctr, ctr_many, feedback, openpgp, xts, xts_many, key_wrap, cmac]
        offered += [partial(authenticated, mode) for mode in ("CCM", "EAX", "SIV", "OCB")]
    with_ghash = [gcm, gcm_many, partial(authenticated, "GCM_SIV")]
    return offered + [ecb] * device.has_ecb_decryption + with_ghash * device.capabilities.ghash


def one_round(profile, jobs, seed):
    """Run at least that many jobs on a new simulator, and return their number."""
    backend = SimBackend(profiles.load(profile), length_bits=14 + 12 * (seed % 2), seed=seed)

    def work(rng):
        while device.counters().jobs < jobs:
            share = rng.choice([0, 0, 0.1, 0.5])
            with device.transport.turns.take():
                backend.stall(share * rng.random(), share, longest=rng.choice([1, 30]))
            for call in rng.choices(calls(device), k=8):
                call(device, rng, longest=rng.choice([300] * 300 + [70_000]))

    with aesha3.Device(backend) as device, ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(work, (random.Random(f"{seed} {thread}") for thread in range(THREADS))))
        assert backend.violations == []
        return device.counters().jobs


def peak_mib():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--profile", action="append")
    args = parser.parse_args()
    start, done, peaks = time.monotonic(), 0, []
    for number, profile in zip(range(ROUNDS), cycle(args.profile or PROFILES)):
        done += one_round(profile, args.jobs // ROUNDS, ROUNDS * args.seed + number)
        peaks.append(peak_mib())
        print(
            f"{done:,} jobs, {time.monotonic() - start:.0f} s, peak {peaks[-1]:.0f} MiB", flush=True
        )
    growth = peaks[-1] - peaks[ROUNDS // 2]
    if growth > MOST_GROWTH_MIB:
        sys.exit(f"memory grew by {growth:.0f} MiB over the second half")
    print("Every result matched pycryptodome.")


if __name__ == "__main__":
    main()
