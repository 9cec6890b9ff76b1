"""Printing to a stream that lacks Greek, as Windows' does when it is redirected."""

import io
from contextlib import redirect_stdout

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sandbox as sb
from sandbox.cli.main import main


def printed(action, encoding="cp1252"):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="\n", write_through=True)
    with redirect_stdout(stream):
        action()
    assert (stream.encoding, stream.errors) == (encoding, "strict")
    return stream.buffer.getvalue().decode(encoding)


def test_an_equation_is_spelled_out_only_where_it_must_be():
    process = sb.ARIMA(phi=0.5, d=1, sigma=2, start=0)
    assert printed(lambda: print(process)) == (
        "Delta y[t] = 0.5 Delta y[t-1] + epsilon[t], y0 = 0, epsilon[t] ~ N(0, 2^2)\n"
    )
    for wide in "utf-8", "utf-16-le":
        assert printed(lambda: print(process), wide) == (
            "Δyₜ = 0.5 Δyₜ₋₁ + εₜ, y₀ = 0, εₜ ~ N(0, 2²)\n"
        )


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "ascii"])
def test_everything_that_prints_stays_readable(encoding):
    process = sb.MA(theta=2)
    y = process.simulate(120, seed=1)
    model = sb.fit(y, (1, 0, 1))
    study = sb.Study([sb.RandomWalk(), sb.AR(phi=1e9)], {"τ": sb.ADF()}, 50, replications=20)
    results = study.run()
    things = [process, process.verdict, process.equation, process.roots, study, results, model]
    things += [model.check(), model.forecast(), model.holdout(), model.table(), sb.select(y)]
    things += [sb.LjungBox()(y), sb.joint_reading(y), sb.rolling_tests(y, 100), [model]]
    text = printed(lambda: print(*things, model.summary(), f"{results}", sep="\n"), encoding)
    assert text.isascii() and "?" not in text and "\\" not in text
    assert all(words in text for words in ("phi1", "chi^2(10)", "theta = 0.5", "y0 = 0", "tau"))


def test_columns_stay_aligned_and_a_users_letters_are_kept():
    table = sb.Table(["name", "value"], [["φ₁", "1"], ["débit", "2"], ["年", "3"]])
    lines = ["name    value", "phi1    1", "débit   2", "\\u5e74  3"]
    assert printed(lambda: print(table)).splitlines() == lines


@given(st.text())
def test_any_text_can_be_printed(text):
    assert printed(lambda: print(sb.Text(text))).endswith("\n")


def test_the_command_names_its_estimates_and_its_report_keeps_the_symbols(tmp_path):
    report = tmp_path / "report.html"
    text = printed(lambda: main(["analyze", "example:nile", "--report", str(report)]))
    assert "\nsigma  " in text and "??" not in text and "\\u" not in text
    assert "σ" in report.read_text("utf-8") and "sigma" not in report.read_text("utf-8")
