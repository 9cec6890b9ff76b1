"""However a study is run, stopped, resumed or saved, its numbers are the same."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

import sandbox as sb
from sandbox.montecarlo import checkpoints, tasks, workers
from sandbox.montecarlo.store import Store


def study(replications=3000, seed=1, **more):
    processes = {"walk": sb.RandomWalk(), "t": sb.ARMA(phi=0.9, theta=0.3, shocks=sb.StudentT(4))}
    tests = {"ADF": sb.ADF(), "LB": sb.LjungBox(), **more}
    return sb.Study(processes, tests, [40, 250], replications=replications, seed=seed)


def assert_same(found, expected):
    assert found.done == expected.done
    for cell in expected.design.truths:
        ours, theirs = found.outcome(*cell), expected.outcome(*cell)
        np.testing.assert_equal(vars(ours), vars(theirs))


def test_one_worker_two_workers_and_executors_agree(monkeypatch):
    assert_same(study().run(workers=2), study().run(workers=1))

    cut = 0.3

    def own(y):
        time.sleep(1e-4)
        return 0.5 * (y[0] > cut) if y[1] < 1 else np.nan

    expected = study(2500, own=own).run(workers=1)
    monkeypatch.setattr(workers, "WORTH_STARTING_PROCESSES", 0)
    assert_same(study(2500, own=own).run(workers=2), expected)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_same(study(2500, own=own).run(executor=pool), expected)


def test_a_dask_cluster_that_loses_a_worker_midway_agrees():
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())

        def fatal(y):
            if os.getpid() == victim and y[0] > 2.5:
                psutil.Process().kill()
            return 0.5 * (y[-1] > 0)

        assert_same(study(own=fatal).run(executor=client), study(own=fatal).run(workers=1))
        assert study(100, own=fatal).run(workers=1).extend(to=150, executor=client).complete
        assert victim not in client.run(os.getpid).values()


@pytest.mark.skipif(sys.platform != "linux", reason="forks, to start twenty runs quickly")
def test_twenty_kills_at_random_moments(tmp_path, monkeypatch):
    expected = study(12_000).run(workers=1)
    monkeypatch.setattr(checkpoints.Checkpoint, "save_if_due", checkpoints.Checkpoint.save)
    monkeypatch.setattr(workers, "LOCAL_SECONDS", 0.003)
    saved = []
    for index, delay in enumerate(np.random.default_rng(1).uniform(0, 0.02, 20)):
        folder = tmp_path / str(index)
        child = multiprocessing.get_context("fork").Process(
            target=study(12_000).run, kwargs={"checkpoint": folder, "workers": 1, "progress": False}
        )
        child.start()
        # Going by the files written spreads the kills over the run on a machine of any speed.
        while child.is_alive() and len(list(folder.glob("part-*.zip"))) < index:
            time.sleep(0.002)
        time.sleep(delay)
        child.kill()
        child.join()
        saved.append(len(list(folder.glob("part-*.zip"))))
        assert_same(study(12_000).run(checkpoint=folder), expected)
    assert len(set(saved)) > 5


def test_a_checkpoint_is_reused_extended_and_never_trusted_when_damaged(
    tmp_path, capsys, monkeypatch
):
    expected = study().run()
    study(1000).run(checkpoint=tmp_path)
    assert_same(study().run(checkpoint=tmp_path), expected)
    with monkeypatch.context() as patch:
        patch.setattr(tasks.Planner, "record", None)
        assert_same(study().run(checkpoint=tmp_path), expected)
    for damage in (lambda b: b[: len(b) // 2], lambda b: b[:9000] + b"x" + b[9001:], lambda b: b""):
        part = min(tmp_path.glob("*.zip"))
        part.write_bytes(damage(part.read_bytes()))
        assert_same(study().run(checkpoint=tmp_path), expected)
        assert part.name in capsys.readouterr().err


def test_a_checkpoint_of_another_design_is_refused_and_left_alone(tmp_path):
    def threshold(cut):
        return lambda y: 0.5 * (y[0] > cut)

    study(20, own=threshold(1)).run(checkpoint=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    study(20, own=threshold(1)).run(checkpoint=tmp_path)
    for other, words in (
        (study(20, 2, own=threshold(1)), "differs in its seed. To go on with it, write seed=1"),
        (study(20, mine=threshold(1)), r"write tests={'ADF': sb.ADF\(\), .* 'own': \.\.\.}"),
        (study(20, own=threshold(2)), "own gave 0.5 for 'pvalue', and now gives 0"),
    ):
        with pytest.raises(sb.InputError, match=words):
            other.run(checkpoint=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("cores", [1, 2])
def test_ctrl_c_keeps_finished_work(tmp_path, cores, monkeypatch):
    record, calls = tasks.Planner.record, iter(range(10**6))

    def interrupted(*arguments):
        record(*arguments)
        if next(calls) == 5:
            assert threading.current_thread() is threading.main_thread()
            raise KeyboardInterrupt

    stopped = study(40_000)
    monkeypatch.setattr(tasks.Planner, "record", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stopped.run(checkpoint=tmp_path, workers=cores)
    assert 0 < stopped.partial.replications < 40_000 and "so far" in str(stopped.partial)
    assert list(tmp_path.glob("part-*.zip"))
    assert_same(stopped.run(), study(40_000).run(checkpoint=tmp_path))


def test_saved_results_open_whole_in_an_open_format(tmp_path):
    results = study(50, own=lambda y: 0.5 if y[0] < 0 else np.nan).run()
    results.save(tmp_path / "a.zip")
    loaded = sb.Results.load(tmp_path / "a.zip")
    assert_same(loaded, results)
    assert loaded.to_csv() == results.to_csv() and str(loaded) == str(results)
    assert (loaded.path("t", 40, 7) == results.path("t", 40, 7)).all()
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        manifest = json.loads(archive.read("study.json"))
    assert (manifest["version"], manifest["design"]["seed"]) == (1, 1)
    assert manifest["versions"]["numpy"] == loaded.versions["numpy"] == np.__version__
    assert np.load(tmp_path / "a.zip", allow_pickle=False)["floats"].size
    with pytest.raises(sb.InputError, match="do not hold users' functions"):
        loaded.extend(to=60)


def test_saving_never_loses_work(tmp_path):
    path = tmp_path / "a.zip"
    study(20).run().save(path)
    sb.Results.load(path).extend(to=30).save(path)
    with pytest.raises(sb.InputError, match="holds other work"):
        study(25).run().save(path)
    assert sorted(sb.Results.load(p).replications for p in tmp_path.iterdir()) == [25, 30]
    path.write_text("notes")
    with pytest.raises(sb.InputError, match=r"a.zip is damaged, or is not a saved study"):
        sb.Results.load(path)


def test_a_file_of_format_version_1_opens_and_extends():
    old = sb.Results.load(Path(__file__).with_name("version_1.zip"))
    design = old.design
    again = sb.Study(
        {name: sample.process for (name, _), sample in design.samples.items()},
        design.tests, 40, estimators=design.estimators, replications=12,
    ).run()  # fmt: skip
    for results in old, old.extend(to=12):
        for cell in design.truths:
            assert results.statistics(*cell)[:10] == pytest.approx(again.statistics(*cell)[:10])
    assert list(old.estimates().quantity) == ["phi1"] * 2


def test_an_error_keeps_finished_work_unless_the_function_then_changes():
    cut, broken = 0.5, iter(range(500))

    def own(y):
        return cut if next(broken, None) != 499 else y.men()

    stopped = sb.Study([sb.RandomWalk()], [own], 30, replications=2000)
    with pytest.raises(AttributeError):
        stopped.run(workers=1)
    assert 0 < stopped.partial.replications < 500
    cut = 0.01
    with pytest.raises(sb.InputError, match=r"gave 0.5 .* now gives 0.01.* study.partial = None"):
        stopped.run()
    cut = 0.5
    assert stopped.run(workers=1).complete


def test_an_executor_that_drops_its_tasks_is_named_and_the_work_kept():
    class Failing(Executor):
        calls = iter(range(3))

        def submit(self, function, *arguments):
            future = Future()
            if next(self.calls, None) is None:
                future.cancel()
                future.set_running_or_notify_cancel()
            else:
                future.set_result(function(*arguments))
            return future

    stopped = study(20_000)
    with pytest.raises(ConnectionError, match="scheduler goes away"):
        stopped.run(executor=Failing())
    assert sum(stopped.partial.done.values()) > 0


SCRIPT = """
import os, signal, time
import sandbox as sb

