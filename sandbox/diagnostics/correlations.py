"""The sample ACF and PACF, and their bands."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from sandbox.charts import Axis, Band, Chart, Mark, Points, Stems
from sandbox.core.arrays import Floats, as_paths
from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Choice
from sandbox.core.text import count, level, listing, number
from sandbox.diagnostics.loops import sums
from sandbox.processes.loops.recursions import pacf_from_acf
from sandbox.processes.process import LAGS

MOST_LAGS = 50_000
BAND = Choice(
    "band",
    "white noise",
    {"white noise": "white noise", "bartlett": "Bartlett", "robust": "GARCH-robust"},
)


def acf(y: ArrayLike, lags: int = 20) -> Floats:
    """Sample autocorrelations: rₖ = Σ xₜ xₜ₋ₖ / Σ xₜ², for deviations x from the mean.

    Parameters
    ----------
    y : array_like
        A series, or a batch of shape (paths, n).
    lags : int

    Returns
    -------
    ndarray
        Lags 0..lags; for a batch, a row for each path.

    Raises
    ------
    InputError
        If the series has a gap or no variance, or is no longer than `lags`.

    Examples
    --------
    >>> sb.acf([1, 2, 3, 4], 2).round(2).tolist()
    [1.0, 0.25, -0.3]
    """
    paths, single = as_paths(y)
    lags = LAGS.but(high=MOST_LAGS).check(lags)
    if lags >= paths.shape[1]:
        raise InputError(f"lags must be below the series' length of {paths.shape[1]}, not {lags}.")
    values, failures = sums.autocorrelations(paths, lags, False)
    if single and failures[0]:
        raise InputError(f"This series has no autocorrelations: {sums.REASONS[failures[0]]}.")
    return values[0] if single else values


def pacf(y: ArrayLike, lags: int = 20) -> Floats:
    """Sample partial autocorrelations, by Yule-Walker, so always within [-1, 1].

    Parameters
    ----------
    y : array_like
        A series, or a batch of shape (paths, n).
    lags : int

    Returns
    -------
    ndarray
        Lags 0..lags; for a batch, a row for each path.

    Raises
    ------
    InputError
        If the series has a gap or no variance, or is no longer than `lags`.

    Examples
    --------
    >>> sb.pacf(sb.AR(phi=[0.5, 0.3]).simulate(100_000, seed=1), 2).round(1).tolist()
    [1.0, 0.7, 0.3]
    """
    values = acf(y, lags)
    return pacf_from_acf(np.atleast_2d(values)).reshape(values.shape)


def acf_band(
    y: ArrayLike, lags: int = 20, *, kind: str = "white noise", alpha: float = 0.05
) -> Floats:
    """Half-widths of a pointwise band around zero for the sample ACF.

    Parameters
    ----------
    y : array_like
        A series, or a batch of shape (paths, n).
    lags : int
    kind : {"white noise", "bartlett", "robust"}
        The first assumes independent values, and serves the PACF too. Bartlett's assumes that
        the ACF ends just before each lag. The last assumes no autocorrelation, but allows GARCH.
    alpha : float

    Returns
    -------
    ndarray
        Lags 0..lags.

    Raises
    ------
    InputError
        If the series has a gap or no variance, or is no longer than `lags`.

    Examples
    --------
    >>> sb.acf_band(sb.WhiteNoise().simulate(100), 2).round(3).tolist()  # 1.96 / √n
    [0.0, 0.196, 0.196]
    """
    values, (paths, _) = acf(y, lags), as_paths(y)
    kind = BAND.check(kind, "kind")
    variances = np.full(values.shape, 1 / paths.shape[1])
    if kind == "bartlett":
        variances[..., 2:] *= 1 + 2 * np.cumsum(values[..., 1:-1] ** 2, axis=-1)
    elif kind == "robust":
        variances = sums.autocorrelation_variances(paths, values.shape[-1] - 1).reshape(
            values.shape
        )
    variances[..., 0] = 0
    return -ndtri(ALPHA.check(alpha) / 2) * np.sqrt(variances)


def correlogram(
    y: ArrayLike,
    lags: int = 20,
    *,
    partial: bool = False,
    band: str = "white noise",
    alpha: float = 0.05,
    exact: Floats | None = None,
    title: str = "",
    zoom: bool = False,
    brief: bool = False,
) -> Chart:
    """One series' sample ACF or PACF in its band, as a chart.

    Parameters
    ----------
    y : array_like
    lags : int
    partial : bool
        The PACF.
    band, alpha
        As `kind` and `alpha` in `acf_band`.
    exact : array_like, optional
        Values at lags 0..lags to draw over the bars.
    title : str
    zoom : bool
        Fit the axis to the bars; it otherwise runs from -1 to 1.
    brief : bool
        Name only the band in the legend.

    Returns
    -------
    Chart

    Raises
    ------
    InputError
        If the series has a gap or no variance, or is no longer than `lags`.

    Examples
    --------
    >>> process = sb.AR(phi=0.9)
    >>> chart = sb.correlogram(process.simulate(250, seed=1), exact=process.acf(20))
    >>> chart.plot().savefig("acf.pdf")
    """
    lags = min(lags, np.size(y) - 1)
    values = (pacf if partial else acf)(y, lags)[1:]
    margin = acf_band(y, lags, kind=band, alpha=alpha)[1:]
    at = np.arange(1, lags + 1)
    edges, margins = np.repeat(at, 2) + np.tile([-0.5, 0.5], lags), np.repeat(margin, 2)
    words = f"{level(1 - alpha)} {BAND.options[band]} band"
    marks: list[Mark] = [
        Band(edges, -margins, margins, label=words, colour="muted"),
        Stems(at, values, label="" if brief else "sample", name="sample"),
    ]
    if exact is not None:
        marks.append(
            Points(
                at,
                exact[1 : lags + 1],
                label="" if brief else "exact",
                name="exact",
                colour="theory",
                theory=True,
            )
        )
    name = "PACF" if partial else "ACF"
    # Room above the band, or the legend would cover the bars.
    reach = min(1.5 * float(np.nanmax([abs(values), margin])), 1) if zoom else 1
    return Chart(
        title or name,
        marks,
        Axis("lag", integer=True),
        Axis(limits=(-reach, reach)),
        f"Sample {name} at lags 1 to {lags}, beginning {listing(map(number, values[:3]))}. "
        f"Outside the pointwise {words}: {count(int((abs(values) > margin).sum()), 'bar')}.",
    )
