import os
import subprocess
import sys

HEADER = "from sandbox.core.compiling import compiled\n"


def test_code_compiles_once_and_again_when_a_callee_in_another_file_changes(tmp_path):
    def run():
        command = [sys.executable, "-B", "-c", "import outer; print(outer.outer())"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout.strip(), "Compiling" in done.stderr

    (tmp_path / "outer.py").write_text(
        HEADER + "from inner import inner\n@compiled\ndef outer(): return inner()"
    )
    (tmp_path / "inner.py").write_text(HEADER + "@compiled\ndef inner(): return 1")
    assert [run(), run()] == [("1", True), ("1", False)]
    (tmp_path / "inner.py").write_text(HEADER + "@compiled\ndef inner(): return 2")
    assert run() == ("2", True)


def test_the_run_that_compiles_gives_the_same_bits_as_later_ones(tmp_path):
    source = """
import sandbox as sb
print(sb.ADF()(sb.AR(phi=0.9).simulate(250, paths=50, seed=1)).statistic.tolist())
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, later = (
        subprocess.run([sys.executable, "-c", source], env=environment, capture_output=True)
        for _ in range(2)
    )
    assert b"Compiling" in first.stderr and not later.stderr
    assert first.stdout == later.stdout
