"""A user's own process, shock law, estimator and null, each as one of ours."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sandbox as sb
from sandbox.diagnostics.nulls import Null


@dataclass(frozen=True)
class Threshold(sb.Process):
    below: float = 0.9
    above: float = 0.3
    traits = sb.Traits(random=True, trend_degree=0, gaussian=False)

    def paths(self, draws, n):
        y = draws.normals(0, n)  # written to in place, as a user would
        for t in range(1, n):
            y[:, t] += np.where(y[:, t - 1] < 0, self.below, self.above) * y[:, t - 1]
        return y


class Silent(sb.Process):
    def paths(self, draws, n):
        return draws.normals(0, n)


class Pair(sb.Process):
    width = 2

    def paths(self, draws, n):
        return np.stack([draws.normals(0, n), draws.normals(1, n)], axis=-1)


def marks(process, tests):
    return list(sb.Study([process], tests, 60, replications=5).run().table().kind)


def test_with_equal_regimes_it_is_the_ar_and_a_sum_adds_its_paths():
    y = Threshold(0.5, 0.5).simulate(50, paths=4, seed=3)
    assert_allclose(y, sb.AR(phi=0.5, start=0).simulate(50, paths=4, seed=3))
    for process in (
        sb.Trend(slope=0.1) + Threshold(0.5, 0.5),
        Threshold(0.5, 0.5) + sb.Trend(slope=0.1),
    ):
        assert_allclose(process.simulate(50, paths=4, seed=3), y + 0.1 * np.arange(1, 51))


def test_the_random_parts_of_a_sum_are_independent():
    y = (sb.WhiteNoise() + Silent() + sb.WhiteNoise() + Silent()).simulate(100, paths=200, seed=1)
    assert y.var() == pytest.approx(4, abs=3 * 4 * np.sqrt(2 / y.size))


@pytest.mark.parametrize("process", [Threshold(), sb.Trend(slope=1) + Threshold()])
@pytest.mark.parametrize(
    "name", ["mean", "variance", "acf", "spectrum", "impulse_response", "roots", "verdict"]
)
def test_exact_theory_is_refused(process, name):
    with pytest.raises(sb.InputError, match=r"no exact theory for .*Threshold\(below=0.9"):
        getattr(process, name)
    assert not hasattr(process, name)


def test_marks_follow_the_traits_and_are_unknown_without_them():
    tests = [sb.ADF(), sb.KPSS(), sb.LjungBox(), sb.JarqueBera(), sb.VarianceRatio()]
    assert marks(Threshold(), tests) == ["power", "size", "power", "power", "power"]
    assert marks(Silent(), tests) == marks(sb.AR(phi=0.5) + Silent(), tests) == ["unknown"] * 5
    trending = [sb.ADF(), sb.ADF(trend="ct"), sb.ZivotAndrews()]
    assert marks(sb.Trend(slope=0.1) + Threshold(), trending) == ["neither", "power", "power"]
    assert marks(sb.RandomWalk() + Threshold(), tests[:3]) == ["size", "power", "neither"]
    assert marks(Threshold(), [sb.Regression(), sb.OnResiduals()]) == ["size", "unknown"]


def test_it_joins_a_grid_leaves_the_shared_shocks_alone_and_is_saved(tmp_path):
    processes = {"tar": sb.grid(Threshold, below=[0.5, 0.9]), "noise": sb.WhiteNoise()}
    estimators = [sb.LeastSquaresAR(), sb.MaximumLikelihood(), sb.SelectedOrder()]
    study = sb.Study(processes, [sb.ADF()], 60, estimators=estimators, replications=30)
    results = study.run(checkpoint=tmp_path)
    for name, process in ("noise", sb.WhiteNoise()), ("tar, below=0.9", Threshold()):
        expected = sb.ADF()(process.simulate(60, paths=30, seed=1)).statistic
        assert_array_equal(results.statistics(name, "ADF", 60), expected)
    assert results.estimates().query("process != 'noise'").truth.isna().all()
    results.save(tmp_path / "saved.zip")
    loaded = sb.Results.load(tmp_path / "saved.zip")
    assert loaded.to_csv() == results.to_csv()
    with pytest.raises(sb.InputError, match="saved results do not hold"):
        loaded.path("tar, below=0.9", 60, 0)
    processes["tar"] = sb.grid(lambda below: Threshold(below, 0), below=[0.5, 0.9])
    with pytest.raises(sb.InputError, match=r"other numbers .* of tar, below=0.5"):
        sb.Study(processes, [sb.ADF()], 60, estimators=estimators).run(checkpoint=tmp_path)


def test_a_function_is_a_process_like_any_other():
    walk = sb.CustomProcess(lambda rng, n: rng.normal(size=n).cumsum(), sb.RandomWalk().traits)
    y = (sb.Trend(intercept=3) + walk).simulate(20, paths=2, seed=1)
    assert_array_equal(y, 3 + walk.simulate(20, paths=2, seed=1))
    assert marks(walk, [sb.ADF(), sb.KPSS()]) == ["size", "power"]
    assert walk.charts(20, paths=2)[0].marks[-1].y.tolist() == walk.simulate(20, seed=1).tolist()


@pytest.mark.parametrize(
    ("paths", "words"),
    [
        (lambda self, draws, n: np.zeros(n), r"shape \(3, 10\), a row for each path"),
        (lambda self, draws, n: np.random.rand(draws.count, n), "two series for one seed"),  # noqa: NPY002
        (lambda self, draws, n: np.full((draws.count, n), np.nan), "not finite at t = 1"),
    ],
)
def test_a_slip_in_paths_is_named(paths, words):
    with pytest.raises(sb.InputError, match=words):
        type("Mine", (sb.Process,), {"paths": paths})().simulate(10, paths=3, seed=1)


def test_several_series_keep_time_in_their_rows():
    assert Pair().simulate(30, seed=1).shape == (30, 2) and len(Pair().charts(30)) == 2
    assert (Pair() + Pair()).simulate(30, paths=5).shape == (5, 30, 2)
    correlation = {"r": lambda y: np.corrcoef(y.T)[0, 1]}
    results = sb.Study([Pair()], n=101, estimators=correlation, replications=800).run()
    assert results.estimates().sd[0] == pytest.approx(0.1, abs=3 * 0.1 / np.sqrt(1600))
    with pytest.raises(sb.InputError, match=r"ADF takes 1 series at a time, and Pair\(\) makes 2"):
        sb.Study([Pair()], [sb.ADF()])
    with pytest.raises(sb.InputError, match="as many series each, not 2 and 1"):
        Pair() + sb.Trend()


def test_a_shock_law_keeps_the_exact_theory():
    class Signs(sb.Shocks):
        kurtosis = 1

        def from_normals(self, z):
            return np.sign(z, out=z)

    walk = sb.RandomWalk(shocks=Signs())
    results = sb.Study([walk, sb.WhiteNoise()], [sb.JarqueBera()], 20, replications=5).run()
    noise = sb.WhiteNoise().simulate(20, seed=1)
    assert_array_equal(results.path(repr(walk), 20, 0), np.sign(noise).cumsum())
    assert (
        results.statistics("WhiteNoise()", "Jarque-Bera", 20)[0] == sb.JarqueBera()(noise).statistic
    )
    assert walk.variance(3).tolist() == [1, 2, 3]


def test_an_estimator_may_write_to_its_paths_and_its_nans_are_failures():
    class First(sb.Estimator):
        def apply(self, paths, draws):
            paths[paths < 0] = np.nan
            return sb.Outcome({"first": paths[:, 0]})

    estimators = {"first": First(), "mean": np.mean}
    results = sb.Study({"e": sb.WhiteNoise()}, n=5, estimators=estimators, replications=50).run()
    y = sb.WhiteNoise().simulate(5, paths=50, seed=1)
    assert results.estimates().failures.tolist() == [(y[:, 0] < 0).sum(), 0]
    First.apply = lambda self, paths, draws: sb.Outcome({"first": paths[0, 0]})
    with pytest.raises(sb.InputError, match="a number for each of"):
        sb.Study([sb.WhiteNoise()], n=5, estimators=[First()]).run()


@dataclass
class Shuffled(Null):
    test: sb.Test
    name = "permutation"
    draws: np.ndarray | None = None

    def given(self, paths, draws):
        n = paths.shape[1]
        orders = draws.normals(0, 19 * n).reshape(-1, 19, n).argsort(axis=2)
        shuffled = np.take_along_axis(paths[:, None], orders, axis=2).reshape(-1, n)
        return Shuffled(self.test, self.test.compute(shuffled).statistics.reshape(-1, 19))

    def pvalues(self, evidence, lags):
        return (1 + (self.draws >= evidence[:, None]).sum(axis=1)) / 20

    def critical_values(self, alpha, lags):
        return np.sort(self.draws)[:, -max(int(20 * alpha), 1)]


def test_a_null_that_resamples_the_series_has_the_exact_size_however_the_study_is_cut():
    class Permuted(sb.BoxPierce):
        def known_null(self, n):
            return Shuffled(self)

    study = sb.Study({"y": sb.WhiteNoise(shocks=sb.Skewed(6))}, {"p": Permuted()}, 15)
    results = study.run(workers=2)
    assert results.rate("y", "p", 15).value == pytest.approx(0.05, abs=3 * 0.0022)
    *_, streamed = study.stream()
    assert_array_equal(streamed.pvalues("y", "p", 15), results.pvalues("y", "p", 15))
    found = Permuted()(sb.AR(phi=0.5).simulate(30, paths=50, seed=1))
    assert found.null_distribution == "permutation"
    assert_array_equal(found.rejects(), found.statistic > found.critical_value())
