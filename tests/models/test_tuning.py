"""The adapter: which calls switch it on, and the lessons that it is made from."""

import json
from dataclasses import replace
from pathlib import Path

import gguf
import pytest

from assistant.models import tuning
from assistant.models.chat import Cancel, Chat
from assistant.models.request import Request
from assistant.models.servers import identify
from assistant.models.weights import SMALL
from assistant.requests import calls
from assistant.requests.actions import BUILT_IN
from assistant.text.wording import folded
from teaching.lessons import lessons, prompts

ASK = Request([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}], 20)
BENCH = Path(__file__).parents[2] / "bench"


@pytest.mark.parametrize(("loaded", "asked"), [(True, True), (True, False), (False, True)])
def test_a_prompt_is_marked_only_for_a_learnt_task_on_a_server_that_has_the_adapter(serve, loaded, asked):
    server = serve(
        {
            "/props": {"default_generation_settings": {"n_ctx": 2048}},
            "/lora-adapters": [{"alora_invocation_string": tuning.MARK}] * loaded,
            "/v1/chat/completions": lambda request: request.stream("Hello"),
        }
    )
    chat = Chat(identify(f"{server.url}/v1", "", None))
    assert "".join(chat.stream(replace(ASK, tuned=asked), Cancel())) == "Hello"
    sent = [each["content"] for each in server.seen[-1].body["messages"]]
    assert sent == ["Be brief.", "Hi" + tuning.MARK * (loaded and asked)]


def test_the_adapter_is_for_the_default_model_and_waits_for_its_mark():
    fields = gguf.GGUFReader(tuning.ADAPTER).fields
    assert SMALL.endswith(f"/{tuning.MODEL}")
    assert fields["general.architecture"].contents() == "granite"
    assert len(fields[gguf.Keys.Adapter.ALORA_INVOCATION_TOKENS].contents()) == 1


@pytest.mark.parametrize("task", prompts())
def test_every_lesson_takes_turns_and_teaches_only_calls_that_exist(task):
    menu = prompts()[task][0]["content"]
    assert len([*lessons(task)]) > 50
    for lesson in lessons(task):
        assert [each.role for each in lesson] == [("user", "assistant")[at % 2] for at in range(len(lesson))]
        for line in (line for each in lesson if each.learnt for line in each.content.splitlines()):
            if line.startswith(calls.LABEL) and line != "do: none()":
                [call] = calls.parsed(BUILT_IN, line)
                assert f"\n{call.name}(" in menu


def test_no_lesson_is_a_turn_of_a_week_or_a_day_that_is_set_aside():
    files = [*BENCH.glob("days/**/aside/*.jsonl")]
    lines = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
    aside = {folded(each["text"]) for each in lines if len(each.get("text", "").split()) > 6}
    taught = {folded(each.content) for task in prompts() for lesson in lessons(task) for each in lesson}
    assert aside
    assert len(aside & taught) == 0  # a count, so that a failure shows no case
