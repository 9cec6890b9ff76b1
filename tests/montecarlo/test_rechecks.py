"""Stored work is added to only by a study that still gives its numbers."""

import dataclasses
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import CubicSpline

import sandbox as sb
from sandbox.core.parameters import Flag
from sandbox.core.values import Value
from sandbox.montecarlo import rechecks, store
from tests.montecarlo import released_study

HERE = Path(__file__).parent
OTHER = "other numbers than this study gives"


def study(f, replications=100):
    return sb.Study({"e": sb.WhiteNoise()}, n=5, estimators={"f": f}, replications=replications)


def noise(replications):
    return sb.WhiteNoise().simulate(5, paths=replications, seed=1)


def test_extending_after_a_global_has_changed_is_refused():
    names = {}
    exec("K = 0\ndef f(y): return K", names)
    results = study(names["f"]).run()
    names["K"] = 100
    with pytest.raises(sb.InputError, match="f gave 0 for 'estimate', and now gives 100"):
        results.extend(to=200)
    names["K"] = 0
    assert results.extend(to=200).estimates()["mean"][0] == 0 and results.partial is None


@dataclasses.dataclass(slots=True)
class Slotted:
    k: float


def of_a_module(y):
    import settings_of_a_study

    return y[0] * settings_of_a_study.k


def reading(source, k, folder, patch):
    """A function whose results depend on k by way of `source`."""
    slotted, scaled = Slotted(k), np.vectorize(lambda x: k * x)
    spline = CubicSpline([-9, 0, 9], [0, k, 0])
    patch.setitem(sys.modules, "settings_of_a_study", slotted)
    patch.setattr(sys, "argv", ["study.py", str(k)])
    patch.setenv("K_OF_A_STUDY", str(k))
    (folder / "k.txt").write_text(str(k))
    return {
        "slots": lambda y: y[0] * slotted.k,
        "module": of_a_module,
        "vectorize": lambda y: scaled(y)[0],
        "spline": lambda y: spline(y[0]),
        "argv": lambda y: y[0] * float(sys.argv[1]),
        "environ": lambda y: y[0] * float(os.environ["K_OF_A_STUDY"]),
        "file": lambda y: y[0] * float((folder / "k.txt").read_text()),
    }[source]


@pytest.mark.parametrize(
    "source", ["slots", "module", "vectorize", "spline", "argv", "environ", "file"]
)
def test_a_checkpoint_sees_a_change_wherever_it_is(source, tmp_path, monkeypatch):
    def run(k, replications):
        made = study(reading(source, k, tmp_path, monkeypatch), replications)
        return made.run(checkpoint=tmp_path / "saved").values("e", "f", 5, "estimate")

    first = run(1, 30)
    for replications in 10, 30, 60:
        with pytest.raises(sb.InputError, match=OTHER):
            run(1.0001, replications)
    assert_array_equal(run(1, 60)[:30], first)


def test_comments_names_and_rounding_are_no_change(tmp_path):
    for replications, source in enumerate(
        [
            "def f(y): return y.sum()",
            "# a comment\ndef f(y):\n    'A docstring.'\n    return y.sum()",
            "f = lambda series: sum(series[::-1] / 3) * 3",
        ],
        start=50,
    ):
        exec(source, names := {})
        results = study(names["f"], replications).run(checkpoint=tmp_path)
    assert_allclose(results.values("e", "f", 5, "estimate"), noise(52).sum(axis=1))


SCRIPT = """
import os, sys
import sandbox as sb

parent = os.getpid()
def slowly():
    if os.getpid() != parent:
        print("worker", flush=True)

study = sb.Study([sb.RandomWalk()], {"own": lambda y: slowly() or (y[-1] > 0) / 2}, 30,
                 replications=int(sys.argv[1]))
results = study.run(workers=2, checkpoint="saved", progress=False)
print("rate", results.rate("RandomWalk()", "own", 30).value)
"""


def test_a_global_that_differs_between_runs_and_changes_no_result(tmp_path):
    for replications in "40", "100":
        command = [sys.executable, "-c", SCRIPT, replications]
        said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    expected = (sb.RandomWalk().simulate(30, paths=100, seed=1)[:, -1] <= 0).mean()
    assert f"rate {expected}" in said.stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (lambda y: float(abs(y[0]) < 1.96), lambda y: float(abs(y[0]) < 2)),
        (lambda y: float(abs(y[0]) < 2), lambda y: float(abs(y[0]) < 1.96)),
        (lambda y: y[0], lambda y: min(y[0], noise(5000)[:, 0].max() - 0.01 if y[0] > 3 else 3)),
        (lambda y: y[1] if y[0] < 3.2 else np.nan, lambda y: y[1]),
        (lambda y: y[1], lambda y: y[1] if y[0] < 2 else np.nan),
        (lambda y: y[1], lambda y: (y[1], y[1] - 1, y[1] + 1)),
        (lambda y: 1e-20 * y[0], lambda y: 2e-20 * y[0]),
    ],
    ids=["stricter", "laxer", "clipped", "mended", "broken", "interval", "tiny"],
)
def test_a_change_in_few_paths_is_seen(before, after):
    results = study(before, 5000).run(workers=1)
    with pytest.raises(sb.InputError, match=OTHER):
        study(after, 5001).run(resume=results)


