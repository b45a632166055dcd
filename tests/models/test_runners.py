import json
from dataclasses import replace

import pytest

from assistant.messages import Problem
from assistant.models import ollama, runners
from assistant.models.runners import Addresses, find_runner
from assistant.models.servers import api_url, is_loopback

CHAT = {"name": "llama3.2:latest", "capabilities": ["completion"]}
CLOUD = {"name": "big:latest", "remote_host": "https://cloud.invalid", "capabilities": ["completion"]}
EMBEDDING = {"name": "vectors:latest", "capabilities": ["embedding"]}


@pytest.fixture
def find(closed_url):
    def find(model=None, model_url=None, runner="auto", environ=None, remembered=None, **places):
        return find_runner(
            model=model,
            model_url=model_url,
            runner=runner,
            environ=environ or {},
            progress=lambda *step: find.steps.append(step),
            notice=find.notices.append,
            remembered=remembered,
            addresses=replace(Addresses(closed_url, closed_url, (closed_url,), closed_url), **places),
        )

    find.notices, find.steps = [], []
    return find


def tags(*models):
    return {"/api/tags": {"models": list(models)}}


def pulling(*steps):
    def route(request):
        request.send_response(200)
        request.end_headers()
        request.wfile.write("".join(json.dumps(step) + "\n" for step in steps).encode())

    return {"/api/pull": route}


def test_a_key_alone_chooses_nothing(find):
    assert find(environ={"OPENAI_API_KEY": "sk-secret"}) is None


def test_ollama_answers_with_a_local_chat_model_and_never_sees_the_key(find, serve):
    server = serve(tags(CLOUD, EMBEDDING, CHAT))
    found = find(ollama=server.url, environ={"OPENAI_API_KEY": "sk-secret"})
    assert (found.kind, found.model, found.local, found.key) == ("ollama", CHAT["name"], True, "")
    assert not any("Authorization" in request.headers for request in server.seen)


def test_the_choice_among_ollamas_models_is_kept_for_as_long_as_that_model_is(find, serve, tmp_path):
    large, small = CHAT | {"size": 9 * 10**9}, CHAT | {"name": "small:latest", "size": 2 * 10**9}
    shelves = [large], [large, small], [small], [large, small]
    found = [find(ollama=serve(tags(*each)).url, remembered=tmp_path / "choice").model for each in shelves]
    assert found == [large["name"], large["name"], "small:latest", "small:latest"]


def test_a_cloud_model_that_is_named_is_not_called_local(find, serve):
    found = find(model="big", ollama=serve(tags(CLOUD, CHAT)).url)
    assert (found.model, found.local) == ("big:latest", False)


def test_an_empty_ollama_pulls_a_model_with_progress(find, serve):
    steps = [{"digest": "a", "total": 90}, {"digest": "a", "total": 90, "completed": 90}]
    steps += [{"digest": "b", "total": 10, "completed": 10}, {"status": "success"}]
    found = find(ollama=serve(tags(CLOUD) | pulling(*steps)).url)
    assert found.model in (ollama.SMALL, ollama.LARGE)
    assert [step[1:] for step in find.steps] == [(0, 90), (90, 90), (100, 100)]


def test_a_failed_pull_is_explained_and_the_embedded_runner_takes_over(find, serve):
    assert find(ollama=serve(tags() | pulling({"error": "disk full"})).url) is None
    assert "disk full" in find.notices[-1]


def test_lm_studio_offers_the_model_it_has_loaded(find, serve):
    loaded = [{"config": {"context_length": 8192}}]
    models = [
        {"type": "embedding", "key": "vectors", "loaded_instances": loaded},
        {"type": "llm", "key": "cold"},
        {"type": "llm", "key": "warm", "loaded_instances": loaded},
    ]
    server = serve({"/api/tags": {"error": "Unexpected endpoint"}, "/api/v1/models": {"models": models}})
    found = find(lmstudio=server.url)
    assert (found.kind, found.model, found.context) == ("lmstudio", "warm", 8192)


