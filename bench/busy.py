"""How much later a spoken question is answered while a ponder has the model. The two alternate in one run.

python -m bench.busy [--pairs 6]
"""

import argparse
import sys
import time

import numpy as np
import soxr

from assistant.text.terminal import Bars, warn
from assistant.voice.voices import load_voice
from bench.rig import RATE, Caller, pipeup, speech_span
from perception.percepts import Samples

TARGET = 1.25
PONDER = "Think hard about whether a small bakery should open on Sundays."
QUESTIONS = [
    "What is the capital of Portugal?",
    "Who wrote Pride and Prejudice?",
    "Which planet is closest to the sun?",
    "What colour is a ripe banana?",
    "Which language do they speak in Brazil?",
    "Who painted the Mona Lisa?",
    "What is the largest ocean on Earth?",
    "Which animal is the fastest on land?",
    "What do bees collect from flowers?",
    "Where would I find the Eiffel Tower?",
    "What is the capital of Norway?",
    "Which metal is liquid at room temperature?",
]


def delay(caller: Caller, clip: Samples) -> float | None:
    ends = speech_span(clip)[1]
    ended = caller.say(clip) + ends
    time.sleep(ends)
    sound = caller.wait(ended, "audio")
    caller.wait_for_quiet(2.0)
    return float(sound["got"] - ended) if sound else None


def pondering(caller: Caller) -> str:
    """Starts one, lets it get into a call, and returns its id."""
    began = time.monotonic()
    caller.send(type="text", text=PONDER)
    caller.wait(began, "audio")
    caller.wait_for_quiet(6.0)
    piece = caller.since(began, "agenda")[-1]["work"][-1]
    if piece["status"] != "running":
        sys.exit("The ponder is not running.")
    return str(piece["id"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=6, choices=range(1, len(QUESTIONS) // 2 + 1))
    arguments, flags = parser.parse_known_args()
    voice, clips = load_voice(None, "en", Bars()), []
    for pcm, rate in map(voice.speak, QUESTIONS[: 2 * arguments.pairs]):
        clips.append(soxr.resample(np.frombuffer(pcm, "<i2").astype(np.float32) / 32768, rate, RATE))
    delays: dict[bool, list[float]] = {False: [], True: []}
    with pipeup("--no-camera", "--initiative", 0, *flags) as (_, url):
        caller = Caller(url)
        delay(caller, clips[-1])  # only warms it up
        for number, clip in enumerate(clips):
            busy = number % 4 in (1, 2)  # so that neither side always has the longer history
            work = pondering(caller) if busy else ""
            seconds = delay(caller, clip)
            warn(f"  {'busy' if busy else 'free'} {seconds or 0:.2f} s {QUESTIONS[number]}")
            delays[busy].append(seconds or float("inf"))
            if work:
                caller.send(type="steer", name="cancel", value=work)
                time.sleep(1)
    free, busy_ = (float(np.median(delays[side])) for side in (False, True))
    print(f"Free: median {free:.2f} s. Busy: {busy_:.2f} s. Ratio {busy_ / free:.2f} (target {TARGET})")
    sys.exit(busy_ / free > TARGET)


if __name__ == "__main__":
    main()
