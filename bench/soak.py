"""The real app in real time, with a microphone, a camera and a page that keeps reconnecting.

python -m bench.soak DATA [--minutes 30] [--model NAME]

Each visit connects, says the same recordings, and hangs up in the middle of an answer.
"""

import argparse
import sys
import threading
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

import psutil

from bench.rig import FRAME_EVERY, Caller, camera_frames, pipeup, recording, rows, speech_span
from bench.wear import Held, as_fast, flat, held
from perception.percepts import Samples

RECORDINGS = 3  # in a visit
WARM_UP = 0.2  # of the visits, in which buffers and the prompt grow to their working size
COMPARED = 0.1  # of the visits, at each end; for speed, the very first count
MOST_SLOWING = 0.15
PATIENCE = 90  # seconds for an answer
LISTENS_FOR = 8  # seconds at most, and then the next recording cuts in
SETTLE = 4  # seconds after hanging up, by which the app should have let go of the connection


def visit(url: str, speech: list[Samples], jpegs: list[str]) -> tuple[Caller, list[float | None]]:
    """With the seconds from the end of each recording's speech to its answer's first sound, if any came."""
    waits: list[float | None] = []
    gone = threading.Event()

    def film() -> None:
        for jpeg in cycle(jpegs):
            if gone.wait(FRAME_EVERY):
                return
            caller.send(type="frame", jpeg=jpeg)

    with closing(caller := Caller(url)):
        (camera := threading.Thread(target=film, daemon=True)).start()
        for audio in speech:
            time.sleep(min(LISTENS_FOR, max(0.0, caller.sounding_until - time.monotonic()) + 2))
            length = speech_span(audio)[1]
            ended = caller.say(audio) + length
            heard = caller.wait(ended, "heard", seconds=PATIENCE)
            sound = heard and caller.wait(heard["got"], "audio", seconds=PATIENCE)
            waits.append(sound["got"] - ended if sound else None)
        gone.set()
        camera.join()
    return caller, waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--model")
    given = parser.parse_args()
    folder = given.data / "librispeech"
    speech = sorted((recording(folder / name) for name, _ in rows(folder / "transcripts.tsv")), key=len)
    jpegs = camera_frames(given.data / "webcam/single_face.mp4")

    samples: list[tuple[Held, Held]] = []
    waits: list[list[float | None]] = []
    seen = dict.fromkeys(("heard", "audio", "expression", "cut", "error"), 0)
    with pipeup(*(["--model", given.model] if given.model else [])) as (process, url):
        app = psutil.Process(process.pid)
        runner = app.children(recursive=True)[-1]  # if it dies and is replaced, measuring it fails the run
        end = time.monotonic() + 60 * given.minutes
        while time.monotonic() < end or len(waits) < 3:
            caller, waited = visit(url, speech[:RECORDINGS], jpegs)
            time.sleep(SETTLE)
            waits.append(waited)
            samples.append((held(app), held(runner)))
            seen = {kind: count + len(caller.since(0, kind)) for kind, count in seen.items()}
            shown = [wait and round(float(wait), 2) for wait in waited]
            errors = [event["text"] for event in caller.since(0, "error")]
            print(f"Visit {len(waits)}: {shown} s", *samples[-1], *errors, file=sys.stderr)

    warm = max(1, round(len(waits) * WARM_UP))
    compared = max(1, round(len(waits) * COMPARED))
    unanswered = sum(waited.count(None) for waited in waits)
    print(f"{len(waits)} visits, {warm} of them warm-up; {unanswered} turns unanswered; events: {seen}")
    first, last = (
        [wait or PATIENCE for waited in part for wait in waited]
        for part in (waits[:compared], waits[-compared:])
    )
    met = [
        flat("The app", [sample[0] for sample in samples[warm:]]),
        flat("The runner", [sample[1] for sample in samples[warm:]]),
        as_fast("End of speech to first sound", first, last, most=MOST_SLOWING),
    ]
    sys.exit(bool(unanswered or seen["error"]) or not (seen["expression"] and all(met)))


if __name__ == "__main__":
    main()
