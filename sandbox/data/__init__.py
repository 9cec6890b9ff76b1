"""Real series: reading files, examples, dates, gaps and transforms."""

from sandbox.data.examples import example

__all__ = ["example"]
