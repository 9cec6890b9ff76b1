"""The controls that choose tests, shared by the Explorer and the size and power page."""

from typing import Any

import sandbox as sb
from sandbox.diagnostics import Test
from sandbox.diagnostics.lags import RULE_WORDS
from sandbox.diagnostics.portmanteau import JointTest
from sandbox.diagnostics.unit_roots import TREND
from widgets.controls import Form

BATTERY: dict[str, Test] = {
    "adf": sb.ADF(),
    "dfgls": sb.DFGLS(),
    "pp": sb.PhillipsPerron(),
    "za": sb.ZivotAndrews(),
    "kpss": sb.KPSS(),
    "vr": sb.VarianceRatio(),
    "lb": sb.LjungBox(),
    "robust": sb.LjungBox(robust=True),
    "bp": sb.BoxPierce(),
    "ml": sb.McLeodLi(),
    "arch": sb.ARCHLM(),
    "jb": sb.JarqueBera(),
}
TRENDS = {"auto": "as the process needs", **TREND.options}
RULES = {"usual": "each test's usual rule", "fixed": "a fixed number"}
RULES |= {key: RULE_WORDS[key] for key in ("bic", "maic", "schwert4", "schwert12")}
NULLS = {"usual": "each test's usual one", "asymptotic": "asymptotic", "simulated": "simulated"}


def declare_tests(form: Form, *default: str) -> None:
    form("tests", sb.Choices("tests", default, {key: t.name for key, t in BATTERY.items()}))


def declare_test_options(form: Form) -> None:
    form("trend", sb.Choice("deterministic terms", "auto", TRENDS))
    if form("rule", sb.Choice("lags of unit-root tests and KPSS", "usual", RULES)) == "fixed":
        form("lags", sb.Integer("lags", 0, slider=(0, 8, 1)))
    form("joint_lags", sb.Integer("lags of portmanteau tests", 10, symbol="m", slider=(1, 18, 1)))
    form("rho", sb.Flag("n(ρ̂ - 1) form of ADF and Phillips-Perron", False))
    form("null", sb.Choice("null distribution", "usual", NULLS))


def tests_from(values: dict[str, Any], trending: bool, null_replications: int) -> list[Test]:
    """The chosen tests, each with as many of the options as it has."""
    trend = values["trend"] if values["trend"] != "auto" else "ct" if trending else "c"
    lags = values.get("lags", values["rule"])
    tests = []
    for key in values["tests"]:
        test, changes = BATTERY[key], {}
        if key in ("adf", "dfgls", "pp", "kpss"):
            changes["trend"] = "c" if trend == "n" and key in ("dfgls", "kpss") else trend
        searches = key in ("adf", "dfgls", "za")
        if lags != "usual" and (
            searches or (key in ("pp", "kpss") and lags not in ("bic", "maic"))
        ):
            changes["lags"] = lags
        if isinstance(test, JointTest):
            changes["lags"] = max(values["joint_lags"] // (2 if key == "arch" else 1), 1)
        if values["rho"] and key in ("adf", "pp"):
            changes["form"] = "rho"
        if values["null"] != "usual":
            changes["null"] = values["null"]
        if values["null"] == "simulated":
            changes["null_replications"] = null_replications
        tests.append(test.replace(**changes) if changes else test)
    return tests
