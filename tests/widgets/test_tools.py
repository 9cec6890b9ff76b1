"""What the tools say at settings where a bare number would mislead."""

import sandbox as sb
from widgets import explorer, explorer_link, size_and_power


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
