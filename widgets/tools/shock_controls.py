"""The controls for a law of shocks, and the way from their values to the law and back."""

from collections.abc import Mapping
from typing import Any

import sandbox as sb
from widgets.controls import Form, sliding

Values = Mapping[str, Any]

INDEPENDENT = {
    "Gaussian": "Gaussian",
    "StudentT": "Student t (heavy tails)",
    "Skewed": "Skewed",
    "Uniform": "Uniform",
}
STEADY = {**INDEPENDENT, "GARCH": "ARCH / GARCH"}
LAWS = {**STEADY, "jump": "Variance jumps", "glide": "Variance changes steadily"}
PERSISTENCE = sb.Number("persistence", 0.95, low=0, below=1, slider=(0, 0.99, 0.01))


def declare_shocks(form: Form, laws: dict[str, str]) -> None:
    law = form("shocks", sb.Choice("law of the shocks", "Gaussian", laws))
    if law == "GARCH":
        form("reaction", sb.GARCH.alpha, beyond=True)
        symbol = "α + β"
        if form("asymmetry", sb.GARCH.gamma, beyond=True):
            # Falls carry half of the variance only if the innovations are symmetric.
            symbol = "" if form.given.get("innovations") == "Skewed" else "α + β + γ/2"
        form("persistence", PERSISTENCE.but(symbol=symbol), beyond=True)
        law = form("innovations", sb.Choice("law of the innovations", "Gaussian", INDEPENDENT))
    if law == "StudentT":
        form("df", sb.StudentT.df, beyond=True)
    elif law == "Skewed":
        form("skewness", sb.Skewed.skewness)
    elif law in ("jump", "glide"):
        form("ratio", sb.ChangingVariance.ratio)
    if law == "jump":
        form("jump_at", sliding(sb.ChangingVariance.at, default=0.5, label="jump at"))


def shocks_from(values: Values, control: str = "shocks") -> sb.Shocks:
    match values[control]:
        case "StudentT":
            return sb.StudentT(values["df"])
        case "Skewed":
            return sb.Skewed(values["skewness"])
        case "Uniform":
            return sb.Uniform()
        case "GARCH":
            return _garch(values)
        case "jump" | "glide":
            return sb.ChangingVariance(values["ratio"], values.get("jump_at"))
    return sb.Gaussian()


def _garch(values: Values) -> sb.Shocks:
    """β is what the reactions leave of the persistence, if they leave any."""
    alpha, gamma, law = values["reaction"], values["asymmetry"], shocks_from(values, "innovations")
    beta = round(values["persistence"] - alpha - (gamma and gamma * law.downside[0]), 10)
    if beta <= 0 and not gamma and law == sb.Gaussian():
        return sb.ARCH(alpha)
    return sb.GARCH(alpha, max(beta, 0), gamma, law)


def values_of(law: Any, control: str = "shocks") -> dict[str, Any]:
    """The controls' values for a law of constant variance. They refuse those of any other."""
    if not isinstance(law, sb.GARCH | sb.ARCH):
        return {control: "" if law.foreign else type(law).__name__, **law.options()}
    reactions = {"reaction": law.alpha, "asymmetry": law.gamma, "persistence": law.persistence}
    return {control: "GARCH", **reactions, **values_of(law.innovations, "innovations")}
