"""The pynq back end, through unmodified pynq. `make test-pynq` runs these."""

import gc
import hashlib
import mmap
import multiprocessing
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import simulated_board
from board_checks import KEY, check, ours
from board_fixtures import *  # noqa: F403
from host_simulator import Channel, Fault
from pynq import PL, Interrupt, Overlay

import aesha3
import reference
from aesha3 import DeviceError, profiles, self_test
from aesha3.board import backend, changes, fabric, record
from aesha3.Cipher import AES
from aesha3.cli import main
from aesha3.driver import dma
from aesha3.Hash import SHA3_256
from reference import noise


def in_child(work):
    """Run `work` in a forked process, and return its error's text or None."""
    reader, writer = multiprocessing.Pipe(duplex=False)

    def report():
        try:
            work()
            writer.send(None)
        except DeviceError as error:
            writer.send(str(error))

    child = multiprocessing.get_context("fork").Process(target=report)
    child.start()
    writer.close()
    child.join(60)
    return reader.recv()


# Choosing and loading


@pytest.mark.parametrize(("name", "profile"), [("Pynq-Z2", "pynq-z2"), ("ZCU104", "zcu104")])
def test_the_profile_follows_the_board(board, monkeypatch, name, profile):
    monkeypatch.setenv("BOARD", name)
    with aesha3.open() as dev:
        check(dev, 800_000)
        assert (dev.backend.name, dev.profile.name) == ("pynq", profile)
        assert dev.backend.dma is not None
    assert board.downloads == [ours(profile)]


def test_a_board_with_no_bitstream_never_gets_the_simulator(monkeypatch):
    monkeypatch.delenv("AESHA3_BACKEND")
    monkeypatch.setattr("platform.machine", lambda: "armv7l")
    shutil.rmtree(profiles.FOLDER / "pynq-z2")
    for opener in (aesha3.open, aesha3.default_device):
        with pytest.raises(DeviceError, match=r"vivado_build\.tcl -tclargs --profile pynq-z2"):
            opener()


def test_an_unknown_board_needs_a_profile(monkeypatch):
    monkeypatch.setenv("BOARD", "KV260")
    with pytest.raises(DeviceError, match=r"kv260.*pynq-z2"):
        aesha3.open()


def test_a_build_for_this_board_is_the_one_loaded(board, monkeypatch):
    monkeypatch.setenv("BOARD", "Pynq-Z1")
    with pytest.raises(DeviceError, match="--profile groestl --board pynq-z1"):
        aesha3.open("groestl")
    moved = shutil.copytree(profiles.FOLDER / "pynq-z2", profiles.FOLDER / "pynq-z2/pynq-z1")
    with aesha3.open() as dev:
        assert dev.profile.name == "pynq-z2"
    assert board.downloads == [str(moved / "aesha3.bit")]


def test_a_file_of_ones_own_loads_the_build_beside_it(board, tmp_path):
    built = shutil.copytree(profiles.FOLDER / "pynq-z2", tmp_path / "mine")
    with aesha3.open(shutil.copy(profiles.FOLDER / "pynq-z2.ini", tmp_path / "mine.ini")) as dev:
        assert dev.profile.name == "mine.ini"
    assert board.downloads == [str(built / "aesha3.bit")]


def test_attaching_does_not_load_again(board, tmp_path):
    Overlay(ours())
    shutil.copytree(profiles.FOLDER / "pynq-z2", tmp_path / "a copy")
    for choice in ({}, {"profile": "pynq-z2"}, {"bitfile": tmp_path / "a copy/aesha3.bit"}):
        with aesha3.open(**choice) as dev:
            check(dev)
    check()
    assert len(board.downloads) == 1


def test_an_argument_overrides_the_environments_bitfile(board, design, monkeypatch):
    monkeypatch.setenv("AESHA3_BITFILE", str(mine := design("mine")))
    aesha3.open().close()
    aesha3.open("zcu104").close()
    assert board.downloads == [str(mine), ours("zcu104")]


