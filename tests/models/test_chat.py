import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from assistant.messages import Problem
from assistant.models import chat as chat_module
from assistant.models import ollama
from assistant.models.chat import Cancel, Chat
from assistant.models.request import Request, ToolCall, TooLong
from assistant.models.servers import Runner, identify

ROUTE = "/v1/chat/completions"
KEY = "a-secret-key"
ASK = Request(
    [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}], 20, 0.7, "say:"
)
STUCK_SECONDS = 20  # only so that a failing test ends


def chat_with(url, kind="other", model="m"):
    return Chat(Runner(f"{url}/v1", KEY, model, kind, True, 4096))


def reply(chat, request=ASK):
    return "".join(chat.stream(request, Cancel()))


def completing(*texts, finish="stop"):
    """The routes by which llama.cpp carries on from a prompt."""
    choices = [*({"text": text} for text in texts), {"text": "", "finish_reason": finish}]
    return {"/apply-template": {"prompt": "<assistant>"}, "/v1/completions": lambda r: r.events(choices)}


def test_a_minimal_server_gets_a_plain_request_and_its_reasoning_is_dropped(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    server = serve({ROUTE: lambda r: r.stream({"reasoning": "hm"}, {"content": None}, "say: He", "llo")})
    assert reply(Chat(identify(f"{server.url}/v1", "", None))) == "say: Hello"
    sent = server.seen[-1]
    assert set(sent.body) == {"model", "messages", "stream", "max_tokens", "temperature"}
    assert sent.body["messages"] == ASK.messages
    assert "org-private" not in str(sent.headers)


def test_a_proxy_never_carries_this_computers_traffic(serve, monkeypatch):
    proxy, server = serve({}), serve({ROUTE: lambda r: r.stream("Hi")})
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    monkeypatch.setenv("no_proxy", "")
    assert reply(Chat(identify(f"{server.url}/v1", "", None))) == "Hi"
    assert proxy.seen == []


@pytest.mark.parametrize("pieces", [[" Hi"], ["say:", " Hi"], ["s", "ay: H", "i"], ["say:", " say:", " Hi"]])
def test_the_opening_appears_once_whether_or_not_llama_cpp_repeats_it(serve, pieces):
    server = serve({ROUTE: lambda r: r.stream(*pieces)})
    assert reply(chat_with(server.url, "llama.cpp")) == "say: Hi"
    assert server.seen[0].body["messages"][-1] == {"role": "assistant", "content": "say:"}


@pytest.mark.parametrize("pieces", [[], ["say:", " "], ["\n", "thought: no"]])
def test_an_empty_line_is_asked_for_again_under_a_grammar(serve, pieces):
    server = serve({ROUTE: lambda r: r.stream(*(["say: Hi"] if "grammar" in r.body else pieces))})
    assert reply(chat_with(server.url, "llama.cpp")) == "say: Hi"


@pytest.mark.parametrize(
    ("kind", "opening", "steered"),
    [("embedded", "say:", True), ("embedded", "thought:", False), ("llama.cpp", "say:", False)],
)
def test_only_the_embedded_runners_spoken_lines_are_held_to_a_capital(serve, kind, opening, steered):
    server = serve({ROUTE: lambda r: r.stream(" Hi"), **completing(" Hi")})
    assert reply(chat_with(server.url, kind), replace(ASK, opening=opening)) == f"{opening} Hi"
    assert ("[^a-z" in server.seen[-1].body.get("grammar", "")) == steered


def test_the_embedded_runner_gets_the_opening_straight_after_the_template(serve):
    server = serve(completing(" H", "i"))
    assert reply(chat_with(server.url, "embedded")) == "say: Hi"
    templated, completed = server.seen
    assert templated.body["messages"] == ASK.messages
    assert completed.body["prompt"] == "<assistant>say:"


def test_a_think_block_that_the_template_opens_is_closed_before_the_opening(serve):
    server = serve(completing(" Hi") | {"/apply-template": {"prompt": "<assistant><think>\n"}})
    assert reply(chat_with(server.url, "embedded")) == "say: Hi"
    assert server.seen[-1].body["prompt"] == "<assistant><think>\n</think>\n\nsay:"


def test_an_opened_reply_that_dies_keeps_its_words_and_says_so(serve):
    pieces = chat_with(serve(completing(" Well", finish=None)).url, "embedded").stream(ASK, Cancel())
    assert next(pieces) == "say: Well"
    with pytest.raises(Problem, match="middle of its reply"):
        next(pieces)


@pytest.mark.parametrize(("original", "penalised"), [(False, False), (True, True)])
def test_a_call_may_copy_words_but_a_line_in_a_play_may_not(serve, original, penalised):
    server = serve({ROUTE: lambda r: r.stream("Hi")})
    request = replace(ASK, opening="", grammar='root ::= "Hi"', original=original)
    reply(chat_with(server.url, "embedded"), request)
    assert (server.seen[0].body["repeat_penalty"] > 1) == penalised


@pytest.mark.parametrize(("kind", "paths"), [("ollama", ["/api/generate"]), ("openai", []), ("other", [])])
def test_warming_asks_each_runner_only_for_what_helps(serve, kind, paths):
    server = serve({ROUTE: lambda r: r.stream("stray"), "/api/generate": {"done": True}})
    assert reply(chat_with(server.url, kind), replace(ASK, max_tokens=0)) == ""
    assert [request.path for request in server.seen] == paths


def test_a_setting_that_openai_refuses_is_left_out_from_then_on(serve):
    def route(r):
        if "temperature" in r.body:
            return r.json({"error": {"message": "Unsupported value: 'temperature'"}}, 400)
        return r.stream("Hi")

    server = serve({ROUTE: route})
    chat = chat_with(server.url, "openai", "gpt-5-mini")
    assert [reply(chat), reply(chat)] == ["Hi", "Hi"]
    assert ["temperature" in request.body for request in server.seen] == [True, False, False]
    assert "max_tokens" not in server.seen[-1].body


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [
        (401, {"message": f"Bad key {KEY}"}, "valid key"),
        (404, {"message": "not found"}, "no model called m"),
        (429, {"message": "slow down"}, "too many requests"),
        (429, {"type": "insufficient_quota"}, "out of credit"),
        (500, {"message": f"broke\non {KEY}"}, "broke on"),
        (503, "Loading model", "still loading"),
    ],
)
def test_a_refusal_is_one_plain_line_without_the_key_and_is_not_retried(serve, status, error, words):
    server = serve({ROUTE: lambda r: r.json({"error": error}, status)})
    with pytest.raises(Problem, match=words) as raised:
        reply(chat_with(server.url))
    assert KEY not in str(raised.value)
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    "error", [{"type": "exceed_context_size_error"}, {"code": "context_length_exceeded"}]
)
def test_overflow_is_told_apart(serve, error):
    with pytest.raises(TooLong):
        reply(chat_with(serve({ROUTE: lambda r: r.json({"error": error}, 400)}).url))


