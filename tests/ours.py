"""Our hashes by hashlib's names, so that one test serves SHA-3 and SHAKE."""

import reference


def hash_module(name):
    return reference.hash_module(name, "aesha3.Hash")


def new_hash(device, name, data=None):
    return hash_module(name).new(data, device=device)


def output(hashed, length=None):
    """SHAKE needs a length, and the others ignore it."""
    return hashed.read(length) if hasattr(hashed, "read") else hashed.digest()