def test_every_cell_is_rechecked():
    shift = dict.fromkeys([5, 6, 7], 0)
    processes = sb.grid(lambda rng, n, k: rng.random(n) + shift[n] * (k == 2), k=[1, 2, 3])
    results = sb.Study(processes, n=[5, 6, 7], estimators=[np.mean], replications=9).run()
    shift[6] = 1
    with pytest.raises(sb.InputError, match="of k=2 at n = 6, mean gave"):
        results.extend(to=10)


@pytest.mark.parametrize("decides", [False, True])
def test_slow_code_is_rechecked_at_a_small_share_of_its_cost(decides, monkeypatch):
    calls = []
    results = study(lambda y: calls.append(1) or (y[0] > 0 if decides else y[0]) * 1.0, 2000).run()
    monkeypatch.setattr(rechecks, "SPARE_SECONDS", 0)  # as for a slow bootstrap
    calls.clear()
    results.extend(to=2000)
    assert 0 < len(calls) < 0.08 * 2000


def test_stored_work_with_randomness_of_its_own_goes_on_unless_it_has_moved(capsys, monkeypatch):
    rng, level, scale, k = np.random.default_rng(1), 0, 1, 1
    noisy = study(lambda y: {"noisy": level + scale * rng.normal(), "plain": k * y[0]}, 900)
    with monkeypatch.context() as patch:
        patch.setattr("sandbox.montecarlo.repeating.REPEATED", 0)  # as it was once let through
        results = noisy.run()
    assert results.extend(to=1000).complete
    assert "f does not repeat its 'noisy'" in capsys.readouterr().err
    for level, scale, k in (3, 1, 1), (0, 0.01, 1), (0, 1, 2):  # noqa: B007
        with pytest.raises(sb.InputError, match="'plain'" if k == 2 else "'noisy' moved"):
            results.extend(to=1000)


def test_the_executor_that_will_add_the_work_does_the_recheck():
    def f(y):
        return y[0] + (threading.current_thread() is not threading.main_thread())

    results = study(f).run(workers=1)
    with ThreadPoolExecutor(1) as pool, pytest.raises(sb.InputError, match=OTHER):
        results.extend(to=200, executor=pool)


def test_a_changed_library_is_seen_and_named(tmp_path, monkeypatch):
    made = study(sb.LeastSquaresAR())
    with monkeypatch.context() as patch:
        versions = {"numpy": "1.0"}
        patch.setattr("sandbox.montecarlo.files.current_versions", lambda: versions)
        patch.setattr(sb.WhiteNoise, "paths", lambda self, draws, n: draws.normals(1, n))
        made.run(checkpoint=tmp_path / "saved").save(tmp_path / "a.zip")
    with pytest.raises(sb.InputError, match=f"{OTHER}.* made with numpy 1.0"):
        made.run(checkpoint=tmp_path / "saved")
    assert made.partial is None
    with pytest.raises(sb.InputError, match=f"{OTHER}.* made with numpy 1.0"):
        sb.Results.load(tmp_path / "a.zip").extend(to=200)


def test_an_option_that_a_file_lacks_has_its_former_value(tmp_path, monkeypatch):
    def release(options):
        monkeypatch.setitem(Value.types, "Level", None)
        body = {"__module__": "sandbox.later", "apply": apply, **options}
        kind = type("Level", (sb.Estimator,), body)
        return dataclasses.dataclass(frozen=True, kw_only=True, repr=False)(kind)

    def apply(self, paths, draws):
        return sb.Outcome({"level": paths[:, 0] * (1 if getattr(self, "known", True) else 2)})

    study(release({})(), 10).run(checkpoint=tmp_path / "saved").save(tmp_path / "a.zip")
    added = {"known": Flag("", False), "formerly": {"known": True}}
    later = release(added | {"__annotations__": {"known": Flag}})
    with pytest.raises(sb.InputError, match=r"write estimators={'f': sb.Level\(known=True\)}"):
        study(later(), 20).run(checkpoint=tmp_path / "saved")
    continued = study(later(known=True), 20).run(checkpoint=tmp_path / "saved")
    for results in continued, sb.Results.load(tmp_path / "a.zip").extend(to=20):
        assert_array_equal(results.values("e", "f", 5, "level"), noise(20)[:, 0])
    continued.save(tmp_path / "a.zip")


