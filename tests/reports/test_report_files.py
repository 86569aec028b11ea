"""One report at a time: real ones where the test data has them, and our own."""

import dataclasses
import errno
import json
import re
from pathlib import Path
from unittest import mock

import pytest
import sample_reports as samples

from aesha3 import reports
from aesha3.cli import main

OURS = [samples.utilization, samples.hierarchy, samples.timing, samples.power]


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        path = tmp_path / "any name"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reports.read(path)

    return read_content


@pytest.fixture
def real(test_data):
    expected = json.loads((test_data / "reports/expected.json").read_text())
    assert expected
    return {test_data / "reports" / name: figures for name, figures in expected.items()}


def check_cuts(read, data, lengths):
    """A cut file gives the whole one's figures, or says what is missing."""
    whole, refused = read(data), []
    for length in lengths:
        try:
            cut = read(data[:length])
            # An older timing report shows its stage only in its paths.
            assert cut in (whole, dataclasses.replace(whole, stage=None)), length
        except reports.ReportError as error:  # noqa: PERF203
            refused.append(str(error))
    assert refused
    assert [message for message in refused if "missing" not in message or "\n" in message] == []


def test_real_reports_give_the_expected_json(real, capsys):
    for path, figures in real.items():
        assert main(["report", "--json", str(path)]) == 0
        assert json.loads(capsys.readouterr().out) == figures


def test_real_reports_cut_short(real, read):
    for path in real:
        data = path.read_bytes()[:20000]
        check_cuts(read, data, range(0, len(data), 61))


@pytest.mark.parametrize("sample", OURS)
def test_our_reports_cut_at_every_byte(read, sample):
    data = sample().encode()
    check_cuts(read, data, range(len(data)))


@pytest.mark.parametrize(
    ("sample", "cut_at", "named"),
    [
        (samples.utilization, "Utilization Design", "title 'Utilization Design Information'"),
        (samples.utilization, "3. Memory", "'Block RAM Tile'"),
        (samples.hierarchy, "inst", "'Utilization by Hierarchy'"),
        (samples.timing, "25.000", "end of the section 'Clock Summary'"),
        (samples.power, "| PS7", "'On-Chip Components'"),
        (samples.power, "aesha3_0", "'By Hierarchy'"),
    ],
)
def test_the_message_names_what_was_cut(read, sample, cut_at, named):
    with pytest.raises(reports.ReportError, match=f"any name.*{named}"):
        read(sample().partition(cut_at)[0])


