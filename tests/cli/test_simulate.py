import io

import numpy as np
import pytest

import sandbox as sb
from sandbox.cli.main import main


def test_the_csv_holds_the_librarys_paths_exactly(capsys):
    written = "sb.Trend(slope=-0.1) + ar(phi=[0.5, -0.2], shocks=StudentT(5))"
    assert main(["simulate", written, "-n", "40", "--paths", "3", "--seed", "7"]) == 0
    text = capsys.readouterr().out
    process = sb.Trend(slope=-0.1) + sb.AR(phi=[0.5, -0.2], shocks=sb.StudentT(5))
    assert text.startswith("t,y1,y2,y3\n1,")
    table = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)
    assert np.array_equal(table[:, 1:].T, process.simulate(40, paths=3, seed=7))


def test_a_file_is_never_overwritten(tmp_path, capsys):
    out = tmp_path / "walk.csv"
    assert main(["simulate", "RandomWalk", "--out", str(out)]) == 0
    assert "--seed" in capsys.readouterr().err
    first = out.read_text()
    assert main(["simulate", "RandomWalk", "--out", str(out)]) == 2
    assert out.read_text() == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AR(1)", "by name"),
        ("AR(phi=", "Cannot read"),
        ("Walk()", "nothing called 'Walk'"),
        ("AR(phi=print('ran'))", "called 'print'"),
        ("StudentT(5)", "Cannot read"),
        ("AR(phi=100)", "explosive"),
    ],
)
def test_mistakes_get_a_message(text, message, capsys):
    assert main(["simulate", text]) == 2
    out, err = capsys.readouterr()
    assert message in err and out == ""
