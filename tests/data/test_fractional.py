import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

import sandbox as sb

W = np.random.default_rng(0).standard_normal(200).cumsum()


def test_one_to_five_from_rest_although_the_weights_outlast_them():
    found = sb.fractional_difference([1, 2, 3, 4, 5], 0.5)
    assert found == pytest.approx([1, 1.5, 1.875, 2.1875, 2.4609375])
    assert sb.fractional_difference([7], 0.1).tolist() == [7]


@settings(deadline=None, derandomize=True, max_examples=30)
@given(st.floats(-2, 2))
def test_it_is_the_binomial_series_and_its_negative_undoes_it(d):
    k, d, y = np.arange(100), round(d, 3) + 0.0001, W[:100]
    found = sb.fractional_difference(y, d)
    assert found == pytest.approx(np.convolve(y, (-1.0) ** k * special.binom(d, k))[:100], abs=1e-7)
    assert sb.fractional_difference(found, -d) == pytest.approx(y, abs=1e-6)


def test_whole_orders_are_exact():
    assert np.array_equal(sb.fractional_difference(W, 0), W)
    assert np.array_equal(sb.fractional_difference(W, 1)[1:], np.diff(W))


def test_a_level_leaks_in_as_a_trend_unless_it_is_named():
    leak = sb.fractional_difference(W + 100, 0.4) - sb.fractional_difference(W, 0.4)
    assert leak[-1] == pytest.approx(100 * 200**-0.4 / special.gamma(0.6), rel=0.01)
    for level in "first", "mean":
        moved, still = (sb.fractional_difference(y, 0.4, level=level) for y in (W + 100, W))
        assert moved == pytest.approx(still)


def test_a_walk_differenced_by_0_4_is_not_stationary_although_adf_rejects():
    y = sb.fractional_difference(sb.RandomWalk().simulate(200, paths=3000, seed=1), 0.4)
    assert y[:, 199].var() > 1.5 * y[:, 9].var() and np.mean(sb.ADF()(y).pvalue <= 0.05) > 0.6
    assert sb.local_whittle(y).d.mean() == pytest.approx(0.6, abs=0.03)
    assert sb.ADF().truth(sb.ARFIMA(d=0.6), 200).kind == "neither"


def test_dates_are_kept_and_put_in_order():
    series = pd.Series([3, 2, 1], pd.date_range("2020", periods=3)[::-1], name="x")
    found = sb.fractional_difference(series, 0.5)
    assert found.index.is_monotonic_increasing and found.name == "x"
    assert found.tolist() == pytest.approx([1, 1.5, 1.875]) and series.tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("y", "d", "level", "words"),
    [([1, np.nan], 0.5, 0, "position 1"), (W, 9, 0, "d must be"), (W, 0.5, "last", "'first'")],
)
def test_refusals(y, d, level, words):
    with pytest.raises(sb.InputError, match=words):
        sb.fractional_difference(y, d, level=level)


def test_the_transform_leaves_out_the_level_and_looks_at_no_later_value():
    transform = sb.Transform(fractional=0.5)
    series = pd.Series([100, 101, 102, 103], pd.date_range("2020", periods=4))
    assert transform(series).to_dict() == pytest.approx(
        dict(zip(series.index[1:], [1, 1.5, 1.875], strict=True))
    )
    assert transform(W)[:49] == pytest.approx(transform(W[:50]))
    assert sb.Transform(fractional=1 - 1e-9)(W) == pytest.approx(np.diff(W), abs=1e-6)
    logs = sb.Transform(scale="log", fractional=0.4)
    assert logs.words() == "fractional differences (d = 0.4) of the logs"
    with pytest.raises(sb.InputError, match="none at 2020-01-03"):
        transform(series.where(series != 102))
