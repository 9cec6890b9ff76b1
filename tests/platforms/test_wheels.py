"""The releases that pip would choose all have wheels, so no student needs a compiler."""

import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
OLDEST = "3.11"
NEWEST = {
    "x86_64-pc-windows-msvc": "3.15",
    "aarch64-apple-darwin": "3.15",
    "x86_64-apple-darwin": "3.13",  # numba's last wheels for Intel Macs
    "x86_64-manylinux_2_28": "3.15",
}
CASES = [(system, python) for system, newest in NEWEST.items() for python in (OLDEST, newest)]

pytestmark = pytest.mark.platforms


@pytest.mark.parametrize(("system", "python"), [*CASES, ("aarch64-pc-windows-msvc", "3.14")])
def test_the_install_needs_no_compiler(system, python):
    def resolve(*words, given=None):
        target = ["--python-platform", system, "--python-version", python]
        command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", *target, *words]
        done = subprocess.run(command, input=given, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    # Asking for wheels at once would fall back to older releases, which pip does not do.
    newest = resolve(str(PROJECT))
    assert "\nllvmlite==" in resolve("-", "--no-deps", "--only-binary", ":all:", given=newest)
