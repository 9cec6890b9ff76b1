"""A new unit-root statistic, from nothing to critical values, a bootstrap and a power figure."""

import numba

import sandbox as sb


@numba.njit
def range_ratio(y):
    """The squared range over the sum of squared steps. It is small if the series is stationary."""
    low, high, squares = y[0], y[0], 0.0
    for t in range(1, len(y)):
        low, high = min(low, y[t]), max(high, y[t])
        squares += (y[t] - y[t - 1]) ** 2
    return (high - low) ** 2 / squares


test = sb.CustomTest(range_ratio, like=sb.ADF(), returns="statistic", tail="left")
R = sb.Math("R_n")

quantiles = sb.Study({"walk": sb.RandomWalk()}, {R: test}, n=[50, 100, 250, 1000]).run()
print(quantiles.to_markdown(show="critical values"))
quantiles.to_latex("critical_values.tex", show="critical values", label="tab:critical")

study = sb.Study(
    sb.grid(
        lambda c, theta, n: sb.ARMA(phi=1 - c / n, theta=theta, start=0),
        c=[0, 5, 10, 15, 20, 30],
        theta=[0, -0.5],
    ),
    {R: test, R + " by bootstrap": test.replace(null="warp"), "DF-GLS": sb.DFGLS()},
    n=100,
    replications=5000,
)
results = study.run(checkpoint="checkpoint")  # or executor=Client(...), for the same numbers
print(results)
results.to_latex("power.tex", null={"c": 0}, envelope="c", panels="theta")
results.plot(x="c", panels="process", envelope="c").savefig("power.pdf")
