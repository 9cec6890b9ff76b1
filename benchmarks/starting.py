"""How long things take to start: imports, short scripts, and the very first run."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, command_time, script_time
from benchmarks.serving import SANDBOX, chromium, running, serving, until_quiet
from tests.browser.pages import visit

OURS = "import sandbox as sb; print(sb.Study([sb.RandomWalk()], [sb.ADF()], 250).run().table())"
THEIRS = """
import numpy as np
from statsmodels.tsa.stattools import adfuller
rng = np.random.default_rng(1)
print(np.mean([adfuller(rng.standard_normal(250).cumsum())[1] < 0.05 for _ in range(100)]))
"""


def measure() -> Iterator[Row]:
    yield Row("import sandbox", script_time("import sandbox"), limit=1)
    yield Row("sandbox --help", command_time("--help"), limit=1)
    peer = "statsmodels' script of 100"
    yield Row(
        "A script of 10,000 ADF replications",
        script_time(OURS),
        {peer: script_time(THEIRS)},
        {peer: 1},
    )
    with tempfile.TemporaryDirectory() as cache, chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(180_000)
        for run, limit in ("the very first run", 30), ("a later run", float("inf")):
            start = time.perf_counter()
            with running(
                [*SANDBOX, "serve", "--no-browser", "--port", "0"], NUMBA_CACHE_DIR=cache
            ) as site:
                visit(page, site.url("explorer"))
                seconds = time.perf_counter() - start
                page.goto("about:blank")
                until_quiet(site)
                note = "compiles" if "Compiling" in site.output() else "compiles nothing"
            yield Row(
                f"sandbox serve until a usable Explorer, {run}", seconds, limit=limit, note=note
            )
    yield from without_forking()


def without_forking() -> Iterator[Row]:
    """From an empty cache, as on Windows and macOS: left alone once, then page after page."""
    with (
        tempfile.TemporaryDirectory() as cache,
        chromium() as browser,
        serving("--no-fork", NUMBA_CACHE_DIR=cache) as site,
    ):
        page, start, times = browser.new_page(), time.perf_counter(), []
        until_quiet(site)
        yield Row("--no-fork, until all is compiled and loaded", time.perf_counter() - start)
        compiled = set(Path(cache).rglob("*.nbc"))
        for name in "explorer#explorer.view=fit&v=1", "your-data", "13-estimation", "15-case-study":
            start = time.perf_counter()
            page.goto(site.url(name))
            page.wait_for_selector(".xp-chart[data-frame]")
            times.append(time.perf_counter() - start)
            until_quiet(site)
        note = f"{len(set(Path(cache).rglob('*.nbc')) - compiled)} more functions compiled"
        yield Row("--no-fork, the slowest of the next pages", max(times), limit=1.5, note=note)
