"""Every prompt of the course asks about one change, says which, and keeps its answer back."""

import re
from pathlib import Path

import nbformat
import pytest

import lessons
import sandbox as sb
from widgets import Form
from widgets.bundled import every_experiment

PROMPTS = [
    pytest.param(module, experiment, preset, id=f"{module}.{experiment.name}: {preset.label}")
    for module, experiment in every_experiment()
    for preset in experiment.presets
    if preset.predict
]
every_prompt = pytest.mark.parametrize(("module", "experiment", "preset"), PROMPTS)


def filled(experiment, values):
    form = Form(values)
    experiment.arguments(form)
    return form


def numbers_in(text):
    found = re.findall(r"(\d[\d,]*(?:\.\d+)?)(%?)", text)
    values = [(float(digits.replace(",", "")), sign) for digits, sign in found]
    return {value for value, _ in values} | {value / 100 for value, sign in values if sign}


def stems(text):
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())} - {"the", "and", "not"}


def figures_in(text):
    """Decimals and percentages, but for the usual level."""
    return set(re.findall(r"\d+(?:\.\d+)?%|\d+\.\d+", text)) - {"5%", "95%", "0.05"}


def prose_around(module, experiment):
    """The words of the experiment's section, less those that are folded away."""
    notebooks = Path(lessons.__file__).parent.glob("*.ipynb")
    (path,) = (p for p in notebooks if f"{module}.{experiment.name}()" in p.read_text("utf-8"))
    text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    (section,) = (part for part in text.split("\n## ") if f"{module}.{experiment.name}()" in part)
    return re.sub("<details>.*?</details>", "", section, flags=re.DOTALL)


@every_prompt
def test_one_control_changes_and_nothing_else(module, experiment, preset):
    before, after = (filled(experiment, v).values for v in (preset.start, preset.settings))
    changed = [name for name in before.keys() & after.keys() if before[name] != after[name]]
    assert changed == list(preset.values) and len(changed) == 1
    if preset is experiment.presets[0]:
        assert before == experiment.defaults  # so the page opens on its first question


@every_prompt
def test_the_question_names_its_change_and_the_numbers_that_it_rests_on(module, experiment, preset):
    declared = filled(experiment, preset.settings).declared
    for name, value in preset.settings.items():
        control = declared[name]
        if isinstance(control, sb.Number | sb.Integer):
            assert name == "seed" or abs(value) in numbers_in(preset.predict), name
        elif name in preset.values:
            words = f"{control.label} {getattr(control, 'options', {}).get(value, '')}"
            assert stems(words) & stems(preset.predict) or words.split()[-1] in preset.predict


@every_prompt
def test_no_figure_of_the_outcome_is_given_away(module, experiment, preset):
    seen = [prose_around(module, experiment)]
    if not experiment.refines:  # simulated figures only come near those quoted
        for block in experiment.run(**preset.start):
            seen.append(block.title if isinstance(block, sb.Chart) else str(block))
    news = figures_in(preset.outcome) - figures_in(preset.predict)
    assert not news & figures_in(" ".join(seen))
