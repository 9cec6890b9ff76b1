"""The examples run in what the manual names under `sandbox.data`, outside `sb`'s own names."""

import doctest

import pytest

import sandbox as sb
from sandbox.data import DataFile, OptionNeeded, read
from sandbox.data.gaps import Coverage, between


@pytest.mark.parametrize("thing", [read, DataFile, OptionNeeded, Coverage, between])
def test_the_example_runs(thing):
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(thing, globs={"sb": sb}):
        runner.run(test)
    assert runner.tries > 0 and runner.failures == 0
