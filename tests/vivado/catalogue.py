"""The IP that the stand-in knows: each one's pins, buses and defaults, as its settings decide."""

import math
import re
from dataclasses import dataclass, field

AXI, STREAM = "aximm", "axis"
PS7, PS8 = "processing_system7", "zynq_ultra_ps_e"
VERSIONS = {
    PS7: "5.5",
    PS8: "3.5",
    "axi_dma": "7.1",
    "axi_intc": "4.1",
    "axi_interconnect": "2.1",
    "smartconnect": "1.0",
    "proc_sys_reset": "5.0",
    "xlconstant": "1.1",
}
ACP_CACHE_PINS = ("S_AXI_ACP_ARCACHE", "S_AXI_ACP_AWCACHE")
# No design behind vivado-names.json uses this port. These are as other exported designs spell them.
ACP_NAMES = {"S_AXI_ACP", "S_AXI_ACP_ACLK", "S_AXI_ACP/ACP_DDR_LOWOCM", *ACP_CACHE_PINS}
# By processor: the keys of fabric clock {}.
CLOCK_KEYS = {
    PS7: {
        "enable": "PCW_FPGA_FCLK{}_ENABLE",
        "source": "PCW_FCLK{}_PERIPHERAL_CLKSRC",
        "request": "PCW_FPGA{}_PERIPHERAL_FREQMHZ",
        "actual": "PCW_ACT_FPGA{}_PERIPHERAL_FREQMHZ",
        "divisor0": "PCW_FCLK{}_PERIPHERAL_DIVISOR0",
        "divisor1": "PCW_FCLK{}_PERIPHERAL_DIVISOR1",
    },
    PS8: {
        "enable": "PSU__FPGA_PL{}_ENABLE",
        "source": "PSU__CRL_APB__PL{}_REF_CTRL__SRCSEL",
        "request": "PSU__CRL_APB__PL{}_REF_CTRL__FREQMHZ",
        "actual": "PSU__CRL_APB__PL{}_REF_CTRL__ACT_FREQMHZ",
        "divisor0": "PSU__CRL_APB__PL{}_REF_CTRL__DIVISOR0",
        "divisor1": "PSU__CRL_APB__PL{}_REF_CTRL__DIVISOR1",
    },
}
REGISTER_WINDOWS = {PS7: range(0x4000_0000, 0x8000_0000), PS8: range(0xA000_0000, 0xB000_0000)}
# By board part. The IOPLL is this many times half of the 33.333 MHz reference.
IOPLL_MULTIPLIER = "PSU__CRL_APB__IOPLL_CTRL__FBDIV"
IOPLL_MULTIPLIERS = {
    "xilinx.com:zcu104:part0:1.1": 90,
    "xilinx.com:kv260_som:part0:1.4": 60,
    "avnet.com:ultra96v2:part0:1.2": 90,
}
PS8_PRESET = {
    "PSU__USE__M_AXI_GP0": "1",
    "PSU__USE__M_AXI_GP1": "1",
    "PSU__USE__M_AXI_GP2": "0",
    "PSU__USE__IRQ0": "1",
    "PSU__CRL_APB__PL0_REF_CTRL__SRCSEL": "IOPLL",
}


class RefusedError(Exception):
    """What Vivado would reject, or would accept to the harm of the design."""


def require(condition, message):
    if not condition:
        raise RefusedError(message)


@dataclass
class Bus:
    kind: str
    master: bool
    bits: int = 32
    segment: str = ""  # that a slave offers
    space: str = ""  # that a master addresses


@dataclass
class Shape:
    inputs: dict = field(default_factory=dict)  # pin: clock, reset, interrupt or a width in bits
    outputs: dict = field(default_factory=dict)
    buses: dict = field(default_factory=dict)