def test_the_default_device_replaces_only_the_boot_design(board, foreign):
    Overlay(str(foreign("camera")))
    with pytest.raises(DeviceError, match=r"camera\.bit.*aesha3\.open\(\)"):
        check()
    assert len(board.downloads) == 1
    Overlay(str(foreign("pynq/overlays/base/base")))
    check()
    assert board.downloads[-1] == ours()


def test_open_replaces_any_design(foreign):
    Overlay(str(foreign("camera")))
    check(aesha3.open())


def test_a_record_from_before_a_reboot_is_not_believed(board, tmp_path):
    Overlay(ours())
    board.blocks = {}
    (tmp_path / "state").write_text("unknown\n")
    check()
    assert len(board.downloads) == 2


def test_a_failed_load_is_not_taken_for_a_loaded_design(board, monkeypatch, tmp_path):
    (tmp_path / "state").write_text("operating\n")
    with monkeypatch.context() as patch:
        patch.setattr(board, "configure", lambda ips: os.close(-1))
        with pytest.raises(DeviceError, match=r"could not load.*Bad file descriptor"):
            aesha3.open()
    check(aesha3.open())


def test_a_new_build_under_the_old_name_is_loaded(board, builds):
    aesha3.open().close()
    shutil.copytree(builds / "zcu104", profiles.FOLDER / "pynq-z2", dirs_exist_ok=True)
    with aesha3.open() as dev:
        check(dev)
        assert (dev.capabilities.aes_lanes, dev.profile, len(board.downloads)) == (10, None, 2)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda bit: bit.unlink(), "cannot read the bitstream"),
        (lambda bit: bit.with_suffix(".hwh").unlink(), "copy it together with mine.bit"),
        (lambda bit: os.truncate(bit.with_suffix(".hwh"), 500), "cut off"),
        (lambda bit: bit.with_suffix(".hwh").write_text("<EDKSYSTEM/>"), "holds no aesha3 IP"),
    ],
)
def test_a_bad_overlay_is_refused_before_loading(board, design, damage, cause):
    running = aesha3.open()
    damage(bitfile := design("mine"))
    with pytest.raises(DeviceError, match=cause):
        aesha3.open(bitfile=bitfile)
    check(running)
    assert len(board.downloads) == 1


def test_a_replaced_design_is_refused_without_touching_the_bus(foreign):
    cipher = AES.new(KEY, AES.MODE_ECB)
    cipher.encrypt(bytes(16))
    Overlay(str(foreign("camera")))
    with pytest.raises(DeviceError, match=r"camera\.bit has replaced"):
        cipher.encrypt(bytes(16))
    aesha3.open()
    check()


@pytest.mark.parametrize("inotify", [True, False])
def test_a_replaced_design_stays_refused_until_it_is_back(foreign, monkeypatch, inotify):
    if not inotify:
        libc = SimpleNamespace(inotify_init1=lambda _: -1)
        monkeypatch.setattr(changes, "ctypes", SimpleNamespace(CDLL=lambda _: libc))
    dev = aesha3.open()
    for change in (lambda: Overlay(str(foreign("camera"))), PL.reset):
        change()
        with pytest.raises(DeviceError, match="has replaced"):
            check(dev)
    Overlay(ours())
    dev.backend.confirm_loaded()


def test_forgetting_the_record_does_not_stop_a_device():
    dev = aesha3.open()
    PL.reset()
    check(dev)


# Users' overlays


def test_overlay_binds_our_driver_with_no_import(tmp_path):
    code = f"""
import pathlib, sys, pytest, pynq, simulated_board
simulated_board.power_on(pytest.MonkeyPatch(), pathlib.Path(sys.argv[1]))
assert "aesha3.board.ip" not in sys.modules
print(pynq.Overlay({ours()!r}).aesha3_0.open().hash_many("sha3_256", [b""])[0].hex())
"""
    (folder := tmp_path / "other board").mkdir()
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", code, folder], env=environment)
    assert printed.split()[-1].decode() == hashlib.sha3_256().hexdigest()


@pytest.mark.parametrize(("name", "line"), [("pynq-z2", 61), ("zcu104", 121)])
def test_pynq_finds_the_interrupt(builds, name, line):
    overlay = Overlay(str(builds / name / "aesha3.bit"))
    assert overlay.interrupt_controllers["axi_intc_0"]["raw_irq"] == line
    pin = Interrupt("aesha3_0/irq")
    assert (pin.parent().name, pin.number) == ("axi_intc_0", 0)


