"""Voila's renderer, given a running kernel and a template that is compiled only once."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment
from nbconvert.filters import strip_ansi
from voila.execute import VoilaExecutor
from voila.exporter import VoilaExporter
from voila.notebook_renderer import NotebookRenderer
from voila.utils import get_page_config

from widgets.server.guard import Guard
from widgets.server.visits import Visit

TEMPLATES = Path(__file__).with_name("templates")
WIDGET = "application/vnd.jupyter.widget-view+json"
# In order of preference. The template writes these itself; scripts need Voila's front end.
SHOWN = (
    WIDGET,
    "text/html",
    "text/markdown",
    "text/latex",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "image/gif",
    "text/plain",
)
CELL_SECONDS = 300


class PageExporter(VoilaExporter):
    def __init__(self, shared: Environment, **kwargs: Any) -> None:
        self._shared = shared
        super().__init__(
            template_paths=[str(TEMPLATES)],
            template_file="page.html",
            default_preprocessors=[],
            **kwargs,
        )

    def _create_environment(self) -> Environment:
        environment = super()._create_environment()
        environment.autoescape = True
        environment.globals.update(self._shared.globals)
        environment.filters.update(self._shared.filters, strip_ansi=strip_ansi, base64=_base64)
        return environment


class PageRenderer(NotebookRenderer):
    """Runs one page for one visitor, and tells the template which front end it needs."""

    def __init__(self, handler: Any, visit: Visit, notebook: Any, **resources: Any) -> None:
        self.server = handler.settings["voila"]
        super().__init__(
            request_handler=handler,
            voila_configuration=self.server.voila_configuration,
            page_config={},
        )
        self.log = self.server.log
        self.visit = visit
        self.notebook = notebook
        self.exporter = self.server.exporter
        self.cwd = ""
        self.resources = {"renderer": Helpers(self), **resources}

    async def _jinja_kernel_start(self, nb: Any, kernel_id: Any, kernel_future: Any) -> str:
        room, handler = self.server.room, self.request_handler
        handler.flush()  # the header is seen while the kernel starts
        kernel = await room.give_kernel(self.visit)
        if kernel is None:
            raise ConnectionAbortedError
        self.executor = VoilaExecutor(
            nb, km=kernel, log=self.log, record_timing=False, timeout=CELL_SECONDS
        )
        self.executor.kc = kernel.ready_client
        self.executor.kc.allow_stdin = False
        request = {"QUERY_STRING": handler.request.query, "VOILA_KERNEL_ID": kernel.kernel_id}
        self.executor.kc.execute(f"__import__('os').environ.update({request!r})", silent=True)
        return kernel.kernel_id

    async def _cleanup_resources(self) -> None:
        self.executor.km.release_client()
        self.visit.guard = Guard(self.executor.widget_state, self.visit.stock)
        self.visit.await_connection()
        self.server.room.kernels.keep_spare()


class Helpers:
    """What the template asks about the running page."""

    def __init__(self, renderer: PageRenderer) -> None:
        self._renderer = renderer
        self._shown: list[str] = []

    def __deepcopy__(self, memo: Any) -> "Helpers":
        return self  # the exporter copies its resources

    @property
    def stock(self) -> bool:
        return self._renderer.visit.stock

    def kind_of(self, data: dict[str, Any]) -> str:
        """The form of an output to show, noting whether it calls for Voila's front end."""
        kind = next((kind for kind in SHOWN if kind in data), "")
        if kind == WIDGET:
            self._shown.append(data[WIDGET]["model_id"])
            state = self._renderer.executor.widget_state.get(self._shown[-1], {})
            self._renderer.visit.stock |= "_esm" not in state
        elif "application/javascript" in data:
            self._renderer.visit.stock = True
            return WIDGET
        return kind

    def widgets(self) -> list[dict[str, Any]]:
        """Each widget shown, with its code replaced by addresses that a browser can cache."""
        executor, assets = self._renderer.executor, self._renderer.server.widget_assets
        described = []
        for comm in self._shown:
            state = dict(executor.widget_state[comm])
            code = {"script": (state.pop("_esm"), "js"), "style": (state.pop("_css", ""), "css")}
            addresses = {
                role: text
                if text.startswith(("http://", "https://")) or not text
                else assets.address(text.encode(), f"widget.{suffix}")
                for role, (text, suffix) in code.items()
            }
            buffers = list(executor.widget_buffers.get(comm, {}).values())
            described.append({"comm": comm, "state": state, "buffers": buffers, **addresses})
        return described

    def voila_config(self, kernel_id: str) -> dict[str, Any]:
        server = self._renderer.server
        settings = server.app.settings
        config = get_page_config(server.base_url, settings, server.log, server.voila_configuration)
        return {**config, "kernelId": kernel_id, "jupyterLabTheme": "light"}


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