def test_the_releases_files_with_users_code_open_and_continue(tmp_path):
    shutil.copytree(HERE / "version_1_own_checkpoint", tmp_path / "saved")
    loaded = sb.Results.load(HERE / "version_1_own.zip")
    assert loaded.replications == 12 and len(loaded.failures())
    *_, fresh = released_study.study(30).stream()  # `run` refuses a new study of its "own"
    assert loaded.table().query("test == 'own'").rate.isna().all() and "only 0 or 1" in str(loaded)
    for start in {"checkpoint": tmp_path / "saved"}, {"resume": loaded}:
        with pytest.raises(sb.InputError, match=f"{OTHER}.* own gave"):
            released_study.study(30, cut=0.5).run(**start)
        continued = released_study.study(30).run(**start)
        assert_allclose(continued.table().rate, fresh.table().rate)
        assert_array_equal(*(r.values("walk", "own", 30, "pvalue") for r in (continued, fresh)))
        for column in "mean", "coverage", "failures":
            assert_allclose(continued.estimates()[column], fresh.estimates()[column])
    with pytest.raises(sb.InputError, match="belong to a study that differs in its processes"):
        study(np.mean).run(resume=loaded)


def test_ctrl_c_during_extend_keeps_the_finished_work():
    seen = []

    def f(y):
        seen.append(y[0])
        if len(seen) == 700:
            raise KeyboardInterrupt
        return y[0]

    results = study(f, 10).run()
    with pytest.raises(KeyboardInterrupt) as stop:
        results.extend(to=1000, workers=1)
    kept = results.partial.replications
    assert 10 < kept < 700 and stop.value.partial is results.partial
    assert results.extend(to=11).complete and results.partial.replications == kept
    seen[:] = range(700)
    more = results.extend(to=1000, workers=1)
    assert_array_equal(more.values("e", "f", 5, "estimate"), noise(1000)[:, 0])
    assert len(seen) - 700 < 1000 - kept / 2 and results.partial is None


def test_saving_spares_the_same_design_with_other_numbers(tmp_path):
    study(lambda y: 0).run().save(tmp_path / "a.zip")
    with pytest.raises(sb.InputError, match="holds other work"):
        study(lambda y: 1, 200).run().save(tmp_path / "a.zip")
    assert sb.Results.load(tmp_path / "a.zip").estimates()["mean"][0] == 0


def test_one_run_at_a_time_uses_a_checkpoint(tmp_path):
    def meanwhile(y):
        with pytest.raises(sb.InputError, match="Another run is using"):
            study(np.max).run(checkpoint=tmp_path)
        return y[0]

    study(meanwhile, 1).run(checkpoint=tmp_path)
    assert study(lambda y: y[0]).run(checkpoint=tmp_path).complete


def test_each_study_of_a_shared_folder_goes_on_with_its_own_files(tmp_path):
    studies = study(np.mean), study(sb.LeastSquaresAR())
    for index, each in enumerate(studies):
        each.run().save(tmp_path / f"part-00000000-{index}.zip")
    for each in studies:
        assert each.run(checkpoint=tmp_path).to_csv() == each.run().to_csv()
    assert len(list(tmp_path.glob("*.zip"))) == 2


def test_failures_are_gathered_once_however_many_messages_there_are(monkeypatch):
    def f(y):
        raise ValueError(y[0])

    results, calls, outcome = study(f, 500).run(), [], store.Store.outcome
    monkeypatch.setattr(store.Store, "outcome", lambda *given: calls.append(1) or outcome(*given))
    found = results.failures()
    assert list(found.reason) == [f"ValueError: {y}" for y in noise(500)[:, 0]]
    assert list(found["first"]) == list(range(500)) and len(calls) < 5


def test_another_processors_rounding_is_no_change_though_a_search_magnifies_it(monkeypatch):
    overfitted = sb.MaximumLikelihood(order=(2, 0, 2))
    made = sb.Study({"e": sb.WhiteNoise()}, n=40, estimators={"f": overfitted}, replications=40)
    here = made.run()
    with monkeypatch.context() as patch:
        patch.setattr(sb.WhiteNoise, "paths", lambda _, draws, n: draws.normals(0, n) / 49 * 49)
        there = made.run()
    ours, theirs = (results.values("e", "f", 40, "phi1") for results in (here, there))
    assert np.nanmax(abs(ours - theirs)) > 1e-5
    assert there.extend(to=41).complete
    monkeypatch.setattr(sb.WhiteNoise, "paths", lambda _, draws, n: draws.normals(0, n) * 1.01)
    with pytest.raises(sb.InputError, match=OTHER):
        there.extend(to=41)


def test_rounding_is_no_excuse_for_a_change_at_a_tie():
    def counts(f):
        return sb.Study([lambda rng, n: rng.poisson(1, n)], n=5, estimators=[f], replications=20)

    results = counts(lambda y: np.mean(y > 1)).run()
    with pytest.raises(sb.InputError, match=OTHER):
        counts(lambda y: np.mean(y >= 1)).run(resume=results)
