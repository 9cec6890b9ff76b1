"""Choosing a model: differences by tests, then orders and the constant by a criterion."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts import Table, Text
from sandbox.core.arrays import as_paths
from sandbox.core.dates import dates_of
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Integer, Optional
from sandbox.core.printing import Report
from sandbox.core.text import count, fixed
from sandbox.diagnostics.loops import sums
from sandbox.modelling.arima import Fit
from sandbox.modelling.differencing import choose_d, choose_seasonal_d
from sandbox.modelling.loops.fitting import NOT_CONVERGED
from sandbox.modelling.orders import Model

if TYPE_CHECKING:
    from pandas import DataFrame

CRITERION = Choice("criterion", "aicc", {"aic": "AIC", "aicc": "AICc", "bic": "BIC"})
SEARCH = Choice("search", "stepwise", ["stepwise", "grid"])
PERIOD = Optional(Integer("period", 1, low=1, high=366))
NEARLY_UNIT = 0.999
OVER_DIFFERENCED = "MA root on the unit circle: possibly over-differenced"

Key = tuple[int, int, int, int, str]  # p, q, P, Q, trend


@dataclass(frozen=True, eq=False)
class Candidate:
    """`note` says why it was passed over, and is empty if it was not."""

    fit: Fit
    score: float
    note: str


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Report):
    """The models that `select` tried, all with the same d and D, and why it chose one.

    Attributes
    ----------
    best : Fit
        The chosen model.
    candidates : list of Candidate
        Each with its `fit`, `score` and `note`. They are ranked, with those passed over last.
    criterion : str
        What they were ranked by.
    reasons : list of str
        How the differences and the model were chosen, in words.
    period : int
        The length of the season that was tried, or 1.
    """

    candidates: list[Candidate]
    criterion: str
    reasons: list[str]
    period: int = 1

    @property
    def best(self) -> Fit:
        return self.candidates[0].fit

    def table(self) -> "DataFrame":
        """A row for each candidate, with its orders, likelihood, criteria and note."""
        import pandas as pd

        measures = "loglik", *CRITERION.options
        return pd.DataFrame(
            {"model": c.fit.name, "order": c.fit.model.order, "seasonal": c.fit.model.seasonal}
            | {"trend": c.fit.model.trend, **{m: getattr(c.fit, m) for m in measures}}
            | {"note": c.note}
            for c in self.candidates
        )

    def block(self, rows: int = 8) -> Table:
        """The leaders, and any that scored better or failed."""
        best, name = self.candidates[0].score, CRITERION.options[self.criterion]
        shown = self.candidates[:rows]
        shown += [c for c in self.candidates[rows:] if not c.score > best][:3]
        cells = [[c.fit.name, fixed(c.score, 1), fixed(c.score - best, 1), c.note] for c in shown]
        title = f"{len(shown)} of {count(len(self.candidates), 'model')} tried"
        return Table(["model", name, "above the best", "note"], cells, title)

    def text(self) -> Text:
        """The choice, and the reasons for it."""
        return Text(" ".join(self.reasons), f"{self.best.name}.")

    def as_text(self) -> str:
        return "\n".join([*self.reasons, str(self.block())])


def select(
    y: ArrayLike,
    *,
    period: int | None = None,
    d: int | None = None,
    seasonal_d: int | None = None,
    max_p: int = 5,
    max_q: int = 5,
    max_seasonal: int = 2,
    criterion: str = "aicc",
    search: str = "stepwise",
) -> Selection:
    """Choose and fit an ARIMA model: differences by tests, then orders by a criterion.

    OCSB and the strength of the seasons choose D, and ADF with KPSS chooses d. Fits that fail, or
    have an MA root on the unit circle, are passed over.

    Parameters
    ----------
    y : array_like
        One series.
    period : int, optional
        The season's length. By default 12 or 4 for monthly or quarterly dates, and otherwise none.
    d, seasonal_d : int, optional
        The numbers of plain and seasonal differences, if tests are not to choose them.
    max_p, max_q, max_seasonal : int
        The largest p, q, and P and Q.
    criterion : {"aicc", "aic", "bic"}
        What chooses the orders and the constant.
    search : {"stepwise", "grid"}
        Walk from a few small models to better neighbours, or try every order up to the maxima.

    Returns
    -------
    Selection
        Its `best` is the chosen fit. Print it for the reasons and the runners-up.

    Raises
    ------
    InputError
        For a batch, an option that is not valid, or a series that no model can be fitted to.

    References
    ----------
    Hyndman and Khandakar (2008), Journal of Statistical Software 27(3).
    Osborn, Chui, Smith and Birchenhall (1988), Oxford Bulletin of Economics and Statistics 50,
    361-377.

    Examples
    --------
    >>> y = sb.RandomWalk(drift=0.5).simulate(200, seed=1)
    >>> sb.select(y, criterion="bic").best.name
    'ARIMA(0,1,0) with drift'
    """
    paths, single = as_paths(y)
    if not single:
        raise InputError("select takes one series. For many, use SelectedOrder in a Study.")
    if code := sums.standardise(np.empty(paths.shape[1]), paths[0], 2):
        raise InputError(f"No model can be fitted to this series: {sums.REASONS[code]}.")
    criterion, search = CRITERION.check(criterion), SEARCH.check(search)
    period = PERIOD.check(period) or _period_of(y)
    given = {"max_p": (max_p, 12), "max_q": (max_q, 12), "max_seasonal": (max_seasonal, 2)}
    limits = [Integer(name, 0, low=0, high=top).check(v) for name, (v, top) in given.items()]
    limits = [*limits[:2], *[limits[2] * (period > 1)] * 2]
    d, seasonal_d, trends, reasons = _differences(paths[0], period, d, seasonal_d)
    tried: dict[Key, Candidate | None] = {}

    def score(key: Key) -> float:
        if key not in tried:
            p, q, big_p, big_q, trend = key
            model = Model.of((p, d, q), (big_p, seasonal_d, big_q, period), trend)
            # With under three values a parameter, criteria reward fitting the noise.
            room = paths.shape[1] - sum(model.difference_lags) >= 3 * model.arma_count
            fits = room and (model.shortest <= paths.shape[1] or not tried)
            tried[key] = _candidate(Fit(y, model), criterion) if fits else None
        found = tried[key]
        return found.score if found and not found.note else math.inf

    score((0, 0, 0, 0, trends[-1]))
    if search == "grid":
        for *orders, trend in itertools.product(*(range(top + 1) for top in limits), trends):
            score((*orders, trend))  # type: ignore[arg-type]
    else:
        _step(score, limits, trends)
    ranked = sorted(filter(None, tried.values()), key=lambda c: (bool(c.note), c.score))
    if ranked[0].note:
        raise InputError(f"No model can be fitted to this series: {ranked[0].fit.status}.")
    return Selection(ranked, criterion, [*reasons, *_ranking_reasons(ranked, criterion)], period)


def _period_of(y: Any) -> int:
    if (dates := dates_of(y)) is None:
        return 1
    from sandbox.data.dates import frequency

    found = frequency(dates)
    return found.season if found.name in ("monthly", "quarterly") else 1


def _differences(
    y: Any, period: int, d: int | None, seasonal_d: int | None
) -> tuple[int, int, list[str], list[str]]:
    """d, D, the trends worth trying, and the reasons."""
    reasons, trending = [], False
    if seasonal_d is None:
        seasonal_d = 0
        if period > 1:
            seasonal_d, reason = choose_seasonal_d(y, period)
            reasons.append(reason)
    seasonal = Model.of((0, 0, 0), (0, seasonal_d, 0, period))
    seasonal.check_length(len(y))
    if d is None:
        d, trending, reason = choose_d(seasonal.differenced(y), after_seasonal=bool(seasonal_d))
        reasons.append(reason)
    else:
        d = Integer("d", 0, low=0, high=3).check(d)
    total = d + seasonal.seasonal[1]
    trends = ["ct", "c"] if trending else ["c", "n"] if total < 2 else ["n"]
    return d, seasonal.seasonal[1], trends, reasons


def _candidate(fit: Fit, criterion: str) -> Candidate:
    if not fit.converged:
        score = getattr(fit, criterion) if fit.codes[0] >= NOT_CONVERGED else math.inf
        return Candidate(fit, score, f"failed: {fit.status}")
    note = OVER_DIFFERENCED if fit.largest_ma_root > NEARLY_UNIT else ""
    return Candidate(fit, getattr(fit, criterion), note)


def _step(score: Any, limits: list[int], trends: list[str]) -> None:
    """Hyndman and Khandakar's search: move to the first better neighbour, until there is none."""

    def neighbours(key: Key) -> Iterator[Key]:
        moves = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]
        for change in [*((0, 0, *move) for move in moves), *((*move, 0, 0) for move in moves)]:
            orders = [order + step for order, step in zip(key[:4], change, strict=True)]
            if all(0 <= order <= top for order, top in zip(orders, limits, strict=True)):
                yield (*orders, key[4])  # type: ignore[misc]
        yield from ((*key[:4], trend) for trend in trends)

    firsts = (0, 0, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1), (1, 1, 0, 1), (2, 2, 0, 0)
    starts = [(*map(min, orders, limits), trends[0]) for orders in firsts]
    current: Any = min([(0, 0, 0, 0, trends[-1]), *starts], key=score)
    while better := next((k for k in neighbours(current) if score(k) < score(current)), None):
        current = better


def _ranking_reasons(ranked: list[Candidate], criterion: str) -> list[str]:
    best, name = ranked[0], CRITERION.options[criterion]
    reasons = [f"{best.fit.name} has the least {name} of {count(len(ranked), 'model')} tried."]
    if close := sum(not c.note and c.score < best.score + 2 for c in ranked[1:]):
        reasons.append(f"{count(close, 'other is', 'others are')} within 2, and about as good.")
    passed = [c for c in ranked if c.note == OVER_DIFFERENCED and c.score < best.score]
    if passed:
        reasons.append(
            f"{passed[0].fit.name} scored better, but was passed over for an MA root on the unit "
            "circle: the series is possibly over-differenced, or that model has terms to spare."
        )
    if failed := sum(c.note.startswith("failed") for c in ranked):
        reasons.append(f"{count(failed, 'fit')} failed.")
    return reasons
