import os
import random

import pytest


@pytest.fixture
def rng(request):
    """Seeded by the test's name and ``AESHA3_FUZZ_SEED``."""
    return random.Random(f"{request.node.name} {os.environ.get('AESHA3_FUZZ_SEED', '0')}")


@pytest.fixture
def effort():
    """How many times the quick run's cases to try. `make fuzz` raises it."""
    return int(os.environ.get("AESHA3_FUZZ_EFFORT", "1"))
