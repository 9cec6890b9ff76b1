"""Unit-root tests whose power is near the envelope: Ng and Perron's, and the point-optimal test."""

from dataclasses import dataclass, replace

from sandbox.core.parameters import Choice, Optional
from sandbox.diagnostics import calibration
from sandbox.diagnostics.lags import LagOption
from sandbox.diagnostics.nulls import Null
from sandbox.diagnostics.test import LONG, Test
from sandbox.diagnostics.unit_roots import (
    LEVEL_OR_TREND,
    MAX_LAGS,
    SEARCHES,
    UNTABULATED,
    Augmented,
)

M_TESTS = {"MZa": "MZα", "MZt": "MZt", "MSB": "MSB", "MPT": "MPT"}


class _Efficient(Augmented):
    textbook_null = "asymptotic"

    def known_null(self, n: int) -> Null:
        """Only three points of each limit are published, so it is our table's longest sample."""
        kept = {name: value for name, value in self.options().items() if name in ("trend", "form")}
        table = calibration.tabulated(repr(type(self)(**kept)), LONG)
        assert table
        return replace(table, name=f"asymptotic {self.name}")

    def textbook_holds(self, n: int) -> bool:
        return Test.textbook_holds(self, n)


@dataclass(frozen=True, kw_only=True, repr=False)
class NgPerron(_Efficient):
    """Ng and Perron's M tests of a unit root, which bear a negative MA part best.

    For y₀..y_T detrended by GLS, let κ = Σ y²ₜ₋₁ / (T² s²) and e = y_T² / (T s²), where s² is the
    autoregressive long-run variance. Then MZα = (e - 1) / 2κ, MSB = √κ, MZt = MZα × MSB, and
    MPT is 49 κ + 7 e, or 13.5² κ + 14.5 e with a trend. Small values reject.

    Parameters
    ----------
    trend : {"c", "ct"}
        A constant, or a constant and a trend.
    lags : int, str or callable
        Of s², as for `ADF`. A search is on the series detrended by OLS, as for `DFGLS`.
    max_lags : int, optional
        The end of a search.
    form : {"MZa", "MZt", "MSB", "MPT"}
    null, null_replications
        The null distribution, as for `ADF`, but for "finite".

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Ng and Perron (2001), Econometrica 69, 1519-1554.

    Examples
    --------
    >>> test = sb.NgPerron(form="MZt")
    >>> [test(p.simulate(250, seed=2)).rejects() for p in (sb.RandomWalk(), sb.AR(phi=0.7))]
    [False, True]
    """

    trend: Choice[str] = LEVEL_OR_TREND
    lags: LagOption = LagOption("maic", *SEARCHES)
    max_lags: Optional[int] = MAX_LAGS
    form: Choice[str] = Choice("form", "MZa", M_TESTS)
    null: Choice[str] = UNTABULATED

    _gls = True

    @property
    def name(self) -> str:
        return f"Ng-Perron {M_TESTS[self.form]}"


@dataclass(frozen=True, kw_only=True, repr=False)
class PointOptimal(_Efficient):
    """Elliott, Rothenberg and Stock's test of a unit root against the root a = 1 - c/n.

    The statistic is (S(a) - a S(1)) / s², where S sums the squared residuals of quasi-differences
    on their trend, s² is the autoregressive long-run variance, and c is 7, or 13.5 with a trend.
    Small values reject.

    Parameters
    ----------
    trend : {"c", "ct"}
        A constant, or a constant and a trend.
    lags : int, str or callable
        Of s², as for `ADF`.
    max_lags : int, optional
        The end of a search.
    null, null_replications
        The null distribution, as for `ADF`, but for "finite".

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Elliott, Rothenberg and Stock (1996), Econometrica 64, 813-836.

    Examples
    --------
    >>> test = sb.PointOptimal()
    >>> [test(p.simulate(250, seed=2)).rejects() for p in (sb.RandomWalk(), sb.AR(phi=0.7))]
    [False, True]
    """

    name = "Point-optimal"
    form = "PT"
    trend: Choice[str] = LEVEL_OR_TREND
    lags: LagOption = LagOption("bic", *SEARCHES)
    max_lags: Optional[int] = MAX_LAGS
    null: Choice[str] = UNTABULATED
