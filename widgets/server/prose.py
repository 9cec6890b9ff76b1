"""Markdown cells as HTML, with their mathematics typeset."""

import json
import re
from functools import lru_cache
from typing import Any

import mistune
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer

from widgets.maths import mathml

# Formulas are set aside first, as Jupyter does, so that Markdown never sees their * _ | or <.
CODE_OR_FORMULA = re.compile(
    r"""(?P<code>(?P<ticks>`+|~{3,}).+?(?P=ticks))
      | (?P<dollar>\\{1,2}\$)
      | \$\$(?P<display>.+?)\$\$
      | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})
      | \$(?P<inline>(?:\\.|[^$`\n\\]|\n(?!\s*\n))+?)\$(?!\d)""",
    re.DOTALL | re.VERBOSE,
)
PLACE = re.compile("\ue000(\\d+)\ue001")
DETAILS = re.compile(r"(<summary[^>]*>)(.*?)(</summary>)(.*?)(?=</details>|\Z)", re.DOTALL)
PLUGINS = ["strikethrough", "table", "url", "def_list"]
# What scrolls sideways on a phone has to be reachable by keyboard.
SCROLLING = '<{tag} class="{kind}" tabindex="0">{content}</{tag}>'


class _Renderer(IPythonRenderer):
    def block_html(self, html: str) -> str:
        """Markdown works inside <details> with or without blank lines around it."""
        return DETAILS.sub(
            lambda part: part[1] + _unwrapped(_html(part[2])) + part[3] + _html(part[4]), html
        )

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^([^:/#]+)\.ipynb(?=#|$)", r"\1", url), title)


def markdown(source: str, attachments: dict[str, Any] | None = None) -> Markup:
    return _markdown(source, json.dumps(attachments or {}))


def inline_markdown(source: str) -> Markup:
    return Markup(_unwrapped(markdown(source)))


@lru_cache(maxsize=4096)
def _markdown(source: str, attachments: str) -> Markup:
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if found["dollar"]:
            return "$"
        latex = found["display"] or found["environment"] or found["inline"]
        if source[: found.start()].rpartition("\n")[2].lstrip().startswith(">"):
            latex = re.sub(r"\n *>", "\n", latex)  # the marks of a block quote
        formula = mathml(latex, display=not found["inline"])
        if not found["inline"]:
            formula = SCROLLING.format(tag="span", kind="sb-formula", content=formula)
        formulas.append(formula)
        return f"\ue000{len(formulas) - 1}\ue001"

    html = _html(CODE_OR_FORMULA.sub(set_aside, source), json.loads(attachments))
    html = re.sub(
        r"<table>.*?</table>",
        lambda table: SCROLLING.format(tag="div", kind="sb-table", content=table[0]),
        html.replace("<pre>", '<pre tabindex="0">'),
        flags=re.DOTALL,
    )
    return Markup(PLACE.sub(lambda place: formulas[int(place[1])], html))


def _html(source: str, attachments: dict[str, Any] | None = None) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return str(mistune.create_markdown(renderer=renderer, plugins=PLUGINS)(source))


def _unwrapped(paragraph: str) -> str:
    return str(paragraph).strip().removeprefix("<p>").removesuffix("</p>")
