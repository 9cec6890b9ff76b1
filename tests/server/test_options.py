import socket

import pytest

from sandbox.cli.main import main
from sandbox.core.errors import InputError
from widgets.server import options
from widgets.server.options import Options


@pytest.fixture(autouse=True)
def no_chosen_token(monkeypatch):
    monkeypatch.delenv("SANDBOX_TOKEN", raising=False)


def test_by_default_only_this_machines_names_are_served_and_need_no_token(course):
    local = Options(course)
    assert local.token == ""
    assert all(map(local.answers_to, ["localhost", "127.0.0.1", "[::1]"]))
    assert not any(map(local.answers_to, ["localhost.test", "192.0.2.1", "", "127.0.0.1.test"]))


@pytest.mark.parametrize(
    "opening",
    [{"classroom": True}, {"url": "https://stats.test/a/"}, {"allow_host": ["stats.test"]}],
)
def test_any_way_of_opening_the_server_brings_a_new_token(course, opening):
    tokens = {Options(course, **opening).token for _ in range(3)}
    assert [len(token) for token in tokens] == [12] * 3


def test_a_public_address_gives_the_name_the_prefix_and_the_link(course, monkeypatch):
    monkeypatch.setenv("SANDBOX_TOKEN", "autumn-term-2027")
    proxied = Options(course, url="https://Stats.test:8443/ts/sandbox")
    assert proxied.prefix == "/ts/sandbox/"
    assert proxied.answers_to("stats.test")
    assert proxied.join_links(1) == ["https://Stats.test:8443/ts/sandbox/?token=autumn-term-2027"]


def test_a_weak_chosen_token_is_refused(course, monkeypatch):
    monkeypatch.setenv("SANDBOX_TOKEN", "abc")
    with pytest.raises(InputError, match="at least 12"):
        Options(course)


def test_a_busy_port_gets_another_unless_it_was_asked_for(course, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(options, "USUAL_PORT", port)
        (taken,) = Options(course).listen()
        with taken:
            assert taken.getsockname()[1] > port
        assert main(["serve", str(course), "--port", str(port)]) == 2
    assert f"Port {port} is in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    "words",
    [
        ["--port", "70000"],
        ["--max-pages", "0"],
        ["--idle-minutes", "nan"],
        ["--url", "stats.test/sandbox"],
        ["--url", "/a(b/"],
    ],
)
def test_bad_settings_are_named(course, words, capsys):
    assert main(["serve", str(course), *words]) == 2
    message = capsys.readouterr().err
    assert words[0] in message and words[1] in message


def test_the_folder_must_hold_notebooks(course, tmp_path):
    for wrong in (tmp_path, tmp_path / "absent", course / "tool.ipynb"):
        with pytest.raises(InputError, match="FOLDER"):
            Options(wrong)
