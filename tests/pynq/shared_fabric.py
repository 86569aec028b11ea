"""One simulator in a process of its own, which several others use as their board's fabric."""

import threading
from multiprocessing.managers import BaseManager

from host_simulator import Channel, Fault, SimBackend


class Fabric:
    """The server's side. What a killed client has started and allocated stays, as on a board."""

    def __init__(self):
        self.lock = threading.Lock()
        self.sim = None
        self.memories = {}

    def do(self, name, *arguments):
        with self.lock:
            return getattr(self, name)(*arguments)

    def load(self, profile, length_bits):
        self.sim = SimBackend(profile, length_bits=length_bits)

    def read(self, block, word):
        return getattr(self.sim, block)[word]

    def write(self, block, word, value):
        getattr(self.sim, block)[word] = value

    def allocate(self, size):
        memory = self.sim.allocate(size)
        self.memories[memory.address] = memory
        return memory.address

    def sync(self, function, address, offset, cached):
        memory, part = self.memories[address], slice(offset, offset + len(cached))
        memory.view[part] = cached
        getattr(memory, function)(offset, len(cached))
        return bytes(memory.view[part])

    def hang(self):
        self.sim.inject(Channel.RECEIVE, Fault.HANG)

    def violations(self):
        return self.sim.violations


class Server(BaseManager):
    pass


Server.register("Fabric", Fabric, exposed=["do"])


class Registers:
    def __init__(self, do, block):
        self.do, self.block = do, block

    def __getitem__(self, word):
        return self.do("read", self.block, word)

    def __setitem__(self, word, value):
        self.do("write", self.block, word, value)


class Memory:
    def __init__(self, do, size):
        self.do, self.address, self.view = do, do("allocate", size), memoryview(bytearray(size))

    def flush(self, offset, size):
        self.sync("flush", offset, size)

    def invalidate(self, offset, size):
        self.view[offset : offset + size] = self.sync("invalidate", offset, size)

    def sync(self, function, offset, size):
        cached = bytes(self.view[offset : offset + size])
        return self.do("sync", function, self.address, offset, cached)

    def free(self):
        pass  # a finaliser could interrupt another request


class Client:
    """Stands where a `SimBackend` would. A forked child gets a connection of its own."""

    def __init__(self, fabric):
        self.do = fabric.do
        self.core, self.dma = Registers(self.do, "core"), Registers(self.do, "dma")

    def load(self, profile, *, length_bits, coherent):
        self.do("load", profile, length_bits)  # never coherent: it cannot see a client's memory
        return self

    def allocate(self, size):
        return Memory(self.do, size)

    @property
    def violations(self):
        return self.do("violations")
