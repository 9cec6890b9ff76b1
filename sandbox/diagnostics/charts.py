"""Charts of a sample's distribution, and of p-values by lag."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from sandbox.charts import Axis, Bars, Chart, Line, Points, Rule
from sandbox.core.arrays import Floats
from sandbox.core.text import count, level, number
from sandbox.diagnostics.correlations import correlogram
from sandbox.diagnostics.portmanteau import Portmanteau
from sandbox.processes import Process

MOST_POINTS = 1000


def density_bars(values: ArrayLike, low: float, high: float, bins: int = 50, **style: Any) -> Bars:
    """A histogram, as a density of all the finite values, those out of range included.

    Parameters
    ----------
    values : array_like
    low, high : float
        The range that the bars span.
    bins : int
    **style
        Options of `Bars`.

    Returns
    -------
    Bars

    Examples
    --------
    >>> sb.density_bars([0.1, 0.2, 0.7, 5], 0, 1, bins=2).y.tolist()
    [1.0, 0.5]
    """
    finite = np.asarray(values)[np.isfinite(values)]
    counts, edges = np.histogram(finite, bins, (low, high))
    width = edges[1] - edges[0]
    heights = counts / (max(len(finite), 1) * width)
    return Bars(edges[:-1] + width / 2, heights, width, **{"opacity": 0.6, **style})


def normal_curve(low: float, high: float, mean: float = 0, sd: float = 1, **style: Any) -> Line:
    """A normal density, to draw over `density_bars`.

    Parameters
    ----------
    low, high : float
        The range that it spans.
    mean, sd : float
    **style
        Options of `Line`.

    Returns
    -------
    Line

    Examples
    --------
    >>> round(float(sb.normal_curve(-4, 4).y.max()), 3)
    0.399
    """
    x = np.linspace(low, high, 241)
    density = np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
    return Line(x, density, **{"label": "normal", "colour": "theory", **style})


def histogram(y: Floats, title: str = "Histogram") -> Chart:
    """The values, against the normal law with their mean and standard deviation."""
    mean, sd = float(y.mean()), float(y.std())
    low, high = min(y.min(), mean - 3.5 * sd), max(y.max(), mean + 3.5 * sd)
    bins = int(np.clip(1.5 * np.sqrt(len(y)), 12, 90))
    return Chart(
        title,
        [density_bars(y, low, high, bins, label="sample"), normal_curve(low, high, mean, sd)],
        Axis("value"),
        Axis("density"),
        f"{len(y):,} values from {number(y.min())} to {number(y.max())}, against a normal law "
        f"with mean {number(mean)} and standard deviation {number(sd)}.",
    )


def qq_plot(y: ArrayLike, title: str = "Q-Q plot") -> Chart:
    """Standardised values against normal quantiles. A long series keeps all of its extremes.

    Parameters
    ----------
    y : array_like
        One series.
    title : str

    Returns
    -------
    Chart

    Examples
    --------
    >>> y = sb.WhiteNoise(shocks=sb.StudentT(4)).simulate(500, seed=1)
    >>> figure = sb.qq_plot(y).plot()
    """
    y = np.asarray(y)
    n = len(y)
    ranks = np.arange(n)
    if n > MOST_POINTS:
        from_end = np.unique(np.geomspace(1, n / 2, MOST_POINTS // 2).astype(int)) - 1
        ranks = np.union1d(from_end, n - 1 - from_end)
    expected, found = ndtri((ranks + 0.5) / n), (np.sort(y)[ranks] - y.mean()) / y.std()
    ends = expected[[0, -1]]
    return Chart(
        title,
        [Line(ends, ends, label="normal", colour="theory"), Points(expected, found, size=2)],
        Axis("normal quantile"),
        Axis("standardised value"),
        f"The extremes lie {number(found[0])} and {number(found[-1])} standard deviations from the "
        f"mean, where a normal sample's would be near ±{number(ends[1])}.",
    )


def correlograms(
    y: ArrayLike, lags: int = 20, process: Process | None = None, **options: Any
) -> list[Chart]:
    """The sample ACF and PACF of one series. The second has a brief legend.

    Parameters
    ----------
    y : array_like
    lags : int
    process : Process, optional
        If it is stationary, its exact values are drawn over the bars.
    **options
        Those of `correlogram`.

    Returns
    -------
    list of Chart

    Examples
    --------
    >>> process = sb.AR(phi=0.7)
    >>> [chart.title for chart in sb.correlograms(process.simulate(200, seed=1), 15, process)]
    ['ACF', 'PACF']
    """
    acf = pacf = None
    if process and process.is_stationary:
        acf, pacf = process.acf(lags), process.pacf(lags)
    first = correlogram(y, lags, exact=acf, **options)
    options["brief"] = True
    return [first, correlogram(y, lags, exact=pacf, partial=True, **options)]


def pvalues_by_lag(y: Any, test: Portmanteau, alpha: float = 0.05, title: str = "") -> Chart:
    pvalues = test.by_lag(y)
    lags = np.arange(1, len(pvalues) + 1)
    return Chart(
        title or f"{test.name} p-values",
        [Rule(y=alpha, label=level(alpha), colour="theory"), Points(lags, pvalues)],
        Axis("lags tested together", (0.5, len(lags) + 0.5), integer=True),
        Axis("p", (-0.04, 1.04)),
        f"{test.name} p-values for 1 to {len(lags)} lags: "
        f"{count(int((pvalues <= alpha).sum()), 'is', 'are')} at or below {level(alpha)}.",
    )