def test_the_bound_driver_refuses_an_overlay_that_is_not_loaded():
    with pytest.raises(DeviceError, match="does not record"):
        Overlay(ours(), download=False).aesha3_0.open()


def test_the_dma_is_found_by_its_connections(board, design):
    renamed = [('"/aesha3_0"', '"/crypto/aesha3_0"'), ("axi_dma_0", "mover")]
    overlay = Overlay(str(design("mine", *renamed, dma_settings=[("c_sg_length_width", "14")])))
    dev = overlay.crypto.aesha3_0.open()
    for size in (16383, 16384, 16385, 100_000, 16):
        check(dev, size)
    check()
    assert (dev.backend.max_transfer, dev.profile, len(board.downloads)) == (16383, None, 1)


def rewire(bitfile, nets):
    tree = ElementTree.parse(bitfile.with_suffix(".hwh"))
    for bus in tree.find(".//MODULE[@INSTANCE='aesha3_0']").iter("BUSINTERFACE"):
        bus.set("BUSNAME", nets.get(bus.get("NAME").lower(), bus.get("BUSNAME")))
    tree.write(bitfile.with_suffix(".hwh"))
    return bitfile


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_with_no_dma_the_window_serves(board, design):
    bitfile = rewire(design("mine"), {"s_axis": "__NOC__", "m_axis": "__NOC__"})
    dev = aesha3.open(bitfile=bitfile)
    check(dev, 5000)
    assert (dev.backend.dma, board.sim.live_bytes) == (None, 0)


@pytest.mark.parametrize(
    ("settings", "nets", "cause"),
    [
        ([("c_include_sg", "1")], {}, "scatter-gather"),
        ([("c_micro_dma", "1")], {}, "micro"),
        ([("c_m_axi_s2mm_data_width", "1024")], {}, "wider than 512"),
        ([], {"m_axis": "__NOC__"}, "straight to one AXI DMA"),
    ],
)
def test_a_dma_that_we_cannot_drive_is_named(design, settings, nets, cause):
    with pytest.warns(RuntimeWarning, match=cause):
        dev = aesha3.open(bitfile=rewire(design("mine", dma_settings=settings), nets))
    check(dev)
    assert dev.backend.dma is None


# Sharing


def test_opens_in_one_process_share_one_transport(board):
    first, second = aesha3.open(), aesha3.open()
    assert first.transport is second.transport is aesha3.default_device().transport
    first.close()
    first.close()
    aesha3.default_device().close()
    with pytest.raises(DeviceError, match="closed"):
        check(first)
    check(second)
    second.close()
    gc.collect()
    assert (board.sim.live_bytes, len(board.downloads)) == (0, 1)


def test_loading_another_design_closes_the_old_ones_devices():
    old = aesha3.default_device()
    new = aesha3.open("zcu104")
    assert (old.closed, aesha3.default_device().transport) == (True, new.transport)
    check()


def test_a_dma_left_stuck_is_recovered(board):
    dev = aesha3.open()
    dev._closer.detach()  # as if killed in mid-transfer
    board.sim.inject(Channel.RECEIVE, Fault.HANG)
    memory, link = dev.backend.allocate(8192), dev.transport.link
    link.start(memory, 0, 4096, (memory, 4096, 64))
    board.sim.run(1000)
    assert not board.sim.dma[dma.RECEIVE_STATUS] & dma.IDLE
    dev.backend.close()
    check(aesha3.open())
    assert len(board.downloads) == 1


def test_a_stalled_dma_times_out_by_the_wall_clock(board):
    dev = aesha3.open()
    board.sim.inject(Channel.RECEIVE, Fault.HANG)
    with pytest.raises(aesha3.DeviceTimeoutError):
        check(dev)
    check(dev)


# Registers, memory and the clock


