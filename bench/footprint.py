"""A warm start, memory with everything on, and processor use while idle with the camera on.

python -m bench.footprint DATA [--minutes 10]
"""

import argparse
import sys
import time
from pathlib import Path

import psutil

from bench.rig import FRAME_EVERY, Caller, camera_frames, pipeup, recording, rows

SETTLED = 3.0  # seconds of processor in seven, under which the language model is not at work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    arguments = parser.parse_args()
    data = arguments.data
    jpegs = camera_frames(data / "webcam/single_face.mp4")

    with pipeup():  # fetches whatever is missing, so that the next start is a warm one
        pass
    began = time.monotonic()
    with pipeup() as (process, url):
        start = time.monotonic() - began
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        caller, peak = Caller(url), 0

        def watch(seconds: float) -> None:
            nonlocal peak
            for step in range(round(seconds / FRAME_EVERY)):
                caller.send(type="frame", jpeg=jpegs[step % len(jpegs)])
                peak = max(peak, sum(each.memory_info().rss for each in family))
                time.sleep(FRAME_EVERY)

        def used() -> float:
            return sum(each.cpu_times().user + each.cpu_times().system for each in family)

        for name, _ in rows(data / "librispeech/transcripts.tsv")[:2]:
            watch(6)
            caller.say(recording(data / "librispeech" / name))
            watch(10)
        caller.wait_for_quiet(1)
        before = 0.0
        while used() - before > SETTLED:  # it is still writing down what it has been told
            before = used()
            watch(7)
        idle, before = time.monotonic(), used()
        watch(60 * arguments.minutes)
        share = (used() - before) / (time.monotonic() - idle)

    seen = {kind: len(caller.since(0, kind)) for kind in ("heard", "audio", "expression", "thought")}
    print(f"Events, to show that everything was on: {seen}")
    print(f"Warm start to Ready: {start:.1f} s (target 15)")
    print(f"Peak resident, app and runner: {peak / 1e9:.2f} GB (target 3.5)")
    print(f"Idle over {arguments.minutes:g} minutes: {share:.1%} of one core (target 5%)")
    sys.exit(not (all(seen.values()) and start <= 15 and peak <= 3.5e9 and share <= 0.05))


if __name__ == "__main__":
    main()
