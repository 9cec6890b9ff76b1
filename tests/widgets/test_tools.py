"""What the tools say at settings where a bare number would mislead."""

from pytest import approx

import sandbox as sb
from widgets import Form, explorer, explorer_link, size_and_power
from widgets.tools.battery_controls import BATTERY


def words(blocks):
    return " ".join(str(block) for block in blocks if isinstance(block, sb.Text))


def test_a_fit_to_an_explosive_process_comes_with_a_warning():
    assert "Do not trust" in words(explorer.run(view="fit", phi1=1.2))
    assert "Do not trust" not in words(explorer.run(view="fit", phi1=0.99))


def test_the_default_seasonal_coefficients_do_not_cancel():
    assert "share a factor" in words(explorer.run(process="seasonal", Q=1, seasonal_theta1=-0.6))
    assert "share a factor" not in words(explorer.run(process="seasonal", Q=1))


def test_an_explosive_alternative_leaves_the_null_distribution_visible():
    blocks = size_and_power.run(phi1=1.1, replications=1000)
    chart = next(block for block in blocks if block.title.startswith("ADF statistic"))
    null = next(mark for mark in chart.marks if mark.label == "null")
    assert (null.y > 0).sum() >= 4 and "off the chart" in chart.note


def test_there_is_no_link_to_a_process_that_the_explorer_cannot_show():
    for process in sb.Trend(slope=1), sb.AR(phi=0.5) + sb.RandomWalk(), sb.AR(phi=[0.1] * 7):
        assert explorer_link(process, 100) is None


def options_of(tool, **values):
    return tool.arguments(Form(values))["tests"]


def test_the_tools_open_with_the_librarys_default_tests():
    assert options_of(explorer, tests=list(BATTERY)) == list(BATTERY.values())
    assert options_of(size_and_power) == {"ADF": sb.ADF()}


def test_only_options_without_a_table_simulate_and_then_within_a_bound():
    assert options_of(explorer, tests=["adf"], rule="fixed") == [sb.ADF(lags=0)]
    for n, paths in (50, 10_000), (250, 4000), (2500, 1000):
        (test,) = options_of(explorer, tests=["adf"], rule="bic", n=n)
        assert test == sb.ADF(lags="bic", null_replications=paths)
    (test,) = options_of(size_and_power, tests=["za"], rule="bic").values()
    assert test == sb.ZivotAndrews(lags="bic", null_replications=4000)


def test_a_link_that_holds_the_usual_null_shows_the_numbers_that_it_was_made_with():
    # These are what version 0.1.0 showed for these two links.
    table = explorer.run(null="usual", n=30, tests=["adf", "kpss", "lb", "za"])[-1]
    assert [list(row[2:5]) for row in table.rows] == [
        ["-2.03", "4", "0.275"],
        ["-2.78", "4", "0.958"],
        ["0.43", "3", "0.060"],
        ["76.98", "10", "< 0.001"],
    ]
    (row,) = size_and_power.run(null="usual", n=25, replications=1000)[-1].rows
    assert [row[0], row[1], *row[3:5]] == ["ADF", "13.4% ± 1.1", "18.3% ± 1.2", "5.7% ± 1.0"]


def test_the_textbooks_test_stands_beside_the_calibrated_one():
    (preset,) = (p for p in size_and_power.presets if p.values.get("textbook"))
    sizes = {
        row[0]: float(row[1].partition("%")[0])
        for row in size_and_power.run(**preset.values)[-1].rows
    }
    assert sizes == {
        "ADF, calibrated": approx(5, abs=3 * 0.22),
        "ADF, textbook": approx(12.9, abs=3 * 0.33),
    }
    assert list(options_of(size_and_power, textbook=True, null="usual")) == ["ADF"]


def test_the_bootstrap_is_for_unit_root_tests_and_runs_at_warp_speed_in_a_study():
    chosen = {"tests": ["adf", "kpss"], "null": "bootstrap"}
    full = sb.ADF(null="bootstrap", null_replications=999)
    assert options_of(explorer, **chosen) == [full, sb.KPSS()]
    warp = {"ADF, bootstrap": sb.ADF(null="warp"), "KPSS": sb.KPSS()}
    assert options_of(size_and_power, **chosen) == warp


def test_the_explorers_table_names_any_null_but_the_default():
    titles = [explorer.run(null=null)[-1].title for null in ("calibrated", "usual", "bootstrap")]
    assert [title.removeprefix("Tests on path 1") for title in titles] == [
        "",
        " (textbook p-values)",
        " (bootstrap p-values for unit roots)",
    ]


def test_the_bootstraps_critical_value_is_drawn_where_it_rejects():
    blocks = size_and_power.run(null="bootstrap")
    chart = next(block for block in blocks if block.title.startswith("ADF statistic"))
    # A 5% quantile of 10,000 draws has a standard error of about 0.02, and a lag search shifts it.
    assert chart.marks[-1].x == approx(-2.89, abs=0.2)
    assert float(blocks[-1].rows[0][1].partition("%")[0]) == approx(5, abs=3 * 0.31)