@pytest.mark.parametrize("messages", [1, 1000])
def test_a_call_costs_at_most_ten_register_accesses(board, monkeypatch, messages):
    dev, write = aesha3.open(), simulated_board.Block.__setitem__

    def finish_at_once(block, word, value):
        write(block, word, value)
        if word == dma.SEND_LENGTH:
            board.sim.run(100 * messages + 200)

    monkeypatch.setattr(simulated_board.Block, "__setitem__", finish_at_once)
    calls = [lambda: dev.hash_many("sha3_256", [bytes(64)] * messages)]
    calls += [SHA3_256.new(bytes(64), device=dev).digest]
    calls += [lambda: AES.new(KEY, AES.MODE_CTR, device=dev).encrypt(bytes(64))]
    for call in calls:
        before = board.sim.register_accesses
        call()
        assert 0 < board.sim.register_accesses - before <= 10


def test_the_next_chunk_is_prepared_while_one_is_in_the_device(board, monkeypatch):
    write, sync = simulated_board.Block.__setitem__, simulated_board.Handle.sync_range
    board.coherent, started, overlapped = (), [], []

    def note_start(block, word, value):
        write(block, word, value)
        if word == dma.SEND_LENGTH:
            started.append(board.sim.clock_cycles)

    def note_ready(bo, direction, size, offset):
        # The simulator's clock stands still until the driver waits for it.
        if started and direction == simulated_board.TO_DEVICE and any(bo.memory.view[:64]):
            overlapped.append(board.sim.clock_cycles == started[-1])
        sync(bo, direction, size, offset)

    monkeypatch.setattr(simulated_board.Handle, "sync_range", note_ready)
    dev = aesha3.open()
    monkeypatch.setattr(simulated_board.Block, "__setitem__", note_start)
    SHA3_256.new(noise(4 * dev.transport.capacity), device=dev)
    assert len(overlapped) >= 3
    assert all(overlapped)


def test_mapped_registers_give_python_integers(board, monkeypatch):
    page = mmap.mmap(-1, 4096)
    monkeypatch.setattr(board, "mmap", lambda base, length: np.frombuffer(page, np.uint32))
    registers = fabric.registers(0)
    registers[3] = 0xFFFF_0001
    assert (type(registers[3]), page[12:16]) == (int, b"\x01\x00\xff\xff")


def test_a_view_keeps_freed_memory_alive(board):
    dev = aesha3.open()
    before, memory = board.sim.live_bytes, dev.backend.allocate(100)
    assert memory.view == bytes(100) == board.sim.dma_contents()[memory.address][:100]
    held = np.frombuffer(memory.view[10:], np.uint8)
    memory.free()
    memory.free()
    with pytest.raises(ValueError, match="freed"):
        memory.flush(0, 16)
    assert board.sim.live_bytes == before + 8192
    del held
    assert board.sim.live_bytes == before


@pytest.mark.parametrize("bits", ["32", "40"])
def test_memory_above_4_gib_is_refused(board, design, bits):
    board.address_offset = 2**32
    with pytest.raises(DeviceError, match="beyond 32 address bits"):
        aesha3.open(bitfile=design("mine", dma_settings=[("c_addr_width", bits)]))


def test_a_failed_allocation_leaves_nothing_held(board):
    Overlay(ours())
    board.sim.fail_allocation(after=2)
    with pytest.raises(DeviceError, match="no memory"):
        aesha3.open()
    gc.collect()
    assert (board.sim.live_bytes, in_child(check)) == (0, None)


def test_the_clock_is_measured_and_shown(board, monkeypatch, capsys):
    dev, mhz = aesha3.open(), 0.625
    clock = SimpleNamespace(
        perf_counter=lambda: board.sim.clock_cycles / mhz / 1e6,
        sleep=lambda seconds: board.sim.run(round(seconds * mhz * 1e6)),
    )
    monkeypatch.setattr(backend, "time", clock)
    assert dev.clock_mhz == pytest.approx(mhz, rel=1e-3)
    assert main(["info"]) == 0
    assert "The clock measures 0.6 MHz." in capsys.readouterr().out


