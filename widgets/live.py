"""The one widget. It carries messages between an experiment and the JavaScript that draws it."""

import re
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from sandbox.charts import palette
from widgets.actions import LINK_VERSION
from widgets.definition import Definition
from widgets.session import DAMAGED_LINK, Session


def _joined(suffix: str) -> str:
    """anywidget loads one module, so ours are joined, and imports between them dropped."""
    sources = sorted((files("widgets") / "static").iterdir(), key=lambda file: file.name)
    text = "\n".join(file.read_text("utf-8") for file in sources if file.name.endswith(suffix))
    return re.sub(r'^import .* from "\./.*";\n', "", text, flags=re.MULTILINE)


class Live(anywidget.AnyWidget):
    _esm = _joined(".js")
    _css = _joined(".css")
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
