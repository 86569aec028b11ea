"""A PYNQ image in a folder, with the RTL as its fabric, and C programs that run on it."""

import ctypes
import fcntl
import json
import mmap
import os
import socketserver
import struct
import subprocess
import threading
from array import array
from contextlib import ExitStack, suppress
from pathlib import Path

from aesha3 import DeviceError, profiles
from aesha3.board import handoff, lock, record
from aesha3.device import Device
from aesha3.sim import Channel, SimBackend

HERE = Path(__file__).resolve().parent
LIBRARY = HERE.parents[1] / "sw/c"

CORE, DMA, SPAN = 0xA000_0000, 0xA001_0000, 4096  # above 2 GiB, as on a ZCU104
FINGERPRINT = "5" * 40
CACHEABLE = 1 << 24
REQUESTS = ("read", "write", "open", "allocate", "free", "flush", "invalidate")  # as in wire.h
FLOCK = struct.Struct("hhqqi0q")


class Wire(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # the program was killed
            while words := self.rfile.read(32):
                request, *arguments = struct.unpack("4Q", words)
                answer = self.server.board.serve(REQUESTS[request], *arguments)
                self.wfile.write(struct.pack("q", answer))


class Board:
    """Has our overlay loaded and recorded. Whatever would harm a real one lands in `violations`."""

    def __init__(self, folder, build, *, dma=True, coherent=False, length_bits=26):
        self.folder, self.build = folder, build
        self.sim = SimBackend(
            profiles.load(profiles.DEFAULT),
            dma=dma,
            length_bits=length_bits,
            coherent=set(Channel) if coherent else (),
        )
        self.log, self.violations, self.programs, self.memories = [], [], [], {}
        self.answers = {}
        """Requests that do nothing, and what each answers."""
        self.after_write = lambda: None
        self._devices = ExitStack()

        for name in ("run", "pynq", "dev/dri", "sys/class/fpga_manager/fpga0"):
            (folder / name).mkdir(parents=True)
        (folder / "dev/dri/renderD128").touch()
        with (folder / "dev/mem").open("wb") as memory:
            for base in (CORE, DMA):
                memory.seek(base)
                array("I", range(base, base + SPAN, 4)).tofile(memory)
        self.state = folder / "sys/class/fpga_manager/fpga0/state"
        self.state.write_text("operating\n")
        self.pynq_record = folder / "pynq/global_pl_state.json"
        self.load(FINGERPRINT)
        self._lock_file = os.open(lock.PATH, os.O_RDWR | os.O_CREAT)
        self._dma = handoff.Dma(DMA, length_bits, 32) if dma else None
        self.record(coherent=coherent)

        self._server = socketserver.ThreadingUnixStreamServer(str(folder / "board"), Wire)
        self._server.board, self._server.daemon_threads = self, True
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def announce(self, fingerprint, bitfile="/overlays/aesha3.bit"):
        """Record a design as pynq does, before it loads it."""
        state = {"bitfile_name": bitfile, "bitfile_hash": fingerprint, "psddr": {}}
        self.pynq_record.write_text(json.dumps(state))

    def load(self, fingerprint, **names):
        self.announce(fingerprint, **names)
        self.has_our_design = fingerprint == FINGERPRINT
        self.sim.hard_reset()
        self.sim.run(100)

    def record(self, *, coherent):
        instance = handoff.Instance("aesha3_0", CORE, {}, self._dma, None, 1e8, 6e8, coherent)
        record.write(instance, FINGERPRINT, self.pynq_record, coherent=coherent)

    def start(self, *, user=0, owner=0, xrt=True, inotify=True):
        variables = {
            "STAND_IN_USER": str(user),
            "STAND_IN_OWNER": str(owner),
            "STAND_IN_INOTIFY": str(int(inotify)),
            "LD_LIBRARY_PATH": str(self.build / ("xrt" if xrt else "not-xrt")),
        }
        self.programs.append(Program(self, variables))
        return self.programs[-1]

    def opened(self, **options):
        program = self.start(**options)
        assert program("open") == "ok"
        return program

    def python_device(self):
        """Open the Python driver on the same fabric, under the lock as on a board."""
        shared = lock.board_lock()
        self.sim.sessions = range(shared.session(), shared.session() + 1)
        self.sim.acquire, self.sim.release = shared.new_owner()
        self._devices.enter_context(device := Device(self.sim))
        return device

    def is_locked(self, start=0, length=1):
        asked = FLOCK.pack(fcntl.F_WRLCK, 0, start, length, 0)
        kind, *_ = FLOCK.unpack(fcntl.fcntl(self._lock_file, fcntl.F_OFD_GETLK, asked))
        return kind != fcntl.F_UNLCK

    def requests(self, *names):
        return [entry for entry in self.log if entry[0] in names]

    def shut_down(self):
        for program in self.programs:
            program.end()
        self._devices.close()
        self._server.shutdown()
        self._server.server_close()
        os.close(self._lock_file)

    def serve(self, request, *arguments):
        self.log.append((request, *arguments))
        if request in self.answers:
            return self.answers[request]
        try:
            return getattr(self, f"_{request}")(*arguments) or 0
        except (AssertionError, KeyError, ValueError, DeviceError) as error:
            self.violations.append(f"{request}{arguments}: {error!r}")
            return -1

    def _register(self, address):
        assert self.has_our_design, "nothing answers here, so a board would hang"
        assert self.is_locked(), "the bus was used without the lock"
        offset = address % SPAN
        return {CORE: self.sim.core, DMA: self.sim.dma}[address - offset], offset // 4

    def _read(self, address, *_):
        block, word = self._register(address)
        return block[word]

    def _write(self, address, value, _):
        block, word = self._register(address)
        block[word] = value
        self.after_write()

    def _open(self, index, *_):
        assert index == 0

    def _allocate(self, size, flags, group):
        assert (flags, group) == (CACHEABLE, 0)
        memory = self.sim.allocate(size)
        with (self.folder / f"cache-{memory.address}").open("w+b", buffering=0) as file:
            file.write(b"\xa5" * size)
            memory.view = memoryview(mmap.mmap(file.fileno(), size))
        memory._first_byte = ctypes.c_char.from_buffer(memory.view)  # the program's mapping
        memory.flush(0, size)
        self.memories[memory.address] = memory
        return memory.address

    def _free(self, address, *_):
        memory = self.memories.pop(address)
        self.left_in_ddr = self.sim.dma_contents()[address]
        memory.free()

    def _flush(self, address, offset, size):
        self.memories[address].flush(offset, size)

    def _invalidate(self, address, offset, size):
        self.memories[address].invalidate(offset, size)


class Program:
    """program.c. Calling it sends a command and returns the answer."""

    def __init__(self, board, variables):
        self.process = subprocess.Popen(
            [board.build / "program"],
            cwd=board.folder,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.expected_status = 0

    def __call__(self, command):
        self.send(command)
        return self.receive()

    def send(self, command):
        print(command, file=self.process.stdin, flush=True)

    def receive(self):
        return self.process.stdout.readline().removesuffix("\n")

    def kill(self):
        self.expected_status = -9
        self.process.kill()
        self.process.wait()

    def end(self):
        self.process.stdin.close()
        self.process.stdout.close()
        return self.process.wait(30)
