"""Finds our IP, and the DMA that feeds it, in the ``.hwh`` file beside a bitstream."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from aesha3.errors import DeviceError

VLNV = "aesha3:ip:aesha3:1.0"

_UNCONNECTED = "__NOC__"
_DMA_MODES = {
    "C_INCLUDE_SG": "is in scatter-gather mode",
    "C_MICRO_DMA": "is in micro mode",
    "C_ENABLE_MULTI_CHANNEL": "is in multichannel mode",
}
_WIDEST_DMA = 512  # the transport's transfers start at multiples of 64 bytes
_FASTEST_HZ = 333.4e6  # no processor's ports take more
_ZYNQ_7000_RATE, _ZYNQ_MP_RATE = 600e6, 4e9


@dataclass(frozen=True)
class Dma:
    address: int
    length_bits: int
    address_bits: int


@dataclass(frozen=True)
class Instance:
    name: str
    """As in pynq's ``ip_dict``."""
    address: int
    parameters: dict[str, str]
    dma: Dma | None
    obstacle: str | None
    """Why `dma` is None, where the streams are connected nonetheless."""
    clock_hz: float
    dma_rate: float
    on_coherent_port: bool
    """Whether the DMA seems to be on a Zynq-7000's ACP. Only a test shows that it is coherent."""


def instances(bitfile: Path) -> list[Instance]:
    """Return each instance of our IP that the processor can reach, in order of address."""
    path = bitfile.with_suffix(".hwh")
    try:
        modules = list(ElementTree.parse(path).iter("MODULE"))
        addresses = {
            block.attrib["INSTANCE"]: int(block.attrib["BASEVALUE"], 16)
            for module in modules
            if module.get("IS_PL") == "FALSE"
            for block in module.iter("MEMRANGE")
        }
        reachable = [(m, addresses[n]) for m in modules if (n := m.get("INSTANCE")) in addresses]
        found = [_instance(m, at, reachable, modules) for m, at in reachable if _is(m, VLNV)]
    except OSError as error:
        raise DeviceError(
            f"cannot read {path}: {error.strerror}; copy it together with {bitfile.name}"
        ) from None
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise DeviceError(f"{path} is cut off or is not Vivado's: {error}") from None
    return sorted(found, key=lambda instance: instance.address)


def _instance(
    module: Element, address: int, reachable: list[tuple[Element, int]], modules: list[Element]
) -> Instance:
    dma = obstacle = None
    zynq_7000 = next((m for m in modules if m.get("MODTYPE") == "processing_system7"), None)
    on_acp = False
    nets = _net(module, "S_AXIS"), _net(module, "M_AXIS")
    if nets != (_UNCONNECTED, _UNCONNECTED):
        # A FIFO in between would keep a failed call's bytes through our resets.
        obstacle = "its streams do not both go straight to one AXI DMA"
    for other, dma_address in reachable:
        ends = _net(other, "M_AXIS_MM2S"), _net(other, "S_AXIS_S2MM")
        if _is(other, "xilinx.com:ip:axi_dma:7.1") and ends == nets and _UNCONNECTED not in ends:
            settings = _parameters(other)
            if not (obstacle := _dma_obstacle(settings)):
                length_bits = int(settings.get("C_SG_LENGTH_WIDTH", 14))
                dma = Dma(dma_address, length_bits, int(settings.get("C_ADDR_WIDTH", 32)))
                on_acp = zynq_7000 is not None and _is_on_acp(other, zynq_7000)
    name = module.attrib["FULLNAME"].lstrip("/")
    clock_hz, rate = _clock_hz(module), _ZYNQ_MP_RATE if zynq_7000 is None else _ZYNQ_7000_RATE
    return Instance(name, address, _parameters(module), dma, obstacle, clock_hz, rate, on_acp)


def _is_on_acp(dma: Element, processor: Element) -> bool:
    ports = {block.get("SLAVEBUSINTERFACE") for block in dma.iter("MEMRANGE")}
    return _parameters(processor).get("PCW_USE_S_AXI_ACP") == "1" and ports <= {"S_AXI_ACP"}


def _clock_hz(module: Element) -> float:
    port = module.find("PORTS/PORT[@NAME='aclk'][@CLKFREQUENCY]")
    return _FASTEST_HZ if port is None else float(port.attrib["CLKFREQUENCY"]) or _FASTEST_HZ


def _dma_obstacle(settings: dict[str, str]) -> str | None:
    for name, mode in _DMA_MODES.items():
        if settings.get(name, "0") != "0":
            return f"its DMA {mode}"
    for channel in ("MM2S", "S2MM"):
        if int(settings.get(f"C_M_AXI_{channel}_DATA_WIDTH", 32)) > _WIDEST_DMA:
            return f"its DMA's memory side is wider than {_WIDEST_DMA} bits"
    return None


def _is(module: Element, vlnv: str) -> bool:
    """Ignores the version: whether we can drive our IP is for its VERSION register to say."""
    return module.get("VLNV", "").rpartition(":")[0] == vlnv.rpartition(":")[0]


def _parameters(module: Element) -> dict[str, str]:
    entries = module.iterfind("PARAMETERS/PARAMETER")
    return {entry.attrib["NAME"].upper(): entry.get("VALUE", "") for entry in entries}


def _net(module: Element, interface: str) -> str:
    nets = {bus.attrib["NAME"].upper(): bus.get("BUSNAME") for bus in module.iter("BUSINTERFACE")}
    return nets.get(interface) or _UNCONNECTED
