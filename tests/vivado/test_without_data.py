"""The name checks need the public test data, and must not weaken in silence."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ONE_BUILD = f"{Path(__file__).with_name('test_build.py')}::test_an_old_version_is_refused"


@pytest.mark.parametrize(("required", "status"), [("0", 0), ("1", 1)])
def test_a_run_says_that_names_are_not_checked(tmp_path, required, status):
    settings = {"AESHA3_TEST_DATA": str(tmp_path), "AESHA3_REQUIRE_TEST_DATA": required}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", ONE_BUILD],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == status
    assert "are not checked against real designs" in run.stdout
