"""After the warm-up, nothing that a visitor can do needs code that it has not compiled."""

import subprocess
import sys
from pathlib import Path

from numba.extending import is_jitted

import widgets
from tests.widgets.test_every_experiment import CHARTED, settings
from tests.widgets.visitor import Visitor


def loaded():
    modules = [module for name, module in sys.modules.copy().items() if ".loops." in name]
    loops = [loop for module in modules for loop in vars(module).values() if is_jitted(loop)]
    return {(loop.__name__, types) for loop in loops for types in loop.signatures}


def needed_later():
    list(widgets.warm_up())
    ready = loaded()
    assert len(ready) > 10
    for experiment in CHARTED.values():
        visitor = Visitor(experiment)
        for state in [*settings(visitor, {}, set()), *(p.settings for p in experiment.presets)]:
            visitor.frame(**state)
        if visitor.frame()["more"]:
            visitor.ask("more")
        for block in visitor.session.shown:
            if isinstance(block, widgets.Download):
                block.content()
    return loaded() - ready


def test_no_control_preset_or_download_compiles():
    # A process of its own, as other tests have loaded more.
    source = "from tests.widgets.test_warming import *; print(needed_later())"
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", source], cwd=root, capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stdout + done.stderr