@pytest.mark.parametrize("ending", [b"", b"data: {not json\n\n", b"data: [1]\n\n", b"data: [DONE]\n\n"])
def test_a_reply_that_dies_keeps_its_words_and_says_so(serve, ending):
    server = serve({ROUTE: lambda r: (r.stream("say: Well", finish=None), r.wfile.write(ending))})
    pieces = chat_with(server.url).stream(ASK, Cancel())
    assert next(pieces) == "say: Well"
    with pytest.raises(Problem, match="middle of its reply"):
        next(pieces)


def test_a_server_that_was_down_at_the_start_is_asked_for_its_model_later(serve):
    server = serve({"/v1/models": lambda r: r.json({}, 503)})
    chat = chat_with(server.url, model="")
    with pytest.raises(Problem, match="not answering"):
        reply(chat)
    server.routes.update({"/v1/models": {"data": [{"id": "late"}]}, ROUTE: lambda r: r.stream("Hi")})
    assert (reply(chat), chat.runner.model) == ("Hi", "late")


def test_a_server_that_is_down_is_named(closed_url):
    with pytest.raises(Problem, match=r"127\.0\.0\.1:\d+ is not answering"):
        reply(chat_with(closed_url))


def test_a_silent_server_is_given_up_on(serve, monkeypatch):
    monkeypatch.setattr(chat_module, "PATIENCE_SECONDS", 0)
    with pytest.raises(Problem, match="sent nothing"):
        reply(chat_with(serve({ROUTE: lambda r: r.wait_for_hang_up()}).url))


@pytest.mark.parametrize("headers_sent", [False, True])
def test_cancel_ends_a_blocked_call_silently_and_hangs_up(serve, headers_sent):
    def route(request):
        if headers_sent:
            request.stream(finish=None)
        request.wait_for_hang_up()

    server, cancel = serve({ROUTE: route}), Cancel()
    with ThreadPoolExecutor() as pool:
        pieces = pool.submit(list, chat_with(server.url).stream(ASK, cancel))
        assert server.waiting.wait(STUCK_SECONDS)
        cancel.set()
        assert pieces.result(STUCK_SECONDS) == []
    assert server.hung_up.wait(STUCK_SECONDS)


def test_a_reader_that_walks_away_hangs_up(serve):
    server = serve({ROUTE: lambda r: (r.stream("say: One", finish=None), r.wait_for_hang_up())})
    pieces = chat_with(server.url).stream(ASK, Cancel())
    assert next(pieces) == "say: One"
    pieces.close()
    assert server.hung_up.wait(STUCK_SECONDS)


def test_a_call_cancelled_beforehand_sends_nothing(serve):
    server, cancel = serve({}), Cancel()
    cancel.set()
    assert list(chat_with(server.url).stream(ASK, cancel)) == []
    assert server.seen == []


