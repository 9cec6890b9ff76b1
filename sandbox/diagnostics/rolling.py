"""ADF and KPSS over a moving window."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from sandbox.charts import Axis, Chart, Line, Text
from sandbox.core.arrays import as_paths
from sandbox.core.dates import dates_of
from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Integer
from sandbox.core.printing import Report
from sandbox.core.text import count, level, percent
from sandbox.data.dates import axis_values, future_dates
from sandbox.diagnostics.joint import READINGS, reading_codes
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.test import Test
from sandbox.diagnostics.unit_roots import ADF
from sandbox.processes.draws import BLOCK_VALUES

WINDOW = Integer("window", 250, low=20, slider=(30, 2000, 1), log=True)
STEP = Integer("step", 1, low=1, slider=(1, 100, 1))
MOST_VALUES = 5_000_000_000  # summed over the windows: about half a minute


def _rounded(share: float) -> str:
    """Whole percentages, of which 0% means none and 100% all."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return percent(share, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Rolling(Report):
    """`table` has a row for each window, stamped with the date after its last value.

    So a row holds only what was known before its own date.
    """

    table: pd.DataFrame
    window: int
    alpha: float

    def charts(self) -> list[Chart]:
        return [self._chart("adf", "ADF", "below"), self._chart("kpss", "KPSS", "above")]

    def _chart(self, key: str, name: str, side: str) -> Chart:
        table, dates = self.table, axis_values(self.table.index)
        values, cuts = table[key].to_numpy(), table[f"{key}_critical"].to_numpy()
        low, high = np.nanmin([values, cuts]), np.nanmax([values, cuts])
        strip = np.where(table["agree"], low - 0.06 * (high - low), np.nan)
        critical = f"{level(self.alpha)} critical value"
        marks = [
            Line(dates, values, width=1.2, label=name),
            Line(dates, cuts, label=critical, colour="theory"),
            Line(dates, strip, width=4, label="both agree", colour="green"),
        ]
        share = _rounded((table[f"{key}_pvalue"].dropna() <= self.alpha).mean())
        description = f"{name} over windows of {self.window:,} values. It rejects in {share}."
        title = f"Rolling {name}: rejects {side} the line"
        return Chart(title, marks, Axis("after the window's end"), Axis(), description)

    def block(self) -> Text:
        readings = self.table["reading"]
        shares = readings.value_counts(normalize=True)
        found = ", ".join(f"{name} {_rounded(share)}" for name, share in shares.items() if share)
        return Text(
            f"Readings in {count(len(readings), 'window')}: {found}. Windows overlap, so verdicts "
            "flip by chance and in runs even when the process never changes."
        )

    def as_text(self) -> str:
        return f"{self.table}\n{self.block()}"


def rolling_tests(
    y: ArrayLike,
    window: int = 250,
    step: int = 1,
    *,
    adf: Test | None = None,
    kpss: Test | None = None,
    alpha: float = 0.05,
) -> Rolling:
    """ADF and KPSS on a window that moves along a series.

    Parameters
    ----------
    y : array_like
    window, step : int
        The values in a window, and between the starts of two.
    adf, kpss : Test, optional
        The two tests, where their defaults will not do.
    alpha : float

    Returns
    -------
    Rolling
        Its `table` stamps each window with the date after it, so holds no look-ahead.

    Raises
    ------
    InputError
        If the window is longer than the series, or the windows hold over 5 billion values.

    Examples
    --------
    >>> rolling = sb.rolling_tests(sb.WhiteNoise().simulate(300, seed=1), window=100, step=100)
    >>> rolling.table.index.tolist()
    [101, 201, 301]
    """
    paths, single = as_paths(y)
    if not single:
        raise InputError(f"rolling_tests takes one series, not a batch of shape {paths.shape}.")
    values, dates = paths[0], dates_of(y)
    index = pd.RangeIndex(1, len(values) + 1) if dates is None else dates
    window, step = WINDOW.but(high=len(values)).check(window), STEP.check(step)
    alpha = ALPHA.check(alpha)
    windows = sliding_window_view(values, window)[::step]
    if windows.size > MOST_VALUES:
        needed = -(-windows.size * step // MOST_VALUES)
        raise InputError(f"{len(windows):,} windows are too many. Use a step of {needed} or more.")
    starts = step * np.arange(len(windows))
    columns: dict[str, Any] = {"start": index[starts], "end": index[starts + window - 1]}
    size = max(BLOCK_VALUES // window, 1)
    for key, test in ("adf", adf or ADF()), ("kpss", kpss or KPSS()):
        parts = [test(windows[i : i + size]) for i in range(0, len(starts), size)]
        found = [(p.statistic, p.pvalue, p.lags, p.critical_value(alpha)) for p in parts]
        for suffix, pieces in zip(
            ("", "_pvalue", "_lags", "_critical"), zip(*found, strict=True), strict=True
        ):
            columns[key + suffix] = np.concatenate(pieces)
    codes = reading_codes(columns["adf_pvalue"], columns["kpss_pvalue"], alpha)
    columns["reading"] = pd.Categorical.from_codes(codes % 5, [*READINGS, "undefined"])
    columns["agree"] = (codes == 1) | (codes == 2)
    stamps = index.append(future_dates(index, 1))[starts + window]
    return Rolling(pd.DataFrame(columns, stamps.rename("date")), window, alpha)
