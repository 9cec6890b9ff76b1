"""A bundle does what the browser does with the same files as ordinary modules."""

import pytest

from widgets.bundling import bundle
from widgets.live import STATIC

SOURCES = {
    "main.js": """import { Early, soon } from "./a.js";
import { late } from "./z.js";
import { ran } from "./shared.js";
const own = "main";
export default {
  report: async () => [own, new Early().own, await soon(), late(), ran],
};
ran.push(own);
""",
    "a.js": """import { ran } from "./shared.js";
const own = "a";
ran.push(own);
export class Early {
  own = own;
}
export async function soon() {
  return [typeof late, typeof unused];
}
""",
    "z.js": """import { ran } from "./shared.js";
const own = "z";
ran.push(own);
export function late() {
  return own;
}
""",
    "shared.js": 'export const ran = ["shared"];\n',
    "unused.js": 'export const unused = 1;\nthrow new Error("never imported");\n',
}


@pytest.fixture
def with_modules(page):
    """Opens an empty page beside a folder's modules, and the bundle of one of them."""

    def open_beside(entry):
        def answer(route):
            name = route.request.url.rpartition("/")[2]
            if not name.endswith(".js"):
                return route.fulfill(body="", content_type="text/html")
            text = bundle(entry) if name == "bundle.js" else entry.with_name(name).read_bytes()
            return route.fulfill(body=text, content_type="text/javascript")

        page.route("**/*", answer)
        page.goto("http://127.0.0.1/")  # every request is answered above
        return page

    return open_beside


def test_scopes_and_order_are_those_of_ordinary_modules(with_modules, tmp_path):
    for name, source in SOURCES.items():
        (tmp_path / name).write_text(source, "utf-8")
    page = with_modules(tmp_path / "main.js")
    report = "async name => (await import(name)).default.report()"
    expected = ["main", "a", ["undefined", "undefined"], "z", ["shared", "a", "z", "main"]]
    assert page.evaluate(report, "/main.js") == page.evaluate(report, "/bundle.js") == expected


def test_the_widgets_sources_are_ordinary_modules(with_modules):
    page = with_modules(STATIC / "live.js")
    offered = "async name => Object.keys((await import(name)).default)"
    assert page.evaluate(offered, "/live.js") == page.evaluate(offered, "/bundle.js") == ["render"]
