"""The real app on its smallest models, when something breaks in the middle of a sentence."""

import json
import socket

import onnxruntime
import psutil
import pytest
from command import SMALL_MODEL, dial, next_event, ready, started

from assistant.voice.voices import load_voice


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with started(
        tmp_path_factory.mktemp("home"), *SMALL_MODEL, "--whisper", "tiny", "--no-camera"
    ) as process:
        yield process, ready(process)


def send(page, kind, **fields):
    page.send(json.dumps({"type": kind, **fields}))


def test_words_spoken_before_the_socket_drops_are_kept_and_answered_after_it(app):
    _, url = app
    onnxruntime.set_seed(1)  # Piper never says a line the same way twice otherwise
    pcm, rate = load_voice(None, "en", lambda *_: None).speak(
        "The weather is lovely and so I thought we might"
    )
    with dial(url) as page:
        send(page, "listen", rate=rate)
        send(page, "hold", held=True)  # so that only the drop can end the turn
        page.send(pcm)
        next_event(page, "presence", presence="listening")
        page.socket.shutdown(socket.SHUT_RDWR)
    with dial(url) as page:
        past = [event for event in next_event(page, "history")["events"] if event["type"] == "heard"]
        assert "weather" in (past[-1] if past else next_event(page, "heard"))["text"]
        assert next_event(page, "say", reason="reply")["text"]


def test_a_runner_killed_while_it_writes_is_owned_up_to_and_comes_back(app):
    process, url = app
    [runner] = psutil.Process(process.pid).children()
    with dial(url) as page:
        runner.suspend()  # so that it cannot finish before it is killed
        send(page, "text", text="Describe the sea.")
        next_event(page, "heard", text="Describe the sea.")
        runner.kill()
        assert "again" in next_event(page, "error")["text"]
        assert next_event(page, "say", reason="reply")["text"]
    [successor] = psutil.Process(process.pid).children()
    assert successor != runner
