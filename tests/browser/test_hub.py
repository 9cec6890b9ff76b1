"""Pages behind the real jupyter-server-proxy, set up as for JupyterHub and Binder."""

import json
import os
import socket
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.serving import running
from tests.browser.test_server import TOKEN, expect_same_state_from_a_new_kernel, set_amount
from tests.server.course import write_course
from tests.server.visiting import wait_until_ended

CONFIG = Path(__file__).parents[2] / "binder" / "jupyter_server_config.py"
LONGER_THAN_ANY_BEAT = 17  # seconds; pings come every 15


@contextmanager
def jupyter(folder, *words):
    """A user's Jupyter server, whose `sandbox serve` is given the test course and `words`."""
    words = [str(write_course(folder / "course")), *words]
    added = f"c.ServerProxy.servers['sandbox']['command'] += {words!r}\n"
    (folder / CONFIG.name).write_text(CONFIG.read_text("utf-8") + added, "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", "--ServerApp.base_url=/user/ada/", f"--notebook-dir={folder}"]
    with running(
        command,
        JUPYTER_TOKEN=TOKEN,
        JUPYTER_CONFIG_DIR=str(folder),
        JUPYTER_RUNTIME_DIR=str(folder),
        PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
    ) as site:
        site.home = f"http://127.0.0.1:{port}/user/ada/"
        yield site


@pytest.fixture(scope="module")
def hub(browser, tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("hub")) as site:
        yield site


def open_page(site, page, name):
    page.context.request.get(site.url(f"api/me?token={TOKEN}"))  # earns Jupyter's cookie
    page.goto(site.url(f"sandbox/{name}"))
    return page


def last_activity(site):
    """What the Jupyter server reports to a hub."""
    with build_opener(ProxyHandler({})).open(site.url(f"api/status?token={TOKEN}")) as answer:
        return json.load(answer)["last_activity"]


def until_inactive(site, page, seconds):
    """Waits until the last activity has stood still for so long, and returns it."""
    deadline = time.monotonic() + 45 + seconds
    seen, since = last_activity(site), time.monotonic()
    while time.monotonic() - since < seconds:
        assert time.monotonic() < deadline, "the server never looks idle"
        page.wait_for_timeout(500)
        if (now := last_activity(site)) != seen:
            seen, since = now, time.monotonic()
    return seen


def test_unused_pages_look_idle_yet_notice_what_befell_their_connections(hub, new_page):
    stock = open_page(hub, new_page(), "3-stock")
    expect(stock.get_by_text("area 4")).to_be_visible()
    healthy, killed, silenced = (open_page(hub, new_page(), "tool") for _ in range(3))
    pids = {page: set_amount(page, 2) for page in (healthy, killed, silenced)}
    idle_since = until_inactive(hub, healthy, LONGER_THAN_ANY_BEAT)

    assert set_amount(healthy, 3) == pids[healthy]
    assert last_activity(hub) > idle_since
    stock.get_by_role("slider").press("ArrowRight")
    expect(stock.get_by_text("area 9")).to_be_visible()

    psutil.Process(pids[killed]).kill()
    expect(killed.locator("#sb-status")).to_contain_text("resting")
    killed.keyboard.press("Shift")
    expect_same_state_from_a_new_kernel(killed, pids[killed], 2)

    # A stopped proxy closes nothing and passes nothing on, like a network that has gone.
    proxy = psutil.Process(hub.process.pid)
    proxy.suspend()
    try:
        silenced.keyboard.press("Shift")
        expect(silenced.locator("#sb-status")).to_contain_text("Connection lost", timeout=10_000)
    finally:
        proxy.resume()
    expect_same_state_from_a_new_kernel(silenced, pids[silenced], 2)
    assert set_amount(healthy, 4) == pids[healthy]


def test_pages_put_to_rest_stay_at_rest_until_they_are_used(new_page, tmp_path):
    with jupyter(tmp_path, "--idle-minutes", "0.1") as site:
        stock = open_page(site, new_page(), "3-stock")
        expect(stock.get_by_text("area 4")).to_be_visible()
        page = open_page(site, new_page(), "tool")
        pid = set_amount(page, 5)
        expect(page.locator("#sb-status")).to_contain_text("resting")
        wait_until_ended(pid)
        until_inactive(site, page, 8)
        expect(page.locator("#sb-status")).to_contain_text("resting")

        page.locator("h1").click()
        expect_same_state_from_a_new_kernel(page, pid, 5)
        with stock.expect_navigation():
            stock.locator("h1").click()
        expect(stock.get_by_text("area 4")).to_be_visible()
        for tab in page, stock:
            tab.close()
    stock.errors[:] = [error for error in stock.errors if "404" not in error]
