"""Numbers and lists as they are written for people."""

import math
from collections.abc import Iterable

MISSING = "–"


def number(value: float, digits: int = 3) -> str:
    """`digits` significant digits without trailing zeros; whole digits are kept up to 1e9."""
    if not math.isfinite(value):
        return MISSING
    rounded = float(f"{value:.{digits}g}")
    if 10**digits <= abs(rounded) < 1e9:
        return f"{value:,.0f}"
    return f"{rounded + 0.0:.{digits}g}"


def fixed(value: float, decimals: int = 3) -> str:
    """A fixed number of decimals, for columns of statistics."""
    if not abs(value) < 1e9:
        return number(value)
    return f"{value:z.{decimals}f}"


def percent(share: float, decimals: int = 1) -> str:
    return f"{share:z.{decimals}%}" if math.isfinite(share) else MISSING


def level(alpha: float) -> str:
    """ "5%", "2.5%"."""
    return f"{100 * alpha:.6g}%"


def pvalue(p: float) -> str:
    """Three decimals, and never a p-value of 0 or 1."""
    if p < 0.001:
        return "< 0.001"
    return "> 0.999" if p > 0.999 else fixed(p)


def p_equals(p: float) -> str:
    """ "p = 0.042" or "p < 0.001", for use in a sentence."""
    shown = pvalue(p)
    return f"p {shown}" if shown[0] in "<>" else f"p = {shown}"


def count(amount: int, noun: str, plural: str | None = None) -> str:
    """ "1 lag", "4 lags"."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], last: str = "and") -> str:
    """ "a", "a and b", "a, b and c"."""
    *rest, final = items
    return f"{', '.join(rest)} {last} {final}" if rest else final


def subscript(text: object) -> str:
    return str(text).translate(str.maketrans("0123456789t-+", "₀₁₂₃₄₅₆₇₈₉ₜ₋₊"))


def superscript(power: int) -> str:
    return str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell, with an apostrophe where a spreadsheet would run it as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
