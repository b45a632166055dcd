"""The real speaker and microphone, joined by a private PulseAudio's null sink.

PortAudio looks for devices once in a process, so each story runs in its own, through `on_devices`.
"""

import base64
import os
import queue
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from assistant.messages import Problem
from assistant.voice.speaker import Speaker
from perception.devices import describe
from perception.microphone import Microphone

PATIENCE = 20  # seconds, only so that a failure ends
PULSE = "pcm.!default { type pulse }"


@pytest.fixture
def on_devices():
    if sys.platform != "linux" or not shutil.which("pulseaudio"):
        pytest.skip("needs Linux with pulseaudio, libasound2-plugins and libportaudio2")
    with tempfile.TemporaryDirectory() as folder:  # short, as a socket's path must be
        env = os.environ | dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], folder)
        env |= {"PULSE_SERVER": f"unix:{folder}/socket", "ALSA_CONFIG_PATH": f"{folder}/alsa.conf"}
        env |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "PYTHONPATH": str(Path(__file__).parents[2])}
        env["LC_ALL"] = "C"
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=info"]
        command += ["--realtime=no", "--high-priority=no", "--disable-shm", "--log-target=stderr"]
        command += ["-L", "module-null-sink rate=48000 channels=1 norewinds=1"]
        command += ["-L", f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"]
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as pulse:

            def run(story, *args, alsa=PULSE):
                Path(env["ALSA_CONFIG_PATH"]).write_text(alsa)
                command = [sys.executable, __file__, story.__name__, *map(str, args)]
                done = subprocess.run(
                    command,
                    env=env | {"PULSE_PID": str(pulse.pid)},
                    capture_output=True,
                    text=True,
                    timeout=60,
                )
                return f"{done.returncode}: {done.stderr}" if done.returncode else done.stdout.strip()

            try:
                assert any("startup complete" in line for line in pulse.stderr)
                yield run
            finally:
                pulse.kill()


class Desk:
    """A speaker, with a microphone that hears it."""

    def __init__(self):
        self.blocks, self.reports, self.losses = queue.Queue(), queue.Queue(), queue.Queue()
        self.microphone = Microphone(lambda *block: self.blocks.put(block), self.losses.put)
        self.microphone.start()
        self.rate = self.blocks.get(timeout=PATIENCE)[1]
        self.speaker = Speaker(lambda: 0.0, self.reports.put)

    def send(self, kind, utterance, **fields):
        self.speaker.emit({"type": kind, "utterance": utterance, **fields})

    def tone(self, utterance, hertz, seconds):
        samples = 9000 * np.sin(2 * np.pi * hertz * np.arange(round(22050 * seconds)) / 22050)
        self.send("audio", utterance, rate=22050, pcm=base64.b64encode(samples.astype("<i2")).decode())

    def played(self, utterance, seconds):
        """The reports up to that point."""
        reports = [self.reports.get(timeout=PATIENCE)]
        while (reports[-1].utterance, reports[-1].seconds) < (utterance, seconds):
            reports.append(self.reports.get(timeout=PATIENCE))
        return [report.seconds for report in reports]

    def heard(self):
        """Seconds of sound at each pitch, until half a second from now has been quiet."""
        blocks = [self.blocks.get()[0] for _ in range(self.blocks.qsize())]
        for _ in range(16):
            blocks.append(self.blocks.get(timeout=PATIENCE)[0])
        while any(b"".join(blocks[-16:])):
            blocks.append(self.blocks.get(timeout=PATIENCE)[0])
        samples, step = np.frombuffer(b"".join(blocks), "<i2"), self.rate // 100
        steps = samples[: len(samples) // step * step].reshape(-1, step)
        pitches = np.abs(np.fft.rfft(steps[steps.std(1) > 3000])).argmax(1) * 100
        return {int(hertz): np.sum(pitches == hertz) / 100 for hertz in set(pitches)}

    def close(self):
        self.speaker.close()
        self.microphone.close()


def refuse_rates_but(rate):
    """PulseAudio takes any rate, so the refusal of a stricter device is put in front of it."""
    import sounddevice

    def strict(stream):
        def opened(asked, *args, **options):
            if asked != rate:
                raise sounddevice.PortAudioError("Invalid sample rate")
            return stream(asked, *args, **options)

        return opened

    sounddevice.RawInputStream = strict(sounddevice.RawInputStream)
    sounddevice.RawOutputStream = strict(sounddevice.RawOutputStream)


def pieces_join(rate):
    refuse_rates_but(int(rate))
    desk = Desk()
    desk.speaker.emit({"type": "thought", "text": "not for the speaker"})
    desk.tone(1, 1000, 0.5)
    desk.tone(1, 1000, 0.5)
    desk.send("audio_end", 1)
    reports = desk.played(1, 1.0)
    assert reports == sorted(reports) and 5 <= len(reports) <= 7 and reports[-1] == 1.0
    assert desk.heard()[1000] == pytest.approx(1, abs=0.04)
    desk.close()
    return desk.rate


@pytest.mark.parametrize("rate", [44100, 48000])
def test_speech_keeps_its_length_and_pitch_at_the_rate_of_the_device(on_devices, rate):
    assert on_devices(pieces_join, rate) == str(rate)


def pause_and_cut():
    desk = Desk()
    desk.tone(1, 1000, 2)
    desk.played(1, 0.1)
    desk.send("audio_pause", 1)
    before = desk.heard()[1000]
    assert before < 1.9
    desk.send("audio_resume", 1)
    desk.played(1, 2)
    assert before + desk.heard()[1000] == pytest.approx(2, abs=0.06)

    desk.tone(2, 2000, 30)
    desk.played(2, 0.1)
    desk.send("cut", 2)
    desk.tone(2, 3000, 1)
    heard = desk.heard()
    assert heard[2000] < 10 and 3000 not in heard

    desk.tone(3, 2000, 30)
    desk.tone(4, 1000, 0.3)
    desk.tone(3, 3000, 1)
    desk.played(4, 0.3)
    heard = desk.heard()
    assert heard.get(2000, 0) < 10 and 1000 in heard and 3000 not in heard

    desk.speaker.silent = True
    desk.tone(5, 1000, 0.3)
    desk.played(5, 0.3)
    assert desk.heard() == {}
    desk.close()
    return "done"


def test_a_pause_loses_nothing_and_a_cut_or_a_newer_line_drops_the_rest(on_devices):
    assert on_devices(pause_and_cut) == "done"


def unplug():
    def listeners():
        return subprocess.check_output(["pactl", "list", "short", "source-outputs"]).count(b"\n")

    desk = Desk()
    assert listeners() == 1
    desk.microphone.close()
    assert listeners() == 0
    desk.microphone.start()
    assert desk.heard() == {}
    assert describe("input").startswith("default") and describe("output").endswith("Hz")
    os.kill(int(os.environ["PULSE_PID"]), 9)
    reason = desk.losses.get(timeout=PATIENCE)
    desk.tone(1, 1000, 0.3)
    desk.close()
    return reason


def test_the_microphone_is_released_taken_again_and_missed_when_it_goes(on_devices):
    assert on_devices(unplug).startswith("The microphone stopped")


def no_devices():
    with pytest.raises(OSError, match="No microphone was found"):
        Microphone(print, print).start()
    with pytest.raises(Problem, match="No speaker was found"):
        Speaker(lambda: 0.0, print)
    return "done"


def test_missing_devices_are_explained(on_devices):
    assert on_devices(no_devices, alsa="pcm.unused { }") == "done"


def test_a_missing_portaudio_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with pytest.raises(OSError, match="libportaudio2"):
        describe("input")


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
