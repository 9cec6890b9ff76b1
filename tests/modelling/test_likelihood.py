"""Against statsmodels' stationary ARMA on the differenced series, and against R's arima."""

import numpy as np
import pytest
from scipy.linalg import solve_discrete_lyapunov

import sandbox as sb
from benchmarks.hard_series import cases, statsmodels_loglik, statsmodels_on_differences

pytestmark = pytest.mark.filterwarnings("ignore")
CASES = list(cases(48, seed=7, longest=400))


def as_statsmodels_orders_them(fit, values):
    return [values[name] for name in fit.model.term_names + fit.model.names[: fit.model.arma_count]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[1:]}, n={len(case[0])}")
def test_likelihood_residuals_and_forecasts_at_given_parameters_and_the_maximum(case):
    y, order, seasonal, trend = case
    ours = sb.fit(y, order, seasonal=seasonal, trend=trend)
    assert ours.converged and ours.loglik > statsmodels_loglik(case) - 0.01

    model = statsmodels_on_differences(*case)
    model.ssm.tolerance = 0  # by default it stops updating its gains early
    parameters = [*as_statsmodels_orders_them(ours, ours.coefficients), ours.sigma**2]
    model.update(parameters)
    # Its own solver of the stationary covariance loses digits when a root is near -1.
    noise = model.ssm["selection"] @ model.ssm["selection"].T * ours.sigma**2
    start = solve_discrete_lyapunov(model.ssm["transition"], noise, "direct")
    model.ssm.initialize_known(np.zeros(len(start)), start)
    theirs = model.filter(parameters)
    assert (ours.loglik, ours.aic, ours.aicc, ours.bic) == pytest.approx(
        (theirs.llf, theirs.aic, theirs.aicc, theirs.bic), abs=1e-6
    )
    standardised = theirs.standardized_forecasts_error[0]
    assert ours.residuals / ours.sigma == pytest.approx(standardised, abs=1e-6)

    forecast, expected = ours.forecast(15, known=True), theirs.get_forecast(15)
    steps = ours.model.differenced(np.r_[y, forecast.mean])[-15:]
    assert steps == pytest.approx(expected.predicted_mean, abs=1e-6)
    if not ours.model.difference_lags:
        assert forecast.se == pytest.approx(expected.se_mean, abs=1e-6)


@pytest.mark.parametrize(
    ("process", "order", "seasonal", "trend"),
    [
        (sb.ARIMA(phi=0.5, d=1, theta=-0.9, constant=0.3), (1, 1, 1), None, "c"),
        (sb.ARIMA(d=2, theta=0.5), (0, 2, 1), None, "n"),
        (sb.ARIMA(seasonal_d=1, d=1, period=4, seasonal_theta=-0.8), (1, 1, 0), (0, 1, 1, 4), "n"),
        (sb.Trend(intercept=5, slope=0.2) + sb.AR(phi=[0.5, 0.2]), (2, 0, 1), None, "ct"),
        (sb.ARMA(phi=0.7, theta=0.4, constant=2), (1, 0, 1), None, "c"),
    ],
)
def test_the_statsmodels_model_handed_over_forecasts_alike(process, order, seasonal, trend):
    ours = sb.fit(process.simulate(60, seed=2), order, seasonal=seasonal, trend=trend)
    theirs = ours.to_statsmodels().get_forecast(9)
    assert ours.forecast(9, known=True).mean == pytest.approx(theirs.predicted_mean, abs=1e-5)
    assert ours.forecast(9, known=True).se == pytest.approx(theirs.se_mean, abs=1e-5)


# R 4.2's arima(method = "ML") on the same series: coefficients, standard errors, log-likelihood.
R_ARIMA = [
    ("nile", (1, 0, 1), None, [0.861037, -0.517685, 920.695], [0.1067, 0.1908, 46.67], -637.039),
    ("nile", (0, 1, 1), None, [-0.732941], [0.1143], -632.546),
    (
        "sunspots",
        (2, 0, 1),
        None,
        [1.47074, -0.755121, -0.153692, 49.7492],
        [0.04976, 0.04537, 0.07095, 2.79],
        -1305.139,
    ),
    ("gdp", (1, 1, 1), None, [0.934518, -0.590482], [0.0367, 0.1029], -1098.877),
    ("electrical", (0, 1, 1), (0, 1, 1, 12), [-0.146423, -0.466962], [0.05928, 0.05836], -612.605),
    (
        "electrical",
        (3, 1, 0),
        (1, 0, 1, 12),
        [-0.170028, -0.0199412, 0.205672, 0.986054, -0.449751],
        [0.06167, 0.06453, 0.06194, 0.005801, 0.05721],
        -651.779,
    ),
]


@pytest.mark.parametrize(("name", "order", "seasonal", "coefficients", "errors", "loglik"), R_ARIMA)
def test_real_series_agree_with_r(name, order, seasonal, coefficients, errors, loglik):
    ours = sb.fit(sb.example(name), order, seasonal=seasonal)
    assert ours.loglik == pytest.approx(loglik, abs=0.005)
    gaps = np.subtract(list(ours.coefficients.values()), coefficients)
    assert (abs(gaps) < 0.01 * np.array(errors)).all()
    assert list(ours.standard_errors.values()) == pytest.approx(errors, rel=0.03)


def test_least_squares_models_agree_with_statsmodels():
    from statsmodels.api import OLS, add_constant
    from statsmodels.tsa.ar_model import AutoReg

    y = sb.AR(phi=[0.6, 0.2], constant=3).simulate(80, seed=1)
    ours, theirs = sb.fit_ar(y, 2), OLS(y[2:], np.c_[y[1:-1], y[:-2], np.ones(78)]).fit()
    assert list(ours.coefficients.values()) == pytest.approx(theirs.params)
    assert list(ours.standard_errors.values()) == pytest.approx(theirs.bse[:2])
    assert ours.residuals == pytest.approx(theirs.resid)
    expected = AutoReg(y, 2).fit().get_prediction(80, 85)
    assert ours.forecast(6).mean == pytest.approx(expected.predicted_mean)
    assert ours.forecast(6, known=True).se == pytest.approx(expected.se_mean * np.sqrt(78 / 75))

    ours, theirs = sb.fit_trend(y), OLS(y, add_constant(np.arange(1.0, 81))).fit()
    assert list(ours.coefficients.values()) == pytest.approx(theirs.params)
    assert list(ours.standard_errors.values()) == pytest.approx(theirs.bse)
    expected = theirs.get_prediction(add_constant(np.arange(81.0, 87)))
    assert ours.forecast(6).se == pytest.approx(expected.se_obs)
    assert ours.process.mean(83)[-1] == pytest.approx(expected.predicted_mean[2])
    assert sb.fit(y, (0, 0, 0), trend="ct").coefficients == pytest.approx(ours.coefficients)
