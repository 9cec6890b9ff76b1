"""Scripts, styles and fonts: named by their content, compressed once and cached for ever."""

import gzip
import hashlib
from collections import OrderedDict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from tornado import web

from widgets.bundling import bundle
from widgets.server.access import Guarded

STATIC = Path(__file__).with_name("static")
MOST_KEPT = 256
TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}


class Assets:
    """A store under one path. The least recently wanted are dropped past `MOST_KEPT`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.compressed: OrderedDict[str, bytes] = OrderedDict()

    def address(self, content: bytes, name: str) -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:12]}-{name}"
        if name not in self.compressed:
            self.compressed[name] = gzip.compress(content, compresslevel=6)
        self.compressed.move_to_end(name)
        if len(self.compressed) > MOST_KEPT:
            self.compressed.popitem(last=False)
        return self.path + name


class PackageAssets(Assets):
    """The template's own files, and matplotlib's fonts for machines with none for mathematics."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.font = cache(self._font)

    def file(self, name: str) -> str:
        return self.address((STATIC / name).read_bytes(), name)

    def module(self, name: str) -> str:
        return self.address(bundle(STATIC / name).encode(), name)

    def _font(self, name: str) -> str:
        matplotlib = find_spec("matplotlib")  # found without the cost of importing it
        assert matplotlib and matplotlib.origin
        path = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf" / name
        # Debian's build keeps its fonts elsewhere; the browser's own then serve.
        return self.address(path.read_bytes(), name) if path.exists() else ""


class PublicAsset(web.RequestHandler):
    def initialize(self, assets: Assets) -> None:
        self.assets = assets

    def get(self, name: str) -> None:
        content = self.assets.compressed.get(name)
        if content is None:
            raise web.HTTPError(404)
        self.set_header("Content-Type", TYPES[Path(name).suffix])
        self.set_header("Cache-Control", "private, max-age=31536000, immutable")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.finish(content)
        else:
            self.finish(gzip.decompress(content))


class WidgetAsset(Guarded, PublicAsset):
    """A widget's code may come from the lesson folder, so it needs the token."""
