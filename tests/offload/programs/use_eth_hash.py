"""Hashes with Ethereum's Keccak-256, at once and in pieces."""

from eth_hash.auto import keccak

for size in (0, 135, 136, 100_000):
    print(keccak(bytes(size)).hex())
preimage = keccak.new(b"transfer(")
print(preimage.digest().hex())
preimage.update(b"address,uint256)")
print(preimage.copy().digest().hex(), preimage.digest().hex())
