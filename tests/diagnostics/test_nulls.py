import numpy as np
import pytest
from scipy import stats

import sandbox as sb
from tests.diagnostics.battery import EVERY_TEST


def rate(test, process, n, paths=20_000, alpha=0.05):
    return test(process.simulate(n, paths=paths, seed=n)).rejects(alpha).mean()


def within_error(share, paths=20_000, slack=0.0):
    return pytest.approx(share, abs=slack + 3.5 * np.sqrt(share * (1 - share) / paths))


@pytest.mark.parametrize("trend", ["n", "c", "ct"])
def test_without_lags_the_size_is_within_half_a_point_at_every_n(trend):
    walks = sb.RandomWalk().simulate(400, paths=50_000, seed=5)  # 3.5 errors are 0.34 points
    for n in [*range(25, 41), 45, 60, 85, 125, 200, 400]:
        size = sb.ADF(trend=trend, lags=0)(walks[:, :n]).rejects().mean()
        assert size == within_error(0.05, 50_000)


@pytest.mark.parametrize("test", EVERY_TEST, ids=repr)
def test_simulated_nulls_give_uniform_pvalues_at_n_25(test):
    pvalues = test.replace(null="simulated")(test.null_process.simulate(25, paths=5000, seed=8))
    assert stats.kstest(pvalues.pvalue, "uniform").pvalue > 0.001
    assert repr(test.null_process) in pvalues.null_distribution


@pytest.mark.parametrize("test", EVERY_TEST, ids=repr)
def test_default_nulls_give_nearly_uniform_pvalues_at_large_n(test):
    found = test(test.null_process.simulate(2000, paths=3000, seed=9))
    levels = np.linspace(0, 1, 201)
    shares = (found.pvalue[:, None] <= levels).mean(axis=0)
    assert abs(shares - levels).max() < 1.95 / np.sqrt(3000) + 0.01
    assert found.rejects().mean() == within_error(0.05, 3000, 0.003)


@pytest.mark.parametrize("null", ["default", "asymptotic", "simulated"])
@pytest.mark.parametrize("test", EVERY_TEST, ids=repr)
def test_pvalue_critical_value_and_verdict_come_from_one_distribution(test, null):
    test = test if null == "default" else test.replace(null=null, null_replications=999)
    found = test(test.null_process.simulate(20, paths=3000, seed=1))
    for alpha, critical in found.critical_values.items():
        turned = {"lower": np.negative, "upper": np.positive, "both": abs}[test.tail]
        assert (found.rejects(alpha) == (turned(found.statistic) > turned(critical))).all()


@pytest.mark.parametrize(("n", "usual"), [(25, 0.17), (50, 0.10), (100, 0.07)])
def test_dfgls_is_oversized_only_with_asymptotic_pvalues(n, usual):
    assert rate(sb.DFGLS(lags=0), sb.RandomWalk(), n) == within_error(0.05)
    asymptotic = sb.DFGLS(lags=0, null="asymptotic")
    assert rate(asymptotic, sb.RandomWalk(), n) == within_error(usual, slack=0.01)


def test_the_start_decides_the_power_of_dfgls():
    assert rate(sb.DFGLS(lags=0), sb.AR(phi=0.9), 100) == within_error(0.48, slack=0.02)
    assert rate(sb.DFGLS(lags=0), sb.AR(phi=0.9, start=0), 100) == within_error(0.66, slack=0.02)


def test_only_the_robust_ljung_box_keeps_its_size_under_garch():
    garch = sb.WhiteNoise(shocks=sb.GARCH(0.15, 0.8))
    assert rate(sb.LjungBox(), garch, 1000, 5000) == within_error(0.31, 5000, 0.01)
    assert rate(sb.LjungBox(robust=True), garch, 1000, 5000) == within_error(0.05, 5000)


def test_looking_at_four_lag_choices_inflates_the_size():
    pvalues = sb.LjungBox(lags=20).by_lag(sb.WhiteNoise().simulate(250, paths=20_000, seed=1))
    assert (pvalues[:, [0, 4, 9, 19]] <= 0.05).any(axis=1).mean() == within_error(0.13, slack=0.01)


def test_the_table_is_what_its_script_makes():
    from sandbox.diagnostics.tables import finite_sample
    from scripts.tabulate_nulls import TESTS, quantiles

    for test, row in zip(TESTS, quantiles(30, 40_000), strict=True):
        null = finite_sample(test.form, test.trend, 31, 0)
        tails = null.pvalues(row, np.zeros(len(row), int))
        assert tails == pytest.approx(stats.norm.sf(null.scores), abs=2 / np.sqrt(40_000))
