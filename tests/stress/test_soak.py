import pytest
import soak


@pytest.mark.parametrize(("profile", "seed"), [("pynq-z2", 0), ("zcu104", 1), ("zcu104-multi", 2)])
def test_a_short_soak(profile, seed):
    assert soak.one_round(profile, 4000, seed) >= 4000
