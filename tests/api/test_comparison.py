import pytest

from aesha3.bench import compare, libraries, offloads
from aesha3.bench.comparison import Comparison, Point, Series

SIZES = (16, 1024, 2**20)


def series(*seconds):
    """The device's time at each size, against software that takes a second."""
    points = [
        Point(size, 1, 100, None, time, {"hashlib": 1.0})
        for size, time in zip(SIZES, seconds, strict=True)
    ]
    return Series.of("SHA3-256", "single", points)


@pytest.mark.parametrize(
    ("seconds", "size", "words"),
    [
        ((2, 1.11, 2), None, "none; the device is slower at every size"),
        ((2, 1.09, 0.92), None, "none; the device is level from 1 KiB to 1 MiB, and never faster"),
        ((2, 0.92, 0.9), 2**20, "1 MiB; the device is faster at 1 MiB, and level at 1 KiB"),
        ((2, 0.5, 0.5), 1024, "1 KiB; the device is faster from 1 KiB to 1 MiB"),
        ((0.5, 0.5, 0.5), 16, "16 B or less; the device is faster at every size"),
        ((0.5, 0.5, 2), None, "none that lasts; the device is faster only from 16 B to 1 KiB"),
        ((0.5, 2, 0.5), 2**20, "1 MiB; the device is faster at 16 B and at 1 MiB"),
    ],
)
def test_break_even(seconds, size, words):
    found = series(*seconds)
    assert (found.break_even["hashlib"], found.verdict("hashlib")) == (size, words)


@pytest.mark.parametrize("mhz", [125, None])
def test_only_a_projection_is_labelled_so(mhz):
    result = Comparison(mhz, {"pycryptodome": "<4>", "hashlib": "3"}, [series(2, 2, 0.5)])
    (table,) = result.tables()
    html = result._repr_html_()
    for text in (str(result).splitlines()[0], table.title, html):
        assert ("projected" in text.lower()) == bool(mhz)
    starred = [name for name in table.heading if name.endswith("*")]
    assert starred == (["Total us*", "Gbit/s*", "Speed-up*"] if mhz else [])
    assert table.rows[-1] == pytest.approx([2**20, 1, 100, 5e5, 2**24 / 1e9, 1e6, 2])
    assert "pycryptodome &lt;4&gt;" in html


def test_a_board_is_timed_and_the_simulator_projected(device, monkeypatch):
    monkeypatch.setattr(offloads, "BATCH_MESSAGES", 4)
    monkeypatch.setattr(compare, "best_seconds", lambda call, clock: 1e-5)
    result = compare.measure(device, [100])
    mhz = device.profile.clock_mhz if device.backend.name == "sim" else None
    assert result.projected_at_mhz == mhz
    for each in result.series:
        (point,) = each.points
        timed = 1e-5 / (4 if each.style == "batched" else 1)
        assert set(point.software_seconds.values()) == {timed}
        assert point.cycles > 10
        if mhz:
            assert point.host_seconds == timed
            assert point.seconds == pytest.approx(timed + point.cycles / mhz / 1e6)
        else:
            assert (point.host_seconds, point.seconds) == (None, timed)


def test_a_wrong_result_is_not_timed(device, monkeypatch):
    device.require_aes()
    right = type(device).ctr_many
    monkeypatch.setattr(type(device), "ctr_many", lambda *args: right(*args)[::-1])
    with pytest.raises(libraries.MismatchError, match="AES-128 CTR, batched, 16 B"):
        compare.measure(device, [16])


@pytest.mark.parametrize("sizes", [[], [0], [16, 2**24 + 1]])
def test_bad_sizes(device, sizes):
    with pytest.raises(ValueError, match="from 1 to 16,777,216 bytes"):
        compare.measure(device, sizes)


def test_a_library_is_timed_by_its_fastest_way(device, monkeypatch):
    if not device.has_sha3:
        pytest.skip("it needs SHA-3")
    times = iter([1, 5, 4, 3])  # the device, pycryptodome, and hashlib's two ways
    monkeypatch.setattr(compare, "best_seconds", lambda call, clock: next(times))
    point = compare._point("SHA3-256", "single", 16, device, device, None)
    assert point.software_seconds == {"pycryptodome": 5, "hashlib": 3}


@pytest.mark.parametrize("style", offloads.STYLES)
@pytest.mark.parametrize("size", [1, 16, 100, 5000])
def test_openssl_does_the_same_work(style, size):
    pytest.importorskip("cryptography")
    ways = offloads.Ctr(style, size).in_software()
    assert ways["OpenSSL"]
    offloads.check(style, ways["pycryptodome"][0](), {"OpenSSL": ways["OpenSSL"]})
    assert libraries.named(libraries.versions()).startswith("Against OpenSSL ")
