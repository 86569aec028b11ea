"""The profiles of every suite that builds a simulator for each. `make test-profiles` has all."""

import os

from aesha3 import profiles

# Every stream width; shared, separate and no AES; one slot and many; every kind of hash.
NAMES = ["pynq-z2", "zcu104", "zcu104-multi", "zcu104-fast", "keccak-basic", "base", "groestl"]
if os.environ.get("AESHA3_TEST_PROFILES") == "all":
    NAMES = profiles.names()
