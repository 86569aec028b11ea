"""Stands in for nextpnr on tiny.sv's `toy_core`, with reports of the same form.

The round takes 4 ns. The state's enable takes 5, 4.2 and 8 ns with seeds 1 to 3. Seed 4 never
ends, seed 5 fails, and seed 6 reports a clock that its delays do not give.
"""

import json
import re
import sys
import time
from pathlib import Path

SDF = """\
(DELAYFILE
  (TIMESCALE 1ps)
  (CELL
    (INSTANCE )
        (INTERCONNECT {low}/Q lut/A (1:2:1000) (1:2:900))
        (INTERCONNECT {high}/Q lut/B (1:2:2000) (1:2:3000))
        (INTERCONNECT lut/F {low}/DI (1:2:100) (1:2:100))
        (INTERCONNECT {low}/Q {high}/M (1:2:500) (1:2:500))
        (INTERCONNECT {step}/Q {low}/CE (1:2:{wire}) (1:2:{wire}))
        (INTERCONNECT {step}/Q {high}/CE (1:2:600) (1:2:600))
    )
  (CELL
    (INSTANCE lut)
        (IOPATH A F (1:2:300) (1:2:300))
        (IOPATH B F (1:2:300) (1:2:300))
    )
"""
FLIP_FLOP = """\
  (CELL
    (INSTANCE {})
        (IOPATH CLK Q (1:2:400) (1:2:400))
      (SETUPHOLD (posedge DI) (posedge CLK) (1:2:200) (1:2:777))
      (SETUPHOLD (posedge M) (posedge CLK) (0:0:0) (1:2:777))
      (SETUPHOLD (posedge CE) (posedge CLK) (0:0:0) (1:2:777))
    )
"""


def option(name):
    return sys.argv[sys.argv.index(name) + 1]


def flip_flop(register, bit):
    net = top["netnames"][f"u_keccak.{register}"]["bits"][bit]
    (name,) = (name for name, cell in top["cells"].items() if cell["connections"].get("Q") == [net])
    return re.sub(r"([$:\[\]])", r"\\\1", name)


seed = int(option("--seed"))
print("Info: Max frequency for clock 'clk_i': 77.00 MHz (FAIL at 125.00 MHz)")
print("Info: Routing..")
print("Info:       1000 |       41        277 |   41   277 |     12345|       0.07       0.07|")
sys.stdout.flush()
if seed == 4:
    time.sleep(600)
if seed == 5:
    sys.exit("ERROR: Unable to place cell 'lut'")

top = json.loads(Path(option("--json")).read_bytes())["modules"]["toy_core"]
cells = {"low": ("state_q", 0), "high": ("state_q", 1), "step": ("step_q", 0)}
cells = {role: flip_flop(*place) for role, place in cells.items()}
ps = {2: 4200, 3: 8000}.get(seed, 5000)
delays = SDF.format(**cells, wire=ps - 400) + "".join(map(FLIP_FLOP.format, cells.values()))
Path(option("--sdf")).write_text(delays + ")\n")
print("Info: Routing complete.")
print(f"Info: Max frequency for clock 'clk_i': {300 if seed == 6 else 1e6 / ps:.2f} MHz (PASS)")
