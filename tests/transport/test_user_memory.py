"""What is left in memory from `dev.allocate`, where a board cannot look."""

import subprocess
import sys

SIZE = 70_000


def test_the_zeros_reach_the_dmas_side(dev, monkeypatch):
    buffer, seen = dev.allocate(SIZE), []
    buffer.fill(0xA5)
    memory, _ = dev.transport.user_memory._find(memoryview(buffer))
    memory.flush(0, SIZE)
    free = memory.free
    monkeypatch.setattr(
        memory, "free", lambda: (seen.append(dev.backend.dma_contents()[memory.address]), free())
    )
    del buffer
    assert [each[:SIZE] for each in seen] == [bytes(SIZE)]


_FORK_AND_EXIT = """
import atexit, mmap, os, sys, types
from aesha3.driver.user_memory import UserMemory

with open(sys.argv[1], "r+b") as file:
    memory = types.SimpleNamespace(view=memoryview(mmap.mmap(file.fileno(), 0)), free=int)
atexit.register(lambda: print(bytes(buffer).decode()))
buffer = UserMemory(types.SimpleNamespace(dma=None, allocate={6: memory}.get)).allocate(6)
if not os.fork():
    del buffer
    os._exit(0)
os.wait()
"""


def test_shared_pages_are_zeroed_after_the_exit_handlers_and_never_by_a_child(tmp_path):
    (pages := tmp_path / "pages").write_bytes(b"secret")
    command = sys.executable, "-W", "ignore", "-c", _FORK_AND_EXIT, pages
    done = subprocess.run(command, capture_output=True, check=True)
    assert (done.stdout, done.stderr, pages.read_bytes()) == (b"secret\n", b"", bytes(6))
