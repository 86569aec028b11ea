"""What a planted Python mutant asks. With all of them off, it notes which test reached which."""

import functools
import os
from pathlib import Path

REACHED = Path(__file__).with_name("reached.txt")


def is_on(number):
    chosen = int(os.environ["AESHA3_MUTANT"])
    if not chosen:
        _note(number, os.environ.get("PYTEST_CURRENT_TEST", ""))
    return chosen == number


@functools.cache
def _note(number, test):
    # In a file, because tests start other processes.
    with REACHED.open("a") as file:
        print(number, test.rpartition(" ")[0], file=file)