@pytest.mark.parametrize("sample", OURS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n", " \t\n\n"),
        lambda text: text.replace("\n", "\n    "),
        lambda text: "\ufeff" + text.partition("\n")[2],
        lambda text: "".join(f"\x1b[1;31m{line}\x1b[0m\n" for line in text.splitlines()),
        lambda text: "My notes\n\n" + text.rstrip(),
        lambda text: text.replace("out.rpt", "caf\xe9.rpt").encode("cp1252"),
    ],
)
def test_a_report_saved_another_way_reads_the_same(read, sample, save):
    assert read(save(sample())) == read(sample())


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "is empty"),
        (bytes(range(256)) * 100, "'Tool Version' header is missing"),
        (samples.power().encode("utf-16"), "UTF-8"),
        (samples.header("report_drc", "Report DRC"), "missing; this is from 'report_drc'"),
        (samples.header("report_timing", "Timing Report"), "from 'report_timing'"),
        (samples.utilization().replace("12000", "12,000"), "'Slice LUTs' is '12,000'"),
        (samples.utilization().replace("| Slice | 4000 |\n", ""), "'Slice' or 'CLB'"),
        (samples.power().replace("1.850", "1,850"), "is '1,850', which is not a number"),
        (samples.hierarchy().replace("| other | 900", "| 900"), "lost or gained a cell"),
        (samples.timing(wpws="?"), r"'WPWS\(ns\)' is '\?'"),
        (samples.timing(clocks=()), "every clock"),
        (samples.timing() + samples.timing()[:130], "'Design' line is missing"),
        (samples.timing() + samples.timing()[:-200], "'Clock Summary' is missing"),
        (samples.timing() + samples.timing().partition("Report")[2], "second timing summary"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_a_foreign_or_damaged_file_is_refused(read, content, named):
    with pytest.raises(reports.ReportError, match=named):
        read(content)


def test_a_file_that_fails_while_it_is_read_is_named(capsys):
    opener = mock.mock_open()
    opener.return_value.read.side_effect = OSError(errno.EIO, "Input/output error")
    with mock.patch.object(Path, "open", opener):
        assert main(["report", "a.rpt"]) == 1
    assert capsys.readouterr().err == "aesha3: 'a.rpt': Input/output error\n"


def test_a_huge_report_is_refused(read, monkeypatch):
    monkeypatch.setattr(reports.files, "MAX_BYTES", 2**20)
    with pytest.raises(reports.ReportError, match="larger than 1 MiB"):
        read(samples.timing() + "\n" * 2**20)


@pytest.mark.parametrize("unit", ["Slice", "CLB"])
def test_utilization(read, unit):
    assert read(samples.utilization(unit=unit)).headline() == {
        "kind": "utilization",
        "vivado": "2022.1",
        "device": "xc7z020clg400-1",
        "design_state": "Routed",
        "lut": 12000,
        "ff": 13000,
        "slices_or_clbs": 4000,
        "bram_tiles": 18.5,
        "ramb36": 2,
        "ramb18": 33,
        "dsp": 12,
    }


def test_a_hierarchy_has_paths_and_either_spelling_of_its_columns(read):
    text = samples.hierarchy()
    core = read(text).instances["system_wrapper/aesha3_0/inst/u_core"]
    assert core == reports.Area(5000, 3000, None, 16, 0, 32, 0)
    assert read(text.replace("DSP ", "DSP48 ").replace("5000", "5000(9.40%)")) == read(text)


@pytest.mark.parametrize(
    ("changes", "met"),
    [({}, True), ({"wns": -0.1}, False), ({"wpws": -0.1}, False), ({"says_met": False}, False)],
)
def test_met_needs_vivados_word_and_every_slack(read, changes, met):
    assert read(samples.timing(**changes)).met is met


@pytest.mark.parametrize(("ps", "watts"), [("PS7", 1.3), ("PS8", 1.3), (None, None)])
def test_the_processors_power(read, ps, watts):
    assert read(samples.power(ps=ps)).ps_w == watts


def test_a_report_of_setup_alone_does_not_meet_timing(read):
    text = samples.timing().replace("  WHS(ns)  THS(ns)  THS Failing Endpoints", "")
    timing = read(text.replace("  0.031  0.000  0", ""))
    assert (timing.wns_ns, timing.whs_ns, timing.met) == (0.25, None, None)


def test_a_placed_report_cut_among_its_clock_nets_is_not_routed(read):
    text = samples.timing(state="", paths=samples.path("routed", "estimated"))
    assert read(text).stage == "placed"
    assert read(text.partition("estimated")[0]).stage is None


def test_a_pblocks_report_gives_its_used_column(read):
    text = samples.utilization().replace("-file", "-pblocks left -file")
    text = text.replace("| Site Type |", "| Site Type | Parent |")
    report = read(re.sub(r"\| (\d[\d.]*) \|", r"| 0 | \1 |", text))
    assert (report.headline()["scope"], report.lut, report.dsp) == ("left", 12000, 12)


@pytest.mark.parametrize(
    ("states", "counts"),
    [(["Synthesized", "Routed"], 1), (["Routed", "Synthesized"], 0), (["Routed", "Routed"], 1)],
)
def test_every_report_of_a_file_is_given(tmp_path, capsys, states, counts):
    slacks, path = [0.5, -0.25], tmp_path / "appended.rpt"
    timings = [samples.timing(wns, state=state) for wns, state in zip(slacks, states, strict=True)]
    path.write_text(samples.header("report_drc", "Report DRC") + "".join(timings) + samples.power())
    assert [report.kind for report in reports.read_all(path)] == ["timing", "timing", "power"]
    assert reports.read(path).wns_ns == slacks[counts]
    build = reports.read_build(tmp_path)
    assert (build.timing.wns_ns, build.power.total_w) == (slacks[counts], 1.85)

    assert main(["report", "--json", str(path)]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["wns_ns"] == slacks[counts]
    assert [other.get("wns_ns") for other in printed["others"]] == [slacks[1 - counts], None]
    assert main(["report", str(path)]) == 0
    assert re.findall(r"Timing (\w+)", capsys.readouterr().out) == ["met", "MISSED"]


def test_an_overheated_design_still_has_a_total(read):
    text = samples.power().replace("1.850", "31.850 (Junction temp exceeded!)")
    assert read(text).total_w == 31.85


@pytest.mark.parametrize(
    ("changes", "file", "default"),
    [({}, None, True), ({"nodes": "High"}, None, False), ({"saif": "a.saif"}, "a.saif", False)],
)
def test_where_the_switching_activity_came_from(read, changes, file, default):
    power = read(samples.power(**changes))
    assert (power.activity_file, power.default_activity) == (file, default)
