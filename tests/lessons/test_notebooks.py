from importlib import import_module
from pathlib import Path

import nbformat
import pytest

import lessons
from tests.lessons.claims import modules_of
from widgets import Experiment

NOTEBOOKS = sorted(Path(lessons.__file__).parent.glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_are_valid_and_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert code and not any(cell.outputs or cell.execution_count for cell in code)
    assert notebook.metadata.sandbox.summary


@pytest.mark.parametrize(
    "path", [p for p in NOTEBOOKS if p.stem[0].isdigit()], ids=lambda p: p.stem
)
def test_a_lesson_shows_every_experiment_of_its_modules(path):
    notebook = nbformat.read(path, as_version=4)
    names = modules_of(notebook)
    lines = "\n".join(c.source for c in notebook.cells if c.cell_type == "code").split("\n")
    expected = {f"import {name}" for name in names} | {
        f"{name}.{key}()"
        for name in names
        for key, value in vars(import_module(f"lessons.{name}")).items()
        if isinstance(value, Experiment)
    }
    assert lines[0] == f"import {path.stem.partition('-')[2].replace('-', '_')}"
    assert set(filter(None, lines)) == expected
