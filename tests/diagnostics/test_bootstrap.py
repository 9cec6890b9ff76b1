import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from statsmodels.regression.linear_model import burg

import sandbox as sb
from sandbox.diagnostics.bootstrap import Sieve

FALLING = sb.RandomWalk(shocks=sb.ChangingVariance(0.2, at=0.2))


def rate(test, process, n, replications):
    study = sb.Study({"y": process}, {"t": test}, n, replications=replications, seed=5)
    return study.run(progress=False).rate("y", "t", n)


def test_draws_are_the_fitted_autoregression_on_signed_residuals_with_a_unit_root():
    y = sb.ARIMA(phi=[0.5, -0.4], d=1).simulate(300, seed=1)
    sieve = Sieve.of_order(y[None], np.array([3]), sb.Draws(1, 0, 1), 1.0)
    assert_allclose(sieve.phi[0], burg(np.diff(y), 3)[0], atol=1e-10)
    paths = sieve.statistics(lambda paths: paths, 700)[0]
    signs = lfilter(np.r_[1, -sieve.phi[0]], 1, np.diff(paths)) / sieve.residuals[0]
    assert_allclose(abs(signs), 1, atol=1e-6)
    # Independent across draws and dates: each sum of products is about standard normal.
    for products in signs @ signs.T / np.sqrt(299), signs.T @ signs / np.sqrt(700):
        apart = products[np.triu_indices(len(products), 1)]
        assert apart.std() == pytest.approx(1, abs=0.02) and abs(apart).max() < 5.5


@pytest.mark.parametrize("kind", [sb.ADF, sb.DFGLS, sb.PhillipsPerron, sb.ZivotAndrews])
@pytest.mark.parametrize(
    ("process", "n"), [(sb.RandomWalk(), 25), (FALLING, 150)], ids=["short", "falling"]
)
def test_size(kind, process, n):
    found = rate(kind(null="bootstrap", null_replications=99), process, n, 1000)
    assert found.value == pytest.approx(0.05, abs=3.5 * 0.0069)


@pytest.mark.parametrize(
    ("process", "n", "low", "high"),
    [
        (sb.ARIMA(theta=-0.5, d=1), 250, 0.03, 0.075),
        (sb.ARIMA(theta=-0.8, d=1), 250, 0.03, 0.11),
        (sb.AR(phi=0.9), 250, 0.81, 1),  # MAIC's power; AIC's size under θ = -0.8 is 17%
        (sb.AR(phi=0.5), 100, 0.87, 1),
        (sb.AR(phi=0.8), 200, 0.93, 1),
    ],
    ids=str,
)
def test_ma_errors_and_power(process, n, low, high):
    assert low < rate(sb.ADF(null="bootstrap", null_replications=99), process, n, 1500).value < high


def test_the_result_is_seeded_invariant_and_from_one_distribution():
    y, test = sb.AR(phi=0.9).simulate(120, seed=4), sb.ADF(null="bootstrap")
    found = test(y)
    assert found.pvalue == test(1e6 + 1e3 * y).pvalue == test(np.array([y, y[::-1]])).pvalue[0]
    assert (2000 * found.pvalue) % 1 == pytest.approx(0) and "1,999 draws" in str(found)
    assert found.statistic < found.critical_value(found.pvalue)
    assert found.statistic >= found.critical_value(found.pvalue - 1e-9)
    batch = test(np.array([y, 0 * y, np.nan * y]))
    assert np.isnan(batch.pvalue).tolist() == [False, True, True]


def test_warp_speed_pools_a_cell_however_it_is_cut_and_saved(tmp_path):
    study = sb.Study({"y": FALLING}, {"t": sb.ADF(null="warp")}, 100, replications=20_000)
    results = study.run(workers=2)
    statistics, draws = results.statistics("y", "t", 100), results.values("y", "t", 100, "draw")
    assert results.pvalues("y", "t", 100)[7] == (1 + (draws >= -statistics[7]).sum()) / 20_001
    found = results.rate("y", "t", 100)
    assert found.value == pytest.approx(0.05, abs=0.012)
    results.save(tmp_path / "warp.zip")
    for other in study.run(workers=1), sb.Results.load(tmp_path / "warp.zip"):
        assert_array_equal(other.pvalues("y", "t", 100), results.pvalues("y", "t", 100))
    with pytest.raises(sb.InputError, match="use null='bootstrap'"):
        sb.ADF(null="warp")(FALLING.simulate(50))


def test_the_error_of_a_rate_at_warp_speed_counts_that_of_the_pooled_draws():
    def at(seed):
        study = sb.Study(
            {"y": sb.AR(phi=0.85)}, {"t": sb.ADF(null="warp")}, 100, replications=1000, seed=seed
        )
        return study.run(workers=1).rate("y", "t", 100)

    values, errors, *_ = np.transpose([at(seed) for seed in range(100)])
    assert errors.mean() == pytest.approx(values.std(), rel=0.25)
