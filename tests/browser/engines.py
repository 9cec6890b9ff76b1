"""Firefox and WebKit under WebDriver. Playwright drives only its own builds of them."""

import os
import socket
import subprocess
from contextlib import contextmanager

from selenium import webdriver

PROGRAMS = {
    "firefox": {"browser": ["firefox-esr", "firefox"], "driver": ["geckodriver"]},
    "webkit": {"driver": ["WebKitWebDriver"], "screen": ["Xvfb"]},
}


@contextmanager
def dead_end():
    """A loopback port that refuses everything. As a browser's proxy, it keeps the browser in."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def firefox(home, browser, driver):
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    with dead_end() as port:
        preferences = {
            "browser.download.folderList": 2,
            "browser.download.dir": str(home / "Downloads"),
            "browser.download.alwaysOpenPanel": False,
            "network.proxy.type": 1,  # loopback addresses never use a proxy
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": port,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": port,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
        }
        for name, value in preferences.items():
            options.set_preference(name, value)
        # Given a driver's path, Selenium downloads nothing and reports nothing.
        service = webdriver.FirefoxService(driver, env=environment(home))
        with webdriver.Firefox(options, service) as running:
            yield running


@contextmanager
def webkit(home, driver, screen):
    with dead_end() as port, virtual_screen(screen) as display:
        options = webdriver.WebKitGTKOptions()
        options.set_capability(
            "proxy",
            {
                "proxyType": "manual",
                "httpProxy": f"127.0.0.1:{port}",
                "sslProxy": f"127.0.0.1:{port}",
                "noProxy": ["127.0.0.1"],
            },
        )
        settings = environment(
            home, DISPLAY=display, GDK_BACKEND="x11", WEBKIT_DISABLE_COMPOSITING_MODE="1"
        )
        service = webdriver.WebKitGTKService(driver, env=settings)
        with webdriver.WebKitGTK(options, service) as running:
            yield running


def environment(home, **more):
    """A home of the browser's own, with a folder for downloads."""
    for folder in "Downloads", ".config":
        (home / folder).mkdir()
    (home / ".config" / "user-dirs.dirs").write_text('XDG_DOWNLOAD_DIR="$HOME/Downloads"\n')
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return {**kept, "HOME": str(home), **more}


@contextmanager
def virtual_screen(program):
    command = [program, "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


ENGINES = {"firefox": firefox, "webkit": webkit}
