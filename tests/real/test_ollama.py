"""The `ollama` on PATH, as a server of its own with SmolLM2-135M from Pipeup's cache. Nothing is pulled."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import replace

import httpx
import ollama
import psutil
import pytest
from command import PATIENCE_SECONDS, dial, next_event, ready, started

from assistant.messages import Problem
from assistant.models.chat import Cancel, Chat
from assistant.models.request import Request
from assistant.models.servers import identify
from assistant.models.weights import find_weights

pytestmark = [pytest.mark.real, pytest.mark.skipif(not shutil.which("ollama"), reason="needs ollama on PATH")]
MODEL = "smol:latest"
ASK = Request([{"role": "user", "content": "What is the capital of France?"}], 24, 0)


class Server:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.url = f"http://127.0.0.1:{free.getsockname()[1]}"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("OLLAMA_")}
        self.env |= {"HOME": str(folder), "OLLAMA_MODELS": str(folder / "models")}
        self.env |= {"OLLAMA_HOST": self.url, "OLLAMA_NO_CLOUD": "1"}
        self.client = ollama.Client(self.url, trust_env=False, timeout=PATIENCE_SECONDS)

    def start(self):
        self._process = psutil.Popen(["ollama", "serve"], env=self.env, stderr=subprocess.DEVNULL)
        wait_until(lambda: httpx.get(self.url, trust_env=False).is_success)

    def stop(self):
        for process in [*self._process.children(recursive=True), self._process]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()

    def loaded(self):
        return [each.model for each in self.client.ps().models]


def wait_until(met):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if met():
                return
        time.sleep(0.1)
    pytest.fail("Ollama did not get there in time")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    weights = find_weights("HuggingFaceTB/SmolLM2-135M-Instruct", lambda *_: None, print)
    server = Server(folder := tmp_path_factory.mktemp("ollama"))
    # More threads than free cores make it crawl.
    (folder / "Modelfile").write_text(f'FROM "{weights.path}"\nPARAMETER num_thread 1\n', "utf-8")
    try:
        server.start()
        command = ["ollama", "create", MODEL, "--file", folder / "Modelfile"]
        subprocess.run(command, env=server.env, check=True, timeout=PATIENCE_SECONDS)
        yield server
    finally:
        server.stop()
        shutil.rmtree(folder)


def reply(chat, request=ASK):
    return "".join(chat.stream(request, Cancel()))


def test_it_is_recognised_answers_and_keeps_to_a_schema(server):
    runner = identify(f"{server.url}/v1", "", None)
    assert (runner.kind, runner.model, runner.local, runner.sees) == ("ollama", MODEL, True, False)
    assert "Paris" in reply(Chat(runner))
    schema = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
    assert json.loads(reply(Chat(runner), replace(ASK, schema=schema)))["city"] in ("Paris", "Rome")


def test_a_model_that_was_unloaded_is_loaded_again_with_a_word_about_the_wait(server, monkeypatch):
    monkeypatch.setattr("assistant.models.ollama.MAY_UNLOAD_SECONDS", 0)
    told = []
    chat = Chat(identify(f"{server.url}/v1", "", MODEL), progress=lambda *step: told.append(step))
    server.client.generate(MODEL, keep_alive=0)
    wait_until(lambda: not server.loaded())
    assert "Paris" in reply(chat)
    assert told == [(f"Waiting for Ollama to load {MODEL}", done, done) for done in (0, 1)]


def test_a_server_that_stops_is_named_and_used_again_when_it_is_back(server):
    chat = Chat(identify(f"{server.url}/v1", "", MODEL))
    server.stop()
    try:
        with pytest.raises(Problem, match="Ollama"):
            reply(chat)
    finally:
        server.start()
    assert "Paris" in reply(chat)


def test_the_app_talks_through_it_and_relays_for_ollamas_own_client(server, tmp_path):
    flags = ["--text-only", "--no-notifications", "--off", "requests", "--off", "initiative"]
    with started(tmp_path, *flags, "--model-url", server.url) as app, dial(url := ready(app)) as page:
        assert next_event(page, "status")["model"]["name"] == MODEL
        client = ollama.Client(url, trust_env=False, timeout=PATIENCE_SECONDS)
        pieces = client.chat(MODEL, ASK.messages, stream=True, options={"temperature": 0, "num_predict": 24})
        assert "Paris" in "".join(piece.message.content for piece in pieces)

        page.send(json.dumps({"type": "text", "text": "Hello, how are you?"}))
        assert next_event(page, "say", reason="reply")["text"].strip()
