"""ThresholdAR against a plain loop, and its condition for stationarity against its paths."""

import numpy as np
import pytest

import sandbox as sb


def test_paths_are_the_recursion_on_the_usual_shocks():
    process = sb.ThresholdAR(below=0.8, above=-0.5, threshold=1, constant=0.2, sigma=2, start=3)
    expected = [3]
    for shock in sb.WhiteNoise(sigma=2).simulate(50, seed=1):
        expected.append(0.2 + (0.8 if expected[-1] < 1 else -0.5) * expected[-1] + shock)
    assert process.simulate(50, seed=1) == pytest.approx(expected[1:])


@pytest.mark.parametrize(
    ("below", "above", "constant", "settles"),
    [
        (0.9, 0.3, 0, True),
        (-4, 0.5, 0, True),
        (-1.5, -0.6, 0, True),
        (-1.5, -0.7, 0, False),
        (1.02, 0.2, 0, False),
        (1, 0.5, 0, False),
        (1, 0.5, 0.5, True),
        (1, 0.5, -0.5, False),
        (0.5, 1, -0.5, True),
        (0.5, 1, 0.5, False),
        (-2, -0.5, 0, False),
        (-2, -0.5, 1, True),
        (-0.5, -2, 1, False),
        (-0.5, -2, -1, True),
        (1, 1, 0.5, False),
        (-1, -1, 0.5, False),
    ],
)
def test_it_is_called_stationary_just_if_paths_stop_spreading(below, above, constant, settles):
    process = sb.ThresholdAR(below=below, above=above, constant=constant)
    y = process.replace(start=0).simulate(2000, paths=300, seed=1)
    assert process.is_stationary == settles == (y[:, -50:].std() < 1.5 * y[:, 200:250].std())
    assert process.verdict.headline.startswith("Stationary") == settles


def test_the_run_in_reaches_the_stationary_law():
    # yₜ = -φ|yₜ₋₁| + εₜ is skew-normal (Anděl, Netuka and Zvára 1984).
    y = sb.ThresholdAR(below=0.8, above=-0.8).simulate(1, paths=20_000, seed=1)
    assert y.mean() == pytest.approx(-0.8 * np.sqrt(2 / np.pi / (1 - 0.64)), abs=0.04)
    assert np.mean(y**2) == pytest.approx(1 / (1 - 0.64), rel=0.04)


def test_a_long_simulation_gives_the_acf_where_it_is_known():
    process = sb.ThresholdAR(below=0.7, above=0.7) + sb.WhiteNoise()
    exact = (sb.AR(phi=0.7) + sb.WhiteNoise()).acf(10)
    assert process.simulated_acf(10) == pytest.approx(exact, abs=0.01)
    with pytest.raises(sb.InputError, match="no exact theory"):
        sb.ThresholdAR().acf(10)
    with pytest.raises(sb.InputError, match="depends on the regime"):
        sb.ThresholdAR(below=1).simulated_acf(10)


def test_sums_add_paths_and_have_words():
    trend, regimes = sb.Trend(slope=0.1), sb.ThresholdAR()
    both = trend + regimes
    assert both.simulate(50, seed=1) == pytest.approx(trend.mean(50) + regimes.simulate(50, seed=1))
    assert both.verdict.headline == "Trend-stationary." and both.random_part() == regimes
    assert "uₜ = 0.9 uₜ₋₁ + εₜ if uₜ₋₁ < 0, or else 0.3 uₜ₋₁ + εₜ" in both.equation.text
    assert both.in_words.startswith("threshold AR with φ below = 0.9, φ above = 0.3 and threshold")
    steps = both.ensemble(50, view="differences")
    assert steps.verdict().heading == "The differences are stationary."
    assert steps.paths == pytest.approx(np.diff(both.simulate(50, paths=20, seed=1)))
    twice = regimes.differenced().differenced().simulate(48, seed=1)
    assert twice == pytest.approx(np.diff(regimes.simulate(50, seed=1), 2))
    assert "exact" not in str([mark.label for mark in steps.chart().marks])


def test_marks():
    def marks(process):
        tests = sb.ADF(), sb.KPSS(), sb.LjungBox(), sb.JarqueBera()
        return [test.truth(process, 100).kind for test in tests]

    assert marks(sb.ThresholdAR()) == ["power", "size", "power", "power"]
    for phi in 0, 0.5, 1:
        assert marks(sb.ThresholdAR(below=phi, above=phi)) == marks(sb.AR(phi=phi))
    for process in sb.ThresholdAR(below=1), sb.ThresholdAR(above=1.1):
        assert marks(process) == marks(process + sb.LevelShift()) == ["neither"] * 4


def test_overflow_is_refused():
    with pytest.raises(sb.InputError, match="is explosive"):
        sb.ThresholdAR(above=3).simulate(2000, seed=1)


def test_a_users_process_refuses_its_name_as_it_does_its_verdict():
    mine = sb.CustomProcess(lambda rng, n: rng.normal(size=n))
    for process in mine, mine + sb.ThresholdAR():
        with pytest.raises(sb.InputError, match="no exact theory"):
            _ = process.in_words
