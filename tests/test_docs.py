"""Every Python example in the manual runs, page by page and in order."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sandbox as sb
import widgets

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(examples(page)), "utf-8")
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}  # as Windows writes to a pipe
    done = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, env=narrow, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode("cp1252")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_names_everything_public():
    listed = set(re.findall(r"`(?:sb\.)?(\w+)`", (ROOT / "docs" / "api.md").read_text("utf-8")))
    assert {name for name in sb.__all__ if not inspect.ismodule(getattr(sb, name))} <= listed
    assert {*widgets.__all__, *sb.formats.__all__} <= listed