@pytest.mark.parametrize("kind", ["llama.cpp", "ollama", "lmstudio", "openai", "other"])
def test_a_schema_replaces_the_opening_and_is_dropped_only_for_a_call_that_is_refused(serve, kind):
    def route(r):
        refuses = "response_format" in r.body and len(server.seen) == 1
        return r.json({"error": "Invalid schema"}, 400) if refuses else r.stream("{}")

    server = serve({ROUTE: route})
    chat, request = chat_with(server.url, kind), replace(ASK, schema={"type": "object"})
    assert [reply(chat, request), reply(chat, request)] == ["{}", "{}"]
    assert ["response_format" in sent.body for sent in server.seen] == [True, False, True]
    assert server.seen[-1].body["response_format"]["json_schema"]["schema"] == request.schema
    assert server.seen[-1].body["messages"] == ASK.messages


def test_each_finished_native_call_is_one_piece(serve):
    def call(arguments, name=None, id=None):
        return {"tool_calls": [{"index": 0, "id": id, "function": {"name": name, "arguments": arguments}}]}

    deltas = [
        call("", "add", "1"),
        call('{"a"'),
        call(": 1}"),
        call("{}", "now", "2"),
        call('{"a', "add", "3"),
    ]
    server = serve({ROUTE: lambda r: r.stream("Wait.", *deltas, finish="length")})
    pieces = list(chat_with(server.url).stream(replace(ASK, tools=({"name": "add"},)), Cancel()))
    assert pieces == ["Wait.", '{"tool": "add", "arguments": {"a": 1}}', '{"tool": "now", "arguments": {}}']
    assert [isinstance(piece, ToolCall) for piece in pieces] == [False, True, True]
    assert server.seen[0].body["tools"] == [{"type": "function", "function": {"name": "add"}}]


def test_a_model_that_refuses_tools_is_routed_from_then_on(serve):
    refusal = {"error": "m does not support tools"}
    server = serve({ROUTE: lambda r: r.json(refusal, 400) if "tools" in r.body else r.stream("Hi")})
    chat = Chat(chat_with(server.url).runner, "native")
    assert chat.calls_tools
    assert reply(chat, replace(ASK, tools=({"name": "add"},))) == "Hi"
    assert not chat.calls_tools


@pytest.mark.parametrize("able", [True, False])
@pytest.mark.parametrize("kind", ["ollama", "lmstudio"])
def test_the_server_says_whether_a_model_calls_tools_and_sees(serve, kind, able):
    row = {"key": "m", "type": "llm", "capabilities": {"vision": able, "trained_for_tool_use": able}}
    shown = {"capabilities": ["completion", *["tools", "vision"] * able]}
    ollama = {"/api/tags": {"models": [{"name": "m"}]}, "/api/show": shown}
    server = serve(ollama if kind == "ollama" else {"/api/v1/models": {"models": [row]}})
    runner = identify(f"{server.url}/v1", "", "m")
    assert (Chat(runner).calls_tools, Chat(runner).sees) == (able, able)
    assert not Chat(runner, "routed").calls_tools


def test_a_picture_goes_with_the_last_message(serve):
    server = serve({ROUTE: lambda r: r.stream("A mug.")})
    assert reply(chat_with(server.url), replace(ASK, jpeg=b"abc")) == "A mug."
    assert server.seen[0].body["messages"][-1]["content"] == [
        {"type": "text", "text": "Hi"},
        {"type": "image_url", "image_url": {"url": "data:image/jpeg;base64,YWJj"}},
    ]


def test_an_unloaded_ollama_gets_one_load_that_a_cancel_does_not_end(serve, monkeypatch):
    monkeypatch.setattr(ollama, "MAY_UNLOAD_SECONDS", 0)
    loading, loaded, told = threading.Event(), threading.Event(), []

    def load(r):
        loading.set()
        loaded.wait(STUCK_SECONDS)
        r.json({"done": True})

    server = serve({"/api/generate": load, ROUTE: lambda r: r.stream("say: Hi")})
    runner = Runner(f"{server.url}/v1", "", "m", "ollama", True, 4096)
    chat, cancel = Chat(runner, progress=lambda *step: told.append(step)), Cancel()
    with ThreadPoolExecutor() as pool:
        draft = pool.submit(lambda: list(chat.stream(ASK, cancel)))
        assert loading.wait(STUCK_SECONDS)
        monkeypatch.setattr(ollama, "MAY_UNLOAD_SECONDS", 240)
        cancel.set()
        assert draft.result(STUCK_SECONDS) == []
        assert told == [("Waiting for Ollama to load m", 0, 0)]
        answer = pool.submit(reply, chat)
        loaded.set()
        assert answer.result(STUCK_SECONDS) == "say: Hi"
    assert [each.path for each in server.seen].count("/api/generate") == 1
    assert told[-1][1:] == (1, 1)