def test_llama_cpp_is_found_behind_an_unknown_program(find, serve):
    listing = {"data": [{"id": "mine"}], "models": [{"name": "mine"}]}
    props = {"default_generation_settings": {"n_ctx": 2048}}
    unknown = serve({"/v1/models": {"data": [{"id": "gateway"}]}})
    server = serve({"/v1/models": listing, "/api/tags": listing, "/props": props})
    found = find(llama_cpp=(unknown.url, server.url))
    assert (found.kind, found.model, found.context) == ("llama.cpp", "mine", 2048)


@pytest.mark.parametrize("choice", [{"runner": "embedded"}, {"model": "mine.gguf"}, {"model": "./folder"}])
def test_choosing_the_embedded_runner_probes_nothing(find, serve, choice):
    server = serve(tags(CHAT))
    assert find(ollama=server.url, environ={"OPENAI_BASE_URL": server.url}, **choice) is None
    assert server.seen == []


def test_a_url_overrides_the_runner_and_downloads_nothing(find, serve):
    other, chosen = serve(tags(CHAT)), serve(tags())
    assert find(model_url=chosen.url, runner="embedded", ollama=other.url).url == f"{chosen.url}/v1"
    assert other.seen == []
    assert [request.path for request in chosen.seen] == ["/api/tags"]


@pytest.mark.parametrize("name", ["OPENAI_BASE_URL", "OLLAMA_HOST"])
def test_an_inherited_address_of_another_computer_is_ignored(find, monkeypatch, name):
    asked = []
    monkeypatch.setattr(runners, "identify", lambda url, *_: asked.append(url))
    assert find(environ={name: "http://elsewhere.invalid:8000"}) is None
    assert all(map(is_loopback, asked))
    assert "--model-url http://elsewhere.invalid:8000/v1" in find.notices[0]


def test_the_openai_key_goes_to_another_service_only_if_it_was_set_for_it(find, monkeypatch):
    monkeypatch.setattr(runners, "identify", lambda *_: None)
    url, key = "https://elsewhere.invalid/v1", {"OPENAI_API_KEY": "sk-secret"}
    assert find(model_url=url, environ=key).key == ""
    assert find(model_url=url, environ=key | {"OPENAI_BASE_URL": url}).key == "sk-secret"
    assert find(model_url=url, environ=key | {"PIPEUP_MODEL_KEY": "theirs"}).key == "theirs"


def test_openai_is_used_when_chosen_and_needs_its_key(find, serve):
    url = serve({}).url
    found = find(model_url=url, openai=url, environ={"OPENAI_API_KEY": "sk-secret"})
    assert (found.kind, found.local, found.key) == ("openai", False, "sk-secret")
    assert "sk-secret" not in repr(found)
    with pytest.raises(Problem, match="OPENAI_API_KEY"):
        find(model_url=url, openai=url)


@pytest.mark.parametrize(
    ("value", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        (":5000", "http://127.0.0.1:5000/v1"),
        ("::1", "http://[::1]:11434/v1"),
        ("[::]:5000", "http://[::1]:5000/v1"),
        ("http://localhost/ollama/", "http://localhost/ollama/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(value, url):
    assert api_url(ollama.host_url(value), "OLLAMA_HOST") == url


@pytest.mark.parametrize("url", ["localhost:80", "ftp://a", "http://", "http://a:port", "http://me:pw@a"])
def test_a_bad_url_names_the_flag(url):
    with pytest.raises(Problem, match="--model-url"):
        api_url(url, "--model-url")


def test_of_many_models_a_small_one_for_chat_is_chosen(find, serve):
    sizes = {
        "llama3.3:70b": 43,
        "qwen2.5-coder:3b": 2.4,
        "qwen3:4b": 2.5,
        "gemma3:4b": 3.3,
        "smollm2:135m": 0.3,
    }
    listed = [CHAT | {"name": name, "size": int(size * 1e9)} for name, size in sizes.items()]
    listed[2]["capabilities"] = ["completion", "thinking"]
    url = serve(tags(*listed)).url
    assert find(ollama=url).model == "gemma3:4b"
    assert find(model="llama3.3:70b", ollama=url).model == "llama3.3:70b"
    rows = [
        {"type": "llm", "key": each["name"], "size_bytes": each["size"]} for each in listed[:2] + listed[3:]
    ]
    assert find(lmstudio=serve({"/api/v1/models": {"models": rows}}).url).model == "gemma3:4b"
