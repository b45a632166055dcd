"""The real llama.cpp, with the smallest real model."""

import json
import queue
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import httpx2
import psutil
import pytest

from assistant.messages import Problem
from assistant.models import embedded as embedded_module
from assistant.models import slots
from assistant.models.chat import Cancel, Chat
from assistant.models.embedded import Embedded
from assistant.models.request import Request, TooLong
from assistant.models.servers import CONVERSATION_SLOT, OTHER_SLOT, identify
from assistant.models.weights import find_weights
from assistant.remembering import asking
from assistant.requests import calls, menu
from assistant.requests.actions import BUILT_IN

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STUCK_SECONDS = 60  # only so that a failing test ends


def ignore(*_):
    pass


def ask(text, max_tokens=12):
    messages = [{"role": "system", "content": "Answer briefly."}, {"role": "user", "content": text}]
    return Request(messages, max_tokens, temperature=0, opening="say:")


def reply(runner, request):
    return "".join(Chat(runner).stream(request, Cancel()))


def unread(runner, messages, slot):
    body = {"messages": messages, "max_tokens": 1, "id_slot": slot}
    headers = {"Authorization": f"Bearer {runner.key}"}
    answer = httpx2.post(f"{runner.url}/chat/completions", json=body, headers=headers, trust_env=False)
    return answer.json()["timings"]["prompt_n"]


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """How many tokens the runner lacked at each step of reading, with nothing saved to begin with."""
    counts, read = [], slots._read
    monkeypatch.setattr(slots, "cache_dir", lambda: tmp_path)
    monkeypatch.setattr(slots, "_read", lambda *given: counts.append(read(*given)) or counts[-1])
    return counts


@pytest.fixture(scope="module")
def embedded():
    with closing(Embedded(MODEL, ignore, ignore)) as embedded:
        yield embedded


@pytest.fixture
def starts(monkeypatch):
    """Receives an item each time a child has become ready."""
    ready, start = queue.SimpleQueue(), Embedded._start

    def announced(self, port):
        ready.put(url := start(self, port))
        return url

    monkeypatch.setattr(Embedded, "_start", announced)
    return ready


def test_a_schema_constrains_even_a_model_that_was_asked_for_a_story(embedded):
    properties = {"tool": {"enum": ["calculate", "none"]}, "sure": {"type": "boolean"}}
    schema = {"type": "object", "properties": properties, "required": [*properties]}
    answer = json.loads(reply(embedded.runner, replace(ask("Tell a story.", 60), schema=schema)))
    assert answer["tool"] in ("calculate", "none")
    assert isinstance(answer["sure"], bool)


def test_the_imported_model_answers_after_its_opening(embedded):
    text = reply(embedded.runner, ask("What is the capital of France?"))
    assert text.startswith("say: ") and text.count("say:") == 1
    assert "Paris" in text


def test_a_prompt_read_ahead_is_not_read_again(embedded):
    request, runner = replace(ask("Name a fruit that is yellow.", 0), opening=""), embedded.runner
    assert reply(runner, request) == ""
    assert unread(runner, request.messages, OTHER_SLOT) == 6  # the markers between the turn and its answer


def test_the_menus_grammar_holds_a_model_to_a_call_made_of_the_users_words(embedded):
    said = 'note “café” a\\b "x" 5'
    whole = replace(ask(said, 3), opening="", grammar=menu.grammar(BUILT_IN.values(), said, menu.DEEDS))
    assert reply(embedded.runner, whole).startswith("d")
    only_note = menu.grammar([BUILT_IN["note"]], said, r'"do: note(" theirs ")"')
    biased = replace(whole, max_tokens=60, grammar=only_note.replace('(word (" " word)*)?', "word"))
    (call,) = calls.parsed(BUILT_IN, reply(embedded.runner, biased))
    assert call.arguments["text"] in said


def test_the_menu_is_read_once_for_all_runners_and_for_a_reading_apart(steps):
    prefix = [{"role": "system", "content": "Something straightforward and unremarkable. " * 50}]
    talk = Request([*prefix, {"role": "user", "content": "We talked of many things. " * 5}], 1, prefix=prefix)
    apart = replace(talk, messages=[*prefix, {"role": "user", "content": "Only this."}], apart=True)
    with closing(Embedded(MODEL, ignore, ignore)) as embedded:
        embedded.prepare(talk, Cancel())
    assert steps.pop() > 300
    with closing(Embedded(MODEL, ignore, ignore)) as embedded:
        for request in talk, apart:
            list(Chat(embedded.runner, prepare=embedded.prepare).stream(request, Cancel()))
        assert sum(steps) < 10
        assert unread(embedded.runner, talk.messages, CONVERSATION_SLOT) == 1


