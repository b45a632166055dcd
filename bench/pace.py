"""From the last sample of speech to the first sound of the answer: Pipeup beside Pipecat, in one run.

python -m bench.pace DATA [--turns 16] [--instant] [--alone] [--busy CORES]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from assistant.models.downloads import fetch
from assistant.models.embedded import Embedded
from assistant.models.whisper import whisper_model
from assistant.text.terminal import Bars, warn
from bench.rig import ROOT, Caller, busy_cores, instant_model, pipeup, recording, rows, running, speech_span
from perception.percepts import Samples
from perception.words import words

TARGET, TARGET_IF_INSTANT = 0.35, 0.45
INSTANT_REPLY = "The path follows the river for a mile. Then it climbs up to the old mill."
STAGES = (
    "noticing the pause, and the transcript",
    "reading the prompt, to the first word",
    "the rest of the first phrase",
    "the voice",
    "waiting for the end of the turn, or an opener, and playback",
)
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
PEER = ROOT / "bench" / ".peer" / ("Scripts" if os.name == "nt" else "bin") / "python"
# A piece of Pipeup's reply that holds only these is not yet the answer. Pipecat's first sound always counts.
STOCK = re.compile(
    r"(?:(?:sure|thing|okay|ok|alright|all right|of course|absolutely|certainly|got it|well|oh|ah|hmm|um|"
    r"great|good|nice|choice|question|no problem|sounds|that|that's|a|hi|hello|there|hey|yes|yeah|i see|"
    r"for sure|alrighty|no worries|gotcha|yep|right|cool|definitely|coming right up) )*"
)


def turns(data: Path, count: int) -> list[Samples]:
    """Coffee orders and finished meeting turns in alternation, each set in its listed order."""
    orders = [recording(data / "coffee-orders" / row[0]) for row in rows(data / "coffee-orders/slots.tsv")]
    finished = [row[0] for row in rows(data / "ami-turns/labels.tsv") if row[1] == "complete"]
    talk = [recording(data / "ami-turns" / name, peak=0.4) for name in finished]
    return [clip for pair in zip(orders, talk, strict=False) for clip in pair][:count]


def converse(caller: Caller, clips: list[Samples]) -> Iterator[tuple[float, float]]:
    """Says each clip, hears the answer out, and yields when the speech began and ended."""
    spans = [speech_span(clip) for clip in clips]
    caller.wait(time.monotonic(), "audio", seconds=6)  # a greeting
    for clip, (begins, ends) in zip(clips, spans, strict=True):
        caller.wait_for_quiet(2.0)
        start = caller.say(clip)
        time.sleep(ends)
        caller.wait(start + ends, "audio", "sound")
        caller.wait_for_quiet(2.0)
        yield start + begins, start + ends


def ours(clips: list[Samples], flags: list[str]) -> list[float]:
    delays, stages = [], []
    with pipeup("--no-camera", *flags) as (_, url):
        caller = Caller(url)
        for began, ended in converse(caller, clips):
            heard = " / ".join(event["text"] for event in caller.since(began, "heard"))
            timing = caller.since(ended, "timing")
            if not timing:
                warn(f"  no answer to: {heard}")
                continue
            says, audio = (_of(caller, kind, timing[0]) for kind in ("say", "audio"))
            own = (sound for say, sound in zip(says, audio, strict=False) if not _is_stock(say["text"]))
            delays.append(next(own, audio[-1])["sounds"] - ended)
            said = " | ".join(say["text"] for say in says)
            if "first_word" not in timing[0]:
                warn(f"  {delays[-1]:.2f} s, a deed's read-back: {heard} -> {said}")
                continue
            shift = timing[0]["got"] - timing[0]["at"] - ended
            marks = [timing[0][name] + shift for name in ("asked", "first_word", "first_phrase", "voiced")]
            stages.append(np.diff([0, *marks, delays[-1]]))
            warn(f"  {delays[-1]:.2f} s {stages[-1].round(2)} {heard} -> {said}")
    print(f"Medians of the {len(stages)} answers in the model's words:")
    for name, seconds in zip(STAGES, np.median(stages, axis=0), strict=True):
        print(f"  {name}: {1000 * seconds:.0f} ms")
    return delays


def theirs(clips: list[Samples], instant: str | None) -> list[float]:
    delays = []
    with _pipecat(instant) as url:
        caller = Caller(url)
        for _, ended in list(converse(caller, [clips[0], *clips]))[1:]:  # the first turn only warms it up
            sounds = caller.since(ended, "sound")
            if sounds and sounds[0]["got"] - ended < 20:
                delays.append(sounds[0]["got"] - ended)
    warn(f"  {np.round(delays, 2)}")
    return delays


@contextmanager
def _pipecat(instant: str | None) -> Iterator[str]:
    if not PEER.parent.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER.parents[1]], check=True)
        subprocess.run(
            [PEER, "-m", "pip", "install", "-q", "pipecat-ai[whisper,piper]", "websockets"], check=True
        )
    version = "from importlib.metadata import version; print('Pipecat', version('pipecat-ai'))"
    subprocess.run([PEER, "-c", version], check=True)
    os.environ["LOGURU_LEVEL"] = "ERROR"
    with ExitStack() as exits:
        runner = None if instant else exits.enter_context(closing(Embedded(None, Bars(), warn))).runner
        given = {
            "url": runner.url if runner else instant,
            "key": runner.key if runner else "none",
            "whisper": str(whisper_model("base", Bars())),
            "voice": str(fetch("rhasspy/piper-voices", [f"{VOICE}.json", VOICE], Bars()) / VOICE),
        }
        with running([PEER, "-P", ROOT / "bench/peer.py"], json.dumps(given)) as (_, url):
            yield url


def _of(caller: Caller, kind: str, timing: dict[str, Any]) -> list[dict[str, Any]]:
    return [event for event in caller.since(0, kind) if event["utterance"] == timing["utterance"]]


def _is_stock(text: str) -> bool:
    return bool(STOCK.fullmatch("".join(f"{word} " for word in words(text))))


def _report(name: str, delays: list[float], of: int) -> float:
    median, slow = np.percentile(delays, [50, 90])
    print(
        f"{name}: median {median:.2f} s, 90th percentile {slow:.2f} s, {len(delays)} of {of} turns answered"
    )
    return float(median)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--turns", type=int, default=16)
    parser.add_argument("--alone", action="store_true", help="leave Pipecat out")
    parser.add_argument("--instant", action="store_true", help="give both a model that answers at once")
    parser.add_argument("--busy", type=int, default=0, help="cores that another program keeps busy")
    arguments, flags = parser.parse_known_args()
    clips = turns(arguments.data, arguments.turns)
    with ExitStack() as exits:
        instant = exits.enter_context(instant_model(INSTANT_REPLY)) if arguments.instant else None
        flags += ["--model-url", instant, "--model", "instant"] if instant else []
        exits.enter_context(busy_cores(arguments.busy))
        median = _report("Pipeup", ours(clips, flags), len(clips))
        if arguments.alone:
            return
        ratio = median / _report("Pipecat", theirs(clips, instant), len(clips))
    target = TARGET_IF_INSTANT if instant else TARGET
    print(f"Ratio of medians: {ratio:.2f} (target {target:.2f})")
    sys.exit(ratio > target)


if __name__ == "__main__":
    main()
