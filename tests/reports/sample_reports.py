"""Small reports in Vivado's layout, with made-up figures."""

WRAPPER = "system_wrapper"


def header(command, title, *, design=WRAPPER, device="xc7z020clg400-1", state="Routed"):
    """An empty `state` leaves its line out, as older timing reports do."""
    rule = "-" * 60
    return f"""{rule}
| Tool Version : Vivado v.2022.1 (lin64) Build 1 Mon Apr 18 15:47:01 MDT 2022
| Command      : {command} -file out.rpt
| Design       : {design}
| Device       : {device}
{state and f"| Design State : {state}"}
{rule}

{title}

"""


def box(heading, *rows):
    rule = "+------+------+\n"
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in (heading, *rows) if row]
    if heading:
        lines.insert(1, rule)
    return f"{rule}{''.join(lines)}{rule}\n"


def utilization(slices=4000, unit="Slice", **about):
    heading = ("Site Type", "Used")
    text = header("report_utilization", "Utilization Design Information", **about)
    text += f"1. {unit} Logic\n\n"
    text += box(heading, (f"{unit} LUTs", 12000), (f"{unit} Registers", 13000))
    if slices:
        text += f"2. {unit} Logic Distribution\n\n" + box(heading, (unit, slices))
    text += "3. Memory\n\n"
    text += box(heading, ("Block RAM Tile", 18.5), ("  RAMB36/FIFO*", 2), ("  RAMB18", 33))
    return text + "4. DSP\n\n" + box(heading, ("DSPs", 12))


def hierarchy(**about):
    text = header("report_utilization -hierarchical", "Utilization Design Information", **about)
    return (text + "1. Utilization by Hierarchy\n\n") + box(
        ("Instance", "Module", "Total LUTs", "FFs", "RAMB36", "RAMB18", "DSP Blocks"),
        (WRAPPER, "(top)", 12000, 13000, 2, 33, 12),
        ("  other", "other", 900, 800, 0, 0, 12),
        ("    u_core", "not_ours", 700, 600, 0, 0, 12),
        ("  aesha3_0", "system_aesha3_0_0", 8000, 9000, 0, 32, 0),
        ("    (aesha3_0)", "system_aesha3_0_0", 1, 2, 0, 0, 0),
        ("    inst", "aesha3_ip", 7999, 8998, 0, 32, 0),
        ("      u_core", "aesha3_core", 5000, 3000, 0, 32, 0),
    )


def timing(wns=0.25, wpws=2.75, clocks=(("clk_fpga_0", 125),), says_met=None, paths="", **about):
    def banner(title):
        return f"\n{'-' * 30}\n| {title}\n| -----\n{'-' * 30}\n\n"

    met = wns >= 0 if says_met is None else says_met
    verdict = (
        "All user specified timing constraints are met"
        if met
        else ("Timing constraints are not met")
    )
    rows = "".join(
        f"{name}  {{0.000 1.000}}  {1000 / mhz:.3f}  {mhz:.3f}\n" for name, mhz in clocks
    )
    return (
        header("report_timing_summary", "Timing Summary Report", **about)
        + banner("Design Timing Summary")
        + "  WNS(ns)  TNS(ns)  TNS Failing Endpoints  WHS(ns)  THS(ns)  THS Failing Endpoints"
        + "  WPWS(ns)\n  -------  -------\n"
        + f"  {wns}  {min(wns, 0)}  {int(wns < 0)}  0.031  0.000  0  {wpws}\n\n{verdict}.\n"
        + banner("Clock Summary")
        + f"Clock  Waveform(ns)  Period(ns)  Frequency(MHz)\n-----  -----\n{rows}"
        + banner("Intra Clock Table")
        + paths
    )


def path(*nets, cell="aesha3_0"):
    """Return a timing path through `cell`, whose nets are each unplaced, estimated or routed."""
    rows = "".join(f"  net (fo=2, {net})  0.5  1.5  system_i/{cell}/inst/n\n" for net in nets)
    return f"Slack (MET) : 0.250ns\n  Location  Delay type  Incr(ns)\n{rows}  slack  0.250\n\n"


def power(
    saif="---", matched="NA", nodes="Medium", ps="PS7", ip=("    aesha3_0", "0.320"), **about
):
    return (
        header("report_power", "Power Report", **about)
        + "1. Summary\n3.1 By Hierarchy\n\n1. Summary\n\n"
        + box(
            None,
            ("Total On-Chip Power (W)", "1.850"),
            ("Dynamic (W)", "1.700"),
            ("Device Static (W)", "0.150"),
            ("Confidence Level", "Medium"),
            ("Simulation Activity File", saif),
            ("Design Nets Matched", matched),
        )
        + "1.1 On-Chip Components\n\n"
        + box(("On-Chip", "Power (W)"), ("Clocks", "0.050"), ps and (ps, "1.300"))
        + "1.3 Confidence Level\n\n"
        + box(("User Input Data", "Confidence"), ("Internal nodes activity", nodes))
        + "3.1 By Hierarchy\n\n"
        + box(
            ("Name", "Power (W)"),
            (WRAPPER, "1.700"),
            ("  system_i", "1.700"),
            ("    reset", "<0.001"),
            ip,
            ip and ("      u_core", "0.250"),
        )
    )


def write_build(folder, **files):
    """Write a build's reports, with `files` in place of the usual ones. None leaves one out."""
    folder.mkdir(parents=True, exist_ok=True)
    usual = {
        "utilization": utilization(),
        "utilization_hierarchical": hierarchy(),
        "timing": timing(),
        "power": power(),
    }
    for name, text in (usual | files).items():
        if text is not None:
            (folder / f"{name}.rpt").write_text(text)
    return folder


def write_core_alone(folder):
    about = {"design": "aesha3_core"}
    return write_build(
        folder,
        utilization=utilization(1600, **about),
        utilization_hierarchical=None,
        timing=timing(clocks=[("clk", 200)], **about),
        power=power(ps=None, ip=None, **about),
    )
