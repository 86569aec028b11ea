"""Writes encrypted web tokens, or reads them. The keys are random, so only reading can repeat."""

import hashlib
import random
import sys
from pathlib import Path

from jwcrypto import jwe, jwk

KEY = jwk.JWK(kty="oct", k="A" * 43)

_, action, path = sys.argv
if action == "write":
    tokens = []
    for cipher in ("A256GCM", "A128CBC-HS256"):
        token = jwe.JWE(random.Random(0).randbytes(30_000), {"alg": "A256KW", "enc": cipher})
        token.add_recipient(KEY)
        tokens.append(token.serialize(compact=True))
    Path(path).write_text("\n".join(tokens))
else:
    for text in Path(path).read_text().split():
        token = jwe.JWE()
        token.deserialize(text, KEY)
        print(len(token.payload), hashlib.sha256(token.payload).hexdigest())
