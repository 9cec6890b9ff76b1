from importlib import import_module
from pathlib import Path

import nbformat
import pytest

import lessons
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
def test_a_lesson_shows_every_experiment_of_the_module_of_its_name(path):
    name = path.stem.partition("-")[2].replace("-", "_")
    cells = nbformat.read(path, as_version=4).cells
    first, *calls = "\n".join(c.source for c in cells if c.cell_type == "code").split("\n")
    defined = vars(import_module(f"lessons.{name}")).items()
    expected = {f"{name}.{key}()" for key, value in defined if isinstance(value, Experiment)}
    assert first == f"import {name}" and set(filter(None, calls)) == expected
