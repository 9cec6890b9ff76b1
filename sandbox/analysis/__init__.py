"""The whole diagnosis of a real series, shared by scripts, the command line and the page."""

from sandbox.analysis.analysis import Analysis, analyze

__all__ = ["Analysis", "analyze"]
