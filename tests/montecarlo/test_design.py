import warnings

import numpy as np
import pytest
from arch.unitroot import PhillipsPerron
from scipy import stats
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.stats.stattools import jarque_bera

import sandbox as sb

WALK, NEAR = sb.RandomWalk(), sb.AR(phi=0.9)


def run(*design, **options):
    return sb.Study(*design, **{"replications": 700, **options}).run()


def test_the_table_holds_the_rates_of_the_paths_that_simulate_gives():
    results = run({"walk": WALK, "near": NEAR}, [sb.ADF(), sb.KPSS()], [50, 100], seed=3)
    table = results.table([0.01, 0.05])
    assert list(table) == [
        "process", "test", "n", "alpha", "kind", "rate", "se", "lower", "upper", "replications",
        "failures", "note",
    ]  # fmt: skip
    row = table.set_index(["process", "test", "n", "alpha"]).loc["near", "ADF", 100, 0.05]
    direct = sb.ADF()(NEAR.simulate(100, paths=700, seed=3))
    assert (results.statistics("near", "ADF", 100) == direct.statistic).all()
    wilson = stats.binomtest(direct.rejects().sum(), 700).proportion_ci(method="wilson")
    assert (row.rate, row.lower, row.upper) == pytest.approx((direct.rejects().mean(), *wilson))
    assert row.se == pytest.approx(direct.rejects().std() / np.sqrt(700))
    assert list(table.query("n == 50 and alpha == 0.05").kind) == ["size", "power", "power", "size"]
    assert (results.path("near", 100, 699) == NEAR.simulate(100, paths=700, seed=3)[699]).all()
    lags = results.lags().query("process == 'near' and test == 'ADF' and n == 100")
    assert lags.share.iloc[0] == np.mean(direct.lags == 0)


def test_other_cells_and_more_replications_leave_a_cell_unchanged():
    alone = run({"near": NEAR}, [sb.ADF()], 100)
    crowded = run(
        {"walk": WALK, "near": NEAR}, [sb.KPSS(), sb.ADF()], [30, 100, 400], replications=1500
    )
    longer = alone.extend(to=1500).statistics("near", "ADF", 100)
    assert (crowded.statistics("near", "ADF", 100) == longer).all()
    assert (alone.statistics("near", "ADF", 100) == longer[:700]).all()
    *_, last = streamed = list(
        sb.Study({"near": NEAR}, [sb.ADF()], 100, replications=1500).stream()
    )
    assert (last.statistics("near", "ADF", 100) == longer).all()
    assert streamed[0].replications == 100 and not streamed[0].complete


def test_grids_become_columns_and_may_depend_on_n():
    local = sb.grid(
        lambda c, theta, n: sb.ARMA(phi=1 - c / n, theta=theta), c=[0, 10], theta=[0, 0.5]
    )
    results = run(local, [sb.ADF(lags=1)], [50, 100], replications=50)
    table = results.table()
    assert list(table)[:4] == ["process", "c", "theta", "test"] and len(table) == 8
    assert set(table.query("c == 0").kind) == {"size"}
    expected = sb.ARMA(phi=0.8, theta=0.5).simulate(50, seed=1)
    assert (results.path("c=10, theta=0.5", 50, 0) == expected).all()
    adjusted = results.size_adjusted({"c": 0})
    assert list(adjusted.null[-2:]) == ["c=0, theta=0.5"] * 2
    assert run({"local": lambda n: sb.AR(phi=1 - 5 / n)}, [sb.ADF()], 50).table().kind[0] == "power"


def test_failures_are_counted_and_flagged_everywhere_and_are_no_non_rejections():
    def picky(y):
        if y[0] > 0:
            raise np.linalg.LinAlgError("singular")
        return 0.001

    results = run({"noise": sb.WhiteNoise(), "boom": sb.AR(phi=50)}, [picky, sb.ADF()], 400)
    table, failures = results.table(), results.failures()
    failed = int((sb.WhiteNoise().simulate(400, paths=700, seed=1)[:, 0] > 0).sum())
    assert tuple(table.loc[0, ["rate", "replications", "failures"]]) == (1, 700, failed)
    assert table.rate[2:].isna().all() and list(table.failures[2:]) == [700, 700]
    assert failures.reason[0] == "LinAlgError: singular"
    assert results.path("noise", 400, failures["first"][0])[0] > 0
    assert "failed" in table.note[0] and "†" in str(results) and "†" in results.to_markdown()
    assert "dagger" in results.to_latex()
    for kind in "power", "heatmap", "pvalue":
        assert "failed" in results.charts(kind)[0].note


def test_other_libraries_tests_and_users_processes_work_as_they_are():
    def spoil(y):
        y[:] = 0
        return 0.5

    tests = {
        "spoil": spoil,
        "arch": sb.CustomTest(PhillipsPerron, like=sb.PhillipsPerron()),
        "tuple": jarque_bera,
        "frame": lambda y: acorr_ljungbox(y, 10),
        "scipy": stats.jarque_bera,
    } | {"PP": sb.PhillipsPerron(), "JB": sb.JarqueBera(), "LB": sb.LjungBox()}
    processes = {"walk": WALK, "own": lambda rng, n: rng.standard_t(3, n)}
    kinds = {"own": "power", ("walk", "tuple"): "neither"}
    results = run(processes, tests, 60, replications=12, kinds=kinds)
    for theirs, ours in ("arch", "PP"), ("tuple", "JB"), ("frame", "LB"), ("scipy", "JB"):
        for name in processes:
            expected = results.statistics(name, ours, 60)
            assert results.statistics(name, theirs, 60) == pytest.approx(expected)
    found = list(results.table().kind)
    assert found[:3] == ["unknown", "size", "neither"] and set(found[8:]) == {"power"}


