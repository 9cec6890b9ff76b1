"""Exercises whose answers are checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.charts import Text
from sandbox.core.parameters import Choice
from sandbox.core.text import number
from widgets.authoring import Experiment
from widgets.controls import Form, Words

_DECIMAL = r"(\d+[.,]?\d*|[.,]\d+)"
_ANSWER = re.compile(rf"([-+]?){_DECIMAL}(?:/{_DECIMAL})?(%?)")


@dataclass(frozen=True)
class Question:
    """One exercise, whose answer is checked.

    Parameters
    ----------
    prompt : str
    answer : float or str
        A number, or one of `options`.
    explanation : str
        Shown with the solution.
    options : sequence of str
    tolerance : float
        How far a number may be from `answer`.

    Examples
    --------
    >>> question = widgets.Question("What is the lag-2 ACF at 0.5?", 0.25, "It is 0.5 squared.")
    >>> question.is_right("1/4"), question.is_right("0.5")
    (True, False)
    """

    prompt: str
    answer: float | str
    explanation: str
    options: Sequence[str] = ()
    tolerance: float = 0.01

    def is_right(self, given: str) -> bool | None:
        """None if the answer cannot be read. 0.5, 0,5, 1/2 and 50% are all one half."""
        if isinstance(self.answer, str):
            return given == self.answer
        found = _ANSWER.fullmatch(given.replace(" ", "").replace("−", "-"))
        if not found:
            return None
        sign, top, bottom, percent = (part.replace(",", ".") for part in found.groups(""))
        if bottom and not float(bottom):
            return None
        values = [float(sign + top) / float(bottom or 1)]
        if percent:
            values.append(values[0] / 100)
        if re.fullmatch(r"[1-9]\d*,\d{3}", found[2]):
            values.append(1000 * values[0])
        return any(abs(value - self.answer) <= self.tolerance + 1e-12 for value in values)

    def ask(self, form: Form, index: int) -> None:
        name, label = f"answer{index}", f"{index}. {self.prompt}"
        if self.options:
            given = form(name, Choice(label, "", ["", *self.options]), "list")
        else:
            given = form(name, Words(label, hint="a number")).strip()
        shown = form(f"shown{index}", Choice("solution", False, [False, True]), "hidden")
        right = self.is_right(given)
        if right:
            form.say(Text(self.explanation, "Right.", "good"))
        elif shown:
            answer = self.answer if isinstance(self.answer, str) else number(self.answer)
            form.say(Text(self.explanation, f"Answer: {answer.rstrip('.')}."))
        else:
            if given:
                advice = "Type a number, such as 0.25 or 1/4." if right is None else "Try again."
                form.say(Text(advice, "Not yet.", "warning"))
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
        Identifies it in links, so two blocks on one page need different names.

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
