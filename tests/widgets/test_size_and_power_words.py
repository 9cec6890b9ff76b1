"""The size and power page says what each rate is, and of which process."""

import numpy as np
import pytest

import sandbox as sb
from sandbox.charts.data import chart_csv
from tests.widgets.test_downloads import rows_of
from tests.widgets.visitor import assert_presentable
from widgets import size_and_power
from widgets.tools.battery_controls import BATTERY


def run(**values):
    return size_and_power.run(replications=1000, **values)


@pytest.mark.parametrize(
    ("values", "title", "sizes"),
    [
        ({}, "Size and power against φ₁", 1),
        ({"tests": ["kpss"]}, "Size and power against φ₁", 8),
        ({"process": "RandomWalk", "trend": "ct"}, "Size against δ", 9),
        ({"process": "MA"}, "Power against θ₁", 0),
        ({"process": "RandomWalk"}, "Rejection rate against δ", 1),  # ADF omits the drift's trend
    ],
)
def test_a_curves_title_and_points_say_whether_they_are_size_or_power(values, title, sizes):
    chart = run(**values)[1]
    assert chart.title == f"{title}, n = 100"
    series = [row["series"] for row in rows_of(chart_csv(chart)) if row["x"]]
    test = BATTERY[values.get("tests", ["adf"])[0]].name
    assert len(series) == 9 and sum(s.startswith(f"{test}, size: ") for s in series) == sizes


def test_every_chart_and_its_download_name_the_process_in_words():
    *charts, table = run(process="RandomWalk", tests=["adf", "kpss"])
    assert charts[0].note == "ADF: white noise. KPSS: random walk."
    series = {row["series"] for row in rows_of(chart_csv(charts[0]))}
    assert series == {"α = 5%", "ADF: white noise", "KPSS: random walk"}
    for chart in charts:
        assert "random walk" in chart.note and "random walk" in chart_csv(chart)
    assert [row[-1] for row in table.rows] == ["white noise", "random walk"]


@pytest.mark.parametrize(
    ("process", "words"),
    [
        (sb.ARIMA(), "white noise"),
        (sb.AR(phi=1, constant=0.1), "random walk with drift 0.1"),
        (sb.ARIMA(phi=0, d=1, start=2), "random walk with y₀ = 2"),
        (sb.ARIMA(d=2, sigma=3), "ARIMA(0,2,0) with σ = 3"),
        (sb.ARMA(phi=[1, -0.5], theta=-0.7), "ARMA(2,1) with φ = (1, −0.5) and θ = −0.7"),
        (sb.ARIMA(seasonal_phi=0.6, period=4), "ARIMA(0,0,0)(1,0,0)[4] with Φ = 0.6"),
        (sb.WhiteNoise(shocks=sb.GARCH()), "white noise with GARCH(0.15, 0.8) shocks"),
        (sb.MA(theta=1, shocks=sb.StudentT()), "MA(1) with θ = 1 and t(5) shocks"),
        (
            sb.Trend(slope=0.1) + sb.AR(phi=0.5) + sb.LevelShift(),
            "AR(1) with φ = 0.5, plus a trend of slope 0.1 and a level shift of 1",
        ),
    ],
    ids=repr,
)
def test_a_process_in_words(process, words):
    assert process.in_words == words


def test_size_adjustment_changes_both_power_charts():
    values = {"process": "ARMA", "theta1": -0.7}
    by_n, by_phi, *_ = run(adjusted=True, **values)
    assert by_n.title.startswith("Size-adjusted") and by_phi.title.startswith("Size-adjusted")
    # By hand: the share of each alternative's statistics below the null's 5% quantile.
    statistics = [
        sb.ADF()(sb.ARMA(phi=phi, theta=-0.7, start=0).simulate(100, paths=1000, seed=1)).statistic
        for phi in by_phi.marks[2].x
    ]
    expected = [np.mean(each < np.quantile(statistics[-1], 0.05)) for each in statistics]
    assert by_phi.marks[2].y == pytest.approx(expected, abs=0.01)
    assert run(**values)[1].marks[2].y[-1] > 0.15


def test_a_cell_where_everything_failed_says_so_and_why():
    blocks = run(phi1=2, n=250)
    (row,) = blocks[-1].rows
    assert row[3:5] == ["all failed †"] * 2 and "1,000 failed: its regression is singular" in row[5]
    assert "every replication failed" in blocks[3].note
    assert_presentable(blocks)


def test_no_two_curves_look_alike():
    estimate = [(0.5, 0.1, 0.3, 0.7)]
    curves = {str(index): estimate for index in range(2 * len(BATTERY))}  # with the textbook's
    marks = sb.rate_marks([1], curves)
    assert len({mark.colour for mark in marks[: 2 * len(BATTERY)]}) == len(BATTERY)
    assert len({(points.colour, points.shape) for points in marks[1::2]}) == len(curves)
    plot = sb.pvalue_plot("", dict.fromkeys(curves, np.array([0.5])), 1)
    for lines in marks[::2], plot.marks[2:]:
        assert len({(line.colour, line.dashed) for line in lines}) == len(curves)


def test_the_envelope_is_a_curve_or_the_note_says_why_not():
    chart = run(tests=["np", "ers"], m_test="MSB", envelope=True, added_slope=0.1)[1]
    line = chart.marks[-1]
    assert line.label == "envelope" and "Ng-Perron MSB" in chart.description
    assert line.y == pytest.approx(sb.power_envelope(100 * (1 - np.array(line.x)), 100, "ct"))
    assert "No envelope" in run(tests=["kpss"], kernel="qs", envelope=True)[1].note


def test_a_null_whose_every_path_fails_is_refused_with_the_cause():
    with pytest.raises(sb.InputError, match=r"undefined for every path.*no variance"):
        run(added_intercept=1e20)
