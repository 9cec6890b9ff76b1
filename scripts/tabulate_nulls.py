"""Makes the finite-sample table behind ADF, Phillips-Perron and DF-GLS. Takes a few minutes.

Each row holds quantiles of minus the statistic, without lags, for a Gaussian random walk that
gives a regression of `nobs` observations. The row for infinity is a fit in 1/nobs to the others.
"""

import csv

import numpy as np
from scipy.special import ndtr

import sandbox as sb
from sandbox.diagnostics.tables import FEWEST_ROWS, SCORES, TABLE
from sandbox.processes import blocks

REPLICATIONS = 4_000_000
SIZES = [*range(FEWEST_ROWS, 13), 14, 16, 19, 24, 30, 38, 50, 70, 100, 150, 250, 500, 1000]
TESTS = [
    *(sb.ADF(trend=t, lags=0, form=form) for form in ("tau", "rho") for t in ("n", "c", "ct")),
    *(sb.DFGLS(trend=trend, lags=0) for trend in ("c", "ct")),
]


def quantiles(nobs: int, replications: int = REPLICATIONS) -> np.ndarray:
    """One row for each test."""
    values = np.empty((len(TESTS), replications))
    for draws in blocks(1976, replications, nobs + 1):
        paths = sb.RandomWalk().paths(draws, nobs + 1)
        for row, test in zip(values, TESTS, strict=True):
            row[draws.first : draws.first + draws.count] = -test.compute(paths).statistics
    return np.array([np.quantile(np.sort(row[np.isfinite(row)]), ndtr(SCORES)) for row in values])


def main() -> None:
    table, sizes = np.array([quantiles(nobs) for nobs in SIZES]), np.array(SIZES)
    with TABLE.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["statistic", "trend", "nobs", *SCORES])
        for test, rows in zip(TESTS, table.swapaxes(0, 1), strict=True):
            limit = np.polyfit(1 / sizes[sizes >= 100], rows[sizes >= 100], 2)[-1]
            for nobs, row in zip([*SIZES, "inf"], [*rows, limit], strict=True):
                assert (np.diff(row.round(4)) > 0).all()
                writer.writerow([test.form, test.trend, nobs, *row.round(4)])


if __name__ == "__main__":
    main()
