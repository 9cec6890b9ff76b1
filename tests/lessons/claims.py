import re
from functools import cache
from importlib import import_module
from pathlib import Path

import nbformat

import lessons
from widgets import Experiment


def modules_of(notebook):
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return re.findall(r"^import (\w+)$", code, re.MULTILINE)


@cache
def _words(lesson):
    notebook = nbformat.read(Path(lessons.__file__).with_name(f"{lesson}.ipynb"), as_version=4)
    texts = [cell.source for cell in notebook.cells]
    names = modules_of(notebook)
    for found in (v for name in names for v in vars(import_module(f"lessons.{name}")).values()):
        if isinstance(found, Experiment):
            texts += [f"{p.label} {p.predict} {p.outcome}" for p in found.presets]
            texts += [f"{q.prompt} {q.explanation}" for q in getattr(found.controls, "asked", ())]
    return " ".join(" ".join(texts).split())


def says(lesson, *claims):
    """Whether a lesson's prose, presets or exercises hold each of these phrases."""
    return all(claim in _words(lesson) for claim in claims)
