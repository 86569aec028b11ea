"""SHA-3 and SHAKE. Expected values are hashlib's unless a test gives its own."""

import hashlib

import pytest

import reference
from aesha3.Hash import SHA3_256, SHA3_512
from ours import hash_module, new_hash, output
from reference import HASHES, noise

each_hash = pytest.mark.parametrize("name", HASHES)
each_sha3 = pytest.mark.parametrize("name", [name for name in HASHES if "sha3" in name])
each_shake = pytest.mark.parametrize("name", [name for name in HASHES if "shake" in name])


def rate_of(name):
    return hashlib.new(name).block_size


def test_padding_is_that_of_sha3_and_not_of_keccak(device):
    assert SHA3_256.new(device=device).hexdigest().startswith("a7ffc6f8")
    assert SHA3_512.new(bytes(71), device=device).hexdigest().startswith("cd874171")


@each_hash
def test_attributes(device, name):
    ours, theirs = new_hash(device, name), reference.hash_module(name).new()
    assert ours.oid == theirs.oid
    if "sha3" in name:
        assert ours.digest_size == hash_module(name).digest_size == theirs.digest_size
        assert ours.block_size == rate_of(name)


@each_hash
def test_every_length_to_past_two_blocks(device, name):
    data = bytes(range(256)) * 2
    for length in range(2 * rate_of(name) + 2):
        hashed = new_hash(device, name, data[:length])
        assert output(hashed, 32) == reference.digest(name, data[:length], 32), length


@each_hash
def test_long_updates_among_short_ones(device, name):
    ours, data = new_hash(device, name), b""
    for size in (15_000, 150, 150, 65_000, 1, 0, 800_000, 7):
        part = noise(size, seed=len(data))
        assert ours.update(part) is ours
        data += part
        assert output(ours.copy(), 32) == reference.digest(name, data, 32), len(data)


@each_hash
def test_a_long_update_that_ends_at_or_beside_a_block(device, name):
    for extra in (-1, 0, 1):
        data = noise(1000 * rate_of(name) + extra)
        assert output(new_hash(device, name, data), 32) == reference.digest(name, data, 32)


@each_hash
def test_buffers_are_read_at_the_call(device, name):
    for size in (40, 70_000):
        data = bytearray(noise(size))
        ours = new_hash(device, name, data).update(memoryview(data).cast("I"))
        data[:] = b""
        assert output(ours, 32) == reference.digest(name, 2 * noise(size), 32)


@each_hash
def test_new_starts_afresh(device, name):
    assert output(new_hash(device, name, b"old").new(b"abc"), 9) == reference.digest(
        name, b"abc", 9
    )


@each_sha3
def test_digest_repeats_and_a_copy_takes_more(device, name):
    ours = new_hash(device, name, b"ab")
    assert ours.digest() == ours.digest() == reference.digest(name, b"ab")
    assert ours.hexdigest() == ours.digest().hex()
    assert ours.copy().update(b"c").digest() == reference.digest(name, b"abc")


@each_sha3
def test_update_after_digest_when_asked_for(device, name):
    ours = hash_module(name).new(data=b"ab", update_after_digest=True, device=device)
    assert ours.digest() == reference.digest(name, b"ab")
    assert ours.update(b"c").digest() == reference.digest(name, b"abc")


@each_shake
def test_reads_continue_the_stream(device, name):
    rate = rate_of(name)
    for sizes in ([0, 1, 0, 5], [rate - 1, 1, 1], [rate, rate, 5000, 3], [5, 800_000, 5]):
        ours = new_hash(device, name, b"seed")
        reads = [ours.read(size) for size in sizes]
        assert [len(read) for read in reads] == sizes
        assert b"".join(reads) == reference.digest(name, b"seed", sum(sizes))


@each_shake
def test_a_copy_reads_on_by_itself(device, name):
    ours, stream = new_hash(device, name, b"seed"), reference.digest(name, b"seed", 5000)
    ours.read(10)
    twin = ours.copy()
    assert ours.read(4990) == stream[10:]
    assert twin.read(500) == stream[10:510]
