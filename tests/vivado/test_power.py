"""Power for each workload: from Verilator's SAIF, through the build, to ``aesha3 report``."""

import json

import pytest

import aesha3
from aesha3 import cores, profiles, reports
from aesha3.power import saif
from vivado import power
from vivado.results import OUTPUTS, outputs, warnings

CYCLES, PERIOD_PS = 1000, 8000
CORE = "IP/u_top/u_core/"
# As Vivado names a flip-flop, and the net that it drives.
REGISTERS = {
    f"{CORE}state_q_reg[3][1]": f"{CORE}Q[0]",
    f"{CORE}state_q_reg[3][1]_rep__0": f"{CORE}state_q_reg[3][1]_rep__0_n_0",
    f"{CORE}g_row[3].state_q_reg[3][0]": f"{CORE}g_row[3].state_q_reg_n_0_[3][0]",
    f"{CORE}g_aes.g_lane[1].u_lane/token_q_reg[mode][last]": f"{CORE}g_aes.g_lane[1].u_lane/last",
    f"{CORE}genblk1.g_aes.part_q_reg[0]_replica": f"{CORE}part_q_repN",
}
RECODED = {f"{CORE}FSM_onehot_step_q_reg[{bit}]": f"{CORE}step[{bit}]" for bit in range(2)}


