"""Models that think first, behind stand-ins for the ways in which servers pass that on."""

import pytest

from assistant.messages import Problem
from assistant.models.chat import Cancel, Chat
from assistant.models.request import Request
from assistant.models.servers import Runner

ROUTE = "/v1/chat/completions"
ASK = Request([{"role": "user", "content": "Hi"}], 200, opening="say:")
DRAFT = ["The user greets me. I could write\nsay: ", "Secret draft. Hmm, no."]


def chat_with(server, kind, model="m"):
    return Chat(Runner(f"{server.url}/v1", "key", model, kind, True, 4096))


def reply(chat):
    return "".join(chat.stream(ASK, Cancel()))


def thinker(*reasoning, needs=600):
    """It answers only if it has room to finish its reasoning, whatever it is told."""

    def route(r):
        if r.body["max_tokens"] < needs:
            return r.stream(*reasoning[:2], finish="length")
        return r.stream(*reasoning, "say: Hello.")

    return {ROUTE: route}


@pytest.mark.parametrize(
    ("kind", "reasoning"),
    [
        ("lmstudio", [{"reasoning_content": "Hmm"}]),
        ("ollama", [{"reasoning": "Hmm"}]),
        ("other", []),  # hidden altogether, as by Gemini
        ("ollama", [*DRAFT, "\n</th", "ink>\n\n"]),
        ("other", ["<think>", *DRAFT, "</think>"]),
    ],
)
def test_a_model_that_must_think_is_given_room_from_then_on_and_only_its_answer_is_passed_on(
    serve, kind, reasoning
):
    server = serve(thinker(*reasoning))
    chat = chat_with(server, kind)
    assert [reply(chat), reply(chat)] == ["say: Hello."] * 2
    assert [each.body["max_tokens"] > 200 for each in server.seen] == [False, True, True]


def test_short_reasoning_with_no_opening_tag_is_left_out_too(serve):
    assert reply(chat_with(serve(thinker(*DRAFT, "</think>", needs=0)), "ollama")) == "say: Hello."


def test_thinking_is_switched_off_where_the_template_has_a_switch(serve):
    def vllm(r):
        if r.body.get("chat_template_kwargs") == {"enable_thinking": False}:
            return r.stream("say: Hello.")
        return r.stream({"reasoning": "Hmm"}, finish="length")

    server = serve({ROUTE: vllm})
    chat = chat_with(server, "other")
    assert [reply(chat), reply(chat)] == ["say: Hello."] * 2
    assert len(server.seen) == 3


def test_a_server_that_refuses_that_switch_does_without(serve):
    def strict(r):
        if "chat_template_kwargs" in r.body:
            return r.json({"error": {"message": 'Unknown name "chat_template_kwargs"'}}, 400)
        return thinker()[ROUTE](r)

    assert reply(chat_with(serve({ROUTE: strict}), "other")) == "say: Hello."


@pytest.mark.parametrize("reasoning", [DRAFT, [{"reasoning": "Hmm"}]])
def test_reasoning_that_never_ends_is_named_as_the_cause(serve, reasoning):
    pieces = chat_with(serve(thinker(*reasoning, needs=10**6)), "lmstudio", "deep").stream(ASK, Cancel())
    with pytest.raises(Problem, match="deep used all its room on reasoning"):
        next(pieces)


def test_a_plain_model_that_runs_on_without_a_label_is_asked_twice_only_once(serve):
    server = serve(
        {ROUTE: lambda r: r.stream("On", finish="stop" if r.body["max_tokens"] > 200 else "length")}
    )
    chat = chat_with(server, "other")
    assert [reply(chat), reply(chat)] == ["On", "On"]
    assert len(server.seen) == 3


@pytest.mark.parametrize(
    ("takes", "asked"),
    [("minimal", ["none", "minimal", "minimal"]), ("low", ["none", "minimal", "low", "low"])],
)
def test_openai_is_asked_for_the_least_effort_that_the_model_takes(serve, takes, asked):
    def route(r):
        if r.body["reasoning_effort"] != takes:
            return r.json({"error": {"message": "Unsupported value", "param": "reasoning_effort"}}, 400)
        return r.stream("say: Hello.")

    server = serve({ROUTE: route})
    chat = chat_with(server, "openai", "gpt-5-mini")
    assert [reply(chat), reply(chat)] == ["say: Hello."] * 2
    assert [each.body["reasoning_effort"] for each in server.seen] == asked


def test_a_model_that_cannot_think_is_soon_asked_for_no_effort_at_all(serve):
    def route(r):
        if "reasoning_effort" in r.body:
            return r.json({"error": {"message": '"m" does not support thinking'}}, 400)
        return r.stream("say: Hello.")

    server = serve({ROUTE: route})
    chat = chat_with(server, "ollama")
    assert [reply(chat), reply(chat)] == ["say: Hello."] * 2
    assert ["reasoning_effort" in each.body for each in server.seen[-2:]] == [False, False]
