"""GARCH models, the risk that they imply, and backtests of it."""

from sandbox.modelling.volatility.backtests import Backtest, backtest
from sandbox.modelling.volatility.breach_tests import Christoffersen, Kupiec
from sandbox.modelling.volatility.charts import news_impact_chart
from sandbox.modelling.volatility.estimator import GARCHLikelihood
from sandbox.modelling.volatility.fitting import GARCHFit, fit_garch
from sandbox.modelling.volatility.risk import Risk

__all__ = [
    "Backtest", "Christoffersen", "GARCHFit", "GARCHLikelihood", "Kupiec", "Risk", "backtest",
    "fit_garch", "news_impact_chart",
]  # fmt: skip
