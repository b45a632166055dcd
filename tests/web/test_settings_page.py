"""The settings that a page may change: what reaches config.toml, what never does, and the restart."""

import json
import sys
import threading
import tomllib
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from command import dial, next_event, ready, started

from assistant.models.runners import Addresses
from assistant.settings import Sources

MINE = '# my notes\nno-camera = false  # at work\n\n[mcpServers.notes]\ncommand = "notes"\n'


def call(url, route="", body=None):
    connection = HTTPConnection(urlsplit(url).netloc)
    method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
    connection.request(method, f"/settings{route}", text, {"Content-Type": "application/json"})
    with connection.getresponse() as response:
        return json.load(response) if response.status == 200 else response.read().decode()


@pytest.fixture
def config(tmp_path, stage):
    (tmp_path / "config.toml").write_text(MINE)
    stage.offer(tmp_path)
    return tmp_path / "config.toml"


def test_a_change_keeps_the_rest_of_the_file_and_says_that_it_waits(stage, config):
    shown = call(stage.url, body={"no_camera": True, "language": "de", "off_record": True})
    assert shown["waiting"] == ["language", "no_camera"]
    assert config.read_text().startswith("# my notes\nno-camera = true  # at work\n")
    stored = tomllib.loads(config.read_text())
    assert (stored["language"], stored["mcpServers"]) == ("de", {"notes": {"command": "notes"}})
    assert sys.platform == "win32" or config.stat().st_mode & 0o077 == 0
    assert call(stage.url, body={"no_camera": False, "language": "en"})["waiting"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        *(({name: True}, "cannot be set from a page") for name in ("shell", "mcpServers", "host", "token")),
        ({"folder": "/"}, "valid boolean"),
        ({"model": "/models/any.gguf"}, "needs --model"),
        ({"model_url": "ftp://127.0.0.1"}, "must be a plain URL"),
        ({"language": "English"}, "Give a code"),
        ({"retention": 0, "confirmed": True}, "greater than 0"),
        ({"runner": "auto"}, "set by --runner"),
        ([], "refused"),
    ],
)
def test_a_refused_change_says_why_and_leaves_the_file(stage, config, body, cause):
    assert cause in call(stage.url, body=body)
    assert config.read_text() == MINE


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ({"model_url": "https://models.example.org"}, "leave this computer for models.example.org"),
        ({"model_url": "http://127.0.0.1:1", "model": "large:cloud"}, "leave this computer"),
        ({"retention": 7}, "older than 7 days will be erased"),
    ],
)
def test_sending_away_or_erasing_is_confirmed_first(stage, config, body, warning):
    assert warning in call(stage.url, body=body)["confirm"]
    assert (config.read_text(), stage.calls) == (MINE, [])
    assert call(stage.url, body=body | {"confirmed": True})["values"].items() >= body.items()


def test_a_voice_is_kept_until_the_language_changes(stage, config):
    stage.offer(config.parent).keep_voice("en_US-john-medium")
    assert tomllib.loads(config.read_text())["voice"] == "en_US-john-medium"
    call(stage.url, body={"language": "de"})
    assert "voice" not in tomllib.loads(config.read_text())


def test_a_file_spoilt_by_hand_is_neither_overwritten_nor_restarted_with(stage, config):
    config.write_text("name = Pip")
    assert "line 1" in call(stage.url, body={"web": True}) and "line 1" in call(stage.url, "/restart", {})
    assert (config.read_text(), stage.calls) == ("name = Pip", [])


def test_a_folder_and_a_retention_written_by_hand_are_not_taken_for_the_pages(stage, config):
    config.write_text('folder = "notes"\nretention = 7\n')
    assert call(stage.url)["waiting"] == ["folder", "retention"]
    assert "notes out of config.toml" in call(stage.url, body={"folder": False})["confirm"]


@pytest.mark.parametrize(
    ("stored", "flags", "expected"),
    [
        ('model_url = "http://a"', {"model": "mine.gguf"}, ("mine.gguf", None)),
        ('model_url = "http://a"', {"model": "large"}, ("large", "http://a")),
        ('model_url = "http://a"\nmodel = "large"', {"model_url": "http://b"}, (None, "http://b")),
        ('runner = "embedded"\nmodel = "a/b"', {"model_url": "http://b"}, (None, "http://b")),
        ('model = "large"', {"model_url": "http://b"}, ("large", "http://b")),
    ],
)
def test_a_flag_is_not_mixed_with_another_runners_keys(tmp_path, stored, flags, expected):
    (tmp_path / "config.toml").write_text(stored)
    chosen = Sources({"home": tmp_path, **flags}, {}).load()
    assert (chosen.model, chosen.model_url) == expected


class Ollama(BaseHTTPRequestHandler):
    def do_GET(self):
        names = ["llama3.2", "nomic-embed-text", "large:cloud"]
        tags = {"models": [{"name": name, "capabilities": ["completion"]} for name in names]}
        self.send_response(200)
        self.end_headers()
        listed = tags if self.path == "/api/tags" else {"data": [{"id": name} for name in names]}
        self.wfile.write(json.dumps(listed).encode())

    def log_message(self, *_):
        pass


def test_it_offers_a_running_runners_local_chat_models_and_the_embedded_ones(stage, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Ollama) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stage.offer(tmp_path, Addresses(f"http://127.0.0.1:{server.server_port}", stage.url, ()))
        first, *others = call(stage.url, "/models")
        server.shutdown()
    assert (first["group"], first["model"]) == ("In Ollama", "llama3.2")
    assert {offer["runner"] for offer in others} == {"embedded"}


def test_a_restart_keeps_the_address_the_life_and_the_switches(tmp_path):
    with started(tmp_path, "--mock", "--text-only", "--fresh", "--web") as app:
        with dial(url := ready(app)) as page:
            page.send(json.dumps({"type": "text", "text": "Before"}))
            page.send(json.dumps({"type": "choose", "name": "off_record", "value": True}))
            next_event(page, "status", off_record=True)
            page.send(json.dumps({"type": "steer", "name": "web", "value": 0}))
            next_event(page, "agenda", web=False)
        call(url, body={"language": "de"})
        call(url, "/restart", {})
        assert ready(app) == url and call(url)["waiting"] == []
        with dial(url) as page:
            assert "Before" in [event.get("text") for event in next_event(page, "history")["events"]]
            assert next_event(page, "agenda")["web"] is False
            page.send(json.dumps({"type": "text", "text": "After"}))
            assert next_event(page, "heard")["stored"] is False
