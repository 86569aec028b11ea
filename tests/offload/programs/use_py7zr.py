"""Writes an encrypted 7z file, or reads one. The IV is random, so only the reading can repeat."""

import hashlib
import random
import sys
import tempfile
from pathlib import Path

import py7zr

_, action, path = sys.argv
if action == "write":
    with py7zr.SevenZipFile(path, "w", password="open sesame", header_encryption=True) as archive:
        for size in (17, 300_000):
            archive.writestr(random.Random(size).randbytes(size), f"{size}.bin")
else:
    with tempfile.TemporaryDirectory() as folder:
        with py7zr.SevenZipFile(path, password="open sesame") as archive:
            archive.extractall(folder)
        for file in sorted(Path(folder).iterdir()):
            print(file.name, hashlib.sha256(file.read_bytes()).hexdigest())
