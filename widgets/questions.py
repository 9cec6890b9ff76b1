"""Exercises whose answers are checked."""

import math
import numbers
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from sandbox.charts import Text
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Integer, Number
from sandbox.core.text import listing
from widgets.authoring import Experiment
from widgets.controls import Form, Words
from widgets.marking import NEAR, PER_CENT, Key, Verdict, read

_ANSWER = Number("answer", 0.0)
_FIGURES = Integer("figures", 2, low=1, high=9)
_TOLERANCE = Number("tolerance", 0.0, low=0)


@dataclass(frozen=True)
class Question:
    """One exercise, whose answer is checked. The page says which unit and precision it wants.

    Parameters
    ----------
    prompt : str
    answer : float, int or str
        A number, or one of `options`. An int must be given exactly.
    explanation : str
        Shown with the solution.
    options : sequence of str or of numbers
    tolerance : float, optional
        How far a number may be from `answer`, in place of `figures`.
    unit : str
        "share" for a probability, which is 0.4 or 40%; "%" where `answer` is in per cent; or a
        word such as "years".
    figures : int
        The fewest significant figures to which the answer may be rounded.

    Examples
    --------
    >>> question = widgets.Question("What is left at lag 3?", 0.125, "0.5 cubed.", unit="share")
    >>> [question.is_right(given) for given in ("1/8", "0.13", "12.5%", "0.1", "0.125%")]
    [True, True, True, False, False]
    """

    prompt: str
    answer: float | str
    explanation: str
    options: Sequence[str | float] = ()
    tolerance: float | None = None
    _: KW_ONLY
    unit: str = ""
    figures: int = 2

    def __post_init__(self) -> None:
        try:
            _ = self._key
        except InputError as error:
            raise InputError(f"In the question “{self.prompt}”, {error}") from None

    @property
    def _labels(self) -> list[str]:
        return [f"{o:.10g}" if isinstance(o, float) else str(o) for o in self.options]

    @property
    def _key(self) -> Key | str:
        """The right number, or the right words."""
        if self._labels:
            return self._right_option()
        if isinstance(self.answer, str):
            return self.answer
        value = _ANSWER.check(self.answer)
        tolerance = None if self.tolerance is None else _TOLERANCE.check(self.tolerance)
        asks_per_cent = abs(value) > 1 and re.search("per ?cent|in %", self.prompt)
        return Key(
            int(value) if isinstance(self.answer, numbers.Integral) else value,
            self.unit or (PER_CENT if asks_per_cent else ""),
            _FIGURES.check(self.figures),
            tolerance,
        )

    def _right_option(self) -> str:
        """The option that is the answer, or else the nearest to a numeric one."""
        labels = self._labels
        if str(self.answer) in labels:
            return str(self.answer)
        if not isinstance(self.answer, str):
            value, gaps = _ANSWER.check(self.answer), dict.fromkeys(labels, math.inf)
            for label in labels:
                if typed := read(label):
                    shares = [x / 100 for x in typed.readings if typed.unit == PER_CENT]
                    gaps[label] = min(abs(x - value) for x in typed.readings + shares)
            nearest = min(gaps, key=gaps.__getitem__)
            if gaps[nearest] <= max(NEAR * abs(value), self.tolerance or 0.01):
                return nearest
        options = listing(map(repr, labels), "or")
        raise InputError(f"the answer must be {options}, not {self.answer!r}.")

    def mark(self, given: str) -> Verdict:
        """Whether an answer is `right`, and a `hint` if it is not."""
        if isinstance(key := self._key, Key):
            return key.mark(str(given))
        return Verdict(True) if str(given).strip() == key.strip() else Verdict(False, "Try again.")

    def is_right(self, given: str) -> bool | None:
        """None if the answer cannot be read. 0.5, 0,5, 1/2 and 50% are all one half."""
        return self.mark(given).right

    def ask(self, form: Form, index: int) -> None:
        name, label, key = f"answer{index}", f"{index}. {self.prompt}", self._key
        if self._labels:
            given = form(name, Choice(label, "", ["", *self._labels]), "list")
        elif isinstance(key, Key):
            given = form(name, Words(f"{label} ({key.wanted})", hint="a number")).strip()
        else:
            given = form(name, Words(label)).strip()
        shown = form(f"shown{index}", Choice("solution", False, [False, True]), "hidden")
        right, hint = self.mark(given)
        if right:
            form.say(Text(self.explanation, "Right.", "good"))
        elif shown:
            form.say(Text(self.explanation, f"Answer: {str(key).rstrip('.')}."))
        else:
            if given:
                form.say(Text(hint, "Not yet.", "warning"))
            form.buttons({"Show the solution": {f"shown{index}": True}})


@dataclass(frozen=True)
class _Sheet:
    asked: Sequence[Question]

    def __call__(self, form: Form) -> dict[str, object]:
        for index, question in enumerate(self.asked, 1):
            question.ask(form, index)
        return {}


def exercises(*questions: Question, name: str = "exercises") -> Experiment:
    """A block of questions. Call it in a notebook to show it.

    Parameters
    ----------
    *questions : Question
    name : str
        Identifies it in links. A second block of the same name on a page is "name-2".

    Returns
    -------
    Experiment

    Examples
    --------
    >>> walk = widgets.Question("Is a walk stationary?", "No", "It spreads.", ["Yes", "No"])
    >>> widgets.exercises(walk).title
    'Exercises'
    """
    return Experiment(name, "Exercises", list, _Sheet(questions), layout="questions")