def test_pynqs_own_buffers_are_not_copied_and_their_copies_are(board):
    with aesha3.open() as dev:
        buffer = board.allocate((2**17,), "u1", cacheable=True)
        buffer[:] = np.frombuffer(noise(len(buffer)), np.uint8)
        cipher = AES.new(KEY, AES.MODE_ECB, device=dev)
        locate = dev.transport.user_memory.locate
        for data, direct in ((buffer, True), (buffer[48:-16], True), (buffer.copy(), False)):
            assert bool(locate(memoryview(data))) == direct
            expected = reference.AES.new(KEY, AES.MODE_ECB).encrypt(data.tobytes())
            cipher.encrypt(data, output=data)
            assert data.tobytes() == expected
        buffer.freed = True
        for data in (buffer, buffer[16:]):
            with pytest.raises(ValueError, match="freed"):
                cipher.encrypt(data)


@pytest.mark.parametrize("channels", [(), (Channel.SEND,), (Channel.RECEIVE,), tuple(Channel)])
def test_syncs_stop_only_if_both_channels_are_coherent(board, channels):
    board.coherent = channels
    dev = aesha3.open()
    buffer = board.allocate((2**16,), "u1", cacheable=True)
    assert dev.counters().jobs == 0
    before = board.synced
    check(dev, 70_000)
    AES.new(KEY, AES.MODE_CTR, nonce=b"").encrypt(buffer, output=buffer)
    assert buffer.tobytes() == reference.ctr(KEY, b"\xa5" * len(buffer))
    assert dev.backend.coherent == (board.synced == before) == (len(channels) == 2)
    assert f"coherent={dev.backend.coherent:d}\n" in record.path().read_text()


def test_a_dma_on_another_port_is_synced_untested(board, design):
    bitfile = design("mine", ('"PCW_USE_S_AXI_ACP" VALUE="1"', '"PCW_USE_S_AXI_ACP" VALUE="0"'))
    assert not aesha3.open(bitfile=bitfile).backend.coherent


def test_closing_a_coherent_device_wipes_the_memory_behind_the_cache(board):
    with aesha3.open() as dev:
        check(dev, 70_000)
        held = [memory.view for memory in dev.backend.pool._own]
        assert any(map(any, board.sim.dma_contents().values()))
    assert len(board.sim.dma_contents()) == len(held)
    assert not any(map(any, board.sim.dma_contents().values()))


def test_only_the_range_in_use_is_synced(board):
    dev, size = aesha3.open("zcu104"), 2**16
    part = board.allocate((2**22,), "u1", cacheable=True)[3 * size : 4 * size]
    before = board.synced
    AES.new(KEY, AES.MODE_CTR, nonce=b"", device=dev).encrypt(part, output=part)
    assert 2 * size <= board.synced - before <= 3.1 * size
    assert part.tobytes() == reference.ctr(KEY, b"\xa5" * size)


def test_a_view_is_found_in_its_pynq_buffer(board):
    adopt, buffer = aesha3.open().backend.adopt, board.allocate((2**16,), "u1", cacheable=True)
    for view in (memoryview(buffer[80:]), memoryview(buffer)[80:].toreadonly()):
        memory, offset = adopt(view)
        assert (memory.address, offset) == (buffer.device_address, 80)
    assert adopt(memoryview(np.zeros(2**16, np.uint8)[80:])) is None


@pytest.mark.parametrize(
    ("name", "dma_rate"), [("pynq-z2", 600e6), ("zcu104", 4e9)], ids=["Zynq-7000", "ZynqMP"]
)
def test_the_speeds_come_from_the_handoff(name, dma_rate):
    dev = aesha3.open(name)
    assert dev.backend.clock_hz == pytest.approx(dev.profile.clock_mhz * 1e6, rel=1e-3)
    assert dev.backend.dma_rate == dma_rate


def test_the_first_open_runs_the_self_test_and_a_failure_frees_the_board(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(self_test.ANSWERS, "GHASH", 0)
        with pytest.raises(DeviceError, match=r"wrong answer from GHASH.*--clock MHZ"):
            aesha3.open()
    assert in_child(lambda: check(aesha3.open())) is None
    with aesha3.open() as dev:
        before = dev.counters()
        check(aesha3.open())
        assert dev.counters().jobs - before.jobs == 2
