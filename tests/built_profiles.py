"""The profiles of every suite that builds a simulator for each. `make test-profiles` has all."""

import os

from aesha3 import profiles

# Both stream widths; shared, separate and no AES; one slot and many.
NAMES = ["pynq-z2", "zcu104", "zcu104-multi", "keccak-basic"]
if os.environ.get("AESHA3_TEST_PROFILES") == "all":
    NAMES = profiles.names()
