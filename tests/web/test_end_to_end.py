"""The whole product on its smallest real models, in Chromium, with a recording and a clip as its devices."""

import re

import cv2
import numpy as np
import onnxruntime
import pytest
import soundfile
from command import SMALL_MODEL, ready, started
from playwright.sync_api import expect
from skimage.data import astronaut

from assistant.voice.voices import load_voice

PATIENCE = {"timeout": 90_000}  # milliseconds, only ever spent by a failing test

# Counts the seconds of sound, as opposed to silence, that the browser played to their end.
LISTEN = """
window.sounded = 0;
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.stop = function (...given) { this.stopped = true; stop.apply(this, given); };
AudioBufferSourceNode.prototype.start = function (...given) {
  const audible = this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.05);
  this.addEventListener("ended", () => { if (audible && !this.stopped) sounded += this.buffer.duration; });
  start.apply(this, given);
};
"""


@pytest.fixture
def recording(tmp_path):
    onnxruntime.set_seed(1)  # Piper never says a line the same way twice otherwise
    pcm, rate = load_voice(None, "en", lambda *_: None).speak("Tell me, what is the weather like today?")
    soundfile.write(tmp_path / "question.wav", np.pad(np.frombuffer(pcm, "<i2"), 2 * rate), rate)
    return tmp_path / "question.wav"


@pytest.fixture
def clip(tmp_path):
    frame = cv2.cvtColor(cv2.resize(astronaut()[:300, 24:424], (640, 480)), cv2.COLOR_RGB2YUV_I420)
    header = b"YUV4MPEG2 W640 H480 F15:1 Ip A1:1 C420jpeg\n"
    (tmp_path / "face.y4m").write_bytes(header + 2 * (b"FRAME\n" + frame.tobytes()))
    return tmp_path / "face.y4m"


@pytest.mark.chromium_only("Firefox cannot play a file as its microphone or camera")
def test_it_hears_sees_answers_aloud_and_shows_its_thoughts_when_asked(browser, recording, clip, tmp_path):
    with started(tmp_path, *SMALL_MODEL) as app:
        page = browser(microphone=recording, camera=clip).new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.add_init_script(LISTEN)
        page.goto(ready(app))
        page.get_by_role("button", name="Start").click()

        expect(page.locator("#model")).to_contain_text("SmolLM2-135M", **PATIENCE)
        heard = page.locator("#conversation .user").filter(has_text=re.compile("weather", re.I))
        expect(heard).to_be_visible(**PATIENCE)
        page.evaluate("sounded = 0")  # what follows is the answer, and not the greeting
        expect(page.locator("#conversation .companion:not(.unprompted)").first).to_be_visible(**PATIENCE)
        expect(page.locator("#expression")).to_have_text("looks happy", **PATIENCE)
        page.wait_for_function("() => sounded > 0", **PATIENCE)

        # A tiny model can talk for a minute, and thinks only afterwards. Leaving the page ends its line.
        page.get_by_role("switch", name="Mic").click()
        page.reload()
        page.get_by_role("button", name="Start").click()
        expect(heard).to_be_visible(**PATIENCE)
        expect(page.locator("#thoughts")).to_be_hidden()
        page.get_by_role("button", name="Thoughts").click()
        expect(page.locator("#thought-lines li").first).to_be_visible(**PATIENCE)
        assert (faults, page.locator("#conversation .error").all_inner_texts()) == ([], [])
