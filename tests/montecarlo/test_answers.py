"""A one-sided z-test has a closed form for everything that a study estimates."""

import dataclasses

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

import sandbox as sb
from sandbox.diagnostics import Test
from sandbox.diagnostics.nulls import Tabulated
from sandbox.diagnostics.test import Computed
from sandbox.diagnostics.truth import Truth
from sandbox.montecarlo import inference


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Z(Test):
    share: float = 1.0

    def compute(self, paths):
        used = paths[:, : int(self.share * paths.shape[1])]
        return Computed(used.sum(axis=1) / used.shape[1] ** 0.5, *np.zeros((2, len(paths)), int))

    def known_null(self, n):
        return Tabulated("normal", np.array([[-1.0, 1.0]]), np.array([-1.0, 1.0]))

    def truth(self, process, n):
        return Truth("power" if process.mean(1)[0] else "size")


def power(mean, n, alpha=0.05):
    return ndtr(mean * np.sqrt(n) + ndtri(alpha))


def test_the_power_of_a_z_test_written_by_a_user():
    z_test = lambda y: ndtr(-y.mean() * np.sqrt(len(y)))  # noqa: E731
    study = sb.Study(
        sb.grid(sb.WhiteNoise, constant=[0, 0.2, 0.4]), [z_test], [16, 64], replications=4000
    )
    for row in study.run().table([0.01, 0.1]).itertuples():
        exact = power(row.constant, row.n, row.alpha)
        assert row.rate == pytest.approx(exact, abs=3.5 * np.sqrt(exact * (1 - exact) / 4000))


def test_intervals_cover_about_95_percent_over_200_seeds():
    processes = {"null": sb.WhiteNoise(), "shift": sb.WhiteNoise(constant=0.3)}
    processes["wide"] = sb.WhiteNoise(constant=0.3, sigma=2)
    processes["apart"] = sb.WhiteNoise(sigma=1e-9) + processes["shift"]  # shocks of its own
    covered = []
    for seed in range(200):
        study = sb.Study(
            processes,
            {"z": Z(), "half": Z(share=0.5)},
            16,
            replications=2000,
            seed=seed,
        )
        results = study.run(workers=1)
        cut = results.critical_values(0.05, "null").iloc[0]
        gap = results.difference("z", "half").iloc[1]
        found = [
            (results.rate("shift", "z", 16)[2:], power(0.3, 16)),
            (results.rate("wide", "z", 16, null="null")[2:], ndtr((1.2 + ndtri(0.05)) / 2)),
            (results.rate("apart", "z", 16, null="null")[2:], power(0.3, 16)),
            (results.rate("shift", "z", 16, null="null")[2:], power(0.3, 16)),
            ((cut.lower, cut.upper), -ndtri(0.05)),
            ((gap.lower, gap.upper), power(0.3, 16) - power(0.3, 8)),
        ]
        covered.append([lower <= exact <= upper for (lower, upper), exact in found])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 6, abs=3 * np.sqrt(0.95 * 0.05 / 200))


def test_the_error_of_size_adjusted_power_includes_that_of_the_critical_value():
    rng = np.random.default_rng(0)
    found = [
        inference.size_adjusted(*rng.normal([[1.6], [0]], size=(2, 4000)), 0.05) for _ in range(400)
    ]
    values, errors = np.transpose(found)[:2]
    assert errors.mean() == pytest.approx(values.std(), rel=0.1)
    assert errors.mean() > 1.8 * np.sqrt(0.25 / 4000)


def test_the_size_check_allows_for_simulation_error():
    processes = sb.grid(sb.WhiteNoise, sigma=[0.8, 1, 1.2])
    results = sb.Study(processes, {"z": Z()}, 16).run()
    assert list(results.size_check().verdict) == ["undersized", "on target", "oversized"]
    assert set(results.size_check(tolerance=0.04).verdict) == {"on target"}


def test_required_sample_size_and_replications():
    found = sb.required_n(Z(), sb.WhiteNoise(constant=0.2), 0.8)
    exact = ((ndtri(0.8) + ndtri(0.95)) / 0.2) ** 2
    assert abs(found.n - exact) < found.upper - found.lower < 15
    assert sb.required_replications(0.005, 0.05) == 7299
    with pytest.raises(sb.InputError, match="null is true"):
        sb.required_n(sb.ADF(), sb.RandomWalk())
    with pytest.raises(sb.InputError, match="Power is only"):
        sb.required_n(sb.ADF(), sb.AR(phi=0.999), most=50, replications=200)


def test_figures_draw_the_numbers_of_the_tables():
    processes = sb.grid(sb.WhiteNoise, constant=[0, 0.2, 0.4])
    results = sb.Study(processes, {"z": Z()}, [16, 64], replications=20_000).run()
    rates = results.table().rate.to_numpy().reshape(3, 2)
    assert (results.charts()[0].marks[4].y == rates[1]).all()
    assert (results.charts(x="constant")[0].marks[4].y == rates[:, 1]).all()
    assert (results.charts("heatmap")[0].marks[0].values == rates).all()
    assert abs(results.charts("discrepancy", n=16)[0].marks[-1].y).max() < 0.012
    curve = results.charts("size-power", null={"constant": 0}, n=64)[0].marks[-1]
    assert curve.y[10:] == pytest.approx(power(0.2, 64, curve.x[10:]), abs=0.025)
    for kind in "power", "heatmap", "pvalue", "discrepancy", "size-power":
        assert results.plot(kind, null="constant=0").axes


def test_names_stay_text_in_every_table():
    name = r"=a_b & 5% <i>|$\input{x}$"
    results = sb.Study({name: sb.RandomWalk()}, {"@t": sb.ADF()}, 30, replications=10).run()
    assert f"'{name},'@t," in results.to_csv()
    assert r"=a\_b \& 5% \<i\>\|\$\\input{x}\$" in results.to_markdown()
    assert r"=a\_b \& 5\% $<$i$>$$|$\$\textbackslash{}input\{x\}\$" in results.to_latex()
    assert results.to_latex().isascii() and r"\toprule" in results.to_latex()
    assert "<i>" not in results._repr_html_()
    results.plot().canvas.draw()


def test_the_search_for_n_starts_where_the_test_can_run():
    test, process = sb.ADF(lags=12), sb.WhiteNoise()
    found = sb.required_n(test, process, 0.5, replications=300)
    rate = sb.Study([process], [test], found.n, replications=300).run().table().rate[0]
    assert 0.5 <= rate < 0.56
