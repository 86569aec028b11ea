"""Tells the C library where the IP is, since only Python reads the ``.hwh``.

``sw/c/ports/linux_design.c`` reads the record. It lies beside the lock, so a reboot removes it.
Change it only while holding the board.
"""

from __future__ import annotations

import os
import tempfile
import warnings
from pathlib import Path

from aesha3.board import lock
from aesha3.board.handoff import Dma, Instance

_FORMAT = 1
_NO_DMA = Dma(address=0, length_bits=0, address_bits=0)


def path() -> Path:
    return lock.PATH.with_suffix(".design")


def write(instance: Instance, fingerprint: str, pynq_record: Path, *, coherent: bool) -> None:
    """Describe an instance that has passed its self-test.

    That holds for as long as the file `pynq_record` has the bitstream's `fingerprint`.
    """
    dma = instance.dma or _NO_DMA
    fields = {
        "format": _FORMAT,
        "fingerprint": fingerprint,
        "pynq_record": pynq_record.absolute(),
        "registers": hex(instance.address),
        "dma": hex(dma.address),
        "dma_length_bits": dma.length_bits,
        "dma_address_bits": dma.address_bits,
        "coherent": int(coherent),
    }
    text = "".join(f"{name}={value}\n" for name, value in fields.items())
    try:
        with tempfile.TemporaryDirectory(dir=path().parent) as folder:
            draft = Path(folder, "design")
            draft.write_bytes(os.fsencode(text))
            draft.chmod(0o644)  # C refuses a record that others could have changed
            draft.replace(path())
    except OSError as error:
        message = f"C programs will not find the design: cannot write {path()}: {error.strerror}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)


def remove() -> None:
    path().unlink(missing_ok=True)
