"""The command line as a user meets it."""

import json
import re
import signal
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openai
import psutil
import pytest
from command import PATIENCE_SECONDS, SMALL_MODEL, dial, finished, next_event, ready, refusal, started

MOCK = ["--mock", "--text-only"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")


class Runner(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/v1/models" else 404)
        self.end_headers()
        self.wfile.write(b'{"data": [{"id": "stand-in"}]}')

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.dead:
            return
        self.server.asked.append(body["messages"][-1]["content"])
        self.send_response(200)
        self.end_headers()
        chunk = {"choices": [{"delta": {"content": "say: Here I am."}, "finish_reason": "stop"}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def runner():
    with ThreadingHTTPServer(("127.0.0.1", 0), Runner) as server:
        server.dead, server.asked = False, []
        server.flags = ["--text-only", "--model-url", f"http://127.0.0.1:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_it_greets_and_answers_with_only_the_ready_line_on_stdout(tmp_path):
    with started(tmp_path, *MOCK) as app, dial(url := ready(app)) as page:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", url)
        assert next_event(page, "status")["model"]["mock"]
        next_event(page, "say", reason="greeting")
        page.send(json.dumps({"type": "text", "text": "Hello?"}))
        next_event(page, "say", reason="reply")
        app.terminate()
        assert app.stdout.read() == ""


def test_text_only_imports_no_speech_or_vision_library(tmp_path):
    (scene := tmp_path / "scene.jsonl").write_text('{"at": 0, "type": "text", "text": "Hello"}')
    imports = finished(tmp_path, "replay", scene, *MOCK, PYTHONPROFILEIMPORTTIME="1").stderr
    with started(tmp_path, *MOCK, PYTHONPROFILEIMPORTTIME="1") as app:
        served = []
        reading = threading.Thread(target=served.extend, args=[app.stderr])
        reading.start()
        ready(app)
        app.kill()
        reading.join()
    loaded = set(re.findall(r"\| +(\w+)", imports + "".join(served)))
    assert "flask" in loaded
    assert not loaded & {"ctranslate2", "onnxruntime", "piper", "cv2", "ai_edge_litert", "sounddevice"}


def test_a_busy_port_is_named(tmp_path, busy_port):
    assert str(busy_port) in refusal(tmp_path, *MOCK, "--port", busy_port)


@pytest.mark.parametrize(
    ("flags", "variables", "config", "cause"),
    [
        (["--loud"], {}, "", "--loud"),
        (["--audio", "radio"], {}, "", "--audio cannot be 'radio'"),
        ([], {"PIPEUP_BY_NAME": "perhaps"}, "", "PIPEUP_BY_NAME cannot be 'perhaps'"),
        ([], {}, 'language = "English"', "config.toml cannot be 'English'"),
        ([], {}, 'nmae = "Pip"', "Did you mean name?"),
        ([], {}, "name = Pip", "line 1"),
        (["--allow-origin", "https://a.example", "--allow-origin", "*"], {}, "", "cannot be '*'"),
    ],
)
def test_a_bad_setting_gets_one_line_that_says_where_it_is(tmp_path, flags, variables, config, cause):
    (tmp_path / "config.toml").write_text(config)
    assert cause in refusal(tmp_path, *MOCK, *flags, **variables)


@pytest.mark.parametrize(
    ("flags", "variables", "name"),
    [
        ([], {}, "Config"),
        ([], {"PIPEUP_NAME": "Variable"}, "Variable"),
        (["--name", "Flag"], {"PIPEUP_NAME": "Variable"}, "Flag"),
    ],
)
def test_a_flag_overrides_a_variable_which_overrides_the_config(tmp_path, flags, variables, name):
    (tmp_path / "config.toml").write_text('name = "Config"')
    with started(tmp_path, *MOCK, *flags, **variables) as app, dial(ready(app)) as page:
        assert next_event(page, "status")["name"] == name


@posix
@pytest.mark.parametrize("loading", [True, False], ids=["while loading", "when ready"])
def test_ctrl_c_leaves_no_process_and_no_traceback(tmp_path, loading):
    with started(tmp_path, "--text-only", *SMALL_MODEL) as app:
        if not loading:
            ready(app)
        while not (children := psutil.Process(app.pid).children()):
            assert app.poll() is None
        app.send_signal(signal.SIGINT)
        assert "Traceback" not in app.communicate(timeout=PATIENCE_SECONDS)[1]
    assert app.returncode == 130
    psutil.wait_procs(children, PATIENCE_SECONDS / 20)
    assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]


def test_words_typed_while_the_runner_is_dead_are_answered_when_it_is_back(tmp_path, runner):
    with started(tmp_path, *runner.flags) as app, dial(ready(app)) as page:
        next_event(page, "say", reason="greeting")
        runner.dead = True
        page.send(json.dumps({"type": "text", "text": "Are you there?"}))
        assert "not answering" in next_event(page, "error")["text"]
        runner.dead = False
        assert next_event(page, "say", reason="reply")["text"] == "Here I am."
        assert any("Are you there?" in asked for asked in runner.asked)


def test_another_programs_call_wakes_it_and_is_recorded(tmp_path, runner):
    with started(tmp_path, *runner.flags, "--idle", "0.1") as app, dial(url := ready(app)) as page:
        page.send(json.dumps({"type": "text", "text": "Hello?"}))
        next_event(page, "say", reason="reply")  # a rest from before the page arrived is over by now
        next_event(page, "state", state="rest")
        client = openai.OpenAI(base_url=f"{url}v1", api_key="any")
        asked = [{"role": "user", "content": "Name a walrus"}]
        [chunk] = client.chat.completions.create(model="any", messages=asked, stream=True)
        assert chunk.choices[0].delta.content == "say: Here I am."
        assert "another program" in next_event(page, "state", state="awake")["why"]
    assert "Name a walrus" in (tmp_path / "record.jsonl").read_text(encoding="utf-8")


def test_the_scripted_stand_in_is_not_offered_to_other_programs(tmp_path):
    with started(tmp_path, *MOCK) as app, pytest.raises(openai.InternalServerError, match="without --mock"):
        openai.OpenAI(base_url=f"{ready(app)}v1", api_key="any", max_retries=0).models.list()


def test_doctor_passes_a_runner_that_answers(tmp_path, runner):
    result = finished(tmp_path, "doctor", *runner.flags)
    assert result.returncode == 0
    assert "ok    Language model: stand-in answers" in result.stdout


def test_doctor_names_each_fault_and_carries_on(tmp_path, runner, busy_port):
    runner.dead = True
    result = finished(tmp_path, "doctor", *runner.flags, "--port", busy_port)
    port, model = result.stdout.splitlines()
    assert result.returncode == 1
    assert re.match(f"FAIL .*{busy_port}.*--port", port)
    assert re.match("FAIL .*Check that it is running", model)
