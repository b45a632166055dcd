"""Word errors, noise and turn-taking, through the real detector and transcriber, on the audio's own clock.

python -m bench.hearing DATA [words] [noise] [turns] [aside] [--whisper SIZE]
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jiwer
import numpy as np
from faster_whisper import WhisperModel
from whisper_normalizer.english import EnglishTextNormalizer

from assistant.models import listening
from assistant.models.whisper import whisper_model
from assistant.text.terminal import Bars, warn
from bench.rig import recording, rows
from perception.hearing import Hearing
from perception.percepts import Message, Paused, Samples, Speaking, Turn
from perception.vad import FRAME, RATE, Vad

SHORTEST_PAUSE = 0.3  # seconds; shorter gaps are between words, and nothing would answer them
THINKING = 2.0  # seconds that a speaker who broke off is taken to need
TIMERS = (0.5, 0.8, 1.2, 2.1)  # seconds
LEAD = RATE // 2  # samples of silence before a clip
NOTICING = 0.1  # seconds of silence before `Paused`


class Ear:
    def __init__(self, whisper: str | None) -> None:
        self._reader = listening.reader(whisper, "en", Bars(), warn)
        self._finished = listening.intonation(Bars(), warn)

    def percepts(self, audio: Samples) -> list[Message]:
        posted: list[Message] = []
        now = 0.0
        hearing = Hearing(Vad(), self._reader, lambda: now, posted.append, self._finished)
        audio = np.pad(audio, (LEAD, 4 * RATE))
        for start in range(0, len(audio) - FRAME, FRAME):
            now = (start + FRAME) / RATE
            hearing.hear(audio[start : start + FRAME])
        return posted

    def turns(self, audio: Samples) -> list[str]:
        return [percept.text for percept in self.percepts(audio) if isinstance(percept, Turn)]


def word_errors(ear: Ear, data: Path) -> None:
    names, truth = zip(*rows(data / "librispeech/transcripts.tsv"), strict=True)
    clips = [recording(data / "librispeech" / name) for name in names]
    plain = EnglishTextNormalizer()  # Whisper's own, for which "10" and "ten" are one word
    errors = jiwer.wer([plain(text) for text in truth], [plain(" ".join(ear.turns(clip))) for clip in clips])
    print(f"Word errors: {errors:.1%} on {len(clips)} clips", flush=True)


def noise(ear: Ear, data: Path) -> None:
    clips = rows(data / "noise/labels.tsv")
    turns = [(kind, text) for name, kind, _ in clips for text in ear.turns(recording(data / "noise" / name))]
    print(f"Turns from {len(clips)} noise clips: {len(turns)} {turns or ''}", flush=True)


@dataclass
class Clip:
    audio: Samples
    finished: bool | None  # None: only the pauses inside it are judged


def meeting_sentences(data: Path) -> Iterator[Clip]:
    """Transcribed stretches of one speaker, with no sentence end inside and no one else talking."""
    segments = rows(data / "ami-meetings/segments.tsv")
    for name, start, end, speaker, _, _, text in segments:
        others = [row for row in segments if row[0] == name and row[3] != speaker and row[4] == "1"]
        overlapped = any(float(row[1]) < float(end) and float(row[2]) > float(start) for row in others)
        if len(text.split()) >= 5 and not overlapped and not re.search(r"[.?!] ", text):
            audio = recording(data / "ami-meetings" / name)[int(float(start) * RATE) : int(float(end) * RATE)]
            yield Clip(audio * np.float32(0.4 / np.abs(audio).max()), None)


def turn_taking(ear: Ear, data: Path) -> None:
    labelled = rows(data / "ami-turns/labels.tsv")
    orders = rows(data / "coffee-orders/slots.tsv")
    sets = {
        "meeting sentences": list(meeting_sentences(data)),
        "meeting turns": [
            Clip(recording(data / "ami-turns" / r[0], 0.4), r[1] == "complete") for r in labelled
        ],
        "coffee orders": [Clip(recording(data / "coffee-orders" / row[0]), True) for row in orders],
    }
    results = {name: _judge(ear, clips) for name, clips in sets.items()}
    every = list(results.values())
    results["all"] = [p for pauses, _ in every for p in pauses], [w for _, waits in every for w in waits]
    for name, (pauses, waits) in results.items():
        print(f"{name}: {len(pauses)} mid-sentence pauses, {len(waits)} finished turns")
        wait = f", median wait {np.median(waits):.2f} s" if waits else ""
        print(f"  Pipeup: {sum(answered for _, answered in pauses)} answered{wait}")
        for timer in TIMERS:
            print(f"  a {timer} s timer: {sum(seconds >= timer for seconds, _ in pauses)} answered")


def set_aside(ear: Ear, data: Path) -> None:
    """Pauses in read speech, on which no wait was tuned. Only the totals are shown.

    Whisper hears each whole clip, and a pause is mid-sentence unless it puts a sentence's end there.
    """
    whisper = WhisperModel(str(whisper_model("base", Bars())), compute_type="int8")
    answered = []
    for name, _ in rows(data / "librispeech/transcripts.tsv"):
        clip = recording(data / "librispeech" / name)
        if not (pauses := list(_inner_pauses(ear.percepts(clip)))):
            continue
        parts = whisper.transcribe(clip, "en", beam_size=1, temperature=0, word_timestamps=True)[0]
        said = [word for part in parts for word in part.words]
        for began, ended_the_turn in pauses:
            last = min(said, key=lambda word: abs(word.end + LEAD / RATE - began))
            answered += [] if last.word.endswith((".", "?", "!")) else [ended_the_turn]
    print(f"Set aside: {sum(answered)} of {len(answered)} mid-sentence pauses answered")


def _inner_pauses(percepts: list[Message]) -> Iterator[tuple[float, bool]]:
    """When each began, and whether it ended the turn."""
    for index, pause in enumerate(percepts):
        resumed = next((each for each in percepts[index:] if isinstance(each, Speaking)), None)
        if isinstance(pause, Paused) and resumed and resumed.at - pause.at >= SHORTEST_PAUSE:
            yield pause.at - NOTICING, isinstance(percepts[index + 1], Turn)


def _judge(ear: Ear, clips: list[Clip]) -> tuple[list[tuple[float, bool]], list[float]]:
    """Each mid-sentence pause's length and whether it ended the turn; and the wait after finished turns."""
    pauses, waits = [], []
    for clip in clips:
        percepts = ear.percepts(clip.audio)
        for index, pause in enumerate(percepts):
            if not isinstance(pause, Paused):
                continue
            began, later = pause.at - NOTICING, percepts[index + 1 :]
            resumed = next((each.at - 0.1 - began for each in later if isinstance(each, Speaking)), None)
            wait = later[0].at - began if isinstance(later[0], Turn) else np.inf
            if resumed is not None and resumed >= SHORTEST_PAUSE:
                pauses.append((resumed, wait < np.inf))
            elif resumed is None and clip.finished is False:
                pauses.append((THINKING, wait < THINKING))
            else:
                waits += [wait] if resumed is None and clip.finished and wait < np.inf else []
                continue
            if pauses[-1][1]:
                warn(f"  answered a pause of {pauses[-1][0]:.1f} s after: {pause.text}")
    return pauses, waits


def main() -> None:
    parts = {"words": word_errors, "noise": noise, "turns": turn_taking, "aside": set_aside}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--whisper", help="a size of Whisper, to hear with that")
    arguments = parser.parse_args()
    ear = Ear(arguments.whisper)
    for part in arguments.parts:
        parts[part](ear, arguments.data)


if __name__ == "__main__":
    main()
