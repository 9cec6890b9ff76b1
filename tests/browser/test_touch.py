"""A phone's fingers and keyboards, with touches made by Chromium's own input pipeline."""

from itertools import pairwise

import numpy as np
import pytest

from tests.browser.pages import chart, control, place_of, settle, type_in, value_of, visit

SCROLLED = "scrollY + document.querySelector('.xp-panel').scrollTop"


@pytest.fixture
def phone(site, new_page):
    page = new_page(viewport={"width": 375, "height": 740}, has_touch=True, is_mobile=True)
    return visit(page, site.url("explorer"))


def swipe(page, *corners):
    """Puts a finger on the first point, moves it through the others, and lifts it at rest."""
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    touch("touchStart", corners[0])
    for start, end in pairwise(corners):
        for point in np.linspace(start, end, 11)[1:].tolist():
            touch("touchMove", point)
    page.wait_for_timeout(150)  # or the page would coast on
    touch("touchEnd")
    settle(page)


def on_slider(page, name, value):
    slider = control(page, name).locator("[type=range]")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    low, high = (float(slider.get_attribute(end)) for end in ("min", "max"))
    across = 8 + (box["width"] - 16) * (value - low) / (high - low)
    return box["x"] + across, box["y"] + box["height"] / 2


@pytest.mark.parametrize("under_the_finger", [-0.5, 0.9], ids=["track", "thumb"])
def test_a_swipe_from_a_slider_scrolls_and_asks_for_nothing(phone, under_the_finger):
    x, y = on_slider(phone, "phi1", under_the_finger)
    requests = "document.querySelector('.xp-live').experiment.connection.count"
    scrolled, asked = phone.evaluate(SCROLLED), phone.evaluate(requests)
    swipe(phone, (x, y), (x + 15, y - 100))
    assert phone.evaluate(SCROLLED) > scrolled + 50
    assert (value_of(phone, "phi1"), phone.evaluate(requests)) == (0.9, asked)
    assert control(phone, "phi1").locator("[type=range]").input_value() == "0.9"


def test_a_scroll_that_sets_off_sideways_leaves_the_value_as_it_was(phone):
    type_in(phone, "phi1", 0.123)
    x, y = on_slider(phone, "phi1", -0.5)
    scrolled = phone.evaluate(SCROLLED)
    swipe(phone, (x, y), (x + 10, y), (x + 10, y - 150))
    assert phone.evaluate(SCROLLED) > scrolled + 50
    assert value_of(phone, "phi1") == 0.123


def test_a_tap_a_sideways_drag_and_a_mouse_all_move_a_slider(phone):
    def shows(value):
        phone.wait_for_function(
            "to => Math.abs(document.querySelector('.xp-live').experiment.active.phi1 - to) < 0.02",
            arg=value,
        )

    phone.touchscreen.tap(*on_slider(phone, "phi1", -0.5))
    shows(-0.5)
    start, (x, y) = on_slider(phone, "phi1", -0.5), on_slider(phone, "phi1", 0.4)
    scrolled = phone.evaluate(SCROLLED)
    swipe(phone, start, (x, y - 30))
    shows(0.4)
    assert phone.evaluate(SCROLLED) == scrolled

    phone.mouse.move(*on_slider(phone, "phi1", 0))
    phone.mouse.down()
    shows(0)
    phone.mouse.move(*on_slider(phone, "phi1", -0.8), steps=3)
    phone.mouse.up()
    shows(-0.8)
    before = value_of(phone, "phi1")
    phone.keyboard.press("ArrowRight")
    settle(phone)
    assert value_of(phone, "phi1") == pytest.approx(before + 0.01)


def test_a_swipe_on_the_roots_scrolls_unless_it_starts_on_one(phone):
    chart(phone, "Inverse roots").evaluate("node => node.scrollIntoView({ block: 'end' })")
    scrolled = phone.evaluate(SCROLLED)
    swipe(
        phone, *(place_of(phone, "Inverse roots", *at) for at in [(0.9, 0), (0.9, 0.6), (0.3, 0)])
    )
    assert value_of(phone, "phi1") == pytest.approx(0.3, abs=0.03)
    assert phone.evaluate(SCROLLED) == scrolled

    dragged = value_of(phone, "phi1")
    x, y = place_of(phone, "Inverse roots", -0.6, -0.5)
    swipe(phone, (x, y), (x, y - 100))
    assert phone.evaluate(SCROLLED) > scrolled + 50
    assert value_of(phone, "phi1") == dragged


def test_a_box_that_takes_a_minus_asks_for_a_keyboard_with_one(phone):
    signed, positive = (control(phone, name).locator("[type=text]") for name in ("phi1", "n"))
    assert signed.get_attribute("inputmode") == "text"
    assert positive.get_attribute("inputmode") == "decimal"
    assert signed.evaluate("box => getComputedStyle(box).fontSize") == "16px"
    for typed, meant in ("-0.1", -0.1), ("−0,2", -0.2), ("–0.3", -0.3):
        type_in(phone, "phi1", typed)
        assert value_of(phone, "phi1") == meant
