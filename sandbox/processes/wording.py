"""A process named in words, as in a legend: "AR(1) with φ = 0.9, plus a level shift of 8"."""

from collections.abc import Sequence
from typing import Any

from sandbox.charts.blocks import with_minus_signs
from sandbox.core.text import listing
from sandbox.processes.process import Process

# By class name, since those classes rest on this module. Any other is called by its repr.
_SHOCKS = {
    "Gaussian": "",
    "StudentT": "t({df:g}) shocks",
    "Skewed": "shocks of skewness {skewness:g}",
    "Uniform": "uniform shocks",
    "ARCH": "ARCH({alpha:g}) shocks",
    "ChangingVariance": "shocks whose s.d. changes by a factor of {ratio:g}",
}
_MEANS = {
    "Seasons": "a seasonal mean",
    "LevelShift": "a level shift of {size:g}",
    "TrendBreak": "a change in slope of {slope:g}",
}
_SYMBOLS = {"phi": "φ", "theta": "θ", "seasonal_phi": "Φ", "seasonal_theta": "Θ"}


def in_words(process: Process) -> str:
    random: tuple[Any, ...] = process.random_parts
    others = (part for part in getattr(process, "parts", [process]) if not part.traits.random)
    first, *rest = [part.own_name for part in random] + list(map(_deterministic, others))
    return with_minus_signs(f"{first}, plus {listing(rest)}" if rest else first)


def _from_table(table: dict[str, str], value: Any) -> str:
    words = table.get(type(value).__name__)
    return repr(value) if words is None else words.format(**vars(value))


def _law(shocks: Any) -> str:
    if type(shocks).__name__ != "GARCH":
        return _from_table(_SHOCKS, shocks)
    falls = f", {shocks.gamma:g}" * bool(shocks.gamma)
    name = f"{'GJR' if falls else 'GARCH'}({shocks.alpha:g}, {shocks.beta:g}{falls}) shocks"
    driver = _from_table(_SHOCKS, shocks.innovations).replace("shocks", "innovations")
    return f"{name} from {driver}" if driver else name


def _deterministic(part: Any) -> str:
    if type(part).__name__ != "Trend":
        return _from_table(_MEANS, part)
    if any(part.higher):
        return "a curved trend"
    return f"a trend of slope {part.slope:g}" if part.slope else f"a constant {part.intercept:g}"


def arima_name(part: Any) -> str:
    sides = {side: values for side in _SYMBOLS if any(values := getattr(part, side))}
    if not part.seasonal_d and (part.d, sides) in [(1, {}), (0, {"phi": (1,)})]:
        name, sides = "random walk", {}
    else:
        name = _family(part, *(len(sides.get(side, ())) for side in _SYMBOLS))
    return with_details(name, part, {_SYMBOLS[side]: values for side, values in sides.items()})


def with_details(name: str, part: Any, coefficients: dict[str, Sequence[float]]) -> str:
    """A random part's name, with these coefficients and whatever else is not as usual."""
    details = [f"{key} = {_numbers(values)}" for key, values in coefficients.items() if values]
    if getattr(part, "constant", 0):
        details.append(f"{'drift' if name == 'random walk' else 'constant'} {part.constant:g}")
    details += [f"σ = {part.sigma:g}"] * (part.sigma != 1)
    details += [f"y₀ = {part.start:g}"] if getattr(part, "start", 0) else []
    details += filter(None, [_law(part.shocks)])
    return f"{name} with {listing(details)}" if details else name


def _family(part: Any, p: int, q: int, seasonal_p: int, seasonal_q: int) -> str:
    if seasonal_p or seasonal_q or part.seasonal_d:
        seasonal = f"({seasonal_p},{part.seasonal_d},{seasonal_q})[{part.period}]"
        return f"ARIMA({p},{part.d},{q}){seasonal}"
    if part.d:
        return f"ARIMA({p},{part.d},{q})"
    return f"ARMA({p},{q})" if p and q else f"AR({p})" if p else f"MA({q})" if q else "white noise"


def _numbers(values: Sequence[float]) -> str:
    written = ", ".join(f"{value:.10g}" for value in values)
    return f"({written})" if len(values) > 1 else written
