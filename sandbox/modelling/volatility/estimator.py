"""Fitting a GARCH model as something that a study can repeat."""

from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.outcomes import Outcome
from sandbox.core.parameters import Choice, Flag, Integer
from sandbox.diagnostics import Estimator
from sandbox.modelling.estimators import _with_intervals
from sandbox.modelling.forecasts import KNOWN
from sandbox.modelling.volatility.fitting import GARCHFit
from sandbox.modelling.volatility.model import AR, ASYMMETRIC, INNOVATIONS, ORDER, Model, Order
from sandbox.processes import Draws, Process


@dataclass(frozen=True, kw_only=True, repr=False)
class GARCHLikelihood(Estimator):
    """The estimates of `fit_garch`, as something that a study repeats.

    Its quantities are the coefficients, each with its 95% interval, and the persistence. The mean
    of clustered is the share of fits that reject a constant variance.

    Parameters
    ----------
    order, asymmetric, innovations, ar
        The model, as for `fit_garch`.
    known : bool
        Whether intervals are the textbook's estimate ± 1.96 robust errors. Where clustering is
        weak, those are quicker, and cover less than they say.

    Raises
    ------
    InputError
        If an option is not valid, or a study's n is too small for the model.

    Examples
    --------
    >>> noise = sb.WhiteNoise(shocks=sb.GARCH(0.1, 0.85))
    >>> study = sb.Study([noise], estimators=[sb.GARCHLikelihood()], n=1000, replications=1000)
    >>> found = study.run(progress=False).estimates().set_index("quantity")
    >>> round(float(found["mean"]["alpha1"]), 2), bool(found.coverage["alpha1"] > 0.92)
    (0.1, True)
    """

    order: Order = ORDER
    asymmetric: Flag = ASYMMETRIC
    innovations: Choice[str] = INNOVATIONS
    ar: Integer = AR
    known: Flag = KNOWN

    @property
    def model(self) -> Model:
        return Model.of(self.order, self.asymmetric, self.innovations, self.ar)

    @property
    def columns(self) -> int:
        return 3 * len(self.model.names) + 2

    def check_length(self, n: int) -> None:
        self.model.check_length(n)

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
        found = GARCHFit(paths, self.model)
        values = _with_intervals(found.coefficients, found.intervals(known=self.known))
        values["persistence"] = found.persistence
        values["clustered"] = np.where(found.converged, found.clustered, np.nan)
        return Outcome(values, found.failures)

    def targets(self, process: Process, n: int) -> dict[str, float]:
        found = self.model.true_coefficients(process)
        if "omega" in found:
            found["persistence"] = getattr(process.linear_parts[0].shocks, "persistence", 0.0)
        return found
