"""Tables and figures as they go into a paper."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import sandbox as sb
from sandbox.montecarlo.results import tidy_csv
from tests.montecarlo.typesetting import assert_compiles

WALK, NEAR = sb.RandomWalk(), sb.AR(phi=0.9)


@pytest.fixture(scope="module")
def gridded():
    processes = sb.grid(sb.ARMA, phi=[1, 0.9, 0.8], theta=[0, -0.5])
    return sb.Study(processes, [sb.ADF, sb.DFGLS], [50, 100], replications=200).run()


@pytest.mark.parametrize("kind", ["power", "pvalue", "size-power"])
@pytest.mark.parametrize("shared", [True, False])
def test_legends_are_whole_and_off_the_data(kind, shared):
    tests = [sb.ADF(), sb.DFGLS() if shared else sb.KPSS()]
    results = sb.Study({"walk": WALK, "long name " * 4: NEAR}, tests, [50, 99], replications=50)
    figure = results.run().plot(kind, null="walk")
    figure.canvas.draw()
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    assert len(legends) == 1 if shared else legends
    for box in (legend.get_window_extent() for legend in legends):
        assert box.x1 <= figure.bbox.x1
        assert not any(box.overlaps(axes.bbox) for axes in figure.axes)


def test_tests_can_share_a_panel(gridded):
    chart = gridded.charts(x="phi", panels="process", n=100)[1]
    assert chart.title == "theta=-0.5, n=100" and chart.marks[4].label.startswith("DF-GLS")
    rows = gridded.table().query("theta == -0.5 and n == 100 and test == 'DF-GLS'")
    assert list(chart.marks[4].y) == list(rows.sort_values("phi").rate)
    with pytest.raises(sb.InputError, match="y must be"):
        gridded.charts("heatmap", x="n", y="n")


def test_a_grids_parameters_are_columns_and_a_shared_note_is_given_once(gridded, tmp_path):
    assert str(gridded).splitlines()[1].split() == ["phi", "theta", "n", "ADF", "DF-GLS"]
    assert str(gridded).count("MA errors") == 1
    written = gridded.to_latex(tmp_path / "new" / "table.tex", null={"phi": 1})
    assert r"$\phi$ & $\theta$ & $n$ & ADF" in written and "\n & $-$0.5 & 50 & " in written
    assert "size-adjusted under phi=1," in written
    assert gridded.to_markdown(alpha=[0.05, 0.05]) == gridded.to_markdown()
    with pytest.raises(sb.InputError, match="at least one"):
        gridded.table([])


def test_a_long_table_is_cut_in_print_and_continued_in_latex():
    processes = sb.grid(sb.AR, phi=np.linspace(0, 0.9, 60))
    results = sb.Study(processes, [sb.ADF(lags=0)], [30, 40], replications=5).run()
    assert len(str(results).splitlines()) < 50 and "40 of 120 rows" in str(results)
    pages = results.to_latex().split(r"\midrule")[1:]
    rows = [page.count(r"\\" + "\n") - (page is not pages[-1]) for page in pages]
    assert sum(rows) == 120 and max(rows) <= 34


def test_latex_compiles_and_fits_its_pages(gridded, tmp_path):
    odd = sb.Study({"ω² ≤ Σₜ & é_1": WALK}, [sb.ADF()], 30, replications=9).run()
    assert_compiles(gridded.to_latex(alpha=np.arange(1, 11) / 100) + odd.to_latex(), tmp_path)


def test_a_doubtful_size_adjustment_is_flagged_in_tables_and_figures():
    tests = {
        "ADF": sb.ADF(),
        "KPSS": sb.KPSS(),
        "coarse": lambda y: 0.0 if y.std() < 2.5 else 0.5,
        "picky": lambda y: 1 / 0 if y.std() > 5 else 1 / (1 + y.std()),
    }
    results = sb.Study({"walk": WALK, "near": sb.AR(phi=0.5)}, tests, 50, replications=400).run()
    notes = results.size_adjusted("walk").set_index(["process", "test"]).note["near"]
    assert notes["ADF"] == "" and results.failed("near", "picky", 50) == 0
    doubts = {"KPSS": "not true of walk", "coarse": "size to 0.0%", "picky": "failures under walk"}
    for test, words in doubts.items():
        assert words in notes[test] and words in results.to_markdown(null="walk")
        assert words in results.charts("size-power", null="walk")[0].note
    assert "picky failed most often with: ZeroDivisionError" in str(results)


@given(st.text('a=+-@;," \t\r\n\x0b\x85\u2028', max_size=8))
@example("a\r=1+1")
@example("a;=1+1")
def test_no_label_starts_a_formula_or_a_row(label):
    written = tidy_csv(pd.DataFrame({"n": [1], label: [label]}))
    assert len(written.splitlines()) == 2
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(written, newline=""), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)


def test_a_label_with_a_line_break_stays_one_cell():
    results = sb.Study({"a\r=1+1": WALK}, [sb.ADF()], 30, replications=5).run()
    assert list(pd.read_csv(io.StringIO(results.to_csv())).process) == ["a =1+1"]
