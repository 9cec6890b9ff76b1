"""The sample ACF and PACF, and hypothesis tests, each for one series or a batch."""

from sandbox.diagnostics.battery import tests_table
from sandbox.diagnostics.correlations import acf, acf_band, correlogram, pacf
from sandbox.diagnostics.joint import JointReading
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.method import Estimator, Method, TestMethod
from sandbox.diagnostics.normality import JarqueBera
from sandbox.diagnostics.portmanteau import ARCHLM, BoxPierce, LjungBox, McLeodLi
from sandbox.diagnostics.result import TestResult
from sandbox.diagnostics.series_reading import SeriesReading, joint_reading
from sandbox.diagnostics.test import Test
from sandbox.diagnostics.unit_roots import ADF, DFGLS, PhillipsPerron, ZivotAndrews
from sandbox.diagnostics.variance_ratio import VarianceRatio

__all__ = [
    "ADF",
    "ARCHLM",
    "DFGLS",
    "KPSS",
    "BoxPierce",
    "Estimator",
    "JarqueBera",
    "JointReading",
    "LjungBox",
    "McLeodLi",
    "Method",
    "PhillipsPerron",
    "SeriesReading",
    "Test",
    "TestMethod",
    "TestResult",
    "VarianceRatio",
    "ZivotAndrews",
    "acf",
    "acf_band",
    "correlogram",
    "joint_reading",
    "pacf",
    "tests_table",
]  # fmt: skip
