"""Binding, serving, and who is kept out."""

import json
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from assistant.messages import Problem
from assistant.models.runners import Addresses, find_runner
from assistant.web.server import Server

ROUTES = ["/", "/status", "/static/js/main.js", "/ws", "/nowhere", "/health", "/v1/models", "/api/tags"]
SITE = "https://notes.example"


def get(stage, path, headers=None, method="GET"):
    with closing(HTTPConnection("127.0.0.1", stage.port)) as connection:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        response.body = response.read()
        return response


def test_the_page_is_served_sealed_and_in_silence(open_stage, dial, capfd, caplog):
    stage = open_stage()
    page = get(stage, "/", {"Host": f"localhost:{stage.port}"})
    assert page.status == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert get(stage, "/static/js/main.js").headers.get_content_type() == "text/javascript"
    assert get(stage, "/ws").status == 400
    assert get(stage, "/ws", {"Connection": "Upgrade", "Upgrade": "websocket"}).status == 400
    caller = dial(stage)
    caller.settle()
    stage.close()
    with pytest.raises(ConnectionClosed):
        caller.read()
    assert capfd.readouterr() == ("", "") and not caplog.records


def test_downloads_can_be_watched_without_becoming_an_audience(stage):
    stage.emit("progress", what="Whisper", done=1, total=4)
    assert json.loads(get(stage, "/status").body)["progress"]["done"] == 1
    stage.room.set_status(ready=True)
    assert json.loads(get(stage, "/status").body)["progress"] is None
    assert stage.posts == []


def test_a_busy_port_is_one_line(stage, capfd):
    with pytest.raises(Problem, match=f"Port {stage.port} is in use"):
        Server(stage.room, "127.0.0.1", stage.port, None)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("host", "port", "token", "cause"),
    [("0.0.0.0", 0, None, "--token"), ("127.0.0.1", 70_000, None, "--port"), ("a\0b", 0, "t", "--host")],
)
def test_a_bad_address_names_the_flag(stage, host, port, token, cause):
    with pytest.raises(Problem, match=cause):
        Server(stage.room, host, port, token)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=str,
)
def test_other_sites_and_names_get_nothing(stage, headers):
    assert {get(stage, route, headers).status for route in ROUTES} == {403}


def test_a_link_from_another_site_opens_the_page(stage):
    assert get(stage, "/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status == 200


def test_the_socket_takes_only_its_own_origin(stage, dial):
    with pytest.raises(InvalidStatus, match="403"):
        dial(stage, origin="http://127.0.0.1:1")
    assert stage.posts == []
    assert dial(stage, origin=stage.url.rstrip("/")).read()["type"] == "history"


def test_a_token_comes_by_query_cookie_or_bearer(open_stage, dial):
    stage = open_stage(token="sesame")
    assert {get(stage, route + query).status for route in ROUTES for query in ("", "?token=%C3%A9")} == {401}
    with pytest.raises(InvalidStatus, match="401"):
        dial(stage)
    assert stage.server.link == stage.url + "?token=sesame"
    cookie = get(stage, "/?token=sesame").headers["Set-Cookie"].partition(";")[0]
    assert get(stage, "/status", {"Cookie": cookie}).status == 200
    assert get(stage, "/status", {"Authorization": "Bearer sesame"}).status == 200
    assert dial(stage, "?token=sesame").read()["type"] == "history"


@contextmanager
def serving(stage, *arguments):
    with closing(Server(stage.room, "127.0.0.1", 0, *arguments)) as server:
        server.start()
        yield SimpleNamespace(port=urlsplit(server.url).port)


def test_before_it_is_ready_health_and_the_proxy_say_so(stage):
    replies = [get(stage, route) for route in ("/health", "/v1/models", "/api/tags")]
    assert {reply.status for reply in replies} == {503}
    health, openai, ollama = (json.loads(reply.body) for reply in replies)
    assert health == {"status": "starting"}
    assert openai["error"]["message"] == ollama["error"] and "still starting" in ollama["error"]


def test_an_allowed_site_reaches_the_proxy_with_the_token_and_nothing_else(stage):
    with serving(stage, "sesame", None, [SITE]) as server:
        visitor = {"Origin": SITE, "Sec-Fetch-Site": "cross-site"}
        asking = get(
            server, "/v1/models", visitor | {"Access-Control-Request-Headers": "authorization"}, "OPTIONS"
        )
        assert (asking.status, asking.headers["Access-Control-Allow-Headers"]) == (204, "authorization")
        cookie = get(server, "/?token=sesame").headers["Set-Cookie"].partition(";")[0]
        assert get(server, "/v1/models", visitor | {"Cookie": cookie}).status == 401
        visitor["Authorization"] = "Bearer sesame"
        replies = {route: get(server, route, visitor) for route in [*ROUTES, "/inspect/life"]}
        assert [route for route, reply in replies.items() if reply.status != 403] == [
            "/v1/models",
            "/api/tags",
        ]
        assert replies["/api/tags"].headers["Access-Control-Allow-Origin"] == SITE
        assert get(server, "/v1/models", {"Origin": f"{SITE}.evil"}, "OPTIONS").status == 403


@pytest.mark.parametrize("host", ["notes.example", "127.0.0.1"], ids=["Host kept", "Host rewritten"])
def test_behind_https_the_public_address_is_its_own(stage, dial, host):
    forwarded = {"Host": host, "Origin": SITE, "X-Forwarded-Proto": "https"}
    with serving(stage, "sesame", SITE) as server:
        assert get(server, "/", forwarded).status == 401
        assert "Secure" in get(server, "/?token=sesame", forwarded).headers["Set-Cookie"]
        assert get(server, "/?token=sesame", forwarded | {"Origin": "http://notes.example"}).status == 403
        assert dial(server, "?token=sesame", origin=SITE).read()["type"] == "history"


def test_a_public_address_needs_a_token(stage):
    with pytest.raises(Problem, match="--token"):
        Server(stage.room, "127.0.0.1", 0, None, SITE)


@pytest.mark.parametrize("variable", ["OPENAI_BASE_URL", "OLLAMA_HOST"])
def test_looking_for_a_runner_passes_over_pipeup_itself(open_stage, variable):
    stage = open_stage(token="sesame")
    own, notices = f"http://localhost:{stage.port}", []
    find = partial(
        find_runner,
        model=None,
        runner="auto",
        environ={variable: own},
        progress=print,
        notice=notices.append,
        addresses=Addresses(own, own, (own,)),
    )
    assert find(model_url=None) is None  # by its own call coming back
    assert find(model_url=None, port=stage.port) is None  # by the port alone, as the doctor has to
    assert notices == 2 * [
        f"{variable} leads to Pipeup itself, so Pipeup is looking for its runner elsewhere."
    ]
    with pytest.raises(Problem, match="leads back to Pipeup itself"):
        find(model_url=own)
