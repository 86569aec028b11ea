"""Runs a program as a child that gets our streams and signals, and collects its ledger."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from aesha3.offload import ledger

_FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
_PASSED_ON = (*_FROM_KEYBOARD, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)


class StartError(OSError):
    """The command could not be started."""


def run(
    command: Sequence[str], variables: Mapping[str, str | None]
) -> tuple[int, list[ledger.Record]]:
    """Return the exit status as a shell gives it, and the records of all the processes.

    A variable that is None is taken out of the environment.
    """
    with tempfile.TemporaryDirectory(prefix="aesha3-", ignore_cleanup_errors=True) as folder:
        changed = {**os.environ, **variables, "AESHA3_LEDGER": folder}
        environment = {name: value for name, value in changed.items() if value is not None}
        try:
            child = subprocess.Popen(command, env=environment, close_fds=False)
        except OSError as error:
            raise StartError(error.errno, error.strerror) from error
        status = _wait(child)
        return 128 - status if status < 0 else status, list(ledger.read(Path(folder)))


def _wait(child: subprocess.Popen[bytes]) -> int:
    def pass_on(number: int, _: object) -> None:
        if number not in _FROM_KEYBOARD or not _has_keyboard():  # which signals the child too
            child.send_signal(number)

    with ExitStack() as stack:
        for number in _PASSED_ON:
            stack.callback(signal.signal, number, signal.signal(number, pass_on))
        return child.wait()


def _has_keyboard() -> bool:
    try:
        with Path(os.ctermid()).open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
