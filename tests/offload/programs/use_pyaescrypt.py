"""Writes an AES Crypt file, or reads one. The keys are random, so only the reading can repeat."""

import hashlib
import io
import random
import sys
from pathlib import Path

import pyAesCrypt

_, action, path = sys.argv
if action == "write":
    with Path(path).open("wb") as file:
        pyAesCrypt.encryptStream(io.BytesIO(random.Random(0).randbytes(300_000)), file, "sesame")
else:
    with Path(path).open("rb") as file:
        pyAesCrypt.decryptStream(file, plain := io.BytesIO(), "sesame")
    print(len(plain.getvalue()), hashlib.sha256(plain.getvalue()).hexdigest())
