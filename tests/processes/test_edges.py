"""The cases that tutorials and libraries get wrong."""

import copy
import json

import numpy as np
import pytest

import sandbox as sb
from sandbox.core.values import from_plain, to_plain
from tests.processes.test_moments import PROCESSES


def test_a_stationary_start_and_a_fixed_one():
    stationary, fixed = sb.AR(phi=0.95, constant=1), sb.AR(phi=0.95, start=0)
    assert stationary.variance(1)[0] == pytest.approx(10.26, abs=0.005)
    assert stationary.mean(1)[0] == pytest.approx(20)
    assert fixed.variance(1)[0] == 1
    assert (stationary.start_convention, fixed.start_convention) == ("stationary start", "y₀ = 0")
    assert not fixed.is_stationary
    assert "only in the limit" in fixed.verdict.details


def test_every_slider_pair_on_the_triangles_edges_has_a_unit_root():
    for step in range(1, 200):
        first, second = round(step / 100, 2), round(1 - step / 100, 2)
        assert sb.AR(phi=[first, second]).traits.unit_roots == 1
        for phi in [first, second], [-first, second], [first, -1]:
            traits = sb.AR(phi=phi).traits
            assert (traits.unit_roots or traits.other_unit_roots) and not traits.explosive
        assert sb.AR(phi=[first - 1e-7, second]).is_stationary


@pytest.mark.parametrize(
    ("phi", "at_one"),
    [([2, -1], 2), ([3, -3, 1], 3), ([2.3, -1.6, 0.3], 2), ([0, -2, 0, -1], 0), ([-2, -1], 0)],
)
def test_repeated_unit_roots(phi, at_one):
    traits = sb.AR(phi=phi).traits
    assert (traits.unit_roots, traits.other_unit_roots) == (at_one, not at_one)
    assert not traits.explosive


def test_both_spellings_of_a_unit_root_give_the_same_paths():
    as_ar, as_arima = sb.AR(phi=[1.5, -0.5], constant=1), sb.ARIMA(phi=0.5, d=1, constant=1)
    assert np.allclose(as_ar.simulate(50, seed=1), as_arima.simulate(50, seed=1))


def test_explosive_processes_say_so_and_never_hand_over_an_overflow():
    process = sb.AR(phi=[0.9, 0.6], constant=1)
    assert process.verdict.headline == "Explosive."
    for call in process.simulate, process.mean, process.variance, process.impulse_response:
        with pytest.raises(ValueError, match="is explosive"):
            call(2500)
    for view in "levels", "differences", "detrended":
        ensemble = process.ensemble(2500, view=view)
        assert np.isfinite(ensemble.paths).all() and np.isfinite(ensemble.variance).all()
        assert ensemble.chart().note.startswith("Explosive")


@pytest.mark.parametrize(
    ("process", "offer"),
    [
        (sb.RandomWalk(), r"differences have one: use \.differenced\(\)"),
        (sb.ARIMA(d=2), r"use \.differenced\(\)\.differenced\(\)"),
        (sb.Trend(slope=1) + sb.AR(phi=0.5), r"use \.random_part\(\)"),
        (sb.WhiteNoise(shocks=sb.ChangingVariance()), r"variance\(n\)"),
        (sb.AR(phi=0.5, start=1), "Without start="),
    ],
)
def test_no_acf_without_stationarity_but_an_offer(process, offer):
    for call in process.acf, process.pacf, process.spectrum:
        with pytest.raises(ValueError, match=f"not stationary.*{offer}"):
            call(10)


def test_the_invertible_twin():
    process = sb.MA(theta=[1, -0.5])
    twin = process.invertible_twin()
    assert process.is_stationary and not process.is_invertible and twin.is_invertible
    assert np.allclose(twin.autocovariance(4), process.autocovariance(4))
    assert "θ = (0.366, -0.268) and σ = 1.37" in process.verdict.details


