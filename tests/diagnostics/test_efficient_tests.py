"""The M tests, the point-optimal test, and the pieces that they are made of."""

import numpy as np
import pytest
from arch.covariance.kernel import Bartlett, Parzen, QuadraticSpectral
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.tsa.stattools import adfuller

import sandbox as sb

Y = sb.ARMA(phi=0.9, theta=-0.5, start=0).simulate(250, seed=7) + 10
# arch divides j by the bandwidth plus one, but for the last kernel.
KERNELS = {"bartlett": (Bartlett, 0), "parzen": (Parzen, 0), "qs": (QuadraticSpectral, 1)}


def by_arch(x, kernel, lags):
    kind, more = KERNELS[kernel]
    return kind(x, bandwidth=lags + more, center=False).cov.long_run.item()


def gls(y, trend, c):
    z = np.vander(np.arange(1.0, len(y) + 1), len(trend))
    quasi = [np.r_[x[:1], x[1:] - (1 - c / len(y)) * x[:-1]] for x in (z, y)]
    return y - z @ np.linalg.lstsq(*quasi, rcond=None)[0]


def autoregressive(y, lags):
    steps = np.diff(y)
    x = np.column_stack([y[lags:-1], *(steps[lags - j : -j] for j in range(1, lags + 1))])
    fitted, squares, *_ = np.linalg.lstsq(x, steps[lags:], rcond=None)
    return squares.item() / len(x) / (1 - fitted[1:].sum()) ** 2


@pytest.mark.parametrize(("trend", "c", "weight"), [("c", 7, 7), ("ct", 13.5, 14.5)])
def test_the_m_tests_and_their_pieces_are_the_papers_formulas(trend, c, weight):
    y, t = gls(Y, trend, c), len(Y) - 1
    assert sb.detrend(Y, trend, "gls") == pytest.approx(y)
    assert sb.detrend(Y, trend, "gls", c=3) == pytest.approx(gls(Y, trend, 3))
    s2, k = autoregressive(y, 3), y[:-1] @ y[:-1] / t**2
    assert sb.long_run_variance(y, "ar", 3, "n") == pytest.approx(s2)
    mza, msb = (y[-1] ** 2 / t - s2) / (2 * k), np.sqrt(k / s2)
    mpt = (c**2 * k + weight * y[-1] ** 2 / t) / s2
    for form, value in {"MZa": mza, "MSB": msb, "MZt": mza * msb, "MPT": mpt}.items():
        test = sb.NgPerron(trend=trend, lags=3, form=form, null="asymptotic")
        assert test(Y).statistic == pytest.approx(value)


def test_five_percent_points_at_a_thousand_values_are_near_the_published_limits():
    limits = {"MZa": -8.1, "MZt": -1.98, "MSB": 0.233, "MPT": 3.17}
    tests = {form: sb.NgPerron(form=form, lags=0, null="asymptotic") for form in limits}
    results = sb.Study([sb.RandomWalk()], tests, 1000, replications=60_000).run()
    found = results.critical_values(0.05).critical_value
    assert list(found) == pytest.approx(list(limits.values()), rel=0.04)
    # MPT has the point-optimal test's limit, which Elliott, Rothenberg and Stock put at 3.26.
    y = sb.RandomWalk().simulate(1000, seed=1)
    for form, limit in (limits | {"MPT": 3.26}).items():
        for null in "calibrated", "asymptotic":
            found = sb.NgPerron(form=form, null=null)(y).critical_value(0.05)
            assert found == pytest.approx(limit, rel=0.04)


@pytest.mark.parametrize(
    ("trend", "lags", "urca"),
    [("c", 0, 0.846874683273), ("c", 1, 1.29798875797), ("ct", 0, 2.04259676498),
     ("ct", 1, 3.13303077687)],
)  # fmt: skip
def test_the_point_optimal_statistic_is_urcas(trend, lags, urca):
    """ur.ers(y, "P-test"), which with a trend was given y less the line between its ends."""
    test = sb.PointOptimal(trend=trend, lags=lags, null="asymptotic")
    drift = np.arange(250) * (trend == "ct")
    assert test(np.array([Y, Y + drift])).statistic == pytest.approx(urca, rel=1e-9)


@pytest.mark.parametrize(("trend", "limit"), [("c", 3.26), ("ct", 5.62)])
def test_the_point_optimal_limit_is_the_published_one(trend, limit):
    found = sb.PointOptimal(trend=trend, null="asymptotic")(Y)
    assert found.critical_value() == pytest.approx(limit, rel=0.04)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@given(st.integers(0, 10**6), st.sampled_from(["n", "c", "ct"]))
def test_general_to_specific_is_statsmodels(seed, trend):
    y = sb.ARIMA(d=1, theta=-0.5).simulate(80, seed=seed)
    statistic, _, lags, *_ = adfuller(y, 6, trend, "t-stat")
    assert sb.choose_lags(y, "gts", trend, 6) == lags
    test = sb.ADF(trend=trend, lags="gts", max_lags=6, null="finite")
    assert test(y).statistic == pytest.approx(statistic)


@pytest.mark.parametrize("kernel", KERNELS)
def test_kernels_are_archs(kernel):
    x, n = Y - Y.mean(), len(Y)
    assert sb.long_run_variance(Y, kernel, 7) == pytest.approx(by_arch(x, kernel, 7))
    batch = np.array([Y, np.diff(Y, prepend=10)])
    found = sb.KPSS(kernel=kernel, null="asymptotic")(batch)
    assert found.lags[0] != found.lags[1]
    for y, statistic, lags in zip(sb.detrend(batch), found.statistic, found.lags, strict=True):
        expected = (y.cumsum() ** 2).sum() / (n**2 * by_arch(y, kernel, lags))
        assert statistic == pytest.approx(expected)
    level = Y[:-1] - Y[:-1].mean()
    slope = level @ np.diff(Y) / (level @ level)
    e = np.diff(Y) - np.diff(Y).mean() - slope * level
    rho = (n - 1) * slope - (n - 1) ** 2 * (by_arch(e, kernel, 5) - e.var()) / (2 * level @ level)
    test = sb.PhillipsPerron(kernel=kernel, lags=5, form="rho", null="finite")
    assert test(Y).statistic == pytest.approx(rho)


@pytest.mark.parametrize("piece", [sb.detrend, sb.choose_lags, sb.long_run_variance])
def test_a_path_with_a_gap_spoils_no_other(piece):
    found = piece(np.array([Y, np.r_[Y[1:], np.nan]]))
    assert found[0] == pytest.approx(piece(Y)) and not np.nansum(found[1])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sb.long_run_variance(np.ones(30)), "no variance"),
        (lambda: sb.long_run_variance(Y, lags=250), "at least 251 values"),
        (lambda: sb.long_run_variance(Y, "flat"), "kernel must be"),
        (lambda: sb.choose_lags(np.arange(40)), "undefined"),
        (lambda: sb.detrend(Y, c=7), "method='gls'"),
        (lambda: sb.detrend([1, 2], "ct"), "at least 3"),
    ],
)
def test_refusals_name_the_cause(call, words):
    with pytest.raises(sb.InputError, match=words):
        call()


def test_a_brief_correlogram_still_names_its_marks():
    chart = sb.correlogram(Y, 5, exact=sb.AR(phi=0.5).acf(5), brief=True)
    assert [mark.name for mark in chart.marks[1:]] == ["sample", "exact"]
