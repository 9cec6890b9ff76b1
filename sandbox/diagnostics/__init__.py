"""The sample ACF and PACF, and hypothesis tests, each for one series or a batch."""

from sandbox.diagnostics.correlations import acf, acf_band, correlogram, pacf
from sandbox.diagnostics.joint import JointReading, joint_reading
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.normality import JarqueBera
from sandbox.diagnostics.portmanteau import ARCHLM, BoxPierce, LjungBox, McLeodLi
from sandbox.diagnostics.result import TestResult, tests_table
from sandbox.diagnostics.test import Test
from sandbox.diagnostics.unit_roots import ADF, DFGLS, PhillipsPerron, ZivotAndrews
from sandbox.diagnostics.variance_ratio import VarianceRatio

__all__ = [
    "ADF", "ARCHLM", "DFGLS", "KPSS", "BoxPierce", "JarqueBera", "JointReading", "LjungBox",
    "McLeodLi", "PhillipsPerron", "Test", "TestResult", "VarianceRatio", "ZivotAndrews", "acf",
    "acf_band", "correlogram", "joint_reading", "pacf", "tests_table",
]  # fmt: skip
