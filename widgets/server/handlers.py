"""The home page, the pages, and the few other addresses that they need."""

import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from tornado import web
from voila.static_file_handler import AllowListFileHandler

from widgets.server import catalogue
from widgets.server.access import Guarded
from widgets.server.linked_files import DATA_FILES, linked_paths
from widgets.server.options import BUNDLED
from widgets.server.rendering import PageRenderer
from widgets.server.visits import Visit

PICTURES = r"[^.][^\0]*\.(?:png|jpe?g|gif|svg|webp)"


class Front(Guarded):
    """An address that people open. The token is traded for a cookie and leaves the address."""

    async def prepare(self, **kwargs: Any) -> None:
        await super().prepare(**kwargs)
        if "token" in self.request.query_arguments:
            rest = {k: v for k, v in self.request.query_arguments.items() if k != "token"}
            self.go_to(self.request.path[len(self.base_url) :], urlencode(rest, doseq=True))

    def go_to(self, path: str, query: str) -> None:
        self.redirect(self.base_url + path.lstrip("/\\") + (f"?{query}" if query else ""))

    @property
    def pages(self) -> list[catalogue.Page]:
        return catalogue.pages(Path(self.settings["voila"].root_dir))


class Home(Front):
    def get(self) -> None:
        self.show("home.html", pages=self.pages)


class PageHandler(Front):
    """Streams a page while its cells run."""

    visit: Visit | None = None

    async def get(self, path: str) -> None:
        try:
            async for html in self._snippets(path):
                self.write(html)
        except Exception as error:
            if self.visit is None:
                raise
            if not isinstance(error, ConnectionAbortedError):
                self.log.exception("%s could not be shown.", path)
            self.room.leave(self.visit)
            self.write(self.get_template("failed.html").render())

    async def _snippets(self, path: str) -> AsyncIterator[str]:
        page, pages = self._find(path.removesuffix(".ipynb"))
        if page.name != path:
            self.go_to(quote(page.name), self.request.query)
            return
        self._refuse_other_sites()
        replaced = self.room.find(self.request.headers.get("Sandbox-Replaces", ""))
        if replaced and self.owns(replaced):
            self.room.leave(replaced)
        self.visit = self.room.enter(self.current_user.username)
        if self.visit is None:
            raise web.HTTPError(503)
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Accel-Buffering", "no")
        previous, following = catalogue.neighbours(page, pages)
        template = self.settings["voila"].page_templates.get_template("page.html")
        async for html in template.generate_async(
            renderer=PageRenderer(self, self.visit, page.notebook),
            page=page,
            previous=previous,
            next=following,
            starting=not self.room.kernels.has_started,
        ):
            yield html

    def _find(self, name: str) -> tuple[catalogue.Page, list[catalogue.Page]]:
        """A page, and those that it stands among. Any folder's lessons may link to the tools."""
        pages = self.pages
        if name not in (page.name for page in pages):
            pages = [page for page in catalogue.pages(BUNDLED) if page.is_tool]
        for page in pages:
            if page.name == name:
                return page, pages
        raise web.HTTPError(404)

    def _refuse_other_sites(self) -> None:
        """Another site may link to a page, but not start kernels from an image or a script."""
        site, use = (self.request.headers.get(f"Sec-Fetch-{name}") for name in ("Site", "Dest"))
        if site in ("cross-site", "same-site") and use != "document":
            raise web.HTTPError(403)

    def on_connection_close(self) -> None:
        if self.visit:
            self.visit.abandoned = True


class Picture(Guarded, AllowListFileHandler):
    """Pictures that lessons show, unless they are hidden or lie outside the folder."""

    names = PICTURES

    def initialize(self, path: str) -> None:
        super().initialize(allowlist=[self.names], denylist=[r".*[/\\]\..*"], path=path)

    def validate_absolute_path(self, root: str, absolute_path: str) -> str | None:
        if not Path(absolute_path).resolve().is_relative_to(root):  # a link that leads outside
            raise web.HTTPError(404)
        return super().validate_absolute_path(root, absolute_path)

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "private, no-cache")


class LinkedFile(Picture):
    """Data that a lesson links to, as a download. The marks beside it stay private."""

    names = DATA_FILES

    def validate_absolute_path(self, root: str, absolute_path: str) -> str | None:
        if self.path.replace(os.sep, "/") not in linked_paths(catalogue.pages(Path(root))):
            raise web.HTTPError(404)
        return super().validate_absolute_path(root, absolute_path)

    def set_extra_headers(self, path: str) -> None:
        super().set_extra_headers(path)
        self.set_header("Content-Disposition", "attachment")


class KernelState(Guarded):
    """Voila's front end asks whether its kernel is still there."""

    def get(self, kernel_id: str) -> None:
        self.own_visit(kernel_id)
        self.finish({**self.kernel_manager.kernel_model(kernel_id), "execution_state": "idle"})


class Farewell(Guarded):
    """Voila's front end says that its tab is closing."""

    def check_xsrf_cookie(self) -> None:
        """The kernel's identity is itself a secret of the page."""

    def post(self, kernel_id: str) -> None:
        if (visit := self.room.find(kernel_id)) and self.owns(visit):
            self.room.leave(visit)
        self.set_status(204)


class Missing(Guarded):
    async def prepare(self, **kwargs: Any) -> None:
        raise web.HTTPError(404)
