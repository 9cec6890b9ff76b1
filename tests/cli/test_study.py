import pandas as pd
import pytest

import sandbox as sb
from sandbox.cli.main import main

DESIGN = """
n = [50, 100]
replications = 200
alpha = [0.05, 0.1]
null = { c = 0 }

[processes]
local = { process = "AR(phi=1 - c/n)", c = [0, 10] }

[tests]
ADF = "ADF(lags=0)"
"""


def run(tmp_path, design=DESIGN, *words):
    (tmp_path / "design.toml").write_text(design, encoding="utf-8")
    return main(["study", str(tmp_path / "design.toml"), "--out", str(tmp_path / "out"), *words])


def test_a_design_file_gives_the_librarys_numbers_and_is_not_overwritten(tmp_path, capsys):
    assert run(tmp_path, "\ufeff" + DESIGN.replace("\n", "\r\n").replace("alpha", "Alpha")) == 0
    out = tmp_path / "out"
    paths = sb.AR(phi=0.9).simulate(100, paths=200, seed=1)
    assert pd.read_csv(out / "table.csv").rate.iloc[-1] == sb.ADF(lags=0)(paths).rejects(0.1).mean()
    written = {path.name for path in out.iterdir()}
    assert {"table.tex", "size-adjusted.md", "power.pdf", "size-power.pdf", "checkpoint"} <= written
    assert run(tmp_path) == 2 and "--overwrite" in capsys.readouterr().err
    assert sb.Results.load(out / "results.zip").replications == 200


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("replications", "replicatons", "replicatons: there is no such key. Is it replications?"),
        ("200", "-5", "replications must be a whole number"),
        ("n = [50, 100]", "", "n: this key is missing"),
        ("n = [50, 100]", "n = [50, 100", "not valid TOML"),
        ("0.1]", "10]", "alpha must be"),
        ("lags=0", "lag=0", "tests.ADF: ADF has no argument 'lag'"),
        ("ADF(lags=0)", "__import__('os')", "tests.ADF: There is nothing called '__import__'"),
        ("1 - c/n", "1 - c/m", "processes.local: There is nothing called 'm'"),
        ("c = [0, 10]", "c = [0, 10], k = 1", "processes.local: the key k is not used"),
        ("{ c = 0 }", '"walk"', "null must be"),
        ("1 - c/n", "c/n, phi=0.9", "processes.local: AR is given phi twice"),
        ("lags=0", "lags=0, lags=1", "tests.ADF: ADF is given lags twice"),
        ("n = [50, 100]", "n = 50\nN = 100", "N: this key is given twice"),
        ("c = [0, 10]", "c = [0, 10], phi = [0.5, 0.9]", "the key phi is not used"),
        ("c = [0, 10]", "c = [0, 10], h = [1, 2]", "the key h is not used"),
        ("c = [0, 10]", "c = [0, 10], AR = [1, 2]", "the key AR is not used"),
        pytest.param("200", "[" * 2000 + "]" * 2000, "nested more than 10 deep", id="lists"),
        pytest.param("ADF =", "a." * 2000 + "a =", "nested more than 10 deep", id="tables"),
        pytest.param("200", "9" * 5000, "more than 20 digits", id="digits"),
        pytest.param("0, 10]", "0x" + "f" * 5000 + "]", "more than 20 digits", id="hex"),
        ("[tests]", "[tests]\nseed = 3", "tests.seed: seed belongs above"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, capsys, old, new, message):
    assert run(tmp_path, DESIGN.replace(old, new)) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_grid_of_shock_laws_is_read_and_drawn_along_its_numbers(tmp_path):
    design = DESIGN.replace("[50, 100]", "50").replace(
        'c/n)", c =', 'c/n, shocks=law)", law = ["StudentT(3)", "StudentT(9)"], c ='
    )
    assert run(tmp_path, design) == 0
    results = sb.Results.load(tmp_path / "out" / "results.zip")
    expected = sb.AR(phi=0.8, shocks=sb.StudentT(9)).simulate(50, seed=1)
    assert (results.path("local, law=StudentT(9), c=10", 50, 0) == expected).all()
    assert {"power.pdf", "size-adjusted.pdf"} <= {path.name for path in tmp_path.glob("out/*")}


def test_a_table_of_a_design_file_is_a_grid_of_tests(tmp_path):
    from sandbox.montecarlo.design_file import read_design

    text = 'n = 50\nprocesses = ["RandomWalk()"]\n[tests.ADF]\ntest = "ADF(lags=k)"\nk = [0, "gts"]'
    (tmp_path / "a.toml").write_text(text)
    tests = read_design(tmp_path / "a.toml")[0].design.tests
    assert {name: test.lags for name, test in tests.items()} == {"ADF, k=0": 0, "ADF, k=gts": "gts"}
