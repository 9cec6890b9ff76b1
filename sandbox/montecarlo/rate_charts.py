"""Rejection rates as marks and charts, for a study's figures and for experiments."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sandbox.charts import Axis, Band, Chart, Line, Mark, Points
from sandbox.charts.palette import series_colour, series_dashed, series_shape
from sandbox.core.arrays import Floats
from sandbox.core.text import percent
from sandbox.montecarlo.inference import Estimate
from sandbox.processes.ensemble import Z_95

NOMINAL = np.r_[np.arange(0, 10) / 1000, np.arange(2, 201) / 200]
RATE_AXIS = Axis("rejection rate", (0, 1.02), percent=True)


def rate_marks(
    x: Sequence[float], curves: Mapping[str, Sequence[Estimate]], first: int = 0
) -> list[Mark]:
    """Curves of rates, with a 95% Monte Carlo interval at each point.

    Parameters
    ----------
    x : sequence of float
    curves : dict
        Each curve's label, and what `Results.rate` gives at each x.
    first : int
        The first curve's place in the order of colours and markers.

    Returns
    -------
    list
        A `Line` and its `Points` for each curve.

    Examples
    --------
    >>> study = sb.Study({"AR": sb.AR(phi=0.9)}, {"ADF": sb.ADF()}, [50, 100], replications=200)
    >>> results = study.run(progress=False)
    >>> rates = [results.rate("AR", "ADF", n) for n in (50, 100)]
    >>> chart = sb.Chart("Power", sb.rate_marks([50, 100], {"ADF": rates}))
    """
    marks: list[Mark] = []
    for index, (label, rates) in enumerate(curves.items(), first):
        value, _, lower, upper = np.transpose(rates)
        colour, shape = series_colour(index), series_shape(index)
        points = Points(x, value, lower, upper, label=label, colour=colour, shape=shape)  # type: ignore[arg-type]
        marks += [Line(x, value, dashed=series_dashed(index), colour=colour), points]
    return marks


def rejection_curve(pvalues: Floats) -> Floats:
    """The rejection rate at each NOMINAL level."""
    valid = np.sort(pvalues[~np.isnan(pvalues)])
    return np.asarray(np.searchsorted(valid, NOMINAL, "right")) / (len(valid) or math.nan)


def curve_by_level(rates: Floats, label: str, index: int) -> Line:
    """The index-th of several curves over the NOMINAL levels."""
    colour, dashed = series_colour(index), series_dashed(index)
    return Line(NOMINAL, rates, label=label, colour=colour, dashed=dashed)


def pvalue_plot(
    title: str, pvalues: Mapping[str, Floats], replications: int, discrepancy: bool = False
) -> Chart:
    """Actual against nominal size, inside the band that an exact test would keep to.

    Parameters
    ----------
    title : str
    pvalues : dict
        Each curve's label, and its p-values under the null. NaN is left out.
    replications : int
        Sets the width of the band.
    discrepancy : bool
        Draws actual less nominal size.

    Returns
    -------
    Chart

    Examples
    --------
    >>> pvalues = sb.LjungBox()(sb.WhiteNoise().simulate(50, paths=500, seed=1)).pvalue
    >>> chart = sb.pvalue_plot("n = 50", {"Ljung-Box": pvalues}, 500)
    """
    curves = {label: rejection_curve(values) for label, values in pvalues.items()}
    margin = Z_95 * np.sqrt(NOMINAL * (1 - NOMINAL) / max(replications, 1))
    exact = 0 * NOMINAL if discrepancy else NOMINAL
    marks: list[Mark] = [
        Band(NOMINAL, exact - margin, exact + margin, colour="muted", label="exact test, 95% band"),
        Line(NOMINAL, exact, name="exact test", width=1, dashed=True, colour="muted"),
    ]
    for index, (label, curve) in enumerate(curves.items()):
        shown = curve - NOMINAL if discrepancy else curve
        marks.append(curve_by_level(shown, label, index))
    at_five = (f"{label} {percent(np.interp(0.05, NOMINAL, c))}" for label, c in curves.items())
    return Chart(
        title,
        marks,
        Axis("nominal level", (0, 1), percent=True),
        Axis("actual less nominal", percent=True) if discrepancy else RATE_AXIS,
        f"Rejection rate at every nominal level. At 5%: {', '.join(at_five)}.",
    )
