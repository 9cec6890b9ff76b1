"""The token, Host names and the lesson folder's files."""

import gzip
import re
from urllib.parse import quote

import pytest
from tornado.httpclient import HTTPClientError

from benchmarks.visitor import Visitor
from tests.server.course import write_notebook
from tests.server.visiting import ask, asynchronous, visitor_of
from widgets.server.access import TokenIdentity


async def status_of_socket(visitor, kernel, **headers):
    with pytest.raises(HTTPClientError) as refusal:
        await visitor.connect(kernel, **headers)
    return refusal.value.code


def test_the_join_link_holds_the_token(classroom):
    link = f"http://stats.test:{classroom.port}/?token={classroom.token}"
    assert len(classroom.token) == 12
    assert f"Others join at {link}" in classroom.output()


@asynchronous
async def test_without_the_token_there_is_no_page_kernel_socket_or_file(classroom):
    member = await visitor_of(classroom).open("tool")
    stranger = Visitor(classroom.home)
    script = member.widgets[0]["script"].lstrip("/")
    paths = ["", "tool", "tool.ipynb", "pictures/dot.svg", script, f"api/kernels/{member.kernel}"]
    for path in paths:
        for query in ("", "?token=", "?token=wrong", "?token=%C3%A9"):
            response = await stranger.get(path + query)
            assert response.code == 403, path + query
            assert b"A tool" not in response.body
    assert (await stranger.get(f"voila/api/shutdown/{member.kernel}", "POST")).code == 403
    assert await status_of_socket(stranger, member.kernel) == 403
    assert (await ask(member, amount=3))["square"] == 9
    member.close()


@asynchronous
async def test_the_token_leaves_the_address_and_never_reaches_a_page_or_kernel(classroom):
    visitor = Visitor(classroom.home)
    response = await visitor.get(f"tool?group=2&token={classroom.token}")
    assert response.headers["Location"] == "/tool?group=2"
    assert "httponly" in response.headers["Set-Cookie"].lower()
    await visitor.open("tool?group=2")
    environment = (await ask(visitor))["environment"]
    assert environment["QUERY_STRING"] == "group=2"
    assert classroom.token not in visitor.html + str(environment) + visitor.headers["Cookie"]
    visitor.close()


@asynchronous
async def test_the_class_code_may_be_typed_in_capitals_or_with_a_space_after_it(classroom):
    for typed in classroom.token.upper(), f"{classroom.token.title()}%20":
        visitor = Visitor(classroom.home)
        await visitor.get(f"?token={typed}")
        assert (await visitor.get("")).code == 200


@pytest.mark.parametrize(
    ("token", "typed", "admitted"),
    [("STATS-CLASS-1", "stats-class-1", True), ("Stats-Class-1", "stats-class-1", False)],
)
@asynchronous
async def test_case_counts_only_in_a_token_that_mixes_cases(token, typed, admitted):
    identity = TokenIdentity(token=token)
    identity.get_token, identity.get_user_cookie = lambda _: typed, lambda _: "known"
    assert bool(await identity.get_user_token(None)) == admitted


@asynchronous
async def test_a_classmate_cannot_reach_or_end_another_visitors_kernel(classroom):
    owner = await visitor_of(classroom).open("tool")
    other = visitor_of(classroom)
    await other.load("")
    assert await status_of_socket(other, owner.kernel) == 404
    assert (await other.get(f"api/kernels/{owner.kernel}")).code == 404
    await other.get(f"voila/api/shutdown/{owner.kernel}", "POST")
    await other.get("tool", **{"Sandbox-Replaces": owner.kernel})
    assert (await ask(owner, amount=2))["square"] == 4
    owner.close()


@asynchronous
async def test_other_sites_cannot_open_sockets_or_start_kernels(classroom):
    visitor = visitor_of(classroom)
    await visitor.load("tool")
    assert await status_of_socket(visitor, visitor.kernel, Origin="http://elsewhere.test") == 403
    as_picture = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}
    assert (await visitor.get("tool", **as_picture)).code == 403


@asynchronous
async def test_only_given_host_names_are_served(classroom):
    visitor = visitor_of(classroom)
    await visitor.load("")
    for path in ("", "tool", "voila/static/voila.js", "no/such/thing"):
        assert (await visitor.get(path, Host="elsewhere.test")).code == 403
    assert (await visitor.get(f"?token={classroom.token}", Host="stats.test")).code == 302


