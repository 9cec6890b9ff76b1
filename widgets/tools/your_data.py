"""The page "Your data": a file or an example, through every step of the diagnosis."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sandbox as sb
from sandbox.analysis.findings import ROOT
from sandbox.analysis.source import as_loaded
from sandbox.data.date_formats import DATE_ORDER
from sandbox.data.examples import EXAMPLE
from sandbox.data.files import DECIMAL, DataFile
from sandbox.data.gaps import DUPLICATE_REMEDIES, GAP_REMEDIES
from sandbox.data.sheets import MAX_BYTES
from sandbox.diagnostics.rolling import STEP, WINDOW
from sandbox.diagnostics.series_reading import TREND
from sandbox.modelling.fitted import HORIZON
from widgets import Download, File, Form, Layout, Preset, Upload, Words, experiment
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
    "forecast": "Forecast",
}
OF_A_FILE = "sheet", "column", "group", "date_column", "date_order", "decimal"
MOST_WINDOW_VALUES = 50_000_000  # keeps the rolling tests of a long file within a second


@dataclass(frozen=True, eq=False)
class Chosen(sb.Source):
    """A source that can write the Python which reads it again."""

    arguments: str = ""

    def code(self, prefix: str = "sb.") -> str:
        return f"{prefix}Source.of({self.arguments})"


@lru_cache(maxsize=1)
def opened(file: Upload, sheet: str | None) -> DataFile:
    return DataFile(file.content, file.name, sheet)


@lru_cache(maxsize=1)
def source_of(example: str, file: Upload | None, start: str, end: str, **options: Any) -> Chosen:
    given = {"start": start, "end": end, **options}
    settings = "".join(f", {name}={value!r}" for name, value in given.items() if value)
    if file is None:
        loaded, origin = as_loaded(sb.example(example)), f"sb.example({example!r})"
    else:
        loaded, origin = opened(file, options.pop("sheet")).read(**options), repr(file.name)
    return Chosen(loaded, start, end, origin + settings)


@lru_cache(maxsize=3)
def analysis_of(source: sb.Source, transform: sb.Transform, **options: Any) -> sb.Analysis:
    return sb.Analysis(source, transform, **options)


def optional(form: Form, name: str, label: str, options: Any, unset: str = "automatic") -> Any:
    words = options if isinstance(options, dict) else {key: key[:60] for key in options[:500]}
    return form(name, sb.Choice(label, "", {"": unset, **words})) or None


def file_controls(form: Form, file: Any) -> dict[str, Any]:
    """Those that settle an ambiguous file come first, so that they show when reading fails."""
    chosen: dict[str, Any] = dict.fromkeys(OF_A_FILE)
    chosen["date_order"] = optional(form, "date_order", "order of dates", DATE_ORDER.inner.options)  # type: ignore[attr-defined]
    chosen["decimal"] = optional(form, "decimal", "decimal mark", DECIMAL.inner.options)  # type: ignore[attr-defined]
    try:
        sheets = opened(file, None).sheets
    except sb.InputError:
        sheets = ()
    if len(sheets) > 1:
        chosen["sheet"] = optional(form, "sheet", "sheet", sheets)
    table = opened(file, chosen["sheet"])
    names = {name: name[:60] for name in table.grid.names[:100] if name} | {"none": "no dates"}
    chosen["date_column"] = optional(form, "date_column", "dates", names)
    timing = table.timing(chosen["date_column"], chosen["date_order"])
    chosen["column"] = optional(form, "column", "column", table.columns(timing))
    if groups := list(table.groups(timing)):
        chosen["group"] = optional(form, "group", "group", groups)
    return chosen


def controls(form: Form) -> dict[str, Any]:
    step = form("step", sb.Choice("step", "series", STEPS), "tabs")
    file = form(
        "file", File("Choose your file", limit=MAX_BYTES, accept=".csv,.tsv,.txt,.dat,.xlsx")
    )
    example = form("example", EXAMPLE.but(label="or an example"), "hidden" if file else "")
    data = {"example": example, "file": file, **(file_controls(form, file) if file else {})}
    data["start"] = form("start", Words("start", hint="such as 2008"), "compact")
    data["end"] = form("end", Words("end", hint="or 2012-06"), "compact")
    source = source_of(**data)
    coverage = source.coverage
    options: dict[str, Any] = {}
    for name, label, remedies, present in (
        ("duplicates", "repeated dates", DUPLICATE_REMEDIES, len(coverage.repeated)),
        ("gaps", "gaps", GAP_REMEDIES, coverage.missing.any()),
    ):
        options[name] = optional(form, name, label, remedies, "choose…") if present else None
    form.section("Transform")
    scale = form("scale", sb.Transform.scale.but(label="take"))
    orders = {
        name: form(name, sb.Choice(label, 0, range(top + 1)), "compact")
        for name, label, top in (
            ("differences", "differences", 3),
            ("seasonal_differences", "seasonal", 2),
        )
    }
    periods = {str(period): str(period) for period in (2, 4, 5, 7, 12, 24, 52)} | {"1": "none"}
    period = optional(form, "period", "season's length", periods, "from the dates")
    options["period"] = period and int(period)
    detrend = form("detrend", sb.Transform.detrend)
    transform = sb.Transform(scale=scale, period=options["period"], detrend=detrend, **orders)

    def of_step(name: str, declared: Any, *steps: str) -> Any:
        return form(name, declared, "" if step in steps else "hidden")

    options["trend"] = of_step("trend", TREND, "unit_root", "power", "rolling")
    usual = min(max(len(coverage.present) // 4, 30), 250)
    settings = {
        "window": of_step("window", WINDOW.but(default=usual), "series", "rolling"),
        "stride": of_step("stride", STEP, "rolling"),
        "root": of_step("root", ROOT, "power"),
        "horizon": of_step("horizon", HORIZON, "forecast"),
    }
    return {"step": step, "source": source, "transform": transform, "options": options, **settings}


def undecided(source: sb.Source, error: sb.InputError) -> Layout:
    """What was read, when the diagnosis cannot go on without a choice."""
    words = str(error)
    for name, control in ("gaps", "gaps"), ("duplicates", "repeated dates"):
        if f"Set {name} to 'interpolate'" in words or f"Set {name} to 'first'" in words:
            words = f"{words.partition(' Set ')[0]} Choose what to do under “{control}”."
    warning = sb.Text(words, "Before going on.", "warning")
    return [warning, source.chart(), source.table(), *source.remarks()]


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
    return list(filter(None, found))


@experiment(
    "Diagnose a series",
    controls,
    presets=[
        Preset("Log prices", {"scale": "log", "step": "unit_root"}),
        Preset("Returns", {"scale": "log-returns", "step": "memory"}),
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
        n = len(analysis.values)
        window = min(window, n)
        stride = max(stride, n * window // MOST_WINDOW_VALUES)
        settings = {"horizon": horizon, "window": window, "step": stride, "root": root}
        cautions = [] if step == "series" else [t for t in source.remarks() if t.heading]
        for layout in analysis.stream(step, **settings):
            yield [source.line(), *cautions, *layout, downloads(analysis, step, settings)]
    except sb.InputError as error:
        yield undecided(source, error)