def test_common_factors():
    for phi in 0.5, 1, 1.2:
        process = sb.ARMA(phi=phi, theta=-phi)
        assert process.verdict.headline == "White noise."
        assert "cancels" in process.verdict.common_factors
        assert np.array_equal(process.simulate(20, seed=1), sb.WhiteNoise().simulate(20, seed=1))
    assert "nearly cancel" in sb.ARMA(phi=0.5, theta=-0.45).verdict.common_factors
    assert sb.ARMA(phi=0.5, theta=0.5).verdict.common_factors == ""


def test_the_constant_is_not_the_mean():
    assert sb.AR(phi=0.5, constant=2).verdict.mean == (
        "The constant is 2, but the mean it gives is 4."
    )
    drifting = sb.ARIMA(phi=0.5, d=1, constant=2)
    assert "the drift it gives is 4" in drifting.verdict.mean
    assert np.allclose(drifting.mean(3), [4, 8, 12])


def test_a_chart_of_roots_says_which_kind():
    chart = sb.AR(phi=0.5).charts()[-1]
    assert chart.title == "Inverse roots"
    assert chart.marks[1].x == [0.5]


@pytest.mark.parametrize(
    ("process", "equation"),
    [
        (sb.RandomWalk(drift=0.1), "yₜ = 0.1 + yₜ₋₁ + εₜ, εₜ ~ N(0, 1)"),
        (sb.ARMA(phi=[0, -0.5], theta=0.4), "yₜ = -0.5 yₜ₋₂ + εₜ + 0.4 εₜ₋₁, εₜ ~ N(0, 1)"),
        (sb.ARIMA(phi=0.99999123, d=1, sigma=2), "Δyₜ = 0.99999 Δyₜ₋₁ + εₜ, εₜ ~ N(0, 2²)"),
        (sb.Trend(slope=1) + sb.WhiteNoise(), "yₜ = t + uₜ, uₜ = εₜ, εₜ ~ N(0, 1)"),
        (sb.ARIMA(seasonal_d=1, period=4), "(1 - B⁴)yₜ = εₜ, εₜ ~ N(0, 1)"),
    ],
)
def test_a_process_prints_as_its_equation(process, equation):
    assert str(process) == equation


@pytest.mark.parametrize("process", PROCESSES, ids=repr)
def test_processes_are_values(process):
    assert eval(process.code(), {"sb": sb}) == process
    assert from_plain(json.loads(json.dumps(to_plain(process, repr)))) == process
    assert hash(copy.deepcopy(process)) == hash(process)
    assert all(chart.description for chart in process.charts())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sb.AR(1), r"by name, as in AR\(phi=0.7\)"),
        (lambda: sb.AR(theta=1), "no argument 'theta'"),
        (lambda: sb.AR(phi="0.5"), "phi must be a number or a list"),
        (lambda: sb.AR(phi=[np.nan]), "phi must be"),
        (lambda: sb.WhiteNoise(sigma=0), "sigma must be"),
        (lambda: sb.WhiteNoise(shocks="t"), "shocks must be a law"),
        (lambda: sb.ARIMA(d=0.5), "d must be a whole number"),
        (lambda: sb.ARIMA(seasonal_d=1), "period"),
        (lambda: sb.ARIMA(seasonal_d=2, period=600), "longest lag"),
        (lambda: sb.StudentT(2), "above 2"),
        (lambda: sb.GARCH(0.3, 0.7), "does not exist"),
        (lambda: sb.AR(phi=0.5) + 1, "Trend"),
        (lambda: sb.WhiteNoise().simulate(0), "n must be"),
        (lambda: sb.WhiteNoise().simulate(5, seed=-1), "seed must be"),
        (lambda: sb.WhiteNoise().simulate(10**6, paths=10**6), "8,000 GB"),
        (lambda: sb.RandomWalk(shocks=sb.ChangingVariance()).covariance(1, 2), "give n"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
