import runpy
from pathlib import Path

import pytest

from sandbox.cli.main import main
from tests.montecarlo.test_running import assert_same
from tests.montecarlo.typesetting import assert_compiles

EXAMPLES = Path(__file__).parents[1] / "examples"


def assert_same_everywhere(study, results, folder):
    from distributed import Client, LocalCluster

    assert_same(study.run(workers=1), results)
    whole, study.replications = study.replications, 1234
    study.run(checkpoint=folder / "part", workers=2)
    study.replications = whole
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        assert_same(study.run(checkpoint=folder / "part", executor=client), results)


@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.name)
def test_examples_run_and_print_a_table(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if path.suffix == ".toml":
        assert main(["study", str(path), "--out", "out"]) == 0
    else:
        names = runpy.run_path(str(path))
        if path.stem == "new_statistic":
            assert_same_everywhere(names["study"], names["results"], tmp_path)
    assert len(capsys.readouterr().out.splitlines()) > 4
    if tables := "".join(file.read_text("utf-8") for file in sorted(tmp_path.rglob("*.tex"))):
        assert_compiles(tables, tmp_path)


def test_the_ng_perron_design_is_short():
    assert len((EXAMPLES / "ng_perron.py").read_text("utf-8").splitlines()) <= 40