def test_examples_are_saved_without_the_users_words_and_a_cancel_loses_no_reading(steps, tmp_path):
    class Soon(Cancel):
        def is_set(self):
            return len(steps) >= 2

    def about(subject, case):
        return asking.request(f"Name the {subject}.", {f"All about {subject}. " * 30: subject}, case, 1)

    with closing(Embedded(MODEL, ignore, ignore)) as embedded:
        embedded.prepare(about("fruit", "a secret"), Soon())
        assert len(steps) == 2
        embedded.prepare(about("fruit", "a secret"), Cancel())
        assert 120 < sum(steps) < 165
        (saved,) = (tmp_path / "prefixes").iterdir()
        size = saved.stat().st_size
        saved.unlink()
        for subject in "tree", "fruit", "tree":
            steps.clear()
            embedded.prepare(about(subject, "something else, and rather longer"), Cancel())
        assert sum(steps) < 15
    assert saved.stat().st_size == size  # whatever the length of their words


def test_it_answers_again_after_an_overflow_and_a_cancel(embedded):
    with pytest.raises(TooLong):
        reply(embedded.runner, ask("word " * 6000))
    cancel = Cancel()
    pieces = Chat(embedded.runner).stream(ask("Tell a long story.", 3000), cancel)
    next(pieces)
    cancel.set()
    assert list(pieces) == []
    assert "Paris" in reply(embedded.runner, ask("What is the capital of France?"))


def test_only_the_app_can_use_it(embedded):
    runner, child = embedded.runner, psutil.Process(embedded.pid)
    with pytest.raises(Problem, match="401"):
        reply(replace(runner, key="wrong"), ask("Hi"))
    page = httpx2.get(runner.url.removesuffix("v1"), headers={"Origin": "http://a.invalid"}, trust_env=False)
    assert not page.is_success
    assert not page.headers.get("access-control-allow-origin")
    assert runner.key not in f"{child.cmdline()} {child.environ()}"
    assert {connection.laddr.ip for connection in child.net_connections()} == {"127.0.0.1"}


def test_a_real_llama_cpp_server_is_recognised(embedded):
    found = identify(embedded.runner.url, embedded.runner.key, None)
    assert (found.kind, found.context) == ("llama.cpp", 5120)


def test_it_comes_back_at_the_same_address_until_it_has_died_too_often(starts, monkeypatch):
    monkeypatch.setattr(embedded_module, "RESTART_WAITS_SECONDS", (0,))
    notices = queue.SimpleQueue()
    with closing(Embedded(MODEL, ignore, notices.put)) as embedded:
        first = starts.get()
        psutil.Process(embedded.pid).kill()
        assert starts.get(timeout=STUCK_SECONDS) == first
        assert "started again" in notices.get()
        assert reply(embedded.runner, ask("Hi", 2)).startswith("say: ")
        psutil.Process(embedded.pid).kill()
        assert "keeps stopping" in notices.get(timeout=STUCK_SECONDS)


def test_closing_twice_leaves_no_process_and_prints_nothing(capfd):
    embedded = Embedded(MODEL, ignore, print)
    child = psutil.Process(embedded.pid)
    embedded.close()
    embedded.close()
    assert psutil.wait_procs([child], STUCK_SECONDS)[1] == []
    assert capfd.readouterr().out == ""


def test_it_does_not_outlive_an_app_that_is_killed():
    script = (
        "from assistant.models.embedded import Embedded\n"
        f"print(Embedded({MODEL!r}, lambda *_: None, print).pid, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2], **pipes) as app:
        child = psutil.Process(int(app.stdout.readline()))
        app.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(STUCK_SECONDS * 10):  # a container may leave it unreaped, so wait() alone will not do
            if child.status() == psutil.STATUS_ZOMBIE or psutil.wait_procs([child], 0.1)[0]:
                break
        assert child.status() == psutil.STATUS_ZOMBIE


def test_a_cut_off_file_is_named(tmp_path):
    with find_weights(MODEL, ignore, ignore).path.open("rb") as whole:
        (tmp_path / "cut.gguf").write_bytes(whole.read(5_000_000))
    with pytest.raises(Problem, match=r"Could not load .*cut\.gguf"):
        Embedded(str(tmp_path), ignore, ignore)