@asynchronous
async def test_only_the_folders_pictures_can_be_read(classroom, course):
    outside = course.parent / "outside.png"
    for file in (outside, course / ".hidden.png", course / "pictures" / ".hidden.png"):
        file.write_text("private")
    (course / "link.png").symlink_to(outside)
    visitor = visitor_of(classroom)
    await visitor.load("")
    assert (await visitor.get("pictures/dot.svg")).code == 200
    for path in [
        "marks.csv",
        ".hidden.png",
        "pictures/.hidden.png",
        "link.png",
        "pictures/../../outside.png",
        "pictures/%2e%2e/%2e%2e/outside.png",
        "%2e%2e%2foutside.png",
        str(outside),
        "voila/files/marks.csv",
        "voila/files/tool.ipynb",
        "voila/api/contents/",
        "voila/tree",
        "api/contents/marks.csv",
        "api/kernels",
    ]:
        response = await visitor.get(path)
        assert response.code in (403, 404), path
        assert b"private" not in response.body
    assert (await visitor.get("tool.ipynb")).headers["Location"] == "/tool"
    assert (await visitor.get("api/kernels", "POST")).code == 404


@asynchronous
async def test_a_data_file_is_served_only_if_a_lesson_links_to_it(classroom, course):
    (course / "data").mkdir()
    (course.parent / "outside.csv").write_text("private")
    (course / "leads-out.csv").symlink_to(course.parent / "outside.csv")
    served = ["data/rain 2020.csv", "Flow.XLSX"]
    kept = ["data/answers.csv", "shown.csv", "old.csv", ".hidden.csv", "data/.key.csv", "code.py"]
    for name in served + kept:
        (course / name).write_text("1,2" if name in served else "private")
    notebook = course / "99-links.ipynb"
    write_notebook(
        notebook,
        """
        # Links
        [rain](./data/rain%202020.csv), <a href="Flow.XLSX">flow</a>, `[shown](shown.csv)`,
        <!-- [old](old.csv) --> [a](.hidden.csv) [b](data/.key.csv) [c](code.py) [d](leads-out.csv)
        [e](../outside.csv) [f](https://example.test/marks.csv) <a href="//[">g</a>
        """,
    )
    visitor = visitor_of(classroom)
    await visitor.load("")
    try:
        for name in served:
            response = await visitor.get(quote(name))
            assert (response.body, response.headers["Content-Disposition"]) == (
                b"1,2",
                "attachment",
            )
            assert (await Visitor(classroom.home).get(quote(name))).code == 403
        for name in *kept, "marks.csv", "leads-out.csv", "%2e%2e/outside.csv", "data/../marks.csv":
            assert (await visitor.get(name)).code in (403, 404), name
    finally:
        notebook.unlink()
    assert (await visitor.get("Flow.XLSX")).code == 404


@asynchronous
async def test_any_folder_can_link_to_the_bundled_tools_but_not_to_the_bundled_lessons(classroom):
    visitor = visitor_of(classroom)
    await visitor.load("")
    assert "Explorer" not in visitor.html
    for name in "explorer", "size-and-power", "your-data":
        assert (await visitor.get(f"{name}.ipynb")).headers["Location"] == f"/{name}"
    assert (await visitor.get("04-autoregression")).code == 404
    await visitor.open("explorer")
    assert visitor.widgets[0]["state"]["setup"]["name"] == "explorer"
    visitor.close()


@asynchronous
async def test_a_page_needs_little_code_and_all_of_it_is_compressed_and_cacheable(classroom):
    visitor = visitor_of(classroom)
    await visitor.load("1-prose")
    assert len({widget["script"] for widget in visitor.widgets}) == 1
    assert "voila.js" not in visitor.html
    sent = 0
    for path in set(re.findall(r'"/((?:static|widget)/[^"]+\.(?:js|css))"', visitor.html)):
        response = await visitor.get(path)
        assert response.headers["X-Consumed-Content-Encoding"] == "gzip"
        assert "immutable" in response.headers["Cache-Control"]
        sent += len(gzip.compress(response.body))
    assert 0 < sent < 20_000
