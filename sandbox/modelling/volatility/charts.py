"""How today's shock moves tomorrow's variance."""

import numpy as np

from sandbox.charts import Axis, Chart, Line
from sandbox.core.errors import InputError
from sandbox.core.text import brief, number
from sandbox.modelling.volatility.fitting import GARCHFit
from sandbox.processes import ARCH, GARCH

REACH = 4  # standard deviations


def news_impact_chart(model: GARCH | ARCH | GARCHFit) -> Chart:
    """The next variance against the latest shock, on a day of average variance.

    Parameters
    ----------
    model : GARCH, ARCH or a result of `fit_garch`
        Shocks have a variance of 1, and a fit has the units of its series.

    Returns
    -------
    Chart

    Raises
    ------
    InputError
        If it is none of those.

    References
    ----------
    Engle and Ng (1993), Journal of Finance 48, 1749-1778.

    Examples
    --------
    >>> sb.news_impact_chart(sb.GARCH(0.05, 0.85, gamma=0.1)).description
    'After a fall of 2 the next variance is 1.5, and after a rise of 2 it is 1.1.'
    """
    if not isinstance(model, GARCH | ARCH | GARCHFit):
        raise InputError(f"model must be GARCH or ARCH shocks, or a GARCH fit, not {brief(model)}.")
    fitted = isinstance(model, GARCHFit)
    sd = float(np.sqrt(np.mean(model.residuals**2))) if isinstance(model, GARCHFit) else 1.0
    shocks = np.linspace(-REACH * sd, REACH * sd, 81)
    fall, rise = model.news_impact([-2 * sd, 2 * sd])
    words = (
        f"After a fall of {number(2 * sd)} the next variance is {number(fall)}, and after a "
        f"rise of {number(2 * sd)} it is {number(rise)}."
    )
    line = Line(shocks, model.news_impact(shocks), width=2, colour="theory", theory=not fitted)
    return Chart("News impact", [line], Axis("shock"), Axis("next variance", (0, None)), words)