def defaults(kind):
    if kind == "axi_dma":
        widths = ("m_axi_mm2s_data", "m_axi_s2mm_data", "m_axis_mm2s_tdata", "s_axis_s2mm_tdata")
        return {
            **{f"c_{name}_width": "32" for name in (*widths, "addr")},
            **{f"c_include_{name}": "1" for name in ("sg", "mm2s", "s2mm")},
            **{f"c_include_{name}_dre": "0" for name in ("mm2s", "s2mm")},
            "c_sg_length_width": "14",
            "c_micro_dma": "0",
        }
    if kind in CLOCK_KEYS:
        values = {
            "enable": "0",
            "source": "IO PLL" if kind == PS7 else "RPLL",
            **dict.fromkeys(["request", "actual"], "100"),
            **dict.fromkeys(["divisor0", "divisor1"], "1"),
        }
        keys = CLOCK_KEYS[kind]
        settings = {keys[name].format(n): value for n in range(4) for name, value in values.items()}
        port = "PCW_USE_M_AXI_GP0" if kind == PS7 else "PSU__USE__M_AXI_GP2"
        return {**settings, keys["enable"].format(0): "1", port: "1"}
    return {"NUM_SI": "2", "NUM_MI": "2"} if kind in ("axi_interconnect", "smartconnect") else {}


def solve_clock(kind, settings):
    """Return the settings that Vivado derives for fabric clock 0."""
    keys = {name: key.format(0) for name, key in CLOCK_KEYS[kind].items()}
    if kind == PS7:  # exported designs have 1000 MHz with both on, and 1600 with neither
        users = (settings.get(f"PCW_{name}_PERIPHERAL_ENABLE") for name in ("ENET0", "QSPI"))
        pll = 1000 if all(user == "1" for user in users) else 1600
    else:
        iopll = int(settings.get(IOPLL_MULTIPLIER, 90)) * 33.333 / 2
        pll = iopll if settings[keys["source"]] == "IOPLL" else 1066.656
    divisor = math.ceil(pll / float(settings[keys["request"]]))
    return {keys["divisor0"]: str(divisor), keys["actual"]: f"{pll / divisor:.6f}"}


def shape(kind, settings):
    if kind in CLOCK_KEYS:
        return _processor(kind, settings)
    if kind == "proc_sys_reset":
        outputs = dict.fromkeys(["peripheral_aresetn", "interconnect_aresetn"], "reset")
        return Shape({"slowest_sync_clk": "clock", "ext_reset_in": "reset"}, outputs)
    if kind == "xlconstant":
        return Shape(outputs={"dout": int(settings.get("CONST_WIDTH", 1))})
    if kind == "axi_intc":
        return Shape(
            {"s_axi_aclk": "clock", "s_axi_aresetn": "reset", "intr": "interrupt"},
            {"irq": "interrupt"} if settings.get("C_IRQ_CONNECTION") == "1" else {},
            {"s_axi": Bus(AXI, False, segment="S_AXI/Reg")},
        )
    return _dma(settings) if kind == "axi_dma" else _interconnect(kind, settings)


def packaged_shape(verilog, settings):
    """Infer a top level's buses from the names of its ports, as the packager does."""
    found = Shape()
    for direction, top, name in re.findall(
        r"(in|out)put\s+wire\s+(?:\[(.*?):0\])?\s*(\w+)", verilog
    ):
        prefix, _, signal = name.rpartition("_")
        if signal in ("tdata", "wdata"):
            left = top.strip().removesuffix("-1")
            bits = int(settings[left]) if left in settings else int(left) + 1
            kind, segment = (STREAM, "") if signal == "tdata" else (AXI, f"{prefix}/reg0")
            found.buses[prefix] = Bus(kind, direction == "out", bits, segment)
        elif role := {"aclk": "clock", "aresetn": "reset", "irq": "interrupt"}.get(name):
            (found.inputs if direction == "in" else found.outputs)[name] = role
    return found


