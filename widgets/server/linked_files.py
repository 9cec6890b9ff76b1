"""The data files of a folder that its notebooks' prose links to. No others are served."""

import posixpath
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from widgets.server.catalogue import Page
from widgets.server.prose import markdown

DATA_FILES = r"[^.][^\0]*\.(?i:csv|tsv|txt|dat|xlsx?|ods|dta|parquet|pdf)"


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paths: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        try:
            address = urlsplit(dict(attrs).get("href") or "")
        except ValueError:  # no address at all, so none of ours
            return
        if tag == "a" and not (address.scheme or address.netloc):
            self.paths.add(posixpath.normpath(unquote(address.path)))


def linked_paths(pages: list[Page]) -> set[str]:
    """Where the links that a reader can see lead, so not those in code or in a comment."""
    found: set[str] = set()
    for cell in (cell for page in pages for cell in page.notebook.cells):
        if cell.cell_type == "markdown":
            links = _Links()
            links.feed(markdown(cell.source, cell.get("attachments")))
            found |= links.paths
    return found
