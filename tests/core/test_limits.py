"""Input past a limit is refused before any work or memory is spent on it."""

import itertools
import sys

import psutil
import pytest

import sandbox as sb
from sandbox.core import memory
from sandbox.core.expressions import parse


@pytest.mark.parametrize(
    "text",
    [
        "AR(phi=" + "-" * 10_000 + "1)",
        "AR(phi=" + "[" * 5000 + "]" * 5000 + ")",
        "AR(phi=" + "9" * 5000 + ")",
        "AR(phi=0x" + "f" * 5000 + ")",
        "AR(phi=9**9**9)",
        "+".join(["Trend()"] * 10_000),
    ],
    ids=["signs", "brackets", "digits", "hex", "powers", "terms"],
)
def test_an_outsize_expression_gets_a_short_message(text):
    with pytest.raises(sb.InputError) as refusal:
        parse(text, sb.Process, "a process", "AR()")
    assert len(str(refusal.value)) < 250


@pytest.mark.parametrize(
    "make",
    [
        lambda many: sb.Study([sb.AR()], [sb.ADF()], n=many),
        lambda many: sb.grid(sb.AR, sigma=many),
        lambda many: sb.Seasons(effects=many),
    ],
)
def test_a_huge_or_endless_list_is_never_made(make):
    for many in range(50, 10**9), itertools.count(50):
        with pytest.raises(sb.InputError, match=r"over 100,000 values|at most 1,000,000 numbers"):
            make(many)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (sb.Trend, "intercept"), (sb.Trend, "slope"), (sb.Trend, "higher"), (sb.Seasons, "effects"),
        (sb.LevelShift, "size"), (sb.TrendBreak, "slope"), (sb.RandomWalk, "drift"),
        (sb.AR, "constant"), (sb.AR, "start"),
    ],
)  # fmt: skip
def test_a_level_whose_square_would_overflow_is_refused(kind, name):
    for value in 1e308, -1e308:
        with pytest.raises(sb.InputError, match=rf"{name} must be .* at most 1e\+100"):
            kind(**{name: value})


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_work_that_would_pass_a_cap_on_memory_is_refused(monkeypatch):
    import resource

    plenty = psutil.virtual_memory()._replace(available=10**12)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: plenty)
    monkeypatch.setattr(memory, "_left_in_groups", list)
    limits = resource.getrlimit(resource.RLIMIT_AS)
    cap = psutil.Process().memory_info().vms + 3 * 10**9
    resource.setrlimit(resource.RLIMIT_AS, (cap, limits[1]))
    try:
        with pytest.raises(sb.InputError, match="more than this process is allowed"):
            sb.Study([sb.AR()], [sb.ADF()], 50, replications=300_000_000)
        with pytest.raises(sb.InputError, match=r"needs about 4\.0 GB"):
            sb.AR().simulate(1000, paths=500_000)
        sb.Study([sb.AR()], [sb.ADF()], 50, replications=10_000_000)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)


@pytest.mark.parametrize(
    ("line", "mount", "limit", "none", "held"),
    [
        ("0::/job/step", "", "memory.max", "max", "anon"),
        ("4:memory:/job/step", "memory", "memory.limit_in_bytes", str(2**63), "total_rss"),
    ],
)
def test_a_containers_or_a_jobs_limit_counts(line, mount, limit, none, held, tmp_path, monkeypatch):
    job = tmp_path / "sys/fs/cgroup" / mount / "job"
    for folder, most in (job, "400000000"), (job / "step", none):
        folder.mkdir(parents=True)
        (folder / limit).write_text(f"{most}\n")
        (folder / "memory.stat").write_text(f"file 250000000\n{held} 100000000\n")
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"1:cpu:/\n{line}\n")
    monkeypatch.setattr(memory, "ROOT", tmp_path)
    with pytest.raises(sb.InputError, match=r"and 0\.3 GB is free"):
        sb.Study([sb.AR()], [sb.ADF()], 50, replications=300_000_000)
