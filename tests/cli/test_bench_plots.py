import pytest

from aesha3.bench import compare, cycles

pytestmark = pytest.mark.usefixtures("lent_device")


def test_a_plot_is_saved(command, monkeypatch, tmp_path):
    monkeypatch.setattr(compare, "QUICK_SIZES", (16, 64))
    status, _, err = command("bench", "--quick", "--plot", tmp_path / "a plot.PNG")
    assert status == 0, err
    assert (tmp_path / "a plot.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "cause"), [("plot", "ends in"), ("no/plot.png", "no such folder")]
)
def test_a_bad_name_is_refused_before_the_run(command, monkeypatch, tmp_path, name, cause):
    monkeypatch.delattr(cycles, "measure")
    status, out, err = command("bench", "--plot", tmp_path / name)
    assert (status, out) == (1, "")
    assert cause in err
