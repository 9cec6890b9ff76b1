"""When kernels start and end, and how the server itself does."""

import asyncio
import os
import re
import signal
import sys

import psutil
import pytest

from benchmarks.serving import serving
from tests.server.visiting import ask, asynchronous, closing_code, visitor_of, wait_until_ended
from widgets.server.visits import PAGES_PER_BROWSER, Ending

forking = pytest.mark.skipif(sys.platform != "linux", reason="kernels are forked on Linux")

# A warm-up that is still under way when the first spare kernel is forked.
SLOW_WARM_UP = """
import os, time, psutil, widgets

def warm_up():
    while not (spares := psutil.Process().children()):
        time.sleep(0.01)
        yield
    os.environ["WARM"] = "yes"
    print(f"cold spare {spares[0].pid}.", flush=True)

widgets.warm_up = warm_up
"""


@asynchronous
async def test_each_visitor_has_a_kernel_and_random_state_of_their_own(classroom):
    visitors = [await visitor_of(classroom).open("tool") for _ in range(3)]
    answers = [await ask(visitor) for visitor in visitors]
    assert len({answer["pid"] for answer in answers}) == 3
    assert len({draw for answer in answers for draw in answer["draws"]}) == 6
    for visitor in visitors:
        visitor.close()
    await asyncio.to_thread(wait_until_ended, *(answer["pid"] for answer in answers))


@asynchronous
async def test_a_killed_kernel_closes_only_its_own_page(classroom):
    unlucky, other = [await visitor_of(classroom).open("tool") for _ in range(2)]
    psutil.Process((await ask(unlucky))["pid"]).kill()
    assert await closing_code(unlucky) == Ending.LOST
    assert (await ask(other, amount=2))["square"] == 4
    other.close()


@asynchronous
async def test_one_browser_cannot_fill_the_room(classroom):
    first = await visitor_of(classroom).open("tool")
    tabs = [visitor_of(classroom) for _ in range(PAGES_PER_BROWSER)]
    for tab in tabs:
        tab.headers = first.headers
        await tab.open("tool")
    assert await closing_code(first) == Ending.RESTING
    assert (await ask(tabs[0], amount=2))["square"] == 4
    for tab in tabs:
        tab.close()


@forking
@asynchronous
async def test_a_spare_kernel_forked_too_early_is_replaced_by_a_warm_one(course, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SLOW_WARM_UP)
    with serving(course, PYTHONPATH=str(tmp_path)) as site:
        while not (cold := re.search(r"cold spare (\d+)\.", site.output())):
            await asyncio.sleep(0.05)
        wait_until_ended(int(cold[1]))
        visitor = await visitor_of(site).open("tool")
        assert (await ask(visitor))["environment"]["WARM"] == "yes"
        visitor.close()


@forking
@asynchronous
async def test_a_small_room_fills_recovers_its_forker_and_leaves_nothing_at_ctrl_c(course):
    # These limits on open files leave room for two pages, and only if the soft one is raised.
    with serving(course, ulimit=["-Sn 64", "-Hn 125"]) as site:
        server = psutil.Process(site.process.pid)
        assert {link.laddr.ip for link in server.net_connections() if link.status == "LISTEN"} == {
            "127.0.0.1"
        }
        assert "There is room for 2 open pages." in site.output()
        first, second = [await visitor_of(site).open("tool") for _ in range(2)]
        refused = await visitor_of(site).get("tool")
        assert refused.code == 503
        assert b"The room is full" in refused.body
        assert (await ask(first, amount=3))["square"] == 9

        (forker,) = server.children()
        assert psutil.Process((await ask(second))["pid"]).ppid() == forker.pid
        forker.kill()
        assert [await closing_code(first), await closing_code(second)] == [Ending.LOST] * 2
        third = await visitor_of(site).open("tool")
        assert (await ask(third, amount=4))["square"] == 16

        started = [process.pid for process in site.descendants()]
        os.killpg(site.process.pid, signal.SIGINT)
        assert site.process.wait(60) == 0
        wait_until_ended(*started)
        assert "KeyboardInterrupt" not in site.output()


@asynchronous
async def test_without_forking_pages_work_rest_when_idle_and_end_with_a_killed_server(course):
    with serving(course, "--no-fork", "--idle-minutes", 0.03) as site:
        visitor = await visitor_of(site).open("tool")
        pid = (await ask(visitor))["pid"]
        assert psutil.Process(pid).ppid() == site.process.pid
        assert await closing_code(visitor) == Ending.RESTING
        wait_until_ended(pid)
        started = [process.pid for process in site.descendants()]
        site.process.kill()
        wait_until_ended(*started)
