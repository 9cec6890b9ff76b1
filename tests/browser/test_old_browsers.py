"""Chromium with features taken away stands in for the browsers that lack them."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.pages import control, value_of

MANUAL = Path(__file__).parents[2] / "docs" / "teaching.md"
OLDEST = "Chrome or Edge 109, Firefox 101, Safari 15.4 or iOS 15.4"
# Each is missing from one of the oldest browsers.
WITHOUT_NEWER_FEATURES = """
for (const name in Element.prototype) if (name.startsWith("aria")) delete Element.prototype[name];
delete URLSearchParams.prototype.size;
delete AbortSignal.timeout;
delete Element.prototype.requestFullscreen;
"""


@pytest.mark.parametrize(
    "ageing", ["delete MathMLElement", "delete HTMLDialogElement", "CSS.supports = () => false"]
)
def test_a_browser_too_old_is_told_so_in_the_manuals_words(site, page, ageing):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.add_init_script(ageing)
    page.goto(site.url("02-white-noise"), wait_until="networkidle")
    expect(page.get_by_role("alert")).to_contain_text(
        f"too old for the experiments. They need {OLDEST}"
    )
    assert "Starting" not in page.inner_text("body") and not sockets
    assert OLDEST in " ".join(MANUAL.read_text("utf-8").split())


def test_a_browser_without_javascript_is_told_so(site, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(site.url("explorer"))
    assert "need JavaScript" in page.inner_text("main")
    assert not page.locator("#sb-status").is_visible()


def test_the_oldest_browsers_get_labels_links_and_lectures(site, page):
    page.add_init_script(WITHOUT_NEWER_FEATURES)
    page.goto(site.url("explorer#explorer.phi1=0.5"))
    page.wait_for_selector(".xp-live[aria-busy=false]")
    assert "too old" not in page.inner_text("body")
    assert "damaged" in page.locator(".xp-message").inner_text()
    assert value_of(page, "phi1") == 0.9
    expect(control(page, "phi1").get_by_role("slider")).to_have_attribute("aria-valuetext", "0.9")
    expect(page.get_by_role("img", name="Inverse roots")).to_be_visible()
    page.get_by_role("button", name="Lecture mode").click()
    page.keyboard.press("p")
    expect(page.get_by_role("button", name="Pin", pressed=True)).to_be_visible()
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 3_600_000; }")
    page.wait_for_selector("#sb-status[data-state=back]")
