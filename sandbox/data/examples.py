"""Example series, read offline from the data sets that statsmodels and arch install."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from sandbox.core.parameters import Choice


@dataclass(frozen=True)
class Example:
    """Where a series lies among a package's files, how its dates are written, and its credit."""

    title: str
    credit: str
    file: str
    column: str
    date_format: str
    period: str = ""


EXAMPLES = {
    "sp500": Example(
        "S&P 500", "S&P Dow Jones Indices; daily closes from the arch package.",
        "arch/data/sp500/sp500.csv.gz", "Adj Close", "%m/%d/%Y",
    ),
    "vix": Example(
        "VIX", "Cboe Volatility Index; daily closes from the arch package.",
        "arch/data/vix/vix.csv.gz", "vix", "%m/%d/%Y",
    ),
    "oil": Example(
        "WTI crude oil", "FRED series DCOILWTICO, dollars a barrel; from the arch package.",
        "arch/data/wti/wti.csv.gz", "DCOILWTICO", "%m/%d/%Y",
    ),
    "gdp": Example(
        "US real GDP", "FRED, Federal Reserve Bank of St. Louis; from statsmodels.",
        "statsmodels/datasets/macrodata/macrodata.csv", "realgdp", "%Y", "Q",
    ),
    "nile": Example(
        "Nile flow at Aswan", "Cobb (1978), Biometrika 65, 243–251; from statsmodels.",
        "statsmodels/datasets/nile/nile.csv", "volume", "%Y", "Y",
    ),
    "sunspots": Example(
        "Sunspots", "US National Geophysical Data Center; from statsmodels.",
        "statsmodels/datasets/sunspots/sunspots.csv", "SUNACTIVITY", "%Y", "Y",
    ),
    "co2": Example(
        "CO₂ at Mauna Loa", "Keeling and Whorf (2004), weekly, in ppm; from statsmodels.",
        "statsmodels/datasets/co2/co2.csv", "co2", "%Y%m%d",
    ),
    "electrical": Example(
        "Electrical equipment", "Eurostat, monthly index for the euro area; from statsmodels.",
        "statsmodels/datasets/elec_equip/elec_equip.csv", "STS.M.I7.W.TOVT.NS0016.4.000",
        "%b-%d-%Y", "M",
    ),
}  # fmt: skip

EXAMPLE = Choice("example", "sp500", {name: entry.title for name, entry in EXAMPLES.items()})


def example(name: str = "sp500") -> pd.Series:
    """A real series from the data that statsmodels and arch install, so it works offline.

    Parameters
    ----------
    name : str
        "sp500", "vix" or "oil" (daily), "co2" (weekly), "electrical" (monthly), "gdp"
        (quarterly), "nile" or "sunspots" (yearly).

    Returns
    -------
    pandas.Series
        Oldest first and NaN where missing, with its source in `attrs["credit"]`.

    Raises
    ------
    InputError
        For any other name.

    Examples
    --------
    >>> nile = sb.example("nile")
    >>> len(nile), str(nile.index[0]), float(nile.iloc[0])
    (100, '1871', 1120.0)
    """
    entry = EXAMPLES[EXAMPLE.check(name, "name")]
    package, _, file = entry.file.partition("/")
    installed = find_spec(package)  # importing either package would take seconds
    assert installed and installed.origin
    table = pd.read_csv(Path(installed.origin).parent / file, na_values=".")
    index = pd.DatetimeIndex(pd.to_datetime(table.iloc[:, 0].astype(str), format=entry.date_format))
    if entry.period:
        index = pd.period_range(index[0], periods=len(index), freq=entry.period)
    series = pd.Series(table[entry.column].to_numpy(float), index.rename("date"), name=entry.title)
    series.attrs["credit"] = entry.credit
    return series
