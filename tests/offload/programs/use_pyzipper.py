"""Writes an AES-256 zip file, or reads one. The salt is random, so only the reading can repeat."""

import hashlib
import random
import sys

import pyzipper

_, action, path = sys.argv
if action == "write":
    with pyzipper.AESZipFile(path, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(b"open sesame")
        for size in (0, 17, 300_000):
            archive.writestr(f"{size}.bin", random.Random(size).randbytes(size))
else:
    with pyzipper.AESZipFile(path) as archive:
        archive.setpassword(b"open sesame")
        for name in archive.namelist():
            print(name, hashlib.sha256(archive.read(name)).hexdigest())
