import numpy as np
import pytest

import sandbox as sb
from sandbox.charts.blocks import flattened
from sandbox.charts.data import chart_csv
from tests.widgets.visitor import Visitor, assert_presentable
from widgets import Form
from widgets.bundled import every_experiment
from widgets.scripts import script

ALL = {f"{module}.{found.name}": found for module, found in every_experiment()}
CHARTED = {name: found for name, found in ALL.items() if found.layout != "questions"}


def extremes(control):
    match control["kind"]:
        case "slider":
            return [control["min"], control["max"]]
        case "choice":
            return [value for value, _ in control["options"]]
        case "choices":
            options = [value for value, _ in control["options"]]
            return [options[-1:], options]
        case "flag":
            return [True, False]
    return []


def settings(visitor, state, seen):
    """Each control at each end, and likewise the controls that this brings out."""
    fresh = [c for c in visitor.frame(**state)["controls"] if c.get("name") not in seen]
    seen |= {control.get("name") for control in fresh}
    for control in fresh:
        for value in extremes(control):
            yield {**state, control["name"]: value}
            if control["kind"] != "slider":
                yield from settings(visitor, {**state, control["name"]: value}, seen)


@pytest.mark.parametrize("name", CHARTED)
def test_every_control_at_both_ends_and_every_preset(name):
    visitor = Visitor(ALL[name])
    for state in [*settings(visitor, {}, set()), *(p.values for p in ALL[name].presets)]:
        reply = visitor.frame(**state)
        assert "error" not in reply, (state, reply["error"])
        assert not visitor.session.form.refused, state
        assert state.keys() <= reply["state"].keys()
        assert_presentable(visitor.session.shown)


def contents(blocks):
    return [chart_csv(b) if isinstance(b, sb.Chart) else str(b) for b in flattened(blocks)]


@pytest.mark.parametrize("name", CHARTED)
def test_the_exported_script_gives_the_displayed_numbers(name, monkeypatch):
    experiment = ALL[name]
    form = Form({"seed": 12345})
    source = script(experiment, experiment.arguments(form))
    shown = []
    monkeypatch.setattr(sb, "show", shown.append)
    exec(compile(source, "exported.py", "exec"), {})
    with np.errstate(all="ignore"):
        assert contents(shown) == contents(experiment.run(**form.values))
    assert_presentable(flattened(shown))
