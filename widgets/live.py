"""The one widget. It carries messages between an experiment and the JavaScript that draws it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from sandbox.charts import palette
from widgets.actions import LINK_VERSION
from widgets.bundling import bundle
from widgets.definition import Definition
from widgets.session import DAMAGED_LINK, Session

STATIC = Path(__file__).with_name("static")


class Live(anywidget.AnyWidget):
    _esm = bundle(STATIC / "live.js")
    _css = "\n".join((STATIC / name).read_text("utf-8") for name in ("controls.css", "layout.css"))
    setup = traitlets.Dict().tag(sync=True)

    def __init__(self, experiment: Definition) -> None:
        setup = {
            "name": experiment.name,
            "title": experiment.title,
            "layout": experiment.layout,
            "presets": [asdict(preset) for preset in experiment.presets],
            "palette": {"light": palette.LIGHT, "dark": palette.DARK, "heat": palette.HEAT},
            "link": {"version": LINK_VERSION, "damaged": DAMAGED_LINK},
        }
        super().__init__(setup=setup)
        session = Session(experiment, self.send)
        self.on_msg(lambda _, request, buffers: session.receive(request, buffers))

    def set_state(self, sync_data: Any) -> None:
        """Ignore traits set by the browser: it may only make requests."""
