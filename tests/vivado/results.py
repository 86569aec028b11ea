"""What a build under the stand-in left and said."""

import re

REPORTS = {"utilization.rpt", "utilization_hierarchical.rpt", "timing.rpt", "power.rpt"}
OUTPUTS = {"aesha3.bit", "aesha3.hwh", "aesha3.xsa", *REPORTS}
DROPPED = (
    "WARNING: [Synth 8-6896] loop limit (65536) exceeded inside initial block [/a/aesha3.sv:9]"
)


def contents(checkout, folder="pynq-z2"):
    paths = (checkout.root / "overlays" / folder).glob("*.*")
    return {path.name: path.read_text() for path in paths}


def outputs(checkout, folder="pynq-z2"):
    return set(contents(checkout, folder))


def warnings(vivado):
    return re.findall(r"(?m)^aesha3: warning: (.*)", vivado.log)


def failure(vivado):
    """Return the message of a failure that one of the script's own checks raised."""
    assert vivado.status == 1
    assert "while executing" not in vivado.log
    (message,) = re.findall(r"(?m)^ERROR: aesha3: (.*)", vivado.log)
    return message
