"""A diagnosis as one HTML file that needs nothing else."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from sandbox.charts import Chart, Layout, Table
from sandbox.charts.blocks import flattened
from sandbox.charts.drawing import image
from sandbox.core.errors import InputError

Sections = dict[str, Layout]

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("sandbox.analysis"), autoescape=True)


def _parts(layout: Layout) -> dict[str, Any]:
    blocks = flattened(layout)
    charts = [block for block in blocks if isinstance(block, Chart)]
    return {
        "picture": base64.b64encode(image(charts, dpi=120)).decode() if charts else "",
        "description": " ".join(f"{chart.title}: {chart.description}" for chart in charts),
        "tables": [block for block in blocks if isinstance(block, Table)],
        "texts": [block for block in blocks if not isinstance(block, Chart | Table)],
    }


def html_body(sections: Sections) -> str:
    parts = {title: _parts(layout) for title, layout in sections.items()}
    return _TEMPLATES.get_template("sections.html").render(sections=parts)


def html_report(name: str, sections: Sections) -> str:
    return _TEMPLATES.get_template("report.html").render(name=name, body=html_body(sections))


def check_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already. Choose another name, or ask to overwrite it.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write the report in.")


def write_report(path: Path, name: str, sections: Sections, overwrite: bool) -> None:
    check_free(path, overwrite)
    path.write_text(html_report(name, sections), encoding="utf-8")
