"""What a test found, in numbers and in words."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from sandbox.core.arrays import CountPerPath, PerPath
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.core.parameters import ALPHA
from sandbox.core.printing import Report, aligned
from sandbox.core.text import count, fixed, level, p_equals, pvalue
from sandbox.diagnostics.hypotheses import Hypotheses
from sandbox.diagnostics.lags import RULE_WORDS
from sandbox.diagnostics.nulls import Null

T = TypeVar("T", bound=Hypotheses, covariant=True)
LEVELS = (0.01, 0.05, 0.1)


class TestResult(Report, Generic[T]):
    """Numbers for one series, or arrays for a batch, in which a failed path has NaN.

    Attributes
    ----------
    statistic, pvalue : float or ndarray
    lags : int or ndarray
    details : dict
        A test's own findings, which are attributes too: `break_date`, `ratio`, `mean`,
        `variance`, `skewness` and `kurtosis`.
    failures : dict
        The paths that failed, by reason.
    """

    statistic: PerPath
    pvalue: PerPath
    lags: CountPerPath
    details: dict[str, PerPath]

    __test__ = False  # not one of pytest's

    def __init__(
        self,
        test: T,
        n: int,
        outcome: Outcome,
        null: Null,
        single: bool,
        dates: Any,
        textbook: Callable[[], "TestResult[T]"] | None = None,
    ) -> None:
        self.test, self.n, self.single = test, n, single
        self._textbook = textbook
        self.failures, self._null = outcome.failures, null
        values: dict[str, Any]
        values = {key: array.item() if single else array for key, array in outcome.values.items()}
        self.statistic, self.pvalue = values.pop("statistic"), values.pop("pvalue")
        self.lags = values.pop("lags")
        if "break_date" in values and dates is not None:
            values["break_date"] = dates[values["break_date"] - 1]
        self.details = values

    def __getattr__(self, name: str) -> PerPath:
        if name not in vars(self).get("details", ()):
            raise AttributeError(f"This result has no attribute {name!r}.")
        return self.details[name]

    @property
    def nobs(self) -> CountPerPath:
        """The observations that entered the statistic."""
        return self.test.observations(self.n, self.lags)

    @property
    def null_hypothesis(self) -> str:
        return self.test.null_hypothesis

    @property
    def alternative_hypothesis(self) -> str:
        return self.test.alternative_hypothesis

    @property
    def null_distribution(self) -> str:
        """Where the p-value, the critical values and the verdict all come from."""
        return self._null.name

    @property
    def options(self) -> dict[str, object]:
        return self.test.options()

    @cached_property
    def textbook(self) -> "TestResult[T] | None":
        """For one series, the result as textbooks, R and statsmodels have it, if that differs."""
        try:
            return self._textbook() if self._textbook else None
        except (InputError, NotImplementedError):  # its longer lags fail, or there is none
            return None

    def critical_value(self, alpha: float = 0.05) -> PerPath:
        """For a two-sided test, the bound on the statistic's absolute value."""
        sign = -1 if self.test.tail == "lower" else 1
        values: Any = sign * self._null.critical_values(
            ALPHA.check(alpha), np.atleast_1d(self.lags)
        )
        return values.item() if self.single else values

    @cached_property
    def critical_values(self) -> dict[float, PerPath]:
        return {alpha: self.critical_value(alpha) for alpha in LEVELS}

    def rejects(self, alpha: float = 0.05) -> CountPerPath:
        """Whether p ≤ alpha. Failed paths are masked, so they never count as non-rejections."""
        rejected: Any = self.pvalue <= ALPHA.check(alpha)
        if self.failures:
            rejected = np.ma.array(rejected, mask=np.isnan(self.pvalue))
        return rejected

    def reading(self, alpha: float = 0.05) -> str:
        """The verdict in one sentence."""
        if not self.single:
            rejected, failed = self.rejects(alpha), int(np.isnan(self.pvalue).sum())
            paths = count(len(self.pvalue) - failed, "path")
            found = (
                f"{self.test.name} rejects on {np.ma.filled(rejected, False).sum():,} of {paths}"
            )
            return f"{found} at {level(alpha)}{f'; {failed:,} more failed' if failed else ''}."
        verdict, _, caveat = self.test.conclusion(bool(self.rejects(alpha))).partition(";")
        numbers = f"at the {level(alpha)} level ({p_equals(self.pvalue)})"
        return f"{verdict} {numbers}{';' if caveat else ''}{caveat}."

    def _facts(self) -> list[tuple[str, str]]:
        facts = [
            ("null", self.null_hypothesis),
            ("alternative", self.alternative_hypothesis),
            ("null distribution", self.null_distribution),
        ]
        if not self.single:
            return facts
        bound = "±" if self.test.tail == "both" else ""
        critical = (f"{bound}{fixed(cut)} ({level(a)})" for a, cut in self.critical_values.items())
        facts += [
            ("statistic", fixed(self.statistic)),
            ("p-value", pvalue(self.pvalue)),
            *self._beside_the_textbook(),
            ("critical values", ", ".join(critical)),
            ("observations", f"{self.nobs:,}"),
        ]
        if "lags" in self.options:
            rule = RULE_WORDS.get(str(self.options["lags"]))
            facts.append(("lags", f"{self.lags} ({rule})" if rule else str(self.lags)))
        for name, value in self.details.items():
            shown = f"{value:.4g}" if isinstance(value, float) else str(value)
            facts.append((name.replace("_", " "), shown))
        return facts

    def _beside_the_textbook(self) -> list[tuple[str, str]]:
        if not (book := self.textbook):
            return []
        other = f"; statistic {fixed(book.statistic)} with {count(book.lags, 'lag')}"
        source = book.null_distribution + other * (book.lags != self.lags)
        return [("textbook p-value", f"{pvalue(book.pvalue)} ({source})")]

    def _heading(self) -> str:
        own = ("function", "level", "batch") if "function" in self.options else ()
        used = (f"{k}={v!r}" for k, v in self.options.items() if v is not None and k not in own)
        return f"{self.test.name} test ({', '.join(used)})"

    def as_text(self) -> str:
        return f"{self._heading()}\n{aligned(self._facts())}\n{self.reading()}"
