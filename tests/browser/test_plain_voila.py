"""A lesson under stock Voila, with none of our server."""

import socket
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import lessons
from benchmarks.serving import running
from lessons.testing_for_a_unit_root import augmented
from tests.browser.pages import value_of, visit

LESSON = Path(lessons.__file__).with_name("09-testing-for-a-unit-root.ipynb")


@pytest.fixture
def voila(browser):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    # The hub's tests need this installed, and its JupyterLab extension fails in Voila.
    options.append("--VoilaConfiguration.extension_denylist=@jupyterhub/jupyter-server-proxy")
    with running([sys.executable, "-m", "voila", str(LESSON), *options]) as site:
        yield site


def test_sliders_monte_carlo_mathematics_and_links_work(voila, browser):
    # Not the `page` fixture: Voila's own template asks a CDN for icons, and fails to get them.
    with browser.new_context() as context:
        context.set_default_timeout(90_000)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        visit(page, voila.url("#augmented.lags=2&v=1"))
        experiment = page.locator("[data-experiment=augmented]")
        assert value_of(experiment, "lags") == 2
        experiment.locator("[data-control=phi] [type=range]").press("ArrowLeft")
        finished = augmented.run(phi=-0.05, lags=2)[-1].text
        assert "20,000" in finished
        expect(experiment.locator(".xp-text")).to_have_text(finished, timeout=60_000)
        page.wait_for_url(lambda url: "augmented.phi=-0.05" in url)
        page.locator("mjx-container").first.wait_for()
        assert "$" not in page.inner_text("body") and not errors
