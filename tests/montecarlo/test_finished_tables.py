"""Layouts, mathematics, the envelope, and what is reported of estimators."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import sandbox as sb
from tests.montecarlo.typesetting import assert_compiles

MZ = sb.Math(r"MZ_\alpha")
DIMENSIONS = ["c", "theta", "n", "test", "lags"]


@pytest.fixture(scope="module")
def results():
    local = sb.grid(
        lambda c, theta, n: sb.ARMA(phi=1 - c / n, theta=theta, start=0), c=[0, 7], theta=[0, -0.5]
    )
    tests = {MZ: sb.grid(sb.NgPerron, lags=["aic", "maic"], null=["asymptotic"]), "$x_1$": sb.ADF()}
    return sb.Study(local, tests, [40, 60], replications=400).run()


def cells(markdown):
    rows = [line for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def test_one_table_has_the_actual_size_and_the_adjusted_power(results):
    text = results.to_markdown(null={"c": 0}, rows=["c", "theta", "n"], digits=2, errors=False)
    heading, _, *rows = cells(text)
    assert heading[-1] == r"\$x\_1\$" and "largest standard error" in text
    for c, theta, n, *_, shown in rows:
        name = f"c={c}, theta={theta}".replace("−", "-")
        rate = results.rate(name, "$x_1$", int(n), null={"c": 0} if c == "7" else None)
        assert shown.rstrip(r"\*") == f"{100 * rate.value:.2f}"
    sizes = results.size_adjusted({"c": 0}).query("c == 7").actual_size
    assert list(sizes) == list(results.table().query("c == 0").rate)


@given(st.permutations(DIMENSIONS), st.lists(st.integers(0, 5), min_size=3, max_size=3).map(sorted))
def test_every_layout_shows_each_rate_once(results, order, cuts):
    a, b, c = cuts
    text = results.to_markdown(panels=order[:a], rows=order[a:b], columns=order[b:c])
    shown = [cell.split()[0] for row in cells(text)[2:] for cell in row if "(" in cell]
    assert sorted(shown) == sorted(f"{100 * rate:.1f}" for rate in results.table().rate)


def test_only_marked_labels_are_typeset_even_from_a_file(results, tmp_path):
    results.save(tmp_path / "a.zip")
    loaded = sb.Results.load(tmp_path / "a.zip")
    options = {"caption": "100% of " + sb.Math(r"\hat\rho"), "label": "tab:a", "envelope": "c"}
    latex = loaded.to_latex(panels="theta", columns=["n", "test"], names={"n": MZ}, **options)
    assert r"\caption{100\% of $\hat\rho$}\label{tab:a}" in latex and r"\$x\_1\$" in latex
    assert r"{$MZ_\alpha$ = 40}" in latex and r"{$\theta$ = $-$0.5}" in latex
    figure = loaded.plot(x="c", n=40, panels="process", envelope="c")
    figure.canvas.draw()
    labels = [text.get_text() for text in figure.legends[0].texts]
    assert labels[1] == "envelope" and labels[2].startswith(r"$MZ_\alpha$, lags=aic")
    assert labels[-1].startswith(r"\$x_1\$")
    assert_compiles(latex + loaded.to_latex(show="critical values", rows=[]), tmp_path)


@pytest.mark.parametrize(
    "source", [r"\input{x}", r"\text{\input{x}}", "^^5cinput", "a$b", "x^", "{", "", "5%", 3]
)
def test_mathematics_holds_no_other_command(source):
    with pytest.raises(sb.InputError, match="Math takes"):
        sb.Math(source)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rows": "phi"}, "not 'phi'"),
        ({"rows": "n", "panels": "n"}, "'n' twice"),
        ({"label": "a}b"}, "label must be"),
        ({"digit": 2}, "no option 'digit'"),
        ({"show": "estimates"}, "no estimates"),
    ],
)
def test_bad_options_are_named(results, options, words):
    with pytest.raises(sb.InputError, match=words):
        results.to_latex(**options)


def test_a_table_of_quantiles_by_n(results):
    rows = cells(results.to_markdown(show="critical values", digits=3, errors=False))[2:]
    expected = results.critical_values().query("theta == 0 and n == 40").critical_value
    assert [cell.replace("−", "-") for cell in rows[0][3:]] == [f"{x:.3f}" for x in expected]


@pytest.mark.parametrize(("trend", "c"), [("c", 7), ("ct", 13.5)])
def test_the_envelope_is_one_half_where_it_is_published(trend, c):
    assert sb.power_envelope(c, 1000, trend) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(("n", "trend"), [(8, "ct"), (25, "c"), (400, "ct")])
def test_the_envelope_is_the_simulated_power_of_the_best_test(n, trend):
    def squares(paths, c):
        y = sb.detrend(paths, trend, "gls", c)
        return y[:, 0] ** 2 + ((y[:, 1:] - (1 - c / n) * y[:, :-1]) ** 2).sum(axis=1)

    pair = (sb.AR(phi=phi, start=0).simulate(n, paths=20_000, seed=1) for phi in (1, 1 - 7 / n))
    null, alternative = (squares(paths, 7) - squares(paths, 0) for paths in pair)
    power = (alternative < np.quantile(null, 0.1)).mean()
    assert sb.power_envelope([0, 7], n, trend, 0.1) == pytest.approx([0.1, power], abs=0.015)


def test_tables_give_the_envelope_at_each_root(results):
    rows = cells(results.to_markdown(envelope="ct"))
    assert rows[0][-1] == "envelope" and rows[2][-1] == "5.0"
    assert rows[-1][-1] == f"{100 * sb.power_envelope(7, 60, 'ct'):.1f}"


def test_the_envelope_of_a_process_is_that_of_its_root_or_is_missing():
    expected = {
        sb.RandomWalk(): "5.0",
        sb.ARIMA(d=1, phi=0.5): "5.0",
        sb.WhiteNoise(): "100.0",
        sb.ARIMA(d=2): "–",
        sb.AR(phi=[0.5, 0.2]): "–",
        sb.AR(phi=1.1): "–",
        sb.CustomProcess(lambda rng, n: rng.random(n)): "–",
    }
    results = sb.Study(list(expected), [sb.ADF()], 40, replications=5).run()
    assert [row[-1] for row in cells(results.to_markdown(envelope="c"))[2:]] == [*expected.values()]


def test_median_bias_length_and_their_figures():
    def variance(y):
        squares = (y**2).sum(axis=1)
        return squares / y.shape[1], *(
            squares / q for q in stats.chi2.ppf([0.975, 0.025], len(y.T))
        )

    estimator = sb.CustomEstimator(variance, truth=1, batch=True)
    results = sb.Study([sb.WhiteNoise()], n=[5, 20], estimators=[estimator]).run()
    table = results.estimates()
    for row in table.itertuples():
        law = stats.chi2(row.n)
        assert abs(row.median_bias - (law.median() / row.n - 1)) < 3 * row.median_bias_se
        length = row.n * (1 / law.ppf(0.025) - 1 / law.ppf(0.975))
        assert abs(row.length - length) < 3 * row.length_se
    for kind in "bias", "median_bias", "rmse", "coverage", "length":
        assert list(results.charts(kind)[0].marks[-1].y) == list(table[kind])
    outline = results.charts("distribution")[0].marks[1]
    assert outline.label == "n=20"
    assert outline.y.max() == pytest.approx(20 * stats.chi2.pdf(18, 20), rel=0.15)
    assert cells(results.to_markdown(measures="length", columns="n", rows=[]))[0][0] == "n = 5"