def test_estimators_have_bias_rmse_and_coverage():
    def interval(y):
        margin = stats.t.ppf(0.975, 9) * y.std(ddof=1) / np.sqrt(10)
        return {"mean": (y.mean(), y.mean() - margin, y.mean() + margin), "variance": y.var()}

    estimator = sb.CustomEstimator(interval, lambda p: {"mean": p.constant, "variance": 1})
    results = run([sb.WhiteNoise(constant=2)], (), 10, estimators=[estimator], replications=3000)
    mean, variance = (row for _, row in results.estimates().iterrows())
    assert abs(mean.bias) < 3 * mean.bias_se and abs(mean.rmse - 0.1**0.5) < 3 * mean.rmse_se
    assert abs(mean.coverage - 0.95) < 3 * mean.coverage_se
    assert abs(variance.bias + 0.1) < 3 * variance.bias_se and np.isnan(variance.coverage)
    assert mean.rmse_se == pytest.approx(0.1**0.5 / np.sqrt(6000), rel=0.1)


def test_spurious_regression_rejects_as_davidson_and_mackinnon_found():
    tests = {"levels": sb.Regression(), "changes": sb.Regression(differences=1)}
    results = run({"walk": WALK}, tests, [50, 250], replications=10_000)
    for row, published in zip(
        results.table().itertuples(), [0.662, 0.847, 0.05, 0.05], strict=True
    ):
        assert row.rate == pytest.approx(published, abs=3 * np.sqrt(2) * row.se)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"n": 5}, "needs at least"),
        ({"n": []}, "needs a process, a sample size"),
        ({"processes": [sb.AR]}, "must be a process"),
        ({"processes": [WALK, WALK]}, "Two of the processes"),
        ({"processes": [lambda rng, n: rng.random(3)]}, "must return 50 real numbers"),
        ({"tests": ["ADF"]}, "A test is one such as"),
        ({"tests": [lambda y: -2.5]}, "must return a p-value"),
        ({"tests": [lambda y: y[0] > 0]}, "must return a p-value"),
        ({"processes": [lambda rng, n: np.random.default_rng().random(n)]}, "two series for one"),
        ({"processes": sb.grid(lambda c: WALK, k=[1])}, "do not fit its function"),
        ({"kinds": "size"}, "kinds must be a dict"),
        ({"kinds": {"wlak": "size"}}, "wlak"),
        ({"replications": 10**12}, "needs about 24,000.0 GB"),
    ],
)
def test_a_bad_design_is_refused_by_cause(design, message):
    with pytest.raises(sb.InputError, match=message):
        sb.Study(**{"processes": [WALK], "tests": [sb.ADF()], "n": 50, **design}).run()


def test_a_slip_in_a_function_stops_the_study_at_once():
    with pytest.raises(AttributeError):
        run([WALK], [lambda y: y.men()], 50)


def test_a_function_that_warns_on_every_path_is_heard_once():
    def noisy(y):
        warnings.warn(f"the first value is {y[0]}", stacklevel=1)
        return 0.5

    with pytest.warns(UserWarning, match="the first value") as heard:
        run([WALK], [noisy], [50, 100])
    assert len(heard) == 1


def test_grids_take_lists_shock_laws_named_values_and_series():
    laws = [sb.StudentT(3), sb.StudentT(9)]
    processes = sb.grid(sb.AR, phi=[[1], np.array([0.5, 0.2])], shocks=laws)
    results = run(processes, [sb.ADF()], 50, replications=20)
    nulls = results.size_adjusted({"phi": [1.0], "shocks": laws[1]}).null
    assert set(nulls) == {"phi=[1], shocks=StudentT(df=9)"}
    (chart,) = results.charts("heatmap", x="phi", y="shocks")
    assert list(chart.x.ticks.values()) == ["[1]", "[0.5, 0.2]"]

    def own(rng, n, law, shape):
        return shape(law.rvs(n, random_state=rng))

    processes = sb.grid(own, law={"t3": stats.t(3)}, shape=[np.cumsum, np.sort])
    results = run(processes, [sb.ADF()], 50, replications=5)
    steps = np.diff(results.path("law=t3, shape=cumsum", 50, 2), prepend=0)
    assert results.path("law=t3, shape=sort", 50, 2) == pytest.approx(np.sort(steps))


def test_a_class_stands_for_its_default():
    results = run([WALK], [sb.ADF, sb.Regression], 50, estimators=[sb.LeastSquaresAR])
    assert list(results.design.methods) == ["ADF", "Regression()", "LeastSquaresAR()"]
    assert results.failures().empty


def test_an_infinite_estimate_fails_and_an_infinite_interval_covers():
    own = sb.CustomEstimator(lambda y: (np.inf if y[0] > 0 else 1, 0, np.inf), truth=1)
    row = run([WALK], (), 9, estimators=[own]).estimates().iloc[0]
    assert (row["mean"], row.coverage) == (1, 1)
    assert row.failures == (WALK.simulate(9, paths=700, seed=1)[:, 0] > 0).sum()
