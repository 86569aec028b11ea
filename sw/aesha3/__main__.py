"""``python -m aesha3``."""

import sys

from aesha3.cli import main

sys.exit(main())
