import runpy
from pathlib import Path

import pytest

from sandbox.cli.main import main

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.name)
def test_examples_run_and_print_a_table(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if path.suffix == ".toml":
        assert main(["study", str(path), "--out", "out"]) == 0
    else:
        runpy.run_path(str(path))
    assert len(capsys.readouterr().out.splitlines()) > 4
