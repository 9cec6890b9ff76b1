"""Fails unless a requirements file holds every direct dependency at its declared floor."""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
pinned = dict(line.split("==") for line in lines if "==" in line and "#" not in line)
floors = {
    needed.name: bound.version
    for needed in map(Requirement, project["dependencies"])
    for bound in needed.specifier
    if bound.operator == ">="
}
if wrong := [name for name, floor in floors.items() if Version(pinned[name]) != Version(floor)]:
    sys.exit(f"These floors cannot be installed, so are not tested: {', '.join(wrong)}.")
