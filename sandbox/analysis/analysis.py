"""One series' findings. Each is computed when it is first asked for."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from sandbox.analysis.source import Source
from sandbox.charts import Chart, Layout
from sandbox.charts.blocks import flattened
from sandbox.core.arrays import as_paths
from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Optional
from sandbox.core.printing import Report
from sandbox.data.transforms import Transform
from sandbox.diagnostics import (
    ARCHLM,
    JarqueBera,
    JointReading,
    LjungBox,
    PhillipsPerron,
    TestResult,
    acf,
    joint_reading,
)
from sandbox.diagnostics.joint import TREND
from sandbox.diagnostics.rolling import STEP, WINDOW, Rolling, rolling_tests
from sandbox.modelling import Forecast, Selection, select
from sandbox.modelling.fitted import HORIZON, check_units
from sandbox.modelling.selection import PERIOD
from sandbox.montecarlo.results import tidy_csv

FEWEST_VALUES = 20
MOST_MODELLED = 10_000  # a model takes the latest values; older ones hardly move a forecast
USUAL_WINDOWS = 5000


def analyze(
    y: Any,
    transform: Transform | str = "level",
    *,
    start: Any = None,
    end: Any = None,
    gaps: str | None = None,
    duplicates: str | None = None,
    trend: str = "auto",
    period: int | None = None,
    alpha: float = 0.05,
) -> "Analysis":
    """Diagnose a pandas Series, a sequence, or a file's path. Print the result, or `save` it.

    `transform` is "level", "log", "returns", "log-returns" or a `Transform`. Gaps and repeated
    dates are refused until `gaps` and `duplicates` say how to close them. `trend` is that of the
    unit-root tests, and `period` the season of the model.
    """
    source = Source.of(y, start, end)
    return Analysis(source, transform, gaps, duplicates, trend, period, alpha)


class Analysis(Report):
    """What `analyze` returns: one series' findings, each computed when it is first asked for.

    Parameters
    ----------
    source : Source
    transform, gaps, duplicates, trend, period, alpha
        As for `analyze`.

    Raises
    ------
    InputError
        If the series has unresolved gaps or repeated dates, no variance, or under 20 values.

    Examples
    --------
    >>> analysis = sb.Analysis(sb.Source.of(sb.example("gdp")), "log")
    >>> analysis.joint.outcome
    'unit root'
    >>> (blocks,) = analysis.stream("memory")
    """

    def __init__(
        self,
        source: Source,
        transform: Transform | str = "level",
        gaps: str | None = None,
        duplicates: str | None = None,
        trend: str = "auto",
        period: int | None = None,
        alpha: float = 0.05,
    ) -> None:
        if not isinstance(transform, Transform):
            transform = Transform(scale=Transform.scale.check(transform, "transform"))
        self.source, self.transform = source, transform
        self.remedies = {"gaps": gaps, "duplicates": duplicates}
        self.trend, self.alpha = TREND.check(trend), ALPHA.check(alpha)
        self.period = PERIOD.check(period)
        self.series: pd.Series = transform(source.coverage.completed(gaps, duplicates))
        self.values = as_paths(self.series, "The series")[0][0]
        if len(self.values) < FEWEST_VALUES:
            raise InputError(
                f"A diagnosis needs at least {FEWEST_VALUES} values, not {len(self.values)}."
            )
        check_units(self.values)
        self.jarque_bera = JarqueBera()(self.values)  # refuses a constant series at once

    @property
    def lags(self) -> int:
        """Of the portmanteau verdicts: one number, chosen before looking."""
        return min(10, len(self.values) // 5)

    @cached_property
    def persistent(self) -> bool:
        """Whether neighbours are correlated enough to mislead tests that assume they are not."""
        return abs(acf(self.values, 1)[1]) > 0.3

    @cached_property
    def joint(self) -> JointReading:
        return joint_reading(self.values, trend=self.trend, alpha=self.alpha)

    @cached_property
    def phillips_perron(self) -> TestResult:
        return PhillipsPerron(trend=self.joint.trend)(self.values)

    @cached_property
    def ljung_box(self) -> TestResult:
        """The robust form, since real series so often have volatility clusters."""
        return LjungBox(lags=self.lags, robust=True)(self.values)

    @cached_property
    def arch_lm(self) -> TestResult:
        return ARCHLM(lags=min(self.lags, 5))(self.values)

    @cached_property
    def selection(self) -> Selection:
        return select(self.series.iloc[-MOST_MODELLED:], period=self.period)

    def forecast(self, horizon: int = 12) -> Forecast:
        """Of the transformed series, except that plain logs are turned back into levels."""
        forecast = self.selection.best.forecast(HORIZON.check(horizon, "horizon"))
        return forecast.exp() if self.transform.words() == "logs" else forecast

    def window(self, given: int | None = None) -> int:
        n = len(self.values)
        return Optional(WINDOW.but(high=n)).check(given) or min(max(n // 4, 20), max(250, n // 200))

    def rolling(self, window: int | None = None, step: int | None = None) -> Rolling:
        step = Optional[int](STEP).check(step) or max(len(self.values) // USUAL_WINDOWS, 1)
        adf, kpss = self.joint.adf.test, self.joint.kpss.test
        return rolling_tests(
            self.series, self.window(window), step, adf=adf, kpss=kpss, alpha=self.alpha
        )

    def sections(self, **options: Any) -> dict[str, list[Any]]:
        """Each step's blocks by its title. The options are horizon, window, step and root."""
        from sandbox.analysis.sections import every_section

        return every_section(self, **options)

    def stream(self, section: str, **options: Any) -> Iterator[Layout]:
        """One of the `sections` alone, such as "memory". That of "power" comes ever sharper."""
        from sandbox.analysis.sections import one_section

        return one_section(self, section, **options)

    def to_html(self, **options: Any) -> str:
        """The report that `save` writes, with the options of `sections`."""
        from sandbox.analysis.report import html_report

        return html_report(self.source.name, self.sections(**options))

    def rolling_csv(self, window: int | None = None, step: int | None = None) -> str:
        """The table of `rolling`, after the series' name."""
        table = self.rolling(window, step).table.reset_index()
        table.insert(0, "series", self.source.name)
        return tidy_csv(table)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write one self-contained HTML report."""
        from sandbox.analysis.report import write_report

        write_report(Path(path).expanduser(), self.source.name, self._usual_sections, overwrite)

    @cached_property
    def _usual_sections(self) -> dict[str, list[Any]]:
        return self.sections()

    def as_text(self) -> str:
        return as_text(self._usual_sections)

    def _repr_html_(self) -> str:
        from sandbox.analysis.report import html_body

        return html_body(self._usual_sections)


def as_text(sections: dict[str, list[Any]]) -> str:
    parts = []
    for title, layout in sections.items():
        blocks = [str(block) for block in flattened(layout) if not isinstance(block, Chart)]
        parts.append("\n".join([title, "=" * len(title), "\n\n".join(blocks)]))
    return "\n\n".join(parts)
