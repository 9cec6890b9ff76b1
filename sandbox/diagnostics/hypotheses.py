"""What a test says of itself in words, which is all that its result needs of it."""

from typing import Any, ClassVar

from sandbox.diagnostics.method import Tail, TestMethod


class Hypotheses(TestMethod):
    tail: ClassVar[Tail] = "upper"

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def null_hypothesis(self) -> str:
        raise NotImplementedError

    @property
    def alternative_hypothesis(self) -> str:
        raise NotImplementedError

    def conclusion(self, rejected: bool) -> str:
        """What a verdict does and does not show, as the start of a sentence."""
        return f"The null, {self.null_hypothesis}, is {'' if rejected else 'not '}rejected"

    def observations(self, n: int, lags: Any) -> Any:
        return n
