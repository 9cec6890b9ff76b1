"""GARCH fits and backtests on one core, and how good their answers are."""

import time
import warnings
from collections.abc import Iterator

import numpy as np

import sandbox as sb
from benchmarks.harness import Row, best_time, gretl_time

N = 1000


def hard_series(count: int, seed: int = 2027) -> Iterator[np.ndarray]:
    """Tiny α, α + β near 1, t(3) and outliers, from 100 values up."""
    random = np.random.default_rng(seed)
    for case in range(count):
        alpha = random.choice([0, 0.005, 0.02, 0.05, 0.1, 0.3])
        persistence = random.choice([0.5, 0.9, 0.99, 0.999])
        law = [sb.Gaussian(), sb.StudentT(3), sb.StudentT(6)][case % 3]
        noise = sb.WhiteNoise(shocks=sb.GARCH(alpha, persistence - alpha, innovations=law))
        y = noise.simulate(random.choice([100, 150, 250, 500, 1000]), seed=seed + case)
        if case % 4 == 0:
            y[random.integers(len(y), size=2)] += random.choice([-15, 8, 30]) * y.std()
        yield y / y.std()


def arch_model_of(y: np.ndarray, asymmetric: bool = False, innovations: str = "normal"):
    from arch import arch_model

    return arch_model(y, o=int(asymmetric), dist=innovations, rescale=False)


def arch_loglik(model, coefficients: np.ndarray) -> float:
    """Of a model that has been fitted, starting from the mean squared residual at this mean."""
    mean, dynamics, law = np.split(coefficients, [1, 1 + model.volatility.num_params])
    residuals = np.asarray(model.y) - mean
    variances, bounds = np.empty(len(residuals)), np.tile([0, np.inf], (len(residuals), 1))
    model.volatility.compute_variance(dynamics, residuals, variances, np.mean(residuals**2), bounds)
    return model.distribution.loglikelihood(law, residuals, variances)


def shortfall(y: np.ndarray, **options) -> float:
    """How far arch's likelihood is above ours, by its own code and with our start-up rule."""
    ours = sb.fit_garch(y, **options)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        start = float(np.mean(ours.residuals**2))
        theirs = arch_model_of(y, **options).fit(disp="off", backcast=start, show_warning=False)
    c = theirs.params
    beyond = c["alpha[1]"] + c.get("gamma[1]", 0) / 2 + c["beta[1]"] > 1 + 1e-6  # its search failed
    return -np.inf if beyond else arch_loglik(theirs.model, c.to_numpy()) - ours.loglik


def likelihoods(count: int = 500, **options) -> Row:
    hard = list(hard_series(count))
    ours = best_time(lambda: [sb.fit_garch(y, **options) for y in hard], 1)
    start = time.perf_counter()
    gaps = np.array([shortfall(y, **options) for y in hard])
    worse = ", ".join(f"{gap:.2f}" for gap in gaps[gaps > 0.01]) or "nothing"
    note = (
        f"log-likelihood within 0.01 or better in {np.mean(gaps <= 0.01):.1%}, better in "
        f"{np.mean(gaps < -0.01):.1%}; the rest lower by {worse}"
    )
    peer = {"arch": time.perf_counter() - start - ours}
    return Row(
        f"{count} hard series, {sb.fit_garch(hard[0], **options).name}", ours, peer, note=note
    )


def gretl_fit(y: np.ndarray) -> float:
    """On a series that it already holds, so without the simulation that our times include."""
    values = "\n".join(f"y[{t}] = {value:.6f}" for t, value in enumerate(y, 1))
    return gretl_time("catch garch 1 1 ; y const --fcp --quiet", N, 4, f"series y = 0\n{values}")


def fits() -> Iterator[Row]:
    for law, targets in (sb.GARCH(), 30), (sb.GARCH(0.1, 0.85), 30), (sb.GARCH(0.05, 0.9), 0):
        process = sb.WhiteNoise(shocks=law)
        paths, name = process.simulate(N, paths=100, seed=11), f"{law.short_name}, n = {N:,}"
        models = list(map(arch_model_of, paths[:10]))
        peers = {
            "gretl": float(np.mean(list(map(gretl_fit, paths[:40])))),  # it varies fivefold
            "arch": best_time(lambda: [m.fit(disp="off").std_err for m in models], 2) / 10,  # noqa: B023
        }
        for known, words in (True, "standard errors"), (False, "default intervals"):
            estimators = [sb.GARCHLikelihood(known=known)]
            study = sb.Study([process], (), N, estimators=estimators, replications=4000, seed=11)
            ours = best_time(lambda: study.run(workers=1, progress=False)) / 4000  # noqa: B023
            aim = {"gretl": targets} if targets else {}
            yield Row(f"{name}, a replication with {words}", ours, peers, aim)
        single = best_time(lambda: [sb.fit_garch(y).standard_errors for y in paths]) / 100  # noqa: B023
        yield Row(f"{name}, one call", single, peers, {"arch": targets} if targets else {})


def backtests() -> Iterator[Row]:
    returns = np.log(sb.example("sp500")).diff().iloc[-5000:]
    full = {"asymmetric": True, "innovations": "t"}
    for method, options in ("model", {}), ("filtered", {}), ("model", full), ("history", {}):
        seconds = best_time(lambda: sb.backtest(returns, 0.01, method, **options).kupiec, 2)  # noqa: B023
        source = sb.backtest(returns, 0.01, method, refit=4000, **options).rule.source
        yield Row(f"A daily backtest of 4,000 days, from {source}", seconds, limit=1)


def measure() -> Iterator[Row]:
    yield from fits()
    yield from backtests()
    yield likelihoods()
    yield likelihoods(asymmetric=True, innovations="t")
