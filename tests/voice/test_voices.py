import base64
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import numpy as np
import pytest
import soundfile

from assistant.messages import Problem
from assistant.voice import voices
from assistant.voice.google import GoogleVoice
from assistant.voice.voices import load_voice, voice_names


def quietly(*_):
    pass


@pytest.fixture(scope="module")
def voice():
    return load_voice(None, "en", quietly)


def silence_around(pcm, rate):
    samples = np.abs(np.frombuffer(pcm, "<i2").astype(int))
    loud = np.flatnonzero(samples > samples.max() / 200)
    return loud[0] / rate, (len(samples) - loud[-1]) / rate


def test_a_phrase_has_no_silence_at_either_end(voice):
    pcm, rate = voice.speak("That sounds like a good")
    assert 0.6 < len(pcm) / 2 / rate < 2.5
    assert max(silence_around(pcm, rate)) < 0.05


def test_a_sentence_ends_with_a_short_gap(voice):
    before, after = silence_around(*voice.speak("He said “good morning.”"))
    assert before < 0.03
    assert 0.2 < after < 0.35


@pytest.mark.parametrize("text", ["", "  ", "...", "— !"])
def test_text_without_words_makes_no_sound(voice, text):
    assert voice.speak(text)[0] == b""


def test_the_picker_starts_with_the_default_and_stays_local(voice):
    assert voice_names("en-GB")[0] == voice.name == "en_US-ljspeech-medium"
    assert "gtts" not in voice_names("en") + voice_names("xx")


@pytest.mark.parametrize(("name", "cause"), [("../alice", "no voice"), ("nowhere.onnx", "missing")])
def test_a_wrong_name_is_explained(name, cause):
    with pytest.raises(Problem, match=cause):
        load_voice(name, "en", quietly)


def test_a_broken_file_is_explained(tmp_path):
    (tmp_path / "a.onnx").write_text("junk")
    (tmp_path / "a.onnx.json").write_text("{}")
    with pytest.raises(Problem, match="not a Piper voice"):
        load_voice(str(tmp_path / "a.onnx"), "en", quietly)


def test_another_language_gets_a_quick_single_speaker_from_the_catalogue(tmp_path, monkeypatch):
    speakers = {"nl_NL-all-medium": 52, "nl_NL-bas-high": 1, "nl_NL-pim-medium": 1}
    catalogue = {
        name: {"num_speakers": count, "quality": name.split("-")[2], "language": {"family": "nl"}}
        for name, count in speakers.items()
    }
    (tmp_path / "voices.json").write_text(json.dumps(catalogue))
    monkeypatch.setattr(voices, "fetch", lambda *_: tmp_path)
    with pytest.raises(Problem, match=r"nl_NL-pim-medium\.onnx is missing"):
        load_voice(None, "nl", quietly)
    with pytest.raises(Problem, match="no voice for 'xx'"):
        load_voice(None, "xx", quietly)


@pytest.fixture
def google(monkeypatch):
    """A loopback stand-in that answers with a second of tone, in the form that gTTS reads."""
    monkeypatch.setenv("no_proxy", "*")
    mp3 = io.BytesIO()
    soundfile.write(mp3, 0.3 * np.sin(np.arange(24000) / 10), 24000, format="MP3")
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        log_message = quietly

        def do_POST(self):
            server.asked.append(unquote(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            if self.path == "/stalled":
                over.wait()
                return
            self.send_response(429 if self.path == "/busy" else 200)
            self.end_headers()
            if self.path == "/":
                self.wfile.write(b'[["wrb.fr","jQ1olc","[\\"%s\\"]"]]' % base64.b64encode(mp3.getvalue()))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        over.set()
        server.shutdown()


def test_gtts_speaks_a_long_text_from_several_requests(google):
    pcm, rate = GoogleVoice("fr-FR", google.address).speak("bonjour " * 20)
    assert [("bonjour" in body, '"fr' in body) for body in google.asked] == [(True, True)] * 2
    assert len(pcm) / 2 / rate == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(("path", "cause"), [("busy", "429"), ("changed", "no speech"), ("stalled", "reach")])
def test_gtts_failures_are_explained(google, path, cause):
    with pytest.raises(Problem, match=cause):
        GoogleVoice("en", google.address + path, timeout=0.5 if path == "stalled" else 30).speak("Hello.")
