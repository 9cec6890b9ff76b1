import os
import shutil
import subprocess

import pytest


def assert_compiles(tables, folder):
    """In a plain article with booktabs. Outside CI, it is skipped where LaTeX is missing."""
    if not shutil.which("pdflatex") and not os.environ.get("CI"):
        pytest.skip("needs pdflatex")
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}"
    (folder / "paper.tex").write_text(document + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Float too large" not in done.stdout
