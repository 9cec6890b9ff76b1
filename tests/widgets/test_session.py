import csv
import io
import threading

import numpy as np
import pytest

import sandbox as sb
from tests.widgets.visitor import Visitor
from widgets import File, Question, exercises, experiment, frames
from widgets.session import DAMAGED_LINK, UNEXPECTED

N = sb.Integer("length", 5, slider=(2, 50, 1))


@experiment("Squares", {"n": N, "file": File("Upload", limit=10)})
def squares(n, file):
    if n == 13:
        raise sb.InputError("Unlucky.")
    if n == 17:
        raise KeyError("a fault of ours")
    line = sb.Line(np.arange(n), np.arange(n) ** 2, label="=1+1")
    return [sb.Chart("Squares", [line]), sb.Text(file.content.decode() if file else "")]


def test_a_frame_carries_the_numbers():
    reply = Visitor(squares).frame(n=4)
    first, size = reply["blocks"][0]["marks"][0]["data"]["y"]
    assert np.frombuffer(reply["buffers"][0])[first : first + size].tolist() == [0, 1, 4, 9]


@pytest.mark.parametrize("n", [51, 10**9, 2.5, "7", None, [3], True])
def test_limits_come_from_the_declaration(n):
    assert Visitor(squares).ask("frame", state={"n": n, "max": 10**9})["state"] == {"n": 5}


def tally_controls(form):
    form.buttons({"All": {"n": 10**6}})
    n = form("n", N)
    form.buttons({"+20": {"n": n + 20}, "-20": {"n": n - 20}})
    return {"n": n}


def test_a_button_stops_at_its_sliders_end():
    visitor = Visitor(experiment("Tally", tally_controls)(lambda n: sb.Text(str(n))))
    reply, seen = visitor.frame(), []
    for words in "+20", "+20", "+20", "-20", "-20", "-20", "All":
        buttons = dict(pair for c in reply["controls"] for pair in c.get("changes", ()))
        reply = visitor.frame(**buttons[words])
        seen.append(int(reply["blocks"][0]["text"]))
    assert seen == [25, 45, 50, 30, 10, 2, 50]
    assert visitor.ask("frame", state={"n": 51}, link=True)["notice"] == DAMAGED_LINK


def test_a_table_on_a_page_has_minus_signs_and_keeps_its_hyphens():
    cells = ["-2.03", "θ = -0.7", "(-1, -2)", "2020-01-31", "DF-GLS", "1e-5", "x -y"]
    blocks, _ = frames.encode([sb.Table(cells, [cells])])
    assert blocks[0]["rows"] == [["−2.03", "θ = −0.7", "(−1, −2)", *cells[3:]]]


def test_traits_set_by_the_browser_are_ignored():
    widget = squares()
    widget.set_state({"setup": {}, "_esm": "changed"})
    assert widget.setup["name"] == "squares" and widget._esm != "changed"


@pytest.mark.parametrize("state", [{"n": 999}, {"n": 9, "unknown": 1}])
def test_a_damaged_link_opens_the_defaults_and_says_so(state):
    reply = Visitor(squares).ask("frame", state=state, link=True)
    assert (reply["state"], reply["notice"]) == ({"n": 5}, DAMAGED_LINK)


def test_errors_are_sentences_and_leave_the_controls():
    visitor = Visitor(squares)
    assert visitor.frame(n=13)["error"] == "Unlucky."
    reply = visitor.frame(n=17)
    assert reply["error"] == UNEXPECTED and reply["controls"]
    assert "error" not in visitor.frame(n=3)


def test_a_new_frame_does_not_wait_for_stale_work_and_drops_it():
    started, release = threading.Event(), threading.Event()

    @experiment("Slow", {"n": N})
    def slow(n):
        yield sb.Text(f"first {n}")
        started.set()
        release.wait(60)
        yield sb.Text(f"second {n}")

    visitor = Visitor(slow)
    assert visitor.frame(n=2)["more"]
    visitor.session.receive({"type": "more", "id": 2}, [])
    assert started.wait(60)
    assert visitor.frame(n=3)["blocks"][0]["text"] == "first 3"
    release.set()
    assert visitor.replies.get(timeout=60)[0] == {"type": "more", "id": 2, "more": False}
    assert visitor.ask("more")["blocks"][0]["text"] == "second 3"
    assert not visitor.ask("more")["more"]


def test_uploads_arrive_in_chunks_within_their_limit():
    visitor = Visitor(squares)
    visitor.frame()
    file = {"control": "file", "name": "a.csv", "size": 6}
    visitor.ask("upload", [b"abc"], offset=0, **file)
    visitor.ask("upload", [b"def"], offset=3, **file)
    assert visitor.frame()["blocks"][1]["text"] == "abcdef"
    assert "limit" in visitor.ask("upload", [b"x" * 11], offset=0, **file)["error"]
    assert "limit" in visitor.ask("upload", [b"x"], offset=0, **file | {"size": 99})["error"]
    assert "interrupted" in visitor.ask("upload", [b"x"], offset=4, **file)["error"]
    assert visitor.frame()["blocks"][1]["text"] == "abcdef"
    assert Visitor(squares).frame()["blocks"][1]["text"] == ""


def test_downloaded_data_is_the_charts_and_its_text_is_no_formula():
    visitor = Visitor(squares)
    visitor.frame(n=3)
    reply = visitor.ask("download", block=0, format="csv")
    rows = list(csv.DictReader(io.StringIO(reply["buffers"][0].decode("utf-8-sig"))))
    assert [(row["series"], row["y"]) for row in rows] == [("'=1+1", y) for y in "014"]


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        *((text, "Right.") for text in ("-0.25", "−,25", " -1/4", "-25%")),
        *((text, "Not yet.") for text in ("0.25", "1/0", "nan", "a quarter")),
    ],
)
def test_answers_are_checked_however_they_are_typed(typed, heading):
    reply = Visitor(exercises(Question("How much?", -0.25, "Because."))).frame(answer1=typed)
    assert reply["controls"][1]["heading"] == heading
