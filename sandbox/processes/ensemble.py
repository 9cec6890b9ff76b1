"""Simulated paths beside their exact mean and variance, as levels, differences or detrended."""

from dataclasses import dataclass, replace

import numpy as np

from sandbox.charts import Axis, Band, Chart, Line, Mark, Text
from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import LENGTH, SEED, Choice
from sandbox.core.text import count, listing, number
from sandbox.processes.draws import Draws
from sandbox.processes.process import PATHS, Process

VIEW = Choice(
    "view", "levels", {"levels": "Levels", "differences": "Differences", "detrended": "Detrended"}
)
MAX_VALUES = 50_000_000
LARGEST = 1e12  # shock sizes; beyond it a new shock is nearly lost in rounding
Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Ensemble:
    """`mean` and `variance` are exact for what `paths` holds at the dates `t`.

    `process` is the viewed process; for "detrended" it is the deviations from the true mean,
    which the residuals from a fitted line estimate. `levels` is the process itself. An explosive
    sample is cut short, as `note` says.
    """

    process: Process
    view: str
    t: np.ndarray
    paths: Floats
    mean: Floats
    variance: Floats
    note: str
    levels: Process

    @classmethod
    def of(cls, process: Process, n: int, paths: int, seed: int, view: str) -> "Ensemble":
        n, paths, view = LENGTH.but(low=3).check(n), PATHS.check(paths), VIEW.check(view)
        if n * paths > MAX_VALUES:
            raise InputError(f"paths × n may be {MAX_VALUES:,} for a chart, not {n * paths:,}.")
        levels = process
        with np.errstate(all="ignore"):
            values = process.paths(Draws(SEED.check(seed), 0, paths), n)
            mean, variance = process.raw_mean(n), process.raw_variance(n)
            kept = _dates_in_range(process, mean, variance)
            t, values = np.arange(1, kept + 1), values[:, :kept]
            mean, variance = mean[:kept], variance[:kept]
            if view == "differences":
                t, values, mean = t[1:], np.diff(values), np.diff(mean)
                variance = process.raw_variance(n, through=np.array([1.0, -1.0]))[1:kept]
                process = process.differenced()
            elif view == "detrended":
                basis = np.linalg.qr(np.vander(t / kept, 2))[0].T
                crossed = process.covariance_with(np.pad(basis, ((0, 0), (0, n - kept))))[:, :kept]
                fitted = (crossed @ basis.T) @ basis
                variance = (variance + (basis * (fitted - 2 * crossed)).sum(axis=0)).clip(0)
                values, mean = (y - (y @ basis.T) @ basis for y in (values, mean))
                process = process if _bends(process) else process.random_part()
        note = f"Explosive: cut at t = {kept:,}, where paths pass a trillion shock sizes."
        process.finite(np.vstack([values, mean, variance]))
        return cls(process, view, t, values, mean, variance, note if kept < n else "", levels)

    def verdict(self) -> Text:
        """The verdict on what the paths show, which it names unless that is the levels."""
        if self.view == "levels":
            return self.process.verdict.block()
        if self.view == "differences":
            subject, block = "The differences are", _of_differences(self.levels, self.process)
        else:
            subject, block = "The detrended series is", _of_detrended(self.levels)
        return replace(block, heading=f"{subject} {block.heading.lower()}")

    def chart(self, highlight: int = 0, title: str = "", most: int | None = None) -> Chart:
        """The paths, or at `most` so many, with one in front, over the exact mean and 95% band."""
        margin = Z_95 * np.sqrt(self.variance)
        band = "95% band" if self.process.traits.gaussian else "mean ± 1.96 s.d."
        behind = np.delete(np.arange(len(self.paths)), highlight)[: most and most - 1]
        others, names = self.paths[behind], [f"path {index + 1}" for index in behind.tolist()]
        low, high = self.mean - margin, self.mean + margin
        marks: list[Mark] = [Band(self.t, low, high, label=band, colour="theory", theory=True)]
        if len(others):
            faint = float(np.clip(1.3 / np.sqrt(len(others)), 0.12, 0.6))
            marks.append(Line(self.t, others, name=names, width=1, colour="muted", opacity=faint))
        marks += [
            Line(self.t, self.mean, dashed=True, label="exact mean", colour="theory", theory=True),
            Line(self.t, self.paths[highlight], label=f"path {highlight + 1}"),
        ]
        symbol = {"levels": "y", "differences": "Δy", "detrended": "y less its fitted line"}
        return Chart(
            title or ("Paths" if self.view == "levels" else VIEW.options[self.view]),
            marks,
            Axis("t", integer=True),
            Axis(symbol[self.view]),
            description=(
                f"{count(len(others) + 1, 'simulated path')} up to t = {self.t[-1]}, where the "
                f"exact mean is {number(self.mean[-1])} and the standard deviation "
                f"{number(np.sqrt(self.variance[-1]))}."
            ),
            note=self.note,
            wide=True,
        )


def _dates_in_range(process: Process, mean: Floats, variance: Floats) -> int:
    if not process.traits.explosive:
        return len(mean)
    first = abs(mean[0]) + np.sqrt(variance[0])
    within = abs(mean) + np.sqrt(variance) < LARGEST * first
    return len(mean) if within.all() else max(int(within.argmin()), 3)


def _bends(process: Process) -> list[str]:
    """What a straight line leaves of the mean."""
    traits = process.traits
    found = {
        "a curved trend": traits.trend_degree > 1,
        "a shift in level": traits.level_shifts,
        "a break in trend": traits.trend_breaks,
        "a seasonal mean": traits.seasons,
    }
    return [bend for bend, holds in found.items() if holds]


def _of_differences(levels: Process, differences: Process) -> Text:
    block, traits = differences.verdict.block(), levels.traits
    needless = traits.random and not (traits.unit_roots or traits.explosive)
    sentences = [
        "The levels have no root at z = 1 to remove, so this is over-differencing." * needless,
        block.text,
        "A shift in the levels shows here as one spike." * bool(traits.level_shifts),
    ]
    return replace(block, text=" ".join(filter(None, sentences)))


def _of_detrended(levels: Process) -> Text:
    random = levels.random_part()
    block, left = random.verdict.block(), _bends(levels)
    if left and block.tone == "good":
        block = replace(block, heading="Not stationary.", tone="warning")
    if random.traits.unit_roots or random.traits.other_unit_roots:
        left.append("a unit root")
    opening = f"A straight line does not remove {listing(left, 'or')}. " if left else ""
    about = "These residuals estimate the deviations from the true mean."
    if _bends(levels):
        about = "What follows is about the deviations from the true mean."
    return replace(block, text=f"{opening}{about} {block.text}")
