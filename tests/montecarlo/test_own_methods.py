"""Users' statistics, decisions, generators, batches and compiled functions."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import sandbox as sb
from sandbox.core.values import from_plain
from tests.montecarlo.test_running import assert_same

WALK, NOISE = sb.RandomWalk(), sb.WhiteNoise()
PAIR = {"walk": WALK, "near": sb.AR(phi=0.8)}


def run(processes, tests=(), n=30, replications=300, **more):
    return sb.Study(processes, tests, n, replications=replications, **more).run(workers=1)


def statistic(function, tail="left", **options):
    return sb.CustomTest(function, returns="statistic", tail=tail, **options)


def tau(y):
    return sb.ADF(lags=0).compute(np.atleast_2d(y)).statistics


@pytest.mark.parametrize("kind", [int, float])
def test_zeros_and_ones_are_not_taken_for_pvalues(kind, tmp_path):
    def rejects(y):
        return kind(y[0] < -1.645)

    with pytest.raises(sb.InputError, match=r"only 0 or 1.*returns='decision'"):
        run([NOISE], [sb.CustomTest(rejects)])
    tests = {"d": sb.CustomTest(rejects, returns="decision"), "p": lambda y: stats.norm.cdf(y[0])}
    run({"e": NOISE}, tests).save(tmp_path / "a.zip")
    results = sb.Results.load(tmp_path / "a.zip")
    expected = (NOISE.simulate(30, paths=300, seed=1)[:, 0] < -1.645).mean()
    assert results.rate("e", "d", 30).value == expected > 0
    assert results.difference("d", "p").difference[0] == 0
    assert np.isnan(results.rate("e", "d", 30, 0.1).value)
    assert "decisions at 5% alone" in results.to_markdown(alpha=0.1)
    declared = sb.CustomTest(lambda y: 0.0, returns="pvalue")
    assert run([NOISE], [declared]).table().rate[0] == 1


@pytest.mark.parametrize(
    "function",
    [
        lambda y: np.random.rand(),  # noqa: NPY002
        lambda y: 0.5 * (np.random.rand() < 0.999),  # noqa: NPY002
        lambda y, rng: np.random.default_rng().random(),
    ],
)
def test_randomness_that_the_seed_does_not_fix_is_refused(function):
    for role in "tests", "estimators":
        with pytest.raises(sb.InputError, match=r"function of \(y, rng\)"):
            run([NOISE], **{role: [function]})


def test_each_replication_has_a_generator_apart_from_its_process():
    def batch(paths, rngs):
        return np.array([rng.random() for rng in rngs])

    estimators = {"one": lambda y, rng: rng.random(), "y": lambda y: y[0]}
    estimators["batch"] = sb.CustomEstimator(batch, batch=True)
    results = run({"u": lambda rng, n: rng.random(n)}, estimators=estimators)
    one, y, together = (results.values("u", name, 30, "estimate") for name in estimators)
    assert_array_equal(one, together)
    assert stats.kstest(one, "uniform").pvalue > 0.01 and abs(np.corrcoef(one, y)[0, 1]) < 0.2


def test_a_statistic_gets_the_critical_values_and_pvalues_of_its_null(tmp_path):
    tests = {
        "z": statistic(lambda y: y.sum(axis=1) / 30**0.5, "both", null=NOISE, batch=True),
        "bare": statistic(lambda y: y[:, 0], "right", batch=True),
    }
    processes = {"e": NOISE, "shifted": NOISE + sb.Trend(intercept=0.4, slope=0)}
    run(processes, tests, replications=20_000).save(tmp_path / "a.zip")
    results = sb.Results.load(tmp_path / "a.zip")
    cuts = results.critical_values(0.05, "e").critical_value
    assert list(cuts) == pytest.approx([1.96, 1.645], abs=0.04)
    exact = 2 * stats.norm.sf(abs(results.statistics("shifted", "z", 30)))
    assert_allclose(results.pvalues("shifted", "z", 30), exact, atol=0.015)
    size = results.rate("e", "z", 30)
    assert size.lower < 0.05 < size.upper and results.table().kind[0] == "size"
    assert size.se == pytest.approx((2 * 0.05 * 0.95 / 20_000) ** 0.5, rel=0.15)
    power = results.rate("shifted", "bare", 30, null="e").value
    assert power == pytest.approx(stats.norm.sf(1.645 - 0.4), abs=0.01)
    assert np.isnan(results.rate("e", "bare", 30).value) and "no p-values" in str(results)
    assert len(results.charts("size-power", null="e")[0].marks) == 3


def test_a_statistic_is_a_test_of_one_series_too():
    y = sb.AR(phi=0.85).simulate(60, seed=2)
    found, expected = statistic(tau, like=sb.ADF(), batch=True)(y), sb.ADF(lags=0)(y)
    assert found.pvalue == pytest.approx(expected.pvalue, abs=0.01)
    assert found.critical_value() == pytest.approx(expected.critical_value(), abs=0.04)
    assert "19,999 paths of RandomWalk()" in str(found)
    with pytest.raises(sb.InputError, match="Outside a study"):
        statistic(tau)(y)


@pytest.mark.parametrize("null", ["bootstrap", "warp"])
def test_the_borrowed_bootstrap_is_the_librarys(null):
    options = {"null": null, "null_replications": 99}
    tests = {"own": statistic(tau, batch=True, **options), "ADF": sb.ADF(lags=0, **options)}
    results = run(PAIR, tests, replications=60)
    for name in PAIR:
        assert_array_equal(results.pvalues(name, "own", 30), results.pvalues(name, "ADF", 30))


def test_numbers_are_the_same_however_the_work_is_cut(tmp_path):
    def noisy(y, rng):
        return y.std() + rng.normal()

    nulls = {"walk": (WALK, 25), "full": ("bootstrap", 19), "warp": ("warp", None)}
    tests = {k: statistic(noisy, null=v, null_replications=r) for k, (v, r) in nulls.items()}
    whole = sb.Study(PAIR, tests, 20, replications=40)
    sb.Study(PAIR, tests, 20, replications=7).run(checkpoint=tmp_path)
    assert_same(whole.run(checkpoint=tmp_path), whole.run(workers=1))


def picky(y, k=1.0):
    if y[0] > 1:
        raise ValueError("too high")
    y[0] = 0
    return k * y[1] if y[2] < 1 else np.nan


def test_compiled_and_batch_functions_give_pythons_numbers_and_failures():
    def batch(paths):
        return np.array([picky(y, 2) for y in paths])

    estimators = {
        "python": sb.grid(picky, k=[2]),
        "numba": sb.grid(numba.njit(picky), k=[2]),
        "batch": sb.CustomEstimator(batch, batch=True),
    }
    gaps = {"e": lambda rng, n: np.where(rng.random(n) < 0.01, np.inf, rng.normal(size=n))}
    results = run(gaps, estimators=estimators)
    python, *others = (vars(results.outcome("e", m, 30)) for m in results.design.methods)
    assert len(python["failures"]) == 3
    for other in others:
        np.testing.assert_equal(other, python)


def test_a_compiled_function_runs_on_threads_and_is_seldom_called_from_python(monkeypatch):
    from sandbox.montecarlo.calling import _Block

    calls, alone = [], _Block.alone
    monkeypatch.setattr(_Block, "alone", lambda *given: calls.append(1) or alone(*given))
    interval = numba.njit(lambda y: (y[0], y[0] - 1.96, y[0] + 1.96))
    study = sb.Study([NOISE], n=30, estimators=[sb.CustomEstimator(interval, 0)])
    assert not study.design.calls_python
    row = study.run(workers=2).estimates().iloc[0]
    assert row.coverage == pytest.approx(0.95, abs=0.01) and row.length == pytest.approx(3.92)
    assert len(calls) < 100


def test_grids_of_tests_become_columns_and_axes(tmp_path):
    tests = [sb.grid(sb.ADF, lags=[0, 2]), sb.grid(lambda y, cut: 0.5 * (y[0] > cut), cut=[0])]
    run(PAIR, tests).save(tmp_path / "a.zip")
    results = sb.Results.load(tmp_path / "a.zip")
    assert list(results.design.tests) == ["ADF, lags=0", "ADF, lags=2", "cut=0"]
    rates = results.table().query("process == 'near' and lags >= 0").rate
    assert list(rates) == list(run(PAIR, [sb.ADF(lags=0), sb.ADF(lags=2)]).table().rate[2:])
    assert list(results.charts(x="lags")[0].marks[-1].y) == list(rates)


def test_truth_sees_the_grids_values_of_a_users_process():
    own = sb.grid(lambda rng, n, mean: rng.normal(mean, size=n), mean=[1, 3])
    estimator = sb.CustomEstimator(np.mean, truth=lambda process: process.mean)
    assert list(run(own, estimators=[estimator]).estimates().truth) == [1, 3]


def test_tests_stored_without_a_kernel_have_bartletts():
    for name in "KPSS", "PhillipsPerron":
        assert from_plain({"type": name}).kernel == getattr(sb, name).formerly["kernel"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: sb.CustomTest(tau, returns="statistic"), "needs tail"),
        (lambda: sb.CustomTest(tau, tail="left"), "Add returns='statistic'"),
        (lambda: statistic(tau, null="warp", like=sb.KPSS()), "imposes a unit root"),
        (lambda: statistic(tau, null="walk"), "a process, 'bootstrap' or 'warp'"),
        (lambda: statistic(lambda y: y.std(), batch=True), "for each of 1 path"),
        (lambda: statistic(lambda y: y[:, 0] / y.std(), batch=True), "stand alone"),
        (lambda: sb.CustomTest(lambda y: 0.3, returns="decision"), "True to reject"),
    ],
)
def test_refusals_say_what_to_write(make, words):
    with pytest.raises(sb.InputError, match=words):
        run([WALK], [make()])
