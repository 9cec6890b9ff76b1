"""Every public name has a numpydoc docstring, with an example that runs."""

import doctest
import inspect

import numpy as np
import pytest
from matplotlib import pyplot

import sandbox as sb
import widgets

PUBLIC = {
    f"{package.__name__}.{name}": thing
    for package in (sb, widgets)
    for name in package.__all__
    if inspect.isclass(thing := getattr(package, name)) or inspect.isfunction(thing)
}
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def section(text, title):
    return text.partition(f"\n{title}\n{'-' * len(title)}\n")[2]


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_names_every_parameter_and_its_example_runs(name, tmp_path, monkeypatch):
    thing = PUBLIC[name]
    text = inspect.cleandoc(thing.__doc__ or "")
    described = section(text, "Parameters") + "\n" + section(text, "Attributes")
    names = {word for line in described.splitlines() for word in line.split(" : ")[0].split(", ")}
    if not (inspect.isclass(thing) and issubclass(thing, Exception)):
        taken = inspect.signature(thing).parameters.keys() - {"args", "options"}  # of a bare base
        assert taken <= {word.strip("*") for word in names}
    assert ">>>" in section(text, "Examples")

    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=OPTIONS)
    scope = {"sb": sb, "np": np, "widgets": widgets}
    for test in doctest.DocTestFinder().find(thing, name, globs=scope):
        runner.run(test)
    pyplot.close("all")
    assert runner.failures == 0