def recording(toggles):
    """Verilator's layout. Each register is at 1 for a quarter of the time, or else steady."""
    time = CYCLES * PERIOD_PS

    def nets(*names, high=time // 4 if toggles else time):
        counts = f"(T0 {time - high}) (T1 {high}) (TZ 0) (TX 0) (TB 0) (TC {toggles or 1})"
        return "(NET\n" + "".join(f" ({name} {counts})\n" for name in names) + ")\n"

    def scope(name, *body):
        return f"(INSTANCE {name}\n{''.join(body)})\n"

    lane = scope("u_lane", scope("token_q", scope("mode", nets("last"))), nets(r"words_q[0]\[0\]"))
    core = scope(
        "u_core",
        nets("clk_i", r"LANES\[0\]", r"state_q[3]\[0\]", r"state_q[3]\[1\]"),
        scope("aes_i", nets("valid")),
        scope("g_aes", nets("part_q"), scope("g_lane[1]", lane)),
    )
    ip = scope("aesha3_ip", nets("aclk", "s_axis_tvalid"), scope("u_top", core))
    top = scope("TOP", nets("aclk"), scope("aesha3_pkg", nets("other")), ip)
    return f"// Generated\n(SAIFILE\n(DIVIDER / )\n(TIMESCALE 1ps)\n(DURATION {time})\n{top})\n"


def record(folder, profile="pynq-z2"):
    folder.mkdir(parents=True)
    works = {}
    for name, toggles, bits in (("aes", 400, 50_000), ("sha3", 200, 40_000), ("idle", 0, 0)):
        (folder / f"{name}.saif").write_text(saif.for_vivado(recording(toggles)))
        works[name] = {"title": f"Work: {name}[1], x", "cycles": CYCLES, "bits": bits}
    parameters = cores.DEFAULTS | profiles.load(profile).parameters
    index = {"mhz": 125.0, "parameters": parameters, "workloads": works}
    (folder / "activity.json").write_text(json.dumps(index, indent=2))
    return folder


@pytest.fixture
def build(checkout):
    """The folder of the default build, which has recordings."""
    return record(checkout.root / "overlays/pynq-z2/activity").parent


def test_signals_get_vivados_names_and_a_steady_one_no_toggle():
    core = ("state_q[3][0]", "state_q[3][1]", "aes_i[valid]", "g_aes.part_q")
    core += ("g_aes.g_lane[1].u_lane/token_q[mode][last]",)
    names = ["s_axis_tvalid", *(f"u_top/u_core/{name}" for name in core)]
    for toggles, activity in ((400, (0.25, 50)), (0, (1, 0))):
        found = power.read_saif(saif.for_vivado(recording(toggles)), "bench/dut")
        assert found == dict.fromkeys(names, activity)


@pytest.mark.parametrize(
    ("options", "scenario", "mhz", "folder"),
    [
        ((), {}, 125, ""),
        ((), {"path_ns": 9.5}, 100, ""),
        (("--clock", "max"), {"failed_run": "impl_1", "fails_above_mhz": 130}, 125, ""),
        (("--board", "kv260", "--clock", "250"), {}, 250, "kv260"),
    ],
)
def test_each_workload_has_its_own_activity_at_the_clock_that_was_met(
    checkout, build, options, scenario, mhz, folder
):
    nets = ("IP/s_axis_tvalid", "IP/u_top/n_0", "s_axis_tvalid")
    registers = REGISTERS | {"system_i/axi_dma_0/U0/busy_reg": "busy"}
    vivado = checkout.build(*options, registers=registers, nets=nets, **scenario)
    ours = [net.replace("IP/", "system_i/aesha3_0/inst/") for net in (*REGISTERS.values(), nets[0])]
    assert vivado.estimates == {
        "aes": dict.fromkeys(ours, pytest.approx((0.25, 0.4 * mhz))),
        "sha3": dict.fromkeys(ours, pytest.approx((0.25, 0.2 * mhz))),
        "idle": dict.fromkeys(ours, (1, 0)),
    }
    assert "50%" in (build / folder / "power.rpt").read_text()
    assert "aes: matched 5 of the IP's 5 flip-flops, and 6 of 11 nets" in vivado.log

    works = reports.read_build(build / folder).workloads
    assert [work.pj_per_bit for work in works.values()] == pytest.approx([48, 30, None])
    assert (works["aes"].gbit_s, works["aes"].nets_matched) == (pytest.approx(mhz / 20), 6 / 11)


@pytest.mark.parametrize(
    ("unit", "folder", "ip", "port"),
    [
        ("core", "ooc", "u_core/", "aes_q_reg[valid]"),
        ("ip", "ooc-ip", "aesha3_0/u_top/u_core/", "inputs_q_reg[s_axis][tvalid]"),
    ],
)
def test_out_of_context_a_ports_register_stands_for_the_port(
    checkout, build, unit, folder, ip, port
):
    registers = {cell.replace(CORE, ip): net.replace(CORE, ip) for cell, net in REGISTERS.items()}
    vivado = checkout.build("--ooc", unit, registers=registers | {port: "p"}, path_ns=5)
    found = reports.read_build(build / folder)
    activity = pytest.approx((0.25, 0.4 * found.achieved_mhz), rel=1e-4)
    assert vivado.estimates["aes"] == dict.fromkeys([*registers.values(), "p"], activity)
    assert (list(found.workloads), len(vivado.called("read_saif"))) == (["aes", "sha3", "idle"], 3)


def test_a_variant_has_its_recordings_beside_it(checkout, tmp_path):
    file = tmp_path / "My [own].ini"
    file.write_text((profiles.FOLDER / "zcu104.ini").read_text())
    folder = record(tmp_path / "My [own]/activity", file).parent
    vivado = checkout.build(profile=file, registers=REGISTERS | dict([*RECODED.items()][:1]))
    assert warnings(vivado) == []
    assert reports.read_build(folder).workloads["aes"].registers_matched == 5 / 6


@pytest.mark.parametrize(
    ("scenario", "edit", "message"),
    [
        ({"registers": REGISTERS | RECODED}, (), "match 5, under 80% of the IP's 7 flip-flops"),
        ({"registers": {}}, (), "match 0, under 80%"),
        ({"reads_saif": False}, (), "Vivado matched 0 nets of aes.saif"),
        ({"broken_command": "read_saif"}, (), "read_saif: failed"),
        ({"broken_command": "write_checkpoint"}, (), "open_checkpoint: no file"),
        ({}, ("activity.json", '"GHASH": 1', '"GHASH": 0'), "not recorded with GHASH = 1"),
        ({}, ("activity.json", '"idle"', '"../idle"'), "activity.json is damaged"),
        ({}, ("activity.json", "\n}", ""), "activity.json is damaged"),
        ({}, ("activity.json", '"idle"', '"lost"'), "lost.saif"),
        ({}, ("idle.saif", "\n)\n", ""), "idle.saif is cut off"),
    ],
)
def test_a_doubtful_estimate_is_named_and_costs_only_itself(
    checkout, build, scenario, edit, message
):
    (build / "power").mkdir()  # an earlier build's
    (build / "power/estimate.json").touch()
    if edit:
        checkout.edit(f"overlays/pynq-z2/activity/{edit[0]}", *edit[1:])
    vivado = checkout.build(**{"registers": REGISTERS} | scenario)
    assert (vivado.status, message in warnings(vivado)[-1]) == (0, True), vivado.log
    assert outputs(checkout) >= OUTPUTS - {"power.rpt"}
    assert not (build / "power").exists()


def test_the_rtls_own_recording_reaches_the_netlist(checkout, build):
    lane = f"{CORE}g_aes.u_aes/g_ring[0].g_lane[0].u_lane/"
    read = f"{lane}g_table[0].u_table/read_i"
    with aesha3.open("pynq-z2", backend="sim") as dev, dev.trace(build / "activity/aes.saif"):
        dev.ctr_many(bytes(16), [bytes(16)], [bytes(256)])
    index = json.loads((build / "activity/activity.json").read_text())
    index["workloads"] = {"aes": index["workloads"]["aes"]}
    (build / "activity/activity.json").write_text(json.dumps(index))
    vivado = checkout.build(registers={f"{lane}token_q_reg[valid]": "IP/n_0"}, nets=[read])
    assert [rate > 0 for _, rate in vivado.estimates["aes"].values()] == [True, True]
