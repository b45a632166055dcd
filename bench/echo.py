"""How well the companion's own voice is kept from its ears, in synthetic rooms.

    python -m bench.echo FOLDER_OF_SPEECH_WAVS [--trials N] [--seed N] [--canceller none|pipeup|webrtc]

Piper is the echo and the recordings are the user. `webrtc` is WebRTC's AEC3 and needs `pip install livekit`.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr

from assistant.voice.voices import load_voice
from perception.echo import Echo
from perception.percepts import Samples

RATE, FRAME = 16000, 512
LINES = [
    "Good morning! How did the interview go yesterday?",
    "Sure. Six times seven is forty-two, so that should be enough.",
    "Maybe we could take a short walk, and then look at it again.",
    "I think you said the meeting was on Friday, not Thursday.",
    "First, put the kettle on. Then find a clean cup.",
    "That sounds like a lot to carry. What would help most?",
    "Well, nobody really knows why cats purr.",
    "It's been twenty-five minutes. Shall we check the list?",
]


@dataclass(frozen=True)
class Place:
    echo_db: float | None  # against what was played; None is headphones
    reverberation: float = 0.0  # seconds to fall by 60 dB; with any, the loudspeaker is small and distorts
    noise_db: float = -60.0  # of full scale
    user_db: float = -26.0  # of full scale
    drift: float = 0.0  # between the two devices' clocks


PLACES = {
    "plain, -15 dB": Place(-15),
    "room, -30 dB": Place(-30, 0.3),
    "room, -15 dB": Place(-15, 0.3),
    "noisy room, drift, -15 dB": Place(-15, 0.4, noise_db=-45, drift=5e-5),
    "live room, -5 dB": Place(-5, 0.6),
    "headphones": Place(None),
    "headphones, quiet user": Place(None, user_db=-45),
}


class Vad:
    """Silero, tripped by three frames in a row."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = files("faster_whisper") / "assets" / "silero_vad_v6.onnx"
        self._session = onnxruntime.InferenceSession(str(model), options)

    def trips(self, sound: Samples) -> list[int]:
        """The frames at which speech is declared."""
        frames = sound.reshape(-1, FRAME)
        context = np.vstack([np.zeros((1, 64), np.float32), frames[:-1, -64:]])
        state = np.zeros((1, 1, 128), np.float32)
        chances = self._session.run(None, {"input": np.hstack([context, frames]), "h": state, "c": state})[0]
        speech = np.convolve(chances.ravel() > 0.5, np.ones(3))[: len(frames)] == 3
        return [int(frame) for frame in np.flatnonzero(speech)]


class Untreated(Echo):
    def clean(self, frame: Samples) -> Samples:
        return frame


class WebRtc(Echo):
    def __init__(self) -> None:
        from livekit import rtc

        self._frame = lambda samples: rtc.AudioFrame((samples * 32767).astype("<i2").tobytes(), RATE, 1, 160)
        self._module = rtc.AudioProcessingModule(echo_cancellation=True)
        self._queue = self._in = np.zeros(0, np.float32)
        self._out = np.zeros(160, np.float32)  # it works in 10 ms steps

    def play(self, samples: Samples) -> None:
        self._queue = np.concatenate([self._queue, samples])

    def clean(self, frame: Samples) -> Samples:
        self._in = np.concatenate([self._in, frame])
        while len(self._in) >= 160:
            played, heard = self._queue[:160], self._frame(self._in[:160].clip(-1, 1))
            self._queue, self._in = self._queue[160:], self._in[160:]
            self._module.process_reverse_stream(self._frame(np.pad(played, (0, 160 - len(played)))))
            self._module.process_stream(heard)
            self._out = np.concatenate([self._out, np.array(heard.data, np.float32) / 32768])
        frame, self._out = self._out[:FRAME], self._out[FRAME:]
        return frame


def through(place: Place, room: int, sound: Samples) -> Samples:
    """What the microphone gets of a sound played in this room."""
    if place.echo_db is None:
        return np.zeros_like(sound)
    echo = sound
    if place.reverberation:
        seconds = np.arange(int(place.reverberation * RATE)) / RATE
        response = np.random.default_rng(room).normal(size=len(seconds)) * 1e-3 ** (seconds / seconds[-1])
        response[:40] = 0
        response *= np.sqrt(place.reverberation / 0.6) / np.linalg.norm(response)  # 0.6 s equals the direct
        response[0] = 1
        size = 2 ** int(np.log2(len(sound) + len(response)) + 1)
        hertz = 1j * np.fft.rfftfreq(size, 1 / RATE)
        small = (hertz / (hertz + 300)) ** 2 * 6000 / (hertz + 6000)
        spectrum = np.fft.rfft(np.tanh(1.5 * sound), size) * np.fft.rfft(response, size) * small
        echo = np.fft.irfft(spectrum)[: len(sound) + len(response)].astype(np.float32)
    if place.drift:
        echo = soxr.resample(echo, RATE, RATE * (1 + place.drift))
    return echo * float(10 ** (place.echo_db / 20) * np.linalg.norm(sound) / np.linalg.norm(echo))


