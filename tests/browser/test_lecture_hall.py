"""Links, lecture mode, pinning, hidden theory and downloads, which every page shares."""

import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser.pages import chart, control, marks_of, press, settle, type_in, value_of, visit
from tests.browser.test_tools import downloaded


def picture(page):
    return chart(page, "ACF").locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_link_restores_the_picture_and_a_damaged_one_says_so(site, new_page):
    page = visit(new_page(permissions=["clipboard-read", "clipboard-write"]), site.url("explorer"))
    press(page, "New sample")
    press(page, "Pin")
    type_in(page, "phi1", -0.4)
    press(page, "Copy link")
    link = page.evaluate("navigator.clipboard.readText()")
    other = visit(new_page(), link)
    other.get_by_text("Faint: φ₁ = 0.9").wait_for()
    settle(other)
    assert marks_of(other, "Paths") == marks_of(page, "Paths")
    for damaged in link[:-20], link.replace("explorer.n=250", "explorer.n=1e9"):
        broken = visit(new_page(), damaged)
        assert "damaged" in broken.locator(".xp-message").inner_text()
        assert value_of(broken, "phi1") == 0.9


def test_a_link_of_version_1_opens(site, page):
    state = "process=ARMA&p=1&q=1&phi1=0.5&theta1=-0.25&n=80&seed=7&view=differences&_theory=false"
    visit(page, site.url(f"explorer#explorer.{state.replace('&', '&explorer.')}&v=1"))
    assert not page.locator(".xp-message").inner_text()
    assert [value_of(page, name) for name in ("phi1", "theta1", "n")] == [0.5, -0.25, 80]


def test_theory_hides_and_play_sweeps(site, page):
    visit(page, site.url("explorer"))
    before = picture(page)
    press(page, "Hide theory")
    assert picture(page) != before and not page.get_by_text("Shocks fade").is_visible()
    press(page, "Reveal theory")
    assert page.get_by_text("Shocks fade").is_visible()
    control(page, "phi1").get_by_role("button").click()
    page.wait_for_function("document.querySelector('.xp-live').experiment.active.phi1 > 1")


def test_keys_step_through_presets_and_experiments_in_a_lecture(site, page):
    visit(page, site.url("04-autoregression"))
    press(page, "Lecture mode")
    shown = page.locator("dialog .xp-live")
    first = shown.get_attribute("data-experiment")
    assert shown.bounding_box()["width"] == 1366 and "Predict" in shown.inner_text()
    page.keyboard.press("PageDown")
    assert "Predict" not in shown.inner_text()
    page.keyboard.press("ArrowDown")
    assert shown.get_attribute("data-experiment") != first
    page.keyboard.press("Escape")
    shown.wait_for(state="detached")


def test_a_chart_downloads_as_pictures_and_data_and_the_script_is_shown(site, page):
    visit(page, site.url("explorer"))
    found = {}
    for kind in "PNG", "SVG", "PDF", "CSV":
        chart(page, "ACF").locator("summary").click()
        found[kind] = downloaded(page, chart(page, "ACF").get_by_role("button", name=kind).click)
    assert found["PNG"][1:4] == b"PNG" and b"<svg" in found["SVG"] and found["PDF"][:4] == b"%PDF"
    data = pd.read_csv(io.BytesIO(found["CSV"]), dtype=str)
    assert list(map(float, data[data.series == "sample"].y)) == marks_of(page, "ACF")["sample"]["y"]
    press(page, "Show the Python")
    page.get_by_text("process=sb.AR(phi=0.9)").wait_for()


def test_stepping_back_hides_the_answer_and_a_copied_link_opens_at_its_experiment(site, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(page, site.url("03-random-walks"))
    market = page.get_by_role("region", name="Find the real market")
    market.get_by_role("button", name="Lecture mode").click()
    for key, revealed in ("PageDown", True), ("PageUp", False):
        page.keyboard.press(key)
        settle(page)
        assert ("S&P 500" in market.locator(".xp-stage").inner_text()) == revealed
        assert ("Predict" in market.inner_text()) != revealed
    page.keyboard.press("Escape")
    market.get_by_role("button", name="Copy link").click()
    other = visit(new_page(), page.evaluate("navigator.clipboard.readText()"))
    expect(other.get_by_role("region", name="Find the real market")).to_be_in_viewport(ratio=0.9)
    assert "damaged" not in other.inner_text("body")


# Safari gives the focus not to a pressed button, but to the nearest thing around it that takes it.
AS_IN_SAFARI = """addEventListener("mousedown", (event) => {
  const button = event.target.closest("button");
  if (!button || event.defaultPrevented) return;
  event.preventDefault();
  const around = button.parentNode.closest("[tabindex]");
  around ? around.focus() : document.activeElement.blur();
})"""


def test_the_download_menu_works_in_a_lecture_where_buttons_take_no_focus(site, page):
    page.add_init_script(AS_IN_SAFARI)
    visit(page, site.url("explorer"))
    press(page, "Lecture mode")
    page.wait_for_function("document.fullscreenElement")
    menu = chart(page, "ACF").locator("details")
    menu.locator("summary").click()
    assert b"<svg" in downloaded(page, menu.get_by_role("button", name="SVG").click)
    page.keyboard.press("t")
    expect(page.get_by_role("button", name="Reveal theory")).to_be_visible()

    for leave in page.locator(".xp-keys").click, lambda: page.keyboard.press("Shift+Tab"):
        menu.locator("summary").click()
        expect(menu).to_have_attribute("open", "")
        leave()
        expect(menu).not_to_have_attribute("open", "")
