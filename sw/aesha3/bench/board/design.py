"""Writes as much of a build's ``.hwh`` as the driver reads."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from aesha3.bench.board.machine import CORE_ADDRESS, DMA_ADDRESS
from aesha3.bench.board.model import Board
from aesha3.board import handoff
from aesha3.profiles import Profile


def write(folder: Path, profile: Profile, board: Board) -> Path:
    """Return an empty bitstream, with its ``.hwh`` beside it."""
    port = "S_AXI_ACP" if board.coherent else "S_AXI_HP0"
    coherence = dict.fromkeys(("PCW_USE_S_AXI_ACP", "PCW_USE_DEFAULT_ACP_USER_VAL"), board.coherent)
    bitfile = folder / "aesha3.bit"
    bitfile.touch()
    bitfile.with_suffix(".hwh").write_text(f"""<EDKSYSTEM><MODULES>
<MODULE INSTANCE="ps" IS_PL="FALSE" MODTYPE="{board.processor}">
  {_parameters(coherence)}
  <MEMORYMAP>
    <MEMRANGE INSTANCE="aesha3" BASEVALUE="{CORE_ADDRESS:#x}"/>
    <MEMRANGE INSTANCE="dma" BASEVALUE="{DMA_ADDRESS:#x}"/>
  </MEMORYMAP>
</MODULE>
<MODULE INSTANCE="aesha3" FULLNAME="/aesha3" VLNV="{handoff.VLNV}">
  {_parameters(profile.parameters)}
  <PORTS><PORT NAME="aclk" CLKFREQUENCY="{profile.clock_mhz * 1e6:.0f}"/></PORTS>
  <BUSINTERFACES>
    <BUSINTERFACE NAME="S_AXIS" BUSNAME="jobs"/>
    <BUSINTERFACE NAME="M_AXIS" BUSNAME="results"/>
  </BUSINTERFACES>
</MODULE>
<MODULE INSTANCE="dma" FULLNAME="/dma" VLNV="xilinx.com:ip:axi_dma:7.1">
  {_parameters({"C_SG_LENGTH_WIDTH": 26})}
  <BUSINTERFACES>
    <BUSINTERFACE NAME="M_AXIS_MM2S" BUSNAME="jobs"/>
    <BUSINTERFACE NAME="S_AXIS_S2MM" BUSNAME="results"/>
  </BUSINTERFACES>
  <MEMORYMAP>
    <MEMRANGE INSTANCE="ps" MASTERBUSINTERFACE="M_AXI_MM2S" SLAVEBUSINTERFACE="{port}"/>
    <MEMRANGE INSTANCE="ps" MASTERBUSINTERFACE="M_AXI_S2MM" SLAVEBUSINTERFACE="{port}"/>
  </MEMORYMAP>
</MODULE>
</MODULES></EDKSYSTEM>""")
    return bitfile


def _parameters(values: Mapping[str, int]) -> str:
    entries = (f'<PARAMETER NAME="{name}" VALUE="{value:d}"/>' for name, value in values.items())
    return f"<PARAMETERS>{''.join(entries)}</PARAMETERS>"