signal.signal(signal.SIGINT, signal.default_int_handler)
parent = os.getpid()

def slow(y):
    time.sleep(0.01)
    if os.getpid() != parent:
        print(os.getpid(), flush=True)
    return 0.5

try:
    sb.Study([sb.RandomWalk()], [slow], 30).run(workers=2, progress=False)
except KeyboardInterrupt:
    pass
"""


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_script_leaves_no_workers_and_no_traceback(tmp_path, stop):
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], **pipes) as script:
        assert int(script.stdout.readline()) != script.pid
        script.send_signal(getattr(signal, stop))
        script.wait()
        _, errors = script.communicate(timeout=20)  # the pipes close when every worker has gone
    assert "Traceback" not in errors


def test_the_time_left_goes_by_the_groups_timed_so_far():
    planner = tasks.Planner(Store(study().design, 100_000))
    assert planner.seconds_left() == 0
    for seconds in 0.5, 0.01, 0.2, 0.03, 0.4:
        task, group = planner.next_task(0.03, 100_000)
        planner.record(task, group, tasks.Done([], seconds, {}))
        left = [(100_000 - g.handed_out) / g.pace for g in planner.groups if g.pace]
        assert planner.seconds_left() == pytest.approx(np.mean(left) * len(planner.groups))


def test_a_checkpoint_of_format_version_1_is_continued(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("version_1_part.zip"), tmp_path / "part-00000000-a.zip")

    def released(replications, null="finite"):
        processes = {"sum": sb.Trend(slope=0.1) + sb.AR(phi=0.5) + sb.MA(theta=0.4)}
        tests = {"ADF": sb.ADF(null=null), "t": sb.Regression()}
        estimators = {"order": sb.SelectedOrder(max_p=1)}
        return sb.Study(processes, tests, 40, estimators=estimators, replications=replications)

    with pytest.raises(sb.InputError, match=r"write tests={'ADF': sb.ADF\(null='finite'\)"):
        released(20, "calibrated").run(checkpoint=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(tasks.Planner, "record", None)
        assert released(10).run(checkpoint=tmp_path).complete
    continued, fresh = released(20).run(checkpoint=tmp_path), released(20).run()
    for test in "ADF", "t":
        assert continued.pvalues("sum", test, 40) == pytest.approx(fresh.pvalues("sum", test, 40))


def test_a_worker_process_shares_a_python_functions_work(monkeypatch, tmp_path):
    parent, helped = os.getpid(), tmp_path / "helped"

    def own(y):
        if os.getpid() != parent:
            helped.touch()
        time.sleep(0.002 if helped.exists() else 0.2)  # so that work is left when it has started
        return {"first": y[0], "away": float(os.getpid() != parent)}

    monkeypatch.setattr(workers, "WORTH_STARTING_PROCESSES", 0)
    results = sb.Study({"e": sb.WhiteNoise()}, n=5, estimators=[own], replications=600).run(
        workers=2
    )
    expected = sb.WhiteNoise().simulate(5, paths=600, seed=1)[:, 0]
    np.testing.assert_equal(results.values("e", "own", 5, "first"), expected)
    assert 0 < results.values("e", "own", 5, "away").mean() < 1
