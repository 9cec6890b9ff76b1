"""Fuller's (1976) table of Dickey-Fuller critical values, with Monte Carlo errors."""

import sandbox as sb

study = sb.Study(
    processes={"walk": sb.RandomWalk()},
    tests={trend: sb.ADF(trend=trend, lags=0, null="finite") for trend in ("n", "c", "ct")},
    n=[25, 50, 100, 250, 500],
    replications=100_000,
)
table = study.run().critical_values([0.01, 0.025, 0.05, 0.1])
print(table.pivot_table(["critical_value", "se"], ["test", "n"], "alpha", sort=False).round(3))
