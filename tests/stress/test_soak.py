import pytest
import soak


@pytest.mark.parametrize(("seed", "profile"), list(enumerate(soak.PROFILES)))
def test_a_short_soak(seed, profile):
    assert soak.one_round(profile, 4000, seed) >= 4000
