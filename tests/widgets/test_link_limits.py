import pytest

from tests.widgets.visitor import Visitor, assert_presentable
from widgets import explorer
from widgets.session import DAMAGED_LINK


@pytest.mark.parametrize("name", ["intercept", "slope"])
def test_a_link_with_an_outsize_level_opens_the_defaults_and_says_so(name):
    visitor = Visitor(explorer)
    reply = visitor.ask("frame", state={"process": "Trend", name: 1e308}, link=True)
    assert reply["notice"] == DAMAGED_LINK and "error" not in reply
    assert_presentable(visitor.session.shown)
