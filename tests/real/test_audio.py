"""The whole app on a private PulseAudio, whose microphone hears its speaker as well as the user.

The voice, the hearing and the echo canceller are the real ones. The replies are scripted.
"""

import json
import os
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
import pytest
import soundfile
from command import PATIENCE_SECONDS, dial, next_event, ready, started

from assistant.voice.voices import load_voice

pytestmark = [pytest.mark.real, pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")]
APP = ["--audio", "system", "--no-camera", "--no-notifications", "--off", "initiative", "--off", "requests"]
RATE = 16000
LINE = "You could feed the cat, lock the shed, wash the windows and then carry the boxes up to the attic."


class Runner(BaseHTTPRequestHandler):
    """Its one reply is long enough to talk over."""

    def do_GET(self):
        self.send_response(200 if self.path == "/v1/models" else 404)
        self.end_headers()
        self.wfile.write(b'{"data": [{"id": "stand-in"}]}')

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        chunk = {"choices": [{"delta": {"content": f"say: {LINE}"}, "finish_reason": "stop"}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass


class Room:
    """The speaker reaches the room 12 dB down, and the microphone hears all that is in the room."""

    def __init__(self, folder):
        self._folder = folder
        (folder / "alsa.conf").write_text("pcm.!default { type pulse }")
        self.variables = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_COOKIE": f"{folder}/cookie",
            "PULSE_SINK": "speaker",
            "PULSE_SOURCE": "room.monitor",
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf",
        }
        self.env = os.environ | dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(folder))
        self.env |= self.variables | {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "LC_ALL": "C"}

    def run(self, *command):
        subprocess.run(command, env=self.env, check=True, timeout=PATIENCE_SECONDS)

    def prepare(self, text):
        """What the user will say, in a deeper voice than the companion's."""
        onnxruntime.set_seed(1)  # Piper never says a line the same way twice otherwise
        pcm, rate = load_voice(None, "en", lambda *_: None).speak(text)
        soundfile.write(self._folder / "user.wav", np.frombuffer(pcm, "<i2") // 2, round(0.85 * rate))

    def speak(self):
        self.run("paplay", "--device=room", "--latency-msec=100", self._folder / "user.wav")

    @contextmanager
    def recording(self, source):
        """Gives a function that counts the seconds of sound so far."""
        path = self._folder / f"{source}.raw"
        command = ["parec", f"--device={source}.monitor", f"--rate={RATE}", "--channels=1", "--format=s16le"]

        def seconds():
            samples, step = np.fromfile(path, "<i2"), RATE // 10
            return np.sum(samples[: len(samples) // step * step].reshape(-1, step).std(1) > 100) / 10

        with (
            path.open("wb") as file,
            subprocess.Popen([*command, "--latency-msec=50"], env=self.env, stdout=file) as recorder,
        ):
            try:
                yield seconds
            finally:
                recorder.kill()


@pytest.fixture
def room():
    with TemporaryDirectory() as folder:  # short, as a socket's path must be
        room = Room(Path(folder))
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=info"]
        command += ["--realtime=no", "--high-priority=no", "--disable-shm", "--log-target=stderr"]
        command += ["-L", "module-null-sink sink_name=room rate=48000 channels=1 norewinds=1"]
        command += ["-L", "module-remap-sink sink_name=speaker master=room"]
        command += ["-L", f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"]
        with subprocess.Popen(command, env=room.env, stderr=subprocess.PIPE, text=True) as pulse:
            try:
                assert any("startup complete" in line for line in pulse.stderr)
                room.run("pactl", "set-sink-volume", "speaker", "0.25")
                yield room
            finally:
                pulse.kill()


@pytest.fixture
def page(room, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Runner) as runner:
        threading.Thread(target=runner.serve_forever, args=[0.01], daemon=True).start()
        flags = [*APP, "--model-url", f"http://127.0.0.1:{runner.server_port}"]
        with started(tmp_path, *flags, **room.variables) as app, dial(ready(app)) as page:
            yield page
        runner.shutdown()


def events_within(page, seconds):
    events, deadline = [], time.monotonic() + seconds
    with suppress(TimeoutError):
        while True:
            events.append(json.loads(page.recv(max(0, deadline - time.monotonic()))))
    return events


def test_it_hears_the_user_and_answers_aloud_without_hearing_itself(room, page):
    room.prepare("The garden looks lovely this morning.")
    room.speak()
    with room.recording("room") as echo:
        assert "garden looks lovely" in next_event(page, "heard")["text"].lower()
        assert next_event(page, "say", reason="reply")["text"] == LINE
        meanwhile = events_within(page, 10)
        assert echo() > 4
    assert [each for each in meanwhile if each["type"] in ("heard", "cut", "error")] == []


def test_talking_over_it_silences_the_speaker_and_is_heard_through_the_echo(room, page):
    room.prepare("Wait, I have a question about the weather.")
    with room.recording("speaker") as spoken:
        page.send(json.dumps({"type": "text", "text": "I am bored."}))
        line, deadline = next_event(page, "say", reason="reply"), time.monotonic() + PATIENCE_SECONDS
        while (before := spoken()) < 1:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        room.speak()  # which takes about three seconds, with four left of the line
        assert spoken() - before < 1.5
    assert "windows" not in next_event(page, "cut", utterance=line["utterance"])["text"]
    assert "weather" in next_event(page, "heard")["text"].lower()