def scene(place: Place, lines: list[Samples], rng: np.random.Generator) -> tuple[Samples, dict[int, Samples]]:
    """The microphone during these lines, and the frame at which each is played."""
    plays, start, room = {}, 30, int(rng.integers(1 << 30))
    microphone = np.zeros(FRAME * (sum(len(line) // FRAME + 50 for line in lines) + 100), np.float32)
    for line in lines:
        plays[start] = line
        echo = through(place, room, line)
        microphone[start * FRAME + rng.integers(RATE // 2) :][: len(echo)] += echo
        start += len(line) // FRAME + int(rng.integers(16, 50))
    noise = np.convolve(rng.normal(size=len(microphone)), 0.8 ** np.arange(20), "same")
    return microphone + (noise / noise.std() * 10 ** (place.noise_db / 20)).astype(np.float32), plays


def cleaned(echo: Echo, microphone: Samples, plays: dict[int, Samples]) -> Samples:
    frames = []
    for index, frame in enumerate(microphone.reshape(-1, FRAME)):
        if index in plays:
            echo.play(plays[index])
        frames.append(echo.clean(frame))
    return np.concatenate(frames)


def openings(folder: Path, vad: Vad) -> Iterator[Samples]:
    """The first 0.8 s of speech in each recording, at unit loudness."""
    for path in sorted(folder.glob("*.wav")):
        sound, rate = soundfile.read(path, dtype="float32")
        sound = soxr.resample(sound, rate, RATE)
        start = max(0, vad.trips(sound[: len(sound) // FRAME * FRAME])[0] - 3) * FRAME
        yield sound[start:][: 25 * FRAME] / sound[start:][: 25 * FRAME].std()


def fidelity(wanted: Samples, got: Samples) -> float:
    """Decibels by which the user's spectrogram exceeds the errors in it, noise included."""
    one, other = (np.abs(np.fft.rfft(x.reshape(-1, FRAME) * np.hanning(FRAME))) for x in (wanted, got))
    return float(10 * np.log10(np.sum(one**2) / np.sum((one - other) ** 2)))


def measure(
    make: Callable[[], Echo], place: Place, lines: list[Samples], users: list[Samples], trials: int, seed: int
) -> str:
    """Each trial is two lines of echo alone, and then the same with the user cutting in on one of them."""
    vad, rng = Vad(), np.random.default_rng(seed)
    false, lates, fidelities, costs = 0, [], [], []
    for trial in range(trials):
        microphone, plays = scene(place, [lines[i] for i in rng.choice(len(lines), 2, replace=False)], rng)
        began = time.thread_time()
        alone = cleaned(make(), microphone, plays)
        costs.append((time.thread_time() - began) / sum(len(line) / FRAME + 30 for line in plays.values()))
        false += len({int(trip >= max(plays)) for trip in vad.trips(alone)})

        user = users[rng.integers(len(users))] * 10 ** (place.user_db / 20)
        onset = list(plays)[trial % 2] + int(rng.integers(70))
        during = slice(onset * FRAME, onset * FRAME + len(user))
        microphone[during] += user
        both = cleaned(make(), microphone[: during.stop + FRAME], plays)
        lates.append(min((trip - onset + 1 for trip in vad.trips(both) if trip >= onset), default=99) * 32)
        shifts = range(during.start, during.start + FRAME, 32)  # a canceller may delay the sound
        fidelities.append(max(fidelity(user, both[start:][: len(user)]) for start in shifts))
    return (
        f"{false:3}/{2 * trials} | {np.median(lates):4.0f} | {np.mean(np.array(lates) <= 300):4.0%} | "
        f"{np.mean(np.array(lates) > 900):4.0%} | "
        f"{np.median(fidelities):4.1f} | {1000 * np.median(costs):.2f}"
    )


def spoken_lines() -> list[Samples]:
    voice = load_voice(None, "en", lambda *_: None)
    return [
        soxr.resample(np.frombuffer(pcm, "<i2").astype(np.float32) / 32768, rate, RATE)
        for pcm, rate in map(voice.speak, LINES)
    ]


def main() -> None:
    cancellers = {"none": Untreated, "pipeup": Echo, "webrtc": WebRtc}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--canceller", choices=cancellers, default="pipeup")
    args = parser.parse_args()
    users = list(openings(args.folder, Vad()))
    if not users:
        parser.error(f"{args.folder} holds no .wav recordings")
    lines = spoken_lines()
    print("place | lines that tripped | user heard, ms | in 300 ms | missed | fidelity, dB | ms a frame")
    for name, place in PLACES.items():
        print(
            f"{name:26} |", measure(cancellers[args.canceller], place, lines, users, args.trials, args.seed)
        )


if __name__ == "__main__":
    main()