def _processor(kind, settings):
    if kind == PS7:
        found = Shape(outputs={"FCLK_CLK0": "clock", "FCLK_RESET0_N": "reset"})
        ports = [
            ("PCW_USE_M_AXI_GP0", "M_AXI_GP0", "M_AXI_GP0_ACLK", ""),
            ("PCW_USE_S_AXI_HP0", "S_AXI_HP0", "S_AXI_HP0_ACLK", "S_AXI_HP0/HP0_DDR_LOWOCM"),
            ("PCW_USE_S_AXI_ACP", "S_AXI_ACP", "S_AXI_ACP_ACLK", "S_AXI_ACP/ACP_DDR_LOWOCM"),
        ]
        if settings.get("PCW_USE_S_AXI_ACP") == "1":
            found.inputs |= dict.fromkeys(ACP_CACHE_PINS, 4)
        interrupt, needs = "IRQ_F2P", ["PCW_USE_FABRIC_INTERRUPT", "PCW_IRQ_F2P_INTR"]
    else:
        found = Shape(outputs={"pl_clk0": "clock", "pl_resetn0": "reset"})
        ports = [
            ("PSU__USE__M_AXI_GP0", "M_AXI_HPM0_FPD", "maxihpm0_fpd_aclk", ""),
            ("PSU__USE__M_AXI_GP1", "M_AXI_HPM1_FPD", "maxihpm1_fpd_aclk", ""),
            ("PSU__USE__M_AXI_GP2", "M_AXI_HPM0_LPD", "maxihpm0_lpd_aclk", ""),
            ("PSU__USE__S_AXI_GP2", "S_AXI_HP0_FPD", "saxihp0_fpd_aclk", "SAXIGP2/HP0_DDR_LOW"),
        ]
        interrupt, needs = "pl_ps_irq0", ["PSU__USE__IRQ0"]
    for key, bus, clock, segment in ports:
        if settings.get(key) == "1":
            bits = 128 if kind == PS8 else 64 if segment else 32
            found.buses[bus] = Bus(AXI, not segment, bits, segment, "" if segment else "Data")
            found.inputs[clock] = "clock"
    if all(settings.get(key) == "1" for key in needs):
        found.inputs[interrupt] = "interrupt"
    return found


def _dma(settings):
    found = Shape({"s_axi_lite_aclk": "clock", "axi_resetn": "reset"})
    found.buses["S_AXI_LITE"] = Bus(AXI, False, segment="S_AXI_LITE/Reg")
    for side, stream in (("mm2s", "M_AXIS_MM2S"), ("s2mm", "S_AXIS_S2MM")):
        memory_bits = int(settings[f"c_m_axi_{side}_data_width"])
        stream_bits = int(settings[f"c_{stream.lower()}_tdata_width"])
        require(stream_bits <= memory_bits, f"{stream} is wider than the DMA's memory side")
        found.buses[f"M_AXI_{side.upper()}"] = Bus(
            AXI, True, memory_bits, "", f"Data_{side.upper()}"
        )
        found.buses[stream] = Bus(STREAM, side == "mm2s", stream_bits)
        found.inputs[f"m_axi_{side}_aclk"] = "clock"
        found.outputs[f"{side}_introut"] = "interrupt"
    if settings["c_include_sg"] == "1":
        found.inputs["m_axi_sg_aclk"] = "clock"
    return found


def _interconnect(kind, settings):
    ports = [f"{side}{n:02}" for side in "SM" for n in range(int(settings[f"NUM_{side}I"]))]
    found = Shape(buses={f"{port}_AXI": Bus(AXI, port[0] == "M") for port in ports})
    if kind == "smartconnect":
        found.inputs = {"aclk": "clock", "aresetn": "reset"}
    else:
        for prefix in ("", *(f"{port}_" for port in ports)):
            found.inputs |= {f"{prefix}ACLK": "clock", f"{prefix}ARESETN": "reset"}
    return found
