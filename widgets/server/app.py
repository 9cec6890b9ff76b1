"""The Voila application, with our kernels, template and addresses in place of its own."""

import asyncio
import gc
import hashlib
import logging
import shutil
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Any

from jupyter_server.base.handlers import FileFindHandler
from jupyterlab_server.themes_handler import ThemesHandler
from tornado import web
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop, PeriodicCallback
from traitlets.config import Config
from voila.app import Voila
from voila.static_file_handler import MultiStaticFileHandler

from widgets.server import handlers, templating
from widgets.server.access import ForeignHost, Refusal, TokenIdentity
from widgets.server.assets import Assets, PackageAssets, PublicAsset, WidgetAsset
from widgets.server.channel import KernelSocket, PageConnection
from widgets.server.forking import Forker
from widgets.server.kernels import Kernels
from widgets.server.linked_files import DATA_FILES
from widgets.server.options import Options
from widgets.server.visits import Room

FILES_PER_PAGE = 10
FILES_IN_RESERVE = 100
STOCK_FRONT_END = (MultiStaticFileHandler, ThemesHandler, FileFindHandler)


class Server(Voila):
    def __init__(self, options: Options, sockets: list[socket.socket], forker: Forker | None):
        config = Config()
        config.VoilaConfiguration.multi_kernel_manager_class = Kernels
        # Installed on every hub, this extension is for JupyterLab and fails in Voila's front end.
        config.VoilaConfiguration.extension_denylist = ["@jupyterhub/jupyter-server-proxy"]
        super().__init__(
            config=config,
            config_file_paths=[],  # settings meant for plain Voila could undo the guards
            root_dir=str(options.folder),
            base_url=options.prefix,
            token=options.token,
            identity_provider_class=TokenIdentity,
            kernel_websocket_connection_class=PageConnection,
            log_level=logging.WARNING,
            log_format="%(message)s",
        )
        self.options, self.sockets, self.forker = options, sockets, forker
        self.port = sockets[0].getsockname()[1]
        # A class stays signed in through a restart with the same token.
        self.cookie_secret = hashlib.sha256(options.token.encode()).digest()
        self.package_assets = PackageAssets(f"{self.base_url}static/")
        self.widget_assets = Assets(f"{self.base_url}widget/")

    def run(self) -> None:
        self.initialize([])
        asyncio.set_event_loop(asyncio.new_event_loop())
        self.start()

    def init_settings(self) -> dict[str, Any]:
        settings = super().init_settings()
        self.identity_provider.cookie_options = {"samesite": "Lax"}
        capacity = self._pages_that_fit()
        self.room = Room(self.kernel_manager, capacity, 60 * self.options.idle_minutes)
        shared = {"home": self.base_url, "assets": self.package_assets}
        self.page_templates = templating.environment(streaming=True, **shared)
        return {
            **settings,
            "jinja2_env": templating.environment(streaming=False, **shared),
            "compress_response": True,
            "default_handler_class": handlers.Missing,
            "headers": {
                "Content-Security-Policy": "frame-ancestors 'self'",
                "Referrer-Policy": "same-origin",
            },
            "log_function": lambda handler: None,  # addresses may hold the token
            "ws_ping_interval": 15_000,
        }

    def init_handlers(self) -> list[Any]:
        kernel = r"(?P<kernel_id>[0-9a-f-]{36})"
        ours: list[tuple[Any, ...]] = [
            ("", handlers.Home),
            ("static/(.+)", PublicAsset, {"assets": self.package_assets}),
            ("widget/(.+)", WidgetAsset, {"assets": self.widget_assets}),
            (f"api/kernels/{kernel}/channels", KernelSocket),
            (f"api/kernels/{kernel}", handlers.KernelState),
            (f"voila/api/shutdown/{kernel}", handlers.Farewell),
            (f"({handlers.PICTURES})", handlers.Picture, {"path": self.root_dir}),
            (f"({DATA_FILES})", handlers.LinkedFile, {"path": self.root_dir}),
            ("([^/]+)", handlers.PageHandler),
        ]
        return [
            (ForeignHost(self.options), Refusal),
            *(rule for rule in super().init_handlers() if rule[1] in STOCK_FRONT_END),
            *((self.base_url + path, *rest) for path, *rest in ours),
            (self.base_url.rstrip("/"), web.RedirectHandler, {"url": self.base_url}),
        ]

    def _pages_that_fit(self) -> int:
        """Raise the limit on open files as far as allowed, and take no more pages than it bears."""
        wanted = self.options.max_pages
        if sys.platform == "win32":
            return wanted
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        needed = 4 * FILES_PER_PAGE * wanted + FILES_IN_RESERVE
        if 0 <= soft < needed:
            with suppress(ValueError, OSError):
                soft_now = needed if hard < 0 else min(needed, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (soft_now, hard))
                soft = soft_now
            wanted = min(wanted, max(1, (soft - FILES_IN_RESERVE) // FILES_PER_PAGE))
        return wanted

    def listen(self) -> None:
        # Jupyter warns, with the address, of every refused request.
        logging.getLogger("tornado.general").setLevel(logging.ERROR)
        self.ioloop = IOLoop.current()
        HTTPServer(self.app, xheaders=True, max_body_size=2**16).add_sockets(self.sockets)
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(getattr(signal, name), self._on_signal)
        self.ioloop.add_callback(self._open)
        try:
            self.ioloop.start()
        finally:
            self.stop()

    def _open(self) -> None:
        PeriodicCallback(self.room.sweep, 1000).start()
        self.room.kernels.keep_spares()
        gc.freeze()  # or every visitor would wait while Voila's imports are scanned
        here = self.options.link(f"http://127.0.0.1:{self.port}")
        lines = [f"Stochastic sandbox is at {here}"]
        links = self.options.join_links(self.port)
        lines += [f"Others join at {link}" for link in links]
        if links or self.room.capacity < self.options.max_pages:
            lines += [f"There is room for {self.room.capacity} open pages."]
        print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
        if self.options.browser:
            threading.Thread(target=webbrowser.open, args=(here,), daemon=True).start()

    def _on_signal(self, sig: int, frame: Any) -> None:
        asyncio.get_event_loop().call_soon_threadsafe(IOLoop.current().stop)

    def stop(self) -> None:
        try:
            self.ioloop.run_sync(self.room.close, timeout=10)
        finally:
            shutil.rmtree(self.connection_dir, ignore_errors=True)
