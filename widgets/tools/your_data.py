"""The page "Your data": a file or an example, through every step of the diagnosis."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sandbox as sb
from sandbox.analysis.findings import ROOT
from sandbox.data.gaps import DUPLICATE_REMEDIES, GAP_REMEDIES
from sandbox.diagnostics.rolling import STEP, WINDOW
from sandbox.diagnostics.series_reading import TREND
from sandbox.modelling.fitted import HORIZON
from widgets import Download, Form, Layout, Preset, experiment
from widgets.controls import Style
from widgets.tools.file_controls import chosen_source, optional
from widgets.tools.process_controls import explorer_link

STEPS = {
    "series": "Series",
    "shape": "Shape",
    "memory": "Memory",
    "unit_root": "Unit root",
    "power": "Could it tell?",
    "rolling": "Rolling",
    "model": "Model",
    "residuals": "Residuals",
    "volatility": "Risk",
    "forecast": "Forecast",
}
LABELS = {"duplicates": "repeated dates", "gaps": "gaps", "period": "season's length"}
UNDIFFERENCED = {"differences": 0, "seasonal_differences": 0, "fractional": 0, "detrend": False}
MOST_WINDOW_VALUES = 50_000_000  # keeps the rolling tests of a long file within a second


@lru_cache(maxsize=3)
def analysis_of(source: sb.Source, transform: sb.Transform, **options: Any) -> sb.Analysis:
    return sb.Analysis(source, transform, **options)


def controls(form: Form) -> dict[str, Any]:
    step = form("step", sb.Choice("step", "series", STEPS), "tabs")
    source = chosen_source(form)
    options: dict[str, Any] = {}
    for name, remedies, present in (
        ("duplicates", DUPLICATE_REMEDIES, len(source.coverage.repeated)),
        ("gaps", GAP_REMEDIES, source.coverage.missing.any()),
    ):
        options[name] = optional(form, name, LABELS[name], remedies, "choose…") if present else None
    form.section("Transform")
    scale = form("scale", sb.Transform.scale.but(label="take"))
    orders: dict[str, Any] = {
        name: form(name, sb.Choice(label, 0, range(top + 1)), "compact")
        for name, label, top in (
            ("differences", "differences", 3),
            ("seasonal_differences", "seasonal", 2),
        )
    }
    periods = {str(period): str(period) for period in (2, 4, 5, 7, 12, 24, 52)} | {"1": "none"}
    period = optional(form, "period", LABELS["period"], periods, "from the dates")
    options["period"] = period and int(period)
    orders["fractional"] = form("fractional", sb.Transform.fractional)
    detrend = form("detrend", sb.Transform.detrend)
    transform = sb.Transform(scale=scale, period=options["period"], detrend=detrend, **orders)

    def only_in(*steps: str) -> Style:
        return "" if step in steps else "hidden"

    options["trend"] = form("trend", TREND, only_in("unit_root", "power", "rolling"))
    try:
        analysis = analysis_of(source, transform, **options)
        n, usual = len(analysis.values), analysis.window()
    except sb.InputError:  # the page says why
        n, usual = 10**4, WINDOW.default
    window = form.suited("window", windows(n, usual), only_in("series", "rolling"))
    settings = {
        "window": window,
        "stride": form.suited("stride", strides(n, window), only_in("rolling")),
        "root": form("root", ROOT, only_in("power")),
        "horizon": form("horizon", HORIZON, only_in("forecast")),
    }
    return {"step": step, "source": source, "transform": transform, "options": options, **settings}


def windows(n: int, usual: int) -> sb.Integer:
    """Even the longest leaves room to roll."""
    longest = max(min(3 * n // 4, 2000), usual, WINDOW.low + 1)
    return WINDOW.but(default=usual, slider=(WINDOW.low, longest, 1))


def strides(n: int, window: int) -> sb.Integer:
    """From the shortest that is quick, to the longest that leaves several windows."""
    least = max(n * window // MOST_WINDOW_VALUES, 1)
    most = max(min(100 * least, (n - window) // 4), least + 1)
    return STEP.but(default=least, slider=(least, most, 1))


def undecided(source: sb.Source, error: Any) -> Layout:
    """What was read, when the diagnosis cannot go on without a choice."""
    if label := LABELS.get(getattr(error, "option", "")):
        words = error.for_control(label)
    else:
        words = f"{error} Another series, “start”, “end” or transform may allow this step."
    warning = sb.Text(words, "Before going on.", "warning")
    return [warning, source.chart(), source.table(), *source.remarks()]


def header(analysis: sb.Analysis, step: str) -> sb.Text:
    """The series, and any transform of it. The last two steps say what they are of."""
    line, words = analysis.source.line(), analysis.transform.words()
    if words == "values" or step in ("volatility", "forecast"):
        return line
    return sb.Text(f"{line.text} Below are its {words}.", line.heading)


def downloads(analysis: sb.Analysis, step: str, settings: dict[str, Any]) -> list[Any]:
    def report() -> bytes:
        return analysis.to_html(**settings).encode("utf-8")

    def rolling_table() -> bytes:
        return analysis.rolling_csv(settings["window"], settings["step"]).encode("utf-8-sig")

    found: list[Any] = [Download("Download the whole report", "report.html", report)]
    if step == "rolling":
        found.append(Download("Download the rolling table", "rolling.csv", rolling_table))
    if step in ("model", "residuals", "forecast"):
        found.append(explorer_link(analysis.selection.best.process, len(analysis.values)))
    if step == "volatility" and (fit := analysis.volatility.fit):
        with suppress(sb.InputError):  # at a persistence of 1 there is no process
            found.append(explorer_link(fit.process, fit.nobs))
    return list(filter(None, found))


@experiment(
    "Diagnose a series",
    controls,
    presets=[
        Preset("Log prices", {**UNDIFFERENCED, "scale": "log", "step": "unit_root"}),
        Preset("Returns", {**UNDIFFERENCED, "scale": "log-returns", "step": "memory"}),
        Preset("Value at risk", {**UNDIFFERENCED, "scale": "log-returns", "step": "volatility"}),
        Preset(
            "Is GDP trend-stationary?",
            {"example": "gdp", "scale": "log", "step": "power"},
            own_data=True,
        ),
        Preset(
            "A seasonal forecast",
            {"example": "electrical", "step": "forecast", "horizon": 24},
            own_data=True,
        ),
    ],
    layout="tool",
)
def your_data(
    step: str,
    source: sb.Source,
    transform: sb.Transform,
    options: dict[str, Any],
    window: int,
    stride: int,
    root: float,
    horizon: int,
) -> Iterator[Layout]:
    try:
        analysis = analysis_of(source, transform, **options)
        window = min(window, len(analysis.values))
        settings = {"horizon": horizon, "window": window, "step": stride, "root": root}
        cautions = [] if step == "series" else [t for t in source.remarks() if t.heading]
        for layout in analysis.stream(step, **settings):
            yield [header(analysis, step), *cautions, *layout, downloads(analysis, step, settings)]
    except sb.InputError as error:
        yield undecided(source, error)
