"""The public pieces that lessons are built from."""

import doctest

import numpy as np
import pytest
from scipy import stats

import sandbox as sb
from widgets import Form, experiment

PROCESS = sb.Trend(slope=0.1) + sb.AR(phi=0.5, shocks=sb.StudentT(5))


def test_skipped_paths_are_those_of_a_larger_sample():
    whole = PROCESS.simulate(500, paths=1000, seed=3)
    assert (PROCESS.simulate(500, paths=900, seed=3, first=100) == whole[100:]).all()
    assert (PROCESS.simulate(500, seed=3, first=999) == whole[-1]).all()
    with pytest.raises(sb.InputError, match="first must be"):
        PROCESS.simulate(5, first=-1)


@pytest.mark.parametrize(
    ("paths", "totals"), [([3, 7, 10], [3, 10, 20]), (2100, [400, 800, 1600, 2100]), (1, [1])]
)
def test_accumulated_measurements_are_those_of_one_sample(paths, totals):
    found = list(sb.accumulate(lambda y: y[:, -2:], PROCESS, 500, paths=paths, seed=3))
    assert list(map(len, found)) == totals
    assert (found[-1] == PROCESS.simulate(500, paths=totals[-1], seed=3)[:, -2:]).all()


@pytest.mark.parametrize("paths", [0, [5, 0], [], "many"])
def test_accumulate_refuses_what_is_no_number_of_paths(paths):
    with pytest.raises(sb.InputError, match="paths must be"):
        list(sb.accumulate(np.copy, PROCESS, 10, paths=paths, seed=1))


def test_a_fitted_line_is_scipys():
    y, x = PROCESS.simulate(40, paths=2, seed=1)
    line, theirs = sb.fit_line(y.tolist(), x), stats.linregress(x, y)
    assert [line.slope, line.intercept, line.se, line.pvalue] == pytest.approx(
        [theirs.slope, theirs.intercept, theirs.stderr, theirs.pvalue]
    )
    with pytest.raises(sb.InputError, match=r"shapes \(40,\) and \(39,\)"):
        sb.fit_line(y, x[1:])


def test_a_control_in_a_dict_may_have_a_style():
    controls = {"law": (sb.Choice("law", "a", ["a", "b"]), "list"), "seed": sb.SEED}
    form = Form({"law": "b"})
    assert experiment("Styled", controls)(dict).arguments(form) == {"law": "b", "seed": 1}
    assert [control["style"] for control in form.controls] == ["list", ""]


def test_one_section_of_a_diagnosis_is_that_of_the_whole():
    analysis = sb.analyze(PROCESS.simulate(60, seed=1))
    whole = analysis.sections(horizon=3)
    for name, title in ("forecast", "Forecast"), ("power", "Could the test have told?"):
        *_, alone = analysis.stream(name, horizon=3)
        assert str(alone[-1]) == str(whole[title][-1])
    with pytest.raises(sb.InputError, match="section must be"):
        analysis.stream("tea")


@pytest.mark.parametrize("name", sb.formats.__all__)
def test_each_format_writes_what_its_example_shows(name):
    (test,) = doctest.DocTestFinder().find(getattr(sb.formats, name), globs={"sb": sb})
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
