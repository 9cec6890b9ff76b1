"""A checkpoint is refused when a user's code or values change, and only then."""

import subprocess
import sys
import types

import pytest

import sandbox as sb
from sandbox.montecarlo.fingerprints import describe

PRELUDE = "import numpy as np, functools, dataclasses, sandbox as sb\nfrom scipy import stats\n"
PROGRAMS = [
    "law = stats.t({k})\nf = lambda y: law.cdf(y[0])",
    "f = stats.norm(0, {k}).cdf",
    "lags = range({k})\nf = lambda y: sum(y[i] for i in lags)",
    "g = [np.sin, np.cos][{k} - 1]\nf = lambda y: g(y[0])",
    "w = np.zeros(({k}, 2 // {k}))\nf = lambda y: w.shape[0]",
    "class A:\n def __call__(s, y): return s.h()\n def h(s): return {k}\nf = A()",
    "class B:\n @staticmethod\n def h(): return {k}\nclass A(B): pass\nf = lambda y: A.h()",
    "@functools.cache\ndef h(): return {k}\nf = lambda y: h()",
    "@dataclasses.dataclass(frozen=True)\nclass T(sb.ADF):\n def compute(s, y): return {k}\n"
    "f = T()",
    "def make():\n return lambda y: {k} or later\n later = 0\nf = make()",
    "mine.h = lambda: {k}\nf = lambda y: mine.h()",
]


def digest(program):
    names = {"__name__": "__main__", "mine": types.ModuleType("mine")}
    exec(PRELUDE + program, names)
    return describe(names["f"])["digest"]


@pytest.fixture(autouse=True)
def main_is_a_script(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_change_is_seen(program):
    assert digest(program.format(k=1)) != digest(program.format(k=2))


def test_another_interpreter_gives_the_same_digests():
    script = (
        f"import runpy; m = runpy.run_path({__file__!r})\n"
        "for p in m['PROGRAMS']: print(m['digest'](p.format(k=1)))"
    )
    found = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert found.stdout.decode().split() == [digest(p.format(k=1)) for p in PROGRAMS]


def test_a_variable_that_only_shares_an_attributes_name_is_not_read():
    program = "mean = {k}\nf = lambda y: y.mean()"
    assert digest(program.format(k=1)) == digest(program.format(k=2))


def test_a_function_that_fills_a_cache_resumes(tmp_path):
    def study(replications):
        known = {}
        own = {"own": lambda y: known.setdefault(len(y), 0.5)}
        return sb.Study([sb.RandomWalk()], own, 30, replications=replications)

    study(10).run(checkpoint=tmp_path)
    assert study(20).run(checkpoint=tmp_path).replications == 20


def test_a_value_changed_between_runs_of_one_study_is_seen(tmp_path):
    p = 0.5
    study = sb.Study([sb.RandomWalk()], [lambda y: p], 30, replications=10)
    study.run(checkpoint=tmp_path)
    p = 0.01
    with pytest.raises(sb.InputError, match="differs in its tests"):
        study.run(checkpoint=tmp_path)
