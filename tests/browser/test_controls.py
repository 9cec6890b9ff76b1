"""Typing, catching drags, readouts and downloads, as a visitor meets them."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.pages import chart, control, place_of, press, settle, type_in, value_of, visit
from tests.browser.test_tools import downloaded, drag

ON_SCREEN = """node => node.closest('.xp-live').experiment.stage.views.find(v => v.node === node)
  .marks.filter(mark => mark.y).map(mark => [mark.label, [...mark.y]])"""


@pytest.fixture
def explorer(site, page):
    return visit(page, site.url("explorer"))


def test_a_typed_number_never_becomes_another_without_a_word(explorer):
    for name, typed, value, remark in [
        ("phi1", "1,005", 1.005, "“1,005” was read as 1.005."),
        ("phi1", "0,125", 0.125, ""),
        ("phi1", "3,005", 0.125, "“3,005” could be 3.005 or 3005. Type it without a comma."),
        ("phi1", "0x10", 0.125, "“0x10” is not a number."),
        ("phi1", "-1e-1", -0.1, ""),
        ("sigma", "2", 2, ""),
        ("sigma", "0", 2, "It must be above 0, so “0” was not used."),
        ("n", "1,005", 1005, ""),
        ("n", "1.005", 20, "It goes from 20 to 2500, so “1.005” became 20."),
        ("n", "99.6", 100, "It is a whole number, so “99.6” became 100."),
        ("seed", "9,007,199,254,740,991", 2**53 - 1, ""),
    ]:
        type_in(explorer, name, typed)
        assert value_of(explorer, name) == value, typed
        assert control(explorer, name).get_by_role("alert").text_content() == remark
    type_in(explorer, "phi1", -0.123456789)
    for name in "seed", "phi1":
        box = control(explorer, name).locator("[type=text]")
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth"), name
    assert explorer.locator(".xp-panel").evaluate("node => node.scrollWidth <= node.clientWidth")


def test_drags_catch_at_the_unit_root_and_keys_do_not(explorer):
    slider = control(explorer, "phi1").locator("[type=range]")
    box, seen = slider.bounding_box(), []
    start, y = box["x"] + 8 + (box["width"] - 16) * 2.9 / 4, box["y"] + box["height"] / 2
    explorer.mouse.move(start, y)
    explorer.mouse.down()
    for pixels in range(2, 20, 2):
        explorer.mouse.move(start + pixels, y)
        settle(explorer)
        seen.append(value_of(explorer, "phi1"))
    explorer.mouse.up()
    assert seen == sorted(seen) and seen.count(1) >= 2
    assert any(0.9 < value < 1 for value in seen) and seen[-1] > 1
    type_in(explorer, "phi1", 1)
    slider.press("ArrowLeft")
    settle(explorer)
    assert value_of(explorer, "phi1") == 0.99

    drag(explorer, "Inverse roots", (0.99, 0), (-1.03, 0))
    settle(explorer)
    assert value_of(explorer, "phi1") == -1
    press(explorer, "Cycles")
    drag(explorer, "triangle", (1.5, -0.85), (-4, 2))
    settle(explorer)
    assert [value_of(explorer, "phi1"), value_of(explorer, "phi2")] == [-2, 1.2]
    drag(explorer, "triangle", (-2, 1.2), (0.5, 0.53))
    settle(explorer)
    phi1, phi2 = value_of(explorer, "phi1"), value_of(explorer, "phi2")
    assert phi1 + phi2 == pytest.approx(1, abs=1e-12)
    explorer.mouse.move(*place_of(explorer, "triangle", -1, 0))
    assert chart(explorer, "triangle").locator(".xp-tip").inner_text() == f"φ₁ = {phi1}\nφ₂: {phi2}"


def test_a_download_holds_the_pins_and_no_hidden_theory_and_escape_closes_its_menu(explorer):
    press(explorer, "Pin")
    type_in(explorer, "phi1", 0.3)
    press(explorer, "Hide theory")
    acf = chart(explorer, "ACF")
    opener, item = acf.locator("summary"), acf.get_by_role("button", name="Data (CSV)")
    opener.click()
    item.focus()
    explorer.keyboard.press("Escape")
    expect(item).to_be_hidden()
    expect(opener).to_be_focused()

    opener.click()
    rows = list(csv.DictReader(io.StringIO(downloaded(explorer, item.click).decode("utf-8-sig"))))
    expect(opener).to_be_focused()
    found = {}
    for row in (row for row in rows if row["y"]):
        found.setdefault(row["series"], []).append(float(row["y"]))
    assert found == dict(acf.evaluate(ON_SCREEN)) and list(found) == ["pinned sample", "sample"]

    press(explorer, "Lecture mode")
    opener.click()
    explorer.keyboard.press("Escape")
    expect(item).to_be_hidden()
    expect(explorer.locator(".xp-lecture summary:focus")).to_have_count(1)


def test_the_readout_says_whose_size_it_gives(site, page):
    state = "size_and_power.tests=%5B%22adf%22,%22kpss%22%5D&size_and_power.replications=1000"
    visit(page, site.url(f"size-and-power#{state}&v=1"))
    page.mouse.move(*place_of(page, "against φ₁", 1, 0.5))
    lines = chart(page, "against φ₁").locator(".xp-tip").inner_text().splitlines()
    assert [line.partition(": ")[0] for line in lines] == ["φ₁ = 1", "ADF, size", "KPSS, power"]
